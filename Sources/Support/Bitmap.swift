/// 32-bit pixels, blue first; opaque, but for a watermark's premultiplied alpha. Written by the thread that makes it,
/// and read-only once it is handed on.
package final class Bitmap: Sendable, Equatable {
  package let size: PixelSize
  /// Bytes from one row to the next. Rows are padded, because vectorised converters write whole blocks.
  package let stride: Int
  /// C libraries draw through this pointer, so the compiler cannot check that nobody writes to a shared bitmap.
  nonisolated(unsafe) package let pixels: UnsafeMutableRawPointer

  package init(size: PixelSize) {
    self.size = size
    stride = (size.width + 31) / 16 * 64
    pixels = .allocate(byteCount: stride * (size.height + 2), alignment: 64)
  }

  deinit { pixels.deallocate() }

  package func row(_ y: Int) -> UnsafeMutablePointer<UInt32> {
    (pixels + y * stride).assumingMemoryBound(to: UInt32.self)
  }

  /// A copy of as much of `part` as lies inside it.
  package func cropped(to part: PixelRect) -> Bitmap {
    let x = min(part.x, size.width - 1)
    let y = min(part.y, size.height - 1)
    let copy = Bitmap(
      size: PixelSize(width: min(part.size.width, size.width - x), height: min(part.size.height, size.height - y)))
    for line in 0..<copy.size.height { copy.row(line).update(from: row(y + line) + x, count: copy.size.width) }
    return copy
  }

  /// Bitmaps do not change once shared, so the same object means the same picture.
  package static func == (left: Bitmap, right: Bitmap) -> Bool { left === right }
}

/// Hands out bitmaps again once nobody else holds them, so that playing allocates none. Owned by one thread.
package struct BitmapPool {
  private static let capacity: Int = 6
  private var bitmaps: [Bitmap] = []

  package init() {}

  package mutating func take(size: PixelSize) -> Bitmap {
    bitmaps.removeAll { $0.size != size }
    for slot in bitmaps.indices where isKnownUniquelyReferenced(&bitmaps[slot]) { return bitmaps[slot] }
    let bitmap = Bitmap(size: size)
    if bitmaps.count < Self.capacity { bitmaps.append(bitmap) }
    return bitmap
  }
}
