import Support

/// Where everything is in an exported picture. The export and its preview both go by this.
package struct PictureLayout: Equatable, Sendable {
  /// The part that is kept, in the source as it is shown.
  package let crop: PixelRect
  /// Clockwise degrees, applied to that part.
  package let rotation: Int
  /// Of the result.
  package let size: PixelSize
  /// The watermark's area in the result. It has the mark's own size, unless that would not fit.
  package let mark: PixelRect?

  /// The same picture at another resolution. The mark shrinks along with it.
  package func resized(to newSize: PixelSize) -> PictureLayout {
    let across = Double(newSize.width) / Double(size.width)
    let down = Double(newSize.height) / Double(size.height)
    let area = mark.map { mark in
      let scaled = mark.size.scaled(by: min(across, down))
      let right = Int((Double(mark.x + mark.size.width) * across).rounded())
      let bottom = Int((Double(mark.y + mark.size.height) * down).rounded())
      return PixelRect(x: max(0, right - scaled.width), y: max(0, bottom - scaled.height), size: scaled)
    }
    return PictureLayout(crop: crop, rotation: rotation, size: newSize, mark: area)
  }
}

extension ExportOptions {
  /// Whether the pixels of a picture shown at `source` must be made anew. A turn alone can often do without that.
  package func redraws(_ source: PixelSize) -> Bool {
    let isCropped = crop.map { $0 != PixelRect(x: 0, y: 0, size: source) } ?? false
    return isCropped || watermark != nil || height(for: turned(source)) != turned(source).height
  }

  /// The result for a source shown at `source` and a watermark of the size `mark`. The crop is held inside the source.
  ///
  /// Video codecs need even sides, so an odd side of a redrawn picture loses one pixel. `isRedrawn` says that the
  /// picture is redrawn even if no option asks for it.
  package func layout(source: PixelSize, mark: PixelSize? = nil, isRedrawn: Bool = false) -> PictureLayout {
    var part = PixelRect(x: 0, y: 0, size: source)
    guard isRedrawn || mark != nil || redraws(source) else {
      return PictureLayout(crop: part, rotation: rotation, size: turned(source), mark: nil)
    }
    if let crop {
      let x = max(0, min(crop.x, source.width - 1))
      let y = max(0, min(crop.y, source.height - 1))
      let room = PixelSize(
        width: min(crop.size.width, source.width - x), height: min(crop.size.height, source.height - y))
      part = PixelRect(x: x, y: y, size: room)
    }
    part = PixelRect(x: part.x, y: part.y, size: PixelSize(width: part.size.width & ~1, height: part.size.height & ~1))
    let natural = turned(part.size)
    let size = natural.evenlyScaled(by: Double(max(2, height(for: natural) & ~1)) / Double(natural.height))
    return PictureLayout(crop: part, rotation: rotation, size: size, mark: mark.map { Self.area(ofMark: $0, in: size) })
  }

  private func height(for natural: PixelSize) -> Int { height ?? min(natural.height, preset?.heightLimit ?? .max) }

  private func turned(_ size: PixelSize) -> PixelSize { rotation % 180 == 0 ? size : size.transposed }

  private static func area(ofMark mark: PixelSize, in picture: PixelSize) -> PixelRect {
    let size =
      mark.width <= picture.width && mark.height <= picture.height ? mark : picture.fitting(aspect: mark.aspect)
    let margin = min(picture.width, picture.height) / 80 * 2
    return PixelRect(
      x: max(0, picture.width - size.width - margin), y: max(0, picture.height - size.height - margin), size: size)
  }
}

extension PixelRect {
  /// Throws unless it lies inside the picture of that file.
  package func checkAsCrop(of file: FilePath, size: PixelSize) throws {
    guard lies(in: size) else {
      throw Failure(file, "the crop \(self) reaches outside the picture, which is \(size.text)")
    }
  }
}

extension PixelSize {
  /// Each side goes to the nearest even number.
  package func evenlyScaled(by factor: Double) -> PixelSize {
    func side(_ length: Int) -> Int { max(1, Int((Double(length) * factor / 2).rounded())) * 2 }
    return PixelSize(width: side(width), height: side(height))
  }
}
