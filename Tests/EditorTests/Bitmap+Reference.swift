import CCairo
import Support
import TestSupport

/// Reading, writing and comparing reference pictures.
extension Bitmap {
  /// Pixels on a side of the squares that are compared.
  private static let squareSide = 8
  /// Of 255. Hinting moves the ink of a letter about inside a square, which changes the mean by less than this.
  private static let inkTolerance = 24
  /// For a square of one colour in both pictures.
  private static let flatTolerance = 2

  static func readingPNG(at path: String) throws -> Bitmap {
    let surface = cairo_image_surface_create_from_png(path)
    defer { cairo_surface_destroy(surface) }
    guard let data = cairo_image_surface_get_data(surface) else { throw TestFailure("cannot read \(path)") }
    let size = PixelSize(
      width: Int(cairo_image_surface_get_width(surface)), height: Int(cairo_image_surface_get_height(surface)))
    let bitmap = Bitmap(size: size)
    for y in 0..<size.height {
      let row = data + y * Int(cairo_image_surface_get_stride(surface))
      UnsafeMutableRawPointer(bitmap.row(y)).copyMemory(from: row, byteCount: size.width * 4)
    }
    return bitmap
  }

  func writePNG(to path: String) throws {
    let surface = cairo_image_surface_create_for_data(
      pixels.assumingMemoryBound(to: UInt8.self), CAIRO_FORMAT_RGB24, Int32(size.width), Int32(size.height),
      Int32(stride))
    defer { cairo_surface_destroy(surface) }
    guard cairo_surface_write_to_png(surface, path) == CAIRO_STATUS_SUCCESS else {
      throw TestFailure("cannot write \(path)")
    }
  }

  /// Nil if the two look the same.
  func firstDifference(from other: Bitmap) -> String? {
    guard size == other.size else { return "the size is \(size), not \(other.size)" }
    for top in Swift.stride(from: 0, to: size.height, by: Self.squareSide) {
      for left in Swift.stride(from: 0, to: size.width, by: Self.squareSide) {
        let mine = square(left: left, top: top)
        let theirs = other.square(left: left, top: top)
        guard mine != theirs else { continue }
        let isFlat = Set(mine).count == 1 && Set(theirs).count == 1
        for shift: UInt32 in [0, 8, 16] {
          let change = abs(Self.mean(of: mine, shift: shift) - Self.mean(of: theirs, shift: shift))
          if change > (isFlat ? Self.flatTolerance : Self.inkTolerance) { return "by \(change) at \(left), \(top)" }
        }
      }
    }
    return nil
  }

  private func square(left: Int, top: Int) -> [UInt32] {
    var pixels: [UInt32] = []
    for y in top..<min(size.height, top + Self.squareSide) {
      pixels += UnsafeBufferPointer(start: row(y) + left, count: min(Self.squareSide, size.width - left))
    }
    return pixels
  }

  private static func mean(of pixels: [UInt32], shift: UInt32) -> Int {
    pixels.reduce(0) { $0 + Int($1 >> shift & 255) } / pixels.count
  }
}
