import Support

/// Subtitles as they are laid over a picture. It covers only the part that they take up.
package struct SubtitleOverlay: Equatable, Sendable {
  /// With premultiplied alpha.
  package let bitmap: Bitmap
  /// Of its top left corner, in the picture.
  package let x: Int
  package let y: Int

  package var area: PixelRect { PixelRect(x: x, y: y, size: bitmap.size) }

  /// Only for the thread that is making `picture`, which has the size that they were laid out for. `level` is the
  /// share of their strength.
  package func draw(on picture: Bitmap, level: Double) {
    let share = UInt32(level * 255)
    for row in y..<y + bitmap.size.height {
      let (above, below) = (pixels(x: x, y: row), picture.row(row) + x)
      for column in 0..<bitmap.size.width { below[column] = above[column].faded(to: share).over(below[column]) }
    }
  }
}

extension SubtitleOverlay {
  /// A clear one that covers all of `areas`. Nil if there are none.
  init?(covering areas: [PixelRect]) {
    guard let left = areas.map(\.x).min(), let top = areas.map(\.y).min(),
      let right = areas.map({ $0.x + $0.size.width }).max(), let bottom = areas.map({ $0.y + $0.size.height }).max()
    else { return nil }
    self.init(bitmap: Bitmap(size: PixelSize(width: right - left, height: bottom - top)), x: left, y: top)
    bitmap.pixels.initializeMemory(as: UInt8.self, repeating: 0, count: bitmap.stride * bitmap.size.height)
  }

  /// The pixels of one row from a point of the picture on.
  func pixels(x: Int, y: Int) -> UnsafeMutablePointer<UInt32> { bitmap.row(y - self.y) + (x - self.x) }
}

extension UInt32 {
  /// A pixel with each of its four channels times `share`, where 255 is all.
  func faded(to share: UInt32) -> UInt32 {
    // Two channels at a time, each with room for its product.
    let even = (self & 0x00FF_00FF) &* share &+ 0x0080_0080
    let odd = (self >> 8 & 0x00FF_00FF) &* share &+ 0x0080_0080
    return ((even &+ (even >> 8 & 0x00FF_00FF)) >> 8 & 0x00FF_00FF) | ((odd &+ (odd >> 8 & 0x00FF_00FF)) & 0xFF00_FF00)
  }

  /// A premultiplied pixel laid over another.
  func over(_ below: UInt32) -> UInt32 { self &+ below.faded(to: 255 &- self >> 24) }
}
