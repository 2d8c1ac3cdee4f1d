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
    SubtitleOverlay(bitmap: picture, x: 0, y: 0).draw(self, share: UInt32(level * 255))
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

  /// Later layers lie on top. Nil if nothing of them is inside a picture of `size`.
  init?(_ layers: [SubtitleOverlay], inside size: PixelSize) {
    if layers.count == 1, layers[0].area.lies(in: size) {
      self = layers[0]
      return
    }
    self.init(covering: layers.compactMap { $0.area.intersection(PixelRect(x: 0, y: 0, size: size)) })
    for layer in layers { draw(layer) }
  }

  func moved(right: Int, down: Int) -> SubtitleOverlay { SubtitleOverlay(bitmap: bitmap, x: x + right, y: y + down) }

  /// Lays as much of `layer` over this as lies on it. A `share` of 255 is its full strength.
  func draw(_ layer: SubtitleOverlay, share: UInt32 = 255) {
    guard let part = layer.area.intersection(area) else { return }
    for row in part.y..<part.y + part.size.height {
      let (above, below) = (layer.pixels(x: part.x, y: row), pixels(x: part.x, y: row))
      for column in 0..<part.size.width { below[column] = above[column].faded(to: share).over(below[column]) }
    }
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
