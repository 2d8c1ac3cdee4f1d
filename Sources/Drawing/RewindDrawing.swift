import Editor
import GestureModel
import Support
import TimelineModel

/// The stage during a rewind: the picture as a card, over a backdrop made from it, and the ruler.
extension Canvas {
  private static let hints: [String] = [
    "Drag right to go back, left to go forward  ·  Move down for finer steps  ·  Esc cancels",
    "Drag right to go back  ·  Move down for finer steps", "Drag right to go back", "Right is back",
  ]

  func drawRewind(
    _ scene: RewindScene, showing shown: (picture: Bitmap, backdrop: Bitmap)?, layout: TrimLayout, look: Look
  ) {
    let stage = layout.stage
    let radius = (px(theme.sheetRadius) * scene.progress).rounded()
    if let backdrop = shown?.backdrop {
      let around = stage.parts(around: scene.card.inset(dx: radius, dy: radius)).filter { $0.height > 0 }
      // Where the picture has bars, the backdrop comes out of their colour.
      let barShare = layout.visibleVideo == stage ? 0 : 1 - scene.progress
      let behind = backdrop.blended(towards: look.background, share: barShare, theme: theme)
      let hasAlpha = barShare > 0 && look.background.alpha < 1
      for part in around {
        if hasAlpha { clear(part, to: Colour.black.opacity(0)) }
        clipped(to: part) { draw(behind, in: stage, hasAlpha: hasAlpha) }
      }
    } else {
      clear(stage, to: theme.panel)
    }
    drawShadow(of: scene.card, radius: radius, spread: px(36), darkness: 0.7 * scene.progress)

    if scene.opacity > 0 {
      faded(scene.opacity) {
        drawWords(scene, layout: layout)
        drawRuler(scene, layout: layout)
      }
    }
    guard let picture = shown?.picture else { return }
    rounded(scene.card, radius: radius) {
      // Two pictures need not fill it.
      if layout.comparison != nil { clear(scene.card, to: look.background) }
      draw(picture, in: scene.picture, brightness: look.brightness, showingPixels: layout.showsPixels)
    }
    // Dark footage would have no edge without it.
    stroke(scene.card, theme.hover.opacity(scene.progress), width: max(1, px(1)), radius: radius)
  }

  private func drawWords(_ scene: RewindScene, layout: TrimLayout) {
    let x = layout.stage.midX
    let y = layout.rewind.clockY + scene.drop
    let small = TextStyle(size: theme.smallFont)
    let distance = scene.distance.signedLengthText
    func hint(fitting room: Double) -> String { Self.hints.first { measure($0, small).width <= room } ?? "" }

    if let hintY = layout.rewind.hintY {
      let clock = TextStyle(size: theme.largeFont, isBold: true)
      text(scene.clock, clock, theme.text, x: x, y: y, .centre)
      text(distance, TextStyle(size: theme.bodyFont, isBold: true), theme.accent, x: x, y: y + px(27), .centre)
      text(hint(fitting: layout.stage.width - px(32)), small, theme.text, x: x, y: hintY + scene.drop, .centre)
    } else {
      let clock = TextStyle(size: theme.titleFont + 3, isBold: true)
      let reach = text(scene.clock, clock, theme.text, x: x, y: y, .centre) / 2 + px(14)
      let sideY = y + px(1)
      text(distance, TextStyle(size: theme.smallFont, isBold: true), theme.accent, x: x - reach, y: sideY, .right)
      text(hint(fitting: x - reach - px(8)), small, theme.text, x: x + reach, y: sideY)
    }
  }

  private func drawRuler(_ scene: RewindScene, layout: TrimLayout) {
    let ruler = scene.ruler
    let stage = layout.stage
    let centre = stage.midX.rounded()
    func x(_ time: Time) -> Double {
      (centre + ruler.offset(of: time)).clamped(to: -stage.width...2 * stage.width).rounded()
    }
    let band = Rect(
      centre: Point(x: centre, y: layout.rewind.rulerY + scene.drop), width: stage.width, height: px(6))
    let origin = x(ruler.origin)
    fill(band.spanning(centre, x(scene.duration)), theme.track.opacity(1.2), left: 0, right: band.height / 2)
    fill(band.spanning(x(.zero), centre), .white, left: band.height / 2, right: 0)
    fill(band.spanning(min(centre, origin), max(centre, origin)), theme.accent)
    for mark in ruler.marks {
      if mark.time > .zero, mark.time < scene.duration {
        fill(
          Rect(centre: Point(x: x(mark.time), y: band.midY), width: px(2), height: band.height),
          Colour.black.opacity(0.55))
      }
      guard let label = mark.label else { continue }
      // Labels fade out before the window's edge can cut them.
      let style = TextStyle(size: theme.smallFont)
      let room = stage.width / 2 - abs(mark.offset) - measure(label, style).width / 2
      let colour = theme.text.opacity((room / px(16)).clamped(to: 0...1))
      text(label, style, colour, x: x(mark.time), y: layout.rewind.labelY + scene.drop, .centre)
    }
    disc(at: Point(x: origin, y: band.midY), radius: px(5), theme.accent)
    disc(at: Point(x: origin, y: band.midY), radius: px(2), theme.panel)
    let needle = Rect(centre: Point(x: centre, y: band.midY), width: px(4), height: px(22))
    fill(needle.inset(dx: -px(1), dy: -px(1)), theme.scrim, radius: px(3))
    fill(needle, theme.accent, radius: px(2))
  }
}
