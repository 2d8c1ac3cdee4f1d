import EditModel
import GestureModel
import Support

/// The layout and the widgets of the export sheet: its rows, the summary under them, and the Export button.
extension ExportSheet {
  /// In points.
  private static let rowHeight: Double = 32
  private static let summaryHeight: Double = 80
  private static let buttonHeight: Double = 34

  /// The button at the end of a row's field.
  static func button(of setting: ExportForm.Setting) -> SheetPart { .named("\(setting)Button") }

  func layout(in context: SheetContext) -> SheetLayout {
    guard !isFolded else { return foldedLayout(in: context) }
    let theme = context.theme
    let usualSummary = Self.summaryHeight + (finishText(in: context) == nil ? 0 : 17)
    let height =
      SheetLayout.chromeHeight + Self.rowHeight * Double(settings.count) + usualSummary + Self.buttonHeight
    let width = TrimLayout.Sidebar.width(in: context.window, theme: theme)
    // It may lie over the row of controls. Only in a window too low for its first rows does it reach the timeline.
    let room = max(270, context.screen.panel.y / theme.scale + theme.controlRowHeight - 10)
    var layout = SheetLayout(width: width, height: min(height, room), .docked(top: 10), in: context)
    let canReset =
      form.choices != ExportChoices() || form.loudness != nil || form.crop != nil || form.burnsSubtitles == true
    if canReset { layout.addHeadingButton(.secondary, width: 60) }
    let body = layout.body
    let buttonTop = body.maxY - theme.px(Self.buttonHeight)
    layout.parts[.primary] = Rect(x: body.x, y: buttonTop, width: body.width, height: body.maxY - buttonTop)
    let isLow = height > room && room < 400
    let summaryHeight = theme.px(isLow ? 64 : usualSummary)
    layout.body.height = max(1, buttonTop - summaryHeight - body.y)
    layout.addItems(count: settings.count, height: theme.px(isLow ? 30 : Self.rowHeight), list: list)
    for item in layout.items {
      let setting = settings[item]
      let line = layout.parts[.item(item)] ?? .zero
      guard setting != .more else {
        layout.parts[Self.button(of: .more)] = line.inset(dx: -theme.px(6), dy: theme.px(2))
        layout.parts[.item(item)] = line.spanning(line.x, line.x)
        continue
      }
      let well = line.spanning(line.x + theme.px(width < 340 ? 70 : 84), line.maxX).inset(dx: 0, dy: theme.px(3))
      // Each button is as wide as its label needs.
      let weights = form.labels(of: setting).all.map { Double($0.count + 2) }
      func x(_ choice: Int) -> Double {
        (well.x + well.width * weights[..<choice].reduce(0, +) / weights.reduce(0, +)).rounded()
      }
      layout.parts[.item(item)] = well
      for choice in weights.indices {
        layout.parts[.choice(row: item, choice)] = well.spanning(x(choice), x(choice + 1))
      }
      let buttons =
        (icon(of: setting) == nil ? [] : [Self.button(of: setting)]) + (canClear(setting) ? [.remove(item)] : [])
      for (slot, button) in buttons.enumerated() {
        let right = well.maxX - Double(slot) * well.height
        layout.parts[button] = well.spanning(right - well.height, right)
      }
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    guard !isFolded else { return foldedWidgets(painter) }
    let theme = painter.theme
    let rows = painter.items { item, well in
      guard settings[item] != .more else { return moreRow(isCursor: item == list.cursor, painter, in: context) }
      let colour = item == list.cursor ? theme.text : theme.mutedText
      let title = Label(
        settings[item].title, TextStyle(size: theme.smallFont), colour, x: painter.layout.body.x, y: well.midY)
      let value = field(item, in: well, painter: painter) ?? choices(item, in: well, painter: painter)
      return [.label(title)] + value
    }
    return painter.heading("Export") + painter.button(.secondary, "Reset") + rows
      + footer(summary(in: context), painter)
  }

  /// While it is folded it names what is set under it, so that nothing takes effect unseen.
  private func moreRow(isCursor: Bool, _ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    guard let row = painter.layout.parts[Self.button(of: .more)] else { return [] }
    let theme = painter.theme
    let x = painter.layout.body.x
    let corners: [(Double, Double)] = showsMore ? [(-4, -2), (0, 2), (4, -2)] : [(-2, -4), (2, 0), (-2, 4)]
    let arrow = corners.map { Point(x: x + theme.px(44 + $0), y: row.midY + theme.px($1)) }
    let isLit = isCursor || painter.highlighted == Self.button(of: .more)
    let set = showsMore ? [] : context.screen.clip?.exportPhrases ?? []
    let style = TextStyle(size: theme.smallFont, maximumWidth: row.width - theme.px(80))
    return (isLit ? [painter.highlight(row, strength: 0.6)] : []) + [
      .label(Label("More", TextStyle(size: theme.smallFont, isBold: true), theme.text, x: x, y: row.midY)),
      .line(arrow, theme.text, width: theme.scale * 1.6),
      .label(Label(set.joined(separator: " · "), style, theme.accent, x: row.maxX - theme.px(6), y: row.midY, .right)),
    ]
  }

  private func canClear(_ setting: ExportForm.Setting) -> Bool {
    ![.name, .folder].contains(setting) && form.fields[setting]?.text.isEmpty == false
  }

  /// For a button at the end of its field.
  private func icon(of setting: ExportForm.Setting) -> Icon? {
    setting == .crop ? .expand : setting == .folder || (setting == .watermark && !canClear(setting)) ? .folder : nil
  }

  /// Nil for a row of buttons.
  private func field(_ item: Int, in well: Rect, painter: SheetPainter) -> [Widget]? {
    let setting = settings[item]
    guard let field = form.fields[setting] else { return nil }
    let theme = painter.theme
    let part = Self.button(of: setting)
    let reserved = [part, .remove(item)].compactMap { painter.layout.parts[$0]?.width }.reduce(0, +)
    let scene = FieldScene(
      field: field, hasFocus: item == list.cursor, isWrong: form.mistake?.setting == setting, hint: setting.hint,
      reserved: reserved)
    let widgets = [.field(scene, well)] + painter.cross(.remove(item))
    guard let icon = icon(of: setting), let button = painter.layout.parts[part] else { return widgets }
    return widgets + [
      .icon(icon, at: button.centre, painter.highlighted == part ? theme.accent : theme.text, size: 0.75)
    ]
  }

  private func choices(_ item: Int, in well: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let radius = theme.px(theme.cornerRadius - 1)
    var widgets: [Widget] = [.box(well, theme.raised, radius: radius)]
    let labels = form.labels(of: settings[item])
    for (choice, title) in labels.all.enumerated() {
      let part = SheetPart.choice(row: item, choice)
      guard let rect = painter.layout.parts[part]?.inset(dx: theme.px(2), dy: theme.px(2)) else { continue }
      let isOn = choice == labels.chosen
      if isOn || painter.highlighted == part {
        widgets.append(.box(rect, theme.hover.opacity(isOn ? 1.2 : 0.5), radius: radius - theme.px(1)))
      }
      let style = TextStyle(size: theme.smallFont, isBold: isOn, maximumWidth: well.width)
      let colour = isOn ? theme.accent : theme.text.opacity(0.8)
      widgets.append(.label(Label(title, style, colour, x: rect.midX, y: rect.midY, .centre)))
    }
    guard item == list.cursor else { return widgets }
    return widgets + [.outline(well, theme.accent.opacity(0.6), width: max(1, theme.px(1)), radius: radius)]
  }

  private func footer(_ summary: FormSummary, _ painter: SheetPainter) -> [Widget] {
    guard let button = painter.layout.parts[.primary] else { return [] }
    let theme = painter.theme
    let body = painter.layout.body
    let area = Rect(x: body.x, y: body.maxY, width: body.width, height: max(0, button.y - body.maxY))
    let isProblem = summary.isProblem
    let headline = Paragraph(
      summary.headline, TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: area.width),
      isProblem ? theme.warning : theme.text)
    let detailStyle = TextStyle(size: theme.smallFont, maximumWidth: area.width, lines: 3)
    let details = summary.details.map { Paragraph($0, detailStyle, theme.mutedText) }
    let isLit = painter.highlighted == .primary && !isProblem
    return [
      .paragraphs([headline] + details, in: area),
      .faded(isProblem ? 0.3 : 1, [.button("Export", button, isPrimary: true, isLit: isLit)]),
    ]
  }

