import Editor
import GestureModel
import Support

/// The video, and the crop frame and the watermark on it.
extension Canvas {
  func drawPicture(_ bitmap: Bitmap?, layout: Layout, look: Look) {
    let (stage, video) = (layout.stage, layout.visibleVideo)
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

  func drawFraming(_ scene: FramingScene, over video: Rect, watermark: Bitmap?) {
    let frame = scene.frame
    for part in video.parts(around: frame) { fill(part, theme.mask) }
    if let place = scene.watermark, let watermark { draw(watermark, in: place, hasAlpha: true) }
    let colour = scene.isHeld ? theme.accent : theme.text
    stroke(frame.inset(dx: -px(1), dy: -px(1)), colour.opacity(scene.isCropped ? 0.9 : 0.35), width: px(1))
    for third in [1.0 / 3, 2.0 / 3] where scene.isHeld {
      let (x, y) = ((frame.x + frame.width * third).rounded(), (frame.y + frame.height * third).rounded())
      fill(frame.spanning(x, x + 1), theme.track)
      fill(Rect(x: frame.x, y: y, width: frame.width, height: 1), theme.track)
    }
    let (pen, arm) = (px(3), min(px(18), (min(frame.width, frame.height) / 3).rounded()))
    let outer = frame.inset(dx: -pen, dy: -pen)
    for (isLeft, isTop) in [(true, true), (true, false), (false, true), (false, false)] {
      for (width, height) in [(arm + pen, pen), (pen, arm + pen)] {
        fill(
          Rect(
            x: isLeft ? outer.x : outer.maxX - width, y: isTop ? outer.y : outer.maxY - height, width: width,
            height: height),
          colour)
      }
    }
  }
}

extension Rect {
  /// What is left of this one without `inner`.
  func parts(around inner: Rect) -> [Rect] {
    [
      Rect(x: x, y: y, width: width, height: inner.y - y), inner.spanning(x, inner.x), inner.spanning(inner.maxX, maxX),
      Rect(x: x, y: inner.maxY, width: width, height: maxY - inner.maxY),
    ]
  }
}
