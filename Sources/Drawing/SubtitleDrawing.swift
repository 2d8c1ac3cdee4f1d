import Editor
import GestureModel
import Support
import TimelineModel

/// Subtitles as they were drawn for a picture of one size.
package struct SubtitlePicture: Equatable, Sendable {
  /// With premultiplied alpha.
  let bitmap: Bitmap
  let x: Int
  let y: Int
  let pictureSize: PixelSize

  package init(_ bitmap: Bitmap, x: Int, y: Int, in pictureSize: PixelSize) {
    self.bitmap = bitmap
    self.x = x
    self.y = y
    self.pictureSize = pictureSize
  }
}

extension Canvas {
  /// They move up until they end above `lowest`, but never out of the picture.
  func draw(_ subtitles: SubtitlePicture, on video: Rect, lowest: Double) {
    // While the window is being resized, they are a moment behind.
    let across = video.width / Double(subtitles.pictureSize.width)
    let down = video.height / Double(subtitles.pictureSize.height)
    var area = Rect(
      x: video.x + (Double(subtitles.x) * across).rounded(), y: video.y + (Double(subtitles.y) * down).rounded(),
      width: (Double(subtitles.bitmap.size.width) * across).rounded(),
      height: (Double(subtitles.bitmap.size.height) * down).rounded())
    area.y -= (area.maxY - lowest).clamped(to: 0...max(0, area.y - video.y))
    draw(subtitles.bitmap, in: area, hasAlpha: true)
  }
}
