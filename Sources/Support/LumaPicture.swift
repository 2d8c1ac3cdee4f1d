/// The brightness of a picture, a byte for each pixel. It is read-only once it is handed on.
package final class LumaPicture: Sendable {
  package let size: PixelSize
  /// Bytes from one row to the next.
  package let stride: Int
  nonisolated(unsafe) package let samples: UnsafeMutablePointer<UInt8>
  /// What keeps the samples alive. Nil if they are its own.
  nonisolated(unsafe) private let owner: AnyObject?

  /// Its samples are not set.
  package init(size: PixelSize) {
    self.size = size
    stride = size.width
    samples = .allocate(capacity: size.width * size.height)
    owner = nil
  }

  package init(_ samples: UnsafeMutablePointer<UInt8>, size: PixelSize, stride: Int, owner: AnyObject) {
    self.samples = samples
    self.size = size
    self.stride = stride
    self.owner = owner
  }

  deinit { if owner == nil { samples.deallocate() } }

  package var bounds: PixelRect { PixelRect(x: 0, y: 0, size: size) }

  package subscript(x: Int, y: Int) -> UInt8 {
    get { samples[y * stride + x] }
    set { samples[y * stride + x] = newValue }
  }

  /// A part that lies inside it, without a copy.
  package func view(of part: PixelRect) -> LumaPicture {
    LumaPicture(samples + part.y * stride + part.x, size: part.size, stride: stride, owner: self)
  }

  /// A copy of a part that lies inside it.
  package func cropped(to part: PixelRect) -> LumaPicture {
    let copy = LumaPicture(size: part.size)
    for y in 0..<part.size.height {
      (copy.samples + y * copy.stride).update(from: samples + (part.y + y) * stride + part.x, count: part.size.width)
    }
    return copy
  }
}