  /// What is left of the sheet while it makes way for cropping: a bar in the row of controls.
  private func foldedLayout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let room = SheetLayout.room(in: context)
    let width = min(room.width, theme.px(380))
    let frame = Rect(
      x: room.maxX - width, y: context.screen.panel.y, width: width, height: theme.px(42))
    var layout = SheetLayout(frame: frame, padding: theme.px(7), theme: theme)
    layout.parts[.primary] = layout.body.spanning(layout.body.maxX - theme.px(72), layout.body.maxX)
    return layout
  }

  private func foldedWidgets(_ painter: SheetPainter) -> [Widget] {
    let words = form.crop.map { "Cropped to \($0.size.width)×\($0.size.height)" } ?? "Drag on the picture to crop it"
    let theme = painter.theme
    let body = painter.layout.body
    let style = TextStyle(size: theme.bodyFont, maximumWidth: body.width - theme.px(90))
    return [.label(Label(words, style, theme.text, x: body.x + theme.px(8), y: body.midY))]
      + painter.button(.primary, "Done")
  }
}

extension ExportForm.Setting {
  fileprivate var title: String {
    switch self {
    case .name: "Name"
    case .folder: "Folder"
    case .preset: "Preset"
    case .more: "More"
    case .shape: "Shape"
    case .subtitles: "Subtitles"
    case .video: "Video"
    case .audioAlone: "Sound only"
    case .files: "Ranges"
    case .mode: "Cut"
    case .limit: "Size limit"
    case .height: "Height"
    case .rotation: "Rotate"
    case .crop: "Crop"
    case .watermark: "Watermark"
    case .audio: "Sound"
    case .loudness: "Loudness"
    case .location: "Location"
    case .markers: "Markers"
    }
  }

  /// Shown in an empty field.
  fileprivate var hint: String {
    [.limit: "None, or such as 10MB", .crop: "Drag on the picture", .watermark: "Drop a PNG"][self] ?? ""
  }
}
