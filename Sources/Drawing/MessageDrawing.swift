import Editor
import GestureModel
import Support
import TimelineModel

/// Words over the picture or in its place: tips, notices and placards.
extension Canvas {
  func drawMessages(_ scene: MessageScene) {
    draw(scene.card, pictures: Pictures())
    if let caption = scene.caption {
      let style = TextStyle(size: theme.titleFont, isBold: true, maximumWidth: scene.stage.width - px(48))
      let centre = Point(x: scene.stage.midX, y: scene.captionY)
      drawPill(Paragraph(caption, style, theme.panel), on: theme.accent, at: centre, height: px(32))
    }
    if let tip = scene.tip {
      let words = Paragraph(tip, TextStyle(size: theme.titleFont, isBold: true), theme.text)
      drawPill(words, on: theme.panel.opacity(0.88), at: Point(x: scene.stage.midX, y: scene.tipY), height: px(34))
    }
    if let notice = scene.notice { faded(notice.opacity) { drawNotice(notice.notice, in: scene) } }
    if let tooltip = scene.tooltip { drawTooltip(tooltip, in: scene) }
  }

  private func drawPill(_ words: Paragraph, on colour: Colour, at centre: Point, height: Double) {
    let pill = Rect(centre: centre, width: measure(words.text, words.style).width + px(32), height: height)
    fill(pill, colour, radius: height / 2)
    text(words.text, words.style, words.colour, x: pill.midX, y: pill.midY, .centre)
  }

  private func drawTooltip(_ tooltip: Tooltip, in scene: MessageScene) {
    let style = TextStyle(size: theme.smallFont)
    let padding = px(9)
    let keyWidth = tooltip.key.map { measure($0, style).width + padding } ?? 0
    let width = measure(tooltip.text, style).width + keyWidth + 2 * padding
    let height = px(26)
    let x = max(px(6), min((tooltip.anchor.midX - width / 2).rounded(), scene.stage.maxX - width - px(6)))
    let isAtTop = tooltip.anchor.y < height + px(12)
    let box = Rect(
      x: x, y: isAtTop ? tooltip.anchor.maxY + px(6) : tooltip.anchor.y - height - px(6), width: width, height: height)
    drawCard(box, radius: px(theme.cornerRadius))
    text(tooltip.text, style, theme.text, x: box.x + padding, y: box.midY)
    if let key = tooltip.key { text(key, style, theme.accent, x: box.maxX - padding, y: box.midY, .right) }
  }

  private func drawNotice(_ notice: Notice, in scene: MessageScene) {
    let padding = px(14)
    let inset = px(28)
    let room = min(px(620), scene.stage.width - px(24)) - 2 * padding - inset
    var details = notice.details
    if details.count > 4 { details = details.prefix(3) + ["and \(details.count - 3) more, listed on standard error"] }
    let lines =
      [Paragraph(notice.text, TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: room, lines: 2), theme.text)]
      + details.map { Paragraph($0, TextStyle(size: theme.smallFont, maximumWidth: room, lines: 2), theme.mutedText) }
    let extents = lines.map { measure($0.text, $0.style) }
    let width = (extents.map(\.width).max() ?? 0) + 2 * padding + inset
    let height = extents.reduce(px(18)) { $0 + $1.height + px(2) }
    let box = Rect(
      x: (scene.stage.midX - width / 2).rounded(), y: max(px(4), scene.noticeBottom - height), width: width,
      height: height)
    drawCard(box, radius: px(theme.sheetRadius - 2))
    draw(
      notice.isProblem ? .warning : .tick, at: Point(x: box.x + padding + px(8), y: box.midY),
      notice.isProblem ? theme.warning : theme.accent)
    var y = box.y + px(10)
    for (line, extent) in zip(lines, extents) {
      text(line.text, line.style, line.colour, x: box.x + padding + inset, y: y + extent.height / 2)
      y += extent.height + px(2)
    }
  }

  func drawPlacard(_ placard: Playlist.Status, in stage: Rect) {
    let x = stage.midX
    let y = (stage.midY - px(20)).rounded()
    let room = min(px(560), stage.width - px(48))
    func heading(_ words: String) {
      text(
        words, TextStyle(size: theme.titleFont + 3, isBold: true, maximumWidth: room), theme.text, x: x, y: y, .centre)
    }
    func explanation(_ words: String) {
      let style = TextStyle(size: theme.bodyFont, maximumWidth: room, lines: 3)
      text(words, style, theme.mutedText, x: x, y: y + px(20) + measure(words, style).height / 2, .centre)
    }
    switch placard {
    case .ready: break
    case .empty:
      draw(.film, at: Point(x: x, y: y - px(58)), theme.accent, size: 3.4)
      heading("Drop a video here")
      explanation("Drag its handles to trim it, or hold the picture to rewind.")
      let hint = "Press ? for help, or run “trimline demo” for a tour"
      text(hint, TextStyle(size: theme.smallFont, maximumWidth: room), theme.mutedText, x: x, y: y + px(132), .centre)
    case .loading(let name, let progress):
      draw(.film, at: Point(x: x, y: y - px(58)), theme.mutedText, size: 3.4)
      heading("Opening \(name)")
      guard let progress else { return }
      let bar = Rect(centre: Point(x: x, y: y + px(32)), width: min(room, px(240)), height: px(4))
      fill(bar, theme.hover, radius: px(2))
      fill(bar.spanning(bar.x, bar.x + bar.width * progress.clamped(to: 0...1)), theme.accent, radius: px(2))
    case .failed(let message):
      draw(.warning, at: Point(x: x, y: y - px(58)), theme.warning, size: 3)
      heading("This file cannot be opened")
      explanation(message)
    }
  }

  private func drawCard(_ rect: Rect, radius: Double) {
    fill(rect, theme.panel.opacity(0.96), radius: radius)
    stroke(rect, theme.hover, width: px(1), radius: radius)
  }

  func drawPointer(_ pointer: PointerScene) {
    let colour = pointer.pressed == nil ? theme.text : theme.accent
    disc(at: pointer.position, radius: px(15), Colour.black.opacity(0.25))
    disc(
      at: pointer.position, radius: px(pointer.pressed == nil ? 13 : 11),
      colour.opacity(pointer.pressed == nil ? 0.45 : 0.8))
    arc(at: pointer.position, radius: px(13), from: 0, to: 1, colour, width: px(2))
    if pointer.hold > 0 {
      arc(at: pointer.position, radius: px(21), from: -0.25, to: pointer.hold - 0.25, theme.accent, width: px(3))
    }
  }
}
