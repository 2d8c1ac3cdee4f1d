/// A width and a height in whole pixels, each at least 1.
package struct PixelSize: Hashable, Sendable {
  package let width: Int
  package let height: Int

  package init(width: Int, height: Int) { (self.width, self.height) = (max(1, width), max(1, height)) }

  package var aspect: Double { Double(width) / Double(height) }
  package var transposed: PixelSize { PixelSize(width: height, height: width) }

  package func scaled(by factor: Double) -> PixelSize {
    PixelSize(width: Int((Double(width) * factor).rounded()), height: Int((Double(height) * factor).rounded()))
  }

  /// The largest size of shape `aspect` that fits inside this one.
  package func fitting(aspect: Double) -> PixelSize {
    guard aspect > 0 else { return self }
    return aspect >= self.aspect
      ? PixelSize(width: width, height: Int((Double(width) / aspect).rounded()))
      : PixelSize(width: Int((Double(height) * aspect).rounded()), height: height)
  }
}

/// 32-bit pixels, blue first; opaque, but for a watermark's premultiplied alpha. Written by the thread that makes it,
/// and read-only once it is handed on.
package final class Bitmap: @unchecked Sendable, Equatable {
  package let size: PixelSize
  /// Bytes from one row to the next. Rows are padded, because vectorised converters write whole blocks.
  package let stride: Int
  package let pixels: UnsafeMutableRawPointer

  package init(size: PixelSize) {
    self.size = size
    stride = (size.width + 31) / 16 * 64
    pixels = .allocate(byteCount: stride * (size.height + 2), alignment: 64)
  }

  deinit { pixels.deallocate() }

  package func row(_ y: Int) -> UnsafeMutablePointer<UInt32> {
    (pixels + y * stride).assumingMemoryBound(to: UInt32.self)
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
