import Editor
import GestureModel
import Support
import TimelineModel

/// Draws the stage during a rewind: the picture as a card, over a backdrop made from it, and the ruler.
final class RewindPainter {
  private static let hints: [String] = [
    "Drag right to go back, left to go forward  ·  Move down for finer steps  ·  Esc cancels",
    "Drag right to go back  ·  Move down for finer steps", "Drag right to go back", "Right is back",
  ]

  /// Kept for as long as the same picture is shown.
  private var backdrop: (bitmap: Bitmap, picture: Bitmap, stage: Rect)?

  func forget() { backdrop = nil }

  func draw(_ scene: RewindScene, picture: Bitmap?, layout: TrimLayout, look: Look, on canvas: Canvas) {
    let theme = canvas.theme
    let stage = layout.stage
    let radius = (canvas.px(theme.sheetRadius) * scene.progress).rounded()
    if let picture {
      let around = stage.parts(around: scene.card.inset(dx: radius, dy: radius)).filter { $0.height > 0 }
      // Where the picture has bars, the backdrop comes out of their colour.
      let barShare = layout.visibleVideo == stage ? 0 : 1 - scene.progress
      let behind = backdrop(of: picture, stage: stage).blended(towards: look.background, share: barShare, theme: theme)
      let hasAlpha = barShare > 0 && look.background.alpha < 1
      for part in around {
        if hasAlpha { canvas.clear(part, to: Colour.black.opacity(0)) }
        canvas.clipped(to: part) { canvas.draw(behind, in: stage, hasAlpha: hasAlpha) }
      }
    } else {
      canvas.clear(stage, to: theme.panel)
    }
    canvas.drawShadow(of: scene.card, radius: radius, spread: canvas.px(36), darkness: 0.7 * scene.progress)

    if scene.opacity > 0 {
      canvas.faded(scene.opacity) {
        drawWords(scene, layout: layout, on: canvas)
        drawRuler(scene, layout: layout, on: canvas)
      }
    }
    guard let picture else { return }
    canvas.rounded(scene.card, radius: radius) { canvas.draw(picture, in: scene.card, brightness: look.brightness) }
    // Dark footage would have no edge without it.
    canvas.stroke(scene.card, theme.hover.opacity(scene.progress), width: max(1, canvas.px(1)), radius: radius)
  }

  private func backdrop(of picture: Bitmap, stage: Rect) -> Bitmap {
    if let backdrop, backdrop.picture == picture, backdrop.stage == stage { return backdrop.bitmap }
    let bitmap = Backdrop.bitmap(of: picture, aspect: stage.width / max(1, stage.height))
    backdrop = (bitmap, picture, stage)
    return bitmap
  }

  private func drawWords(_ scene: RewindScene, layout: TrimLayout, on canvas: Canvas) {
    let theme = canvas.theme
    let x = layout.stage.midX
    let y = layout.rewind.clockY + scene.drop
    let small = TextStyle(size: theme.smallFont)
    let distance = scene.distance.signedLengthText
    func hint(fitting room: Double) -> String { Self.hints.first { canvas.measure($0, small).width <= room } ?? "" }

    if let hintY = layout.rewind.hintY {
      let clock = TextStyle(size: theme.largeFont, isBold: true)
      canvas.text(scene.frameTime.clockText, clock, theme.text, x: x, y: y, .centre)
      canvas.text(
        distance, TextStyle(size: theme.bodyFont, isBold: true), theme.accent, x: x, y: y + canvas.px(27), .centre)
      canvas.text(
        hint(fitting: layout.stage.width - canvas.px(32)), small, theme.text, x: x, y: hintY + scene.drop, .centre)
    } else {
      let clock = TextStyle(size: theme.titleFont + 3, isBold: true)
      let reach = canvas.text(scene.frameTime.clockText, clock, theme.text, x: x, y: y, .centre) / 2 + canvas.px(14)
      let sideY = y + canvas.px(1)
      canvas.text(
        distance, TextStyle(size: theme.smallFont, isBold: true), theme.accent, x: x - reach, y: sideY, .right)
      canvas.text(hint(fitting: x - reach - canvas.px(8)), small, theme.text, x: x + reach, y: sideY)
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
    let band = Rect(
      centre: Point(x: centre, y: layout.rewind.rulerY + scene.drop), width: stage.width, height: canvas.px(6))
    let origin = x(ruler.origin)
    canvas.fill(band.spanning(centre, x(scene.duration)), theme.track.opacity(1.2), left: 0, right: band.height / 2)
    canvas.fill(band.spanning(x(.zero), centre), .white, left: band.height / 2, right: 0)
    canvas.fill(band.spanning(min(centre, origin), max(centre, origin)), theme.accent)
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
      canvas.text(label, style, colour, x: x(mark.time), y: layout.rewind.labelY + scene.drop, .centre)
    }
    canvas.disc(at: Point(x: origin, y: band.midY), radius: canvas.px(5), theme.accent)
    canvas.disc(at: Point(x: origin, y: band.midY), radius: canvas.px(2), theme.panel)
    let needle = Rect(centre: Point(x: centre, y: band.midY), width: canvas.px(4), height: canvas.px(22))
    canvas.fill(needle.inset(dx: -canvas.px(1), dy: -canvas.px(1)), theme.scrim, radius: canvas.px(3))
    canvas.fill(needle, theme.accent, radius: canvas.px(2))
  }
}
