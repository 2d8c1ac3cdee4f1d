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

  func draw(_ bitmap: Bitmap, in rect: Rect, brightness: Double, showingPixels: Bool = false) {
    draw(bitmap, in: rect, showingPixels: showingPixels)
    if brightness < 1 { fill(rect, Colour.black.opacity(1 - brightness)) }
    if brightness > 1 { faded(brightness - 1) { draw(bitmap, in: rect, adding: true, showingPixels: showingPixels) } }
  }
}
