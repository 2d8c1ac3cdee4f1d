import Editor
import GestureModel

/// The export sheet's settings and summary.
extension Canvas {
  func drawForm(_ form: FormScene, scene: SheetScene, cursor: Int) {
    let layout = scene.layout
    for item in layout.items {
      guard let well = layout.parts[.item(item)] else { continue }
      let row = form.rows[item]
      faded(row.applies ? 1 : 0.35) {
        text(
          row.title, TextStyle(size: theme.smallFont), item == cursor ? theme.text : theme.mutedText, x: layout.body.x,
          y: well.midY)
        guard let field = row.field else {
          return drawChoices(of: row, item: item, in: well, scene: scene, hasFocus: item == cursor)
        }
        let browse = layout.parts[.secondary].flatMap { $0.y == well.y ? $0 : nil }
        drawField(
          field, in: well, hasFocus: item == cursor, isWrong: row.isWrong, hint: row.hint,
          reserved: (browse ?? layout.parts[.remove(item)])?.width ?? 0)
        drawCloseButton(.remove(item), scene: scene)
        guard let browse else { return }
        let colour = scene.highlighted == .secondary ? theme.accent : theme.text
        text("Choose…", TextStyle(size: theme.smallFont), colour, x: browse.midX, y: browse.midY, .centre)
      }
    }
    drawSummary(form, in: layout.summary)
    guard let button = layout.parts[.primary] else { return }
    faded(form.isProblem ? 0.3 : 1) {
      drawButton("Export", in: button, isPrimary: true, isLit: scene.highlighted == .primary && !form.isProblem)
    }
  }

  private func drawChoices(of row: FormRow, item: Int, in well: Rect, scene: SheetScene, hasFocus: Bool) {
    let radius = px(theme.cornerRadius - 1)
    fill(well, theme.raised, radius: radius)
    for (place, label) in row.choices.enumerated() {
      let part = SheetPart.choice(row: item, place)
      guard let rect = scene.layout.parts[part]?.inset(dx: px(2), dy: px(2)) else { continue }
      let isOn = place == row.chosen
      if isOn || scene.highlighted == part { fill(rect, theme.hover.opacity(isOn ? 1.2 : 0.5), radius: radius - px(1)) }
      let style = TextStyle(size: theme.smallFont, isBold: isOn, maximumWidth: rect.width)
      text(label, style, isOn ? theme.accent : theme.text.opacity(0.8), x: rect.midX, y: rect.midY, .centre)
    }
    if hasFocus { stroke(well, theme.accent.opacity(0.6), width: max(1, px(1)), radius: radius) }
  }

  private func drawSummary(_ form: FormScene, in area: Rect) {
    clipped(to: area.inset(dx: 0, dy: px(2))) {
      let headline = TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: area.width)
      let detail = TextStyle(size: theme.smallFont, maximumWidth: area.width, lines: form.isProblem ? 3 : 2)
      let lines =
        [(form.headline, headline, form.isProblem ? theme.warning : theme.text)]
        + form.details.map { ($0, detail, theme.mutedText) }
      let heights = lines.map { measure($0.0, $0.1).height + px(2) }
      var y = max(area.y + px(4), area.midY - heights.reduce(0, +) / 2)
      for (line, height) in zip(lines, heights) {
        text(line.0, line.1, line.2, x: area.midX, y: y + height / 2, .centre)
        y += height
      }
    }
  }
}
