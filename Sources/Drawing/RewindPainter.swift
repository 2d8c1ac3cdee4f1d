import Editor
import GestureModel
import Support
import TimelineModel

/// Draws the rewind overlay. The blurred backdrop and the preview's shadow are made once for each rewind.
final class RewindPainter {
  /// The backdrop is blurred at this many pixels across and then enlarged, which costs little and looks the same.
  private static let blurWidth: Int = 160

  private var backdrop: (bitmap: Bitmap, layout: TrimLayout)?

  func forget() { backdrop = nil }

  func draw(_ scene: RewindScene, layout: TrimLayout, pictures: Pictures, on canvas: Canvas) {
    let theme = canvas.theme
    if backdrop?.layout != layout, let picture = pictures.main {
      backdrop = (Self.makeBackdrop(from: picture, layout: layout), layout)
    }
    if let backdrop { canvas.draw(backdrop.bitmap, in: layout.stage) }
    if let preview = pictures.preview {
      canvas.clipped(to: layout.preview, radius: canvas.px(theme.sheetRadius - 2)) {
        canvas.draw(preview, in: layout.preview)
      }
    }

    let x = layout.stage.midX
    let gap = layout.rulerY - layout.preview.maxY
    let isCompact = gap < canvas.px(80)
    let distance = scene.distance.signedLengthText
    let clock = TextStyle(size: isCompact ? theme.titleFont + 3 : theme.largeFont, isBold: true)
    let y = layout.preview.maxY + gap * (isCompact ? 0.42 : 0.37)
    let width = canvas.text(scene.frameTime.clockText, clock, theme.text, x: x, y: y, .centre)
    if isCompact {
      canvas.text(
        distance, TextStyle(size: theme.smallFont), theme.accent, x: x + width / 2 + canvas.px(10), y: y + canvas.px(1))
    } else {
      canvas.text(distance, TextStyle(size: theme.bodyFont), theme.accent, x: x, y: y + canvas.px(28), .centre)
    }
    drawRuler(scene, layout: layout, on: canvas)
    if layout.panel.y - layout.rulerY > canvas.px(80) {
      let hint = "Move down for finer steps  ·  Esc cancels"
      canvas.text(
        hint, TextStyle(size: theme.smallFont), theme.text.opacity(0.85), x: x, y: layout.panel.y - canvas.px(28),
        .centre)
    }
  }

  private func drawRuler(_ scene: RewindScene, layout: TrimLayout, on canvas: Canvas) {
    let theme = canvas.theme
    let ruler = scene.ruler
    let stage = layout.stage
    let centre = stage.midX.rounded()
    func x(_ time: Time) -> Double {
      (centre + ruler.offset(of: time)).clamped(to: -stage.width...2 * stage.width).rounded()
    }
    let band = Rect(centre: Point(x: centre, y: layout.rulerY), width: stage.width, height: canvas.px(6))
    canvas.fill(band.spanning(centre, x(scene.duration)), theme.track.opacity(1.2), left: 0, right: band.height / 2)
    canvas.fill(band.spanning(x(.zero), centre), .white, left: band.height / 2, right: 0)
    for mark in ruler.marks {
      if mark.time > .zero, mark.time < scene.duration {
        canvas.fill(
          Rect(centre: Point(x: x(mark.time), y: band.midY), width: canvas.px(2), height: band.height),
          Colour.black.opacity(0.55))
      }
      guard let label = mark.label else { continue }
      // Labels fade out before the window's edge can cut them.
      let style = TextStyle(size: theme.smallFont)
      let room = stage.width / 2 - abs(mark.offset) - canvas.measure(label, style).width / 2
      let colour = theme.text.opacity((room / canvas.px(16)).clamped(to: 0...1))
      canvas.text(label, style, colour, x: x(mark.time), y: band.midY + canvas.px(28), .centre)
    }
    canvas.disc(at: Point(x: x(ruler.origin), y: band.midY + canvas.px(12)), radius: canvas.px(3), .white)
    canvas.fill(
      Rect(centre: Point(x: centre, y: band.midY), width: canvas.px(2), height: canvas.px(22)), theme.accent,
      radius: canvas.px(1))
  }

  private static func makeBackdrop(from picture: Bitmap, layout: TrimLayout) -> Bitmap {
    let stage = layout.stage
    let theme = layout.theme
    let full = Bitmap(size: stage.pixelSize)
    let small = Bitmap(size: PixelSize(width: blurWidth, height: blurWidth).fitting(aspect: full.size.aspect))
    let bounds = Rect(small.size)
    let factor = bounds.width / stage.width

    // The picture covers the whole stage, bars included.
    let cover = max(bounds.width / layout.video.width, bounds.height / layout.video.height)
    let covering = Rect(
      centre: bounds.centre, width: (layout.video.width * cover).rounded(.up) + 2,
      height: (layout.video.height * cover).rounded(.up) + 2)
    let canvas = Canvas(PixelBuffer(small), theme: theme, fonts: nil)
    canvas.draw(
      picture.shrunk(to: PixelSize(width: blurWidth, height: blurWidth).fitting(aspect: picture.size.aspect)),
      in: covering
    )
    small.blur(radius: 5)
    canvas.fill(bounds, theme.rewindShade)

    let shadow = Bitmap(size: small.size)
    let shadowCanvas = Canvas(PixelBuffer(shadow), theme: theme, fonts: nil)
    let preview = layout.preview
    shadowCanvas.clear(bounds, to: Colour.black.opacity(0))
    shadowCanvas.fill(
      Rect(
        x: preview.x * factor, y: (preview.y + theme.px(12)) * factor, width: preview.width * factor,
        height: preview.height * factor),
      Colour.black.opacity(0.7))
    shadow.blur(radius: Int((theme.px(16) * factor).rounded().clamped(to: 1...8)))
    canvas.draw(shadow, in: bounds, hasAlpha: true)

    Canvas(PixelBuffer(full), theme: theme, fonts: nil).draw(small, in: stage)
    return full
  }
}
