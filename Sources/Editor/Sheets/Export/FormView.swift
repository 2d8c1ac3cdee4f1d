import GestureModel

/// The layout and the widgets of the export sheet: its rows, the summary under them, and the Export button.
struct FormView {
  /// In points.
  private static let rowHeight: Double = 32
  private static let summaryHeight: Double = 96
  private static let buttonHeight: Double = 34

  let rows: [FormRow]
  let summary: FormSummary
  let list: ListState

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let height = SheetLayout.chromeHeight + Self.rowHeight * Double(rows.count) + Self.summaryHeight + Self.buttonHeight
    var layout = SheetLayout(width: theme.sidebarWidth, height: height, .docked(top: 10), in: context)
    let body = layout.body
    let buttonTop = body.maxY - theme.px(Self.buttonHeight)
    layout.parts[.primary] = Rect(x: body.x, y: buttonTop, width: body.width, height: body.maxY - buttonTop)
    let summaryHeight = theme.px(body.height >= theme.px(240) ? Self.summaryHeight : Self.summaryHeight / 2)
    layout.body.height = max(1, buttonTop - summaryHeight - body.y)
    layout.addItems(count: rows.count, height: theme.px(Self.rowHeight), list: list)
    for item in layout.items {
      let row = rows[item]
      let line = layout.parts[.item(item)] ?? .zero
      let well = line.spanning(line.x + theme.px(84), line.maxX).inset(dx: 0, dy: theme.px(3))
      func x(_ choice: Int) -> Double { (well.x + well.width * Double(choice) / Double(row.choices.count)).rounded() }
      layout.parts[.item(item)] = well
      for choice in row.choices.indices {
        layout.parts[.choice(row: item, choice)] = well.spanning(x(choice), x(choice + 1))
      }
      if row.canClear { layout.parts[.remove(item)] = well.spanning(well.maxX - well.height, well.maxX) }
      if row.canBrowse { layout.parts[.secondary] = well.spanning(well.maxX - theme.px(72), well.maxX) }
    }
    return layout
  }

  func widgets(_ painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let settings = painter.items { item, well in
      let colour = item == list.cursor ? theme.text : theme.mutedText
      let title = Label(
        rows[item].title, TextStyle(size: theme.smallFont), colour, x: painter.layout.body.x, y: well.midY)
      let value = field(item, in: well, painter: painter) ?? choices(item, in: well, painter: painter)
      return [.faded(rows[item].applies ? 1 : 0.35, [.label(title)] + value)]
    }
    return painter.heading("Export") + settings + footer(painter)
  }

  /// Nil for a row of buttons.
  private func field(_ item: Int, in well: Rect, painter: SheetPainter) -> [Widget]? {
    let row = rows[item]
    guard let field = row.field else { return nil }
    let theme = painter.theme
    let button = painter.layout.parts[row.canBrowse ? .secondary : .remove(item)]
    let scene = FieldScene(
      field: field, hasFocus: item == list.cursor, isWrong: row.isWrong, hint: row.hint, reserved: button?.width ?? 0)
    guard row.canBrowse, let button else { return [.field(scene, well)] + painter.cross(.remove(item)) }
    let colour = painter.highlighted == .secondary ? theme.accent : theme.text
    let label = Label("Choose…", TextStyle(size: theme.smallFont), colour, x: button.midX, y: button.midY, .centre)
    return [.field(scene, well), .label(label)]
  }

  private func choices(_ item: Int, in well: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let radius = theme.px(theme.cornerRadius - 1)
    var widgets: [Widget] = [.box(well, theme.raised, radius: radius)]
    for (choice, title) in rows[item].choices.enumerated() {
      let part = SheetPart.choice(row: item, choice)
      guard let rect = painter.layout.parts[part]?.inset(dx: theme.px(2), dy: theme.px(2)) else { continue }
      let isOn = choice == rows[item].chosen
      if isOn || painter.highlighted == part {
        widgets.append(.box(rect, theme.hover.opacity(isOn ? 1.2 : 0.5), radius: radius - theme.px(1)))
      }
      let style = TextStyle(size: theme.smallFont, isBold: isOn, maximumWidth: rect.width)
      let colour = isOn ? theme.accent : theme.text.opacity(0.8)
      widgets.append(.label(Label(title, style, colour, x: rect.midX, y: rect.midY, .centre)))
    }
    guard item == list.cursor else { return widgets }
    return widgets + [.outline(well, theme.accent.opacity(0.6), width: max(1, theme.px(1)), radius: radius)]
  }

  private func footer(_ painter: SheetPainter) -> [Widget] {
    guard let button = painter.layout.parts[.primary] else { return [] }
    let theme = painter.theme
    let body = painter.layout.body
    let area = Rect(x: body.x, y: body.maxY, width: body.width, height: max(0, button.y - body.maxY))
    let isProblem = summary.isProblem
    let headline = Paragraph(
      summary.headline, TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: area.width),
      isProblem ? theme.warning : theme.text)
    let detailStyle = TextStyle(size: theme.smallFont, maximumWidth: area.width, lines: isProblem ? 3 : 2)
    let details = summary.details.map { Paragraph($0, detailStyle, theme.mutedText) }
    let isLit = painter.highlighted == .primary && !isProblem
    return [
      .paragraphs([headline] + details, in: area),
      .faded(isProblem ? 0.3 : 1, [.button("Export", button, isPrimary: true, isLit: isLit)]),
    ]
  }
}
