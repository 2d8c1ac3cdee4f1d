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
    draw(bitmap, in: layout.video)
    if look.brightness < 1 { fill(video, Colour.black.opacity(1 - look.brightness)) }
    if look.brightness > 1 { faded(look.brightness - 1) { draw(bitmap, in: layout.video, adding: true) } }
  }
}
