import Editor
import GestureModel
import Support

/// The video, with its bars and its brightness.
extension Canvas {
  func drawPicture(_ bitmap: Bitmap?, layout: TrimLayout, look: Look) {
    let stage = layout.stage
    let video = layout.visibleVideo
    guard let bitmap else { return clear(stage, to: look.background) }
    if let sidebar = layout.sidebar {
      clear(stage, to: .black)
      return turned(by: sidebar.rotation, into: layout.video) { draw(bitmap, in: $0) }
    }
    for bar in stage.parts(around: video) { clear(bar, to: look.background) }
    clipped(to: video) {
      draw(bitmap, in: layout.video, brightness: look.brightness, showingPixels: layout.showsPixels)
    }
  }

  /// Over the picture. Where the other side has bars, the picture fades to those.
  func dissolve(_ other: Pictures.Dissolving, layout: TrimLayout, look: Look) {
    let shown = other.place == layout.video ? layout.visibleVideo : other.place
    for bar in layout.visibleVideo.parts(around: shown.clipped(to: layout.visibleVideo)) {
      fill(bar, look.background.opacity(other.share))
    }
    clipped(to: shown) {
      func paint() {
        draw(other.bitmap, in: other.place, brightness: look.brightness, showingPixels: layout.showsPixels)
      }
      // A group costs a copy of the picture, and only a brightness needs one.
      if look.brightness == 1 { faded(other.share, paint) } else { grouped(opacity: other.share, paint) }
    }
  }

  func draw(_ bitmap: Bitmap, in rect: Rect, brightness: Double, showingPixels: Bool = false) {
    draw(bitmap, in: rect, showingPixels: showingPixels)
    if brightness < 1 { fill(rect, Colour.black.opacity(1 - brightness)) }
    if brightness > 1 { faded(brightness - 1) { draw(bitmap, in: rect, adding: true, showingPixels: showingPixels) } }
  }
}
