import GestureModel
import Support
import TimelineModel

/// The few things that a newcomer needs, under a field that finds any command and runs it.
struct HelpSheet: ListSheet {
  private struct Line {
    let topic: CommandTopic
    let row: NamedCommand
  }

  static let kind: Sheet = .help
  static let title: String = "Help and commands"
  static let icon: Icon = .question
  static let allButton: SheetPart = .named("helpAll")
  private static let fieldPart: SheetPart = .named("helpField")
  /// In points.
  private static let lineHeight: Double = 28
  private static let footerHeight: Double = 32
  private static let mostLines: Double = 12

  var list: ListState = ListState()
  private var field: TextField = TextField("")
  /// Whether an empty field lists every command, instead of the essential ones.
  private var showsAll: Bool = false
  private var lines: [Line] = []
  /// What `lines` were last found for.
  private var listed: (text: String, showsAll: Bool)?

  init(in context: SheetContext) { _ = settle(in: context) }

  var focusedField: TextField? {
    get { field }
    set { field = newValue ?? field }
  }

  // MARK: Input

  mutating func settle(in context: SheetContext) -> [Action] {
    guard listed?.text != field.text || listed?.showsAll != showsAll else { return [] }
    listed = (field.text, showsAll)
    list = ListState()
    let all = CommandTopic.all(on: context.screen.isBoard ? .board : .trim).flatMap { topic in
      topic.rows.map { Line(topic: topic, row: $0) }
    }
    .filter { $0.row.command(for: context.screen.clip) != nil || gesture(of: $0, in: context) != nil }
    let search = CommandSearch(field.text)
    lines =
      search.isEmpty
      ? all.filter { showsAll || $0.row.isEssential }
      : all.compactMap { line in search.rank(of: line.row).map { (line: line, rank: $0) } }
        .sorted { $0.rank < $1.rank }.map(\.line)
    return []
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    if part == Self.allButton {
      showsAll = !showsAll || !field.text.isEmpty
      field = TextField("")
    }
    guard case .item(let item) = part, lines.indices.contains(item) else { return [] }
    let line = lines[item]
    if let gesture = gesture(of: line, in: context) {
      return [.closeSheet, .show(Notice(line.row.name, details: [gesture]))]
    }
    guard isUsable(line, in: context), let command = line.row.command(for: context.screen.clip) else {
      return [.closeSheet, .show(Notice("Open a video first", isProblem: true))]
    }
    return command == .toggleSheet(.help) ? [] : [.closeSheet, .perform(command)]
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if chord == KeyChord(.tab) { return activate(Self.allButton, in: context) }
    // No name begins with these, so they go on playing and closing the help.
    if field.text.isEmpty, [" ", "?"].contains(chord.key) { return nil }
    if !field.text.isEmpty || !text.isEmpty, field.handle(chord, text: text) { return [] }
    if let actions = handleListKey(chord, in: context) { return actions }
    // Whoever has just read a shortcut here will try it at once.
    guard !chord.modifiers.isDisjoint(with: [.control, .alt]) else { return nil }
    return KeyMap.command(for: chord, on: context.screen.isBoard ? .board : .trim).map { [.closeSheet, .perform($0)] }
  }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    layout(in: context).part(at: point) == Self.fieldPart ? .text : nil
  }

  private func gesture(of line: Line, in context: SheetContext) -> String? {
    line.row.gesture(with: context.options.longPress)
  }

  private func isUsable(_ line: Line, in context: SheetContext) -> Bool {
    !line.topic.needsClip || context.screen.clip != nil
  }

  // MARK: Layout and scene

  /// Its size stays while the finds change, so that the field does not move.
  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let height = SheetLayout.chromeHeight + Self.lineHeight * Self.mostLines + Self.footerHeight
    var layout = SheetLayout(width: 560, height: height, in: context)
    layout.parts[Self.fieldPart] = layout.heading
    let body = layout.body
    layout.parts[Self.allButton] = Rect(
      x: body.maxX - theme.px(112), y: body.maxY - theme.px(22), width: theme.px(112), height: theme.px(28))
    layout.body.height = max(1, body.height - theme.px(Self.footerHeight))
    layout.addItems(count: lines.count, height: theme.px(Self.lineHeight), list: list)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = painter.theme
    let layout = painter.layout
    let scene = FieldScene(field: field, hint: "Type what you want to do, such as blur or mute")
    let button = layout.parts[Self.allButton] ?? .zero
    let style = TextStyle(size: theme.smallFont, maximumWidth: layout.body.width - button.width - theme.px(20))
    let advice = Label(
      "Enter runs the marked line", style, theme.mutedText, x: layout.body.x + theme.px(8), y: button.midY)
    let rows = painter.items { widgets(ofLine: $0, in: $1, painter: painter, in: context) }
    return [.field(scene, layout.heading)]
      + (lines.isEmpty ? painter.remark("No command has these words") : rows + [.label(advice)])
      + painter.button(Self.allButton, showsAll && field.text.isEmpty ? "The basics" : "All commands")
  }

  private func widgets(ofLine item: Int, in rect: Rect, painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = painter.theme
    let line = lines[item]
    let gesture = gesture(of: line, in: context)
    // Media keys are named in the manual. Here they would only crowd the line.
    let keys = line.row.keys.filter { if case .media = $0.key { false } else { true } }
    let input = gesture ?? keys.map(\.label).joined(separator: "   ")
    let inner = rect.inset(dx: theme.px(8), dy: 0)
    let inputWidth = min(inner.width / 2, theme.px(Double(input.count) * 8 + 12))
    var widgets: [Widget] = []
    if item == list.cursor || painter.highlighted == .item(item) {
      widgets.append(painter.highlight(rect, strength: item == list.cursor ? 1 : 0.4))
    }
    // The whole list has a column that names each topic at its first line in view.
    var left = inner.x
    if showsAll, field.text.isEmpty, rect.width >= theme.px(480) {
      left += theme.px(88)
      if item == painter.layout.items.lowerBound || lines[item - 1].topic != line.topic {
        let style = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: theme.px(82))
        widgets.append(.label(Label(line.topic.rawValue, style, theme.mutedText, x: inner.x, y: rect.midY)))
      }
    }
    let nameStyle = TextStyle(size: theme.bodyFont, maximumWidth: inner.maxX - inputWidth - left)
    let inputStyle = TextStyle(size: theme.smallFont, isBold: gesture == nil, maximumWidth: inputWidth)
    let colour = isUsable(line, in: context) ? theme.text : theme.mutedText
    return widgets + [
      .label(Label(line.row.name, nameStyle, colour, x: left, y: rect.midY)),
      .label(Label(input, inputStyle, theme.accent, x: inner.maxX, y: rect.midY, .right)),
    ]
  }
}
