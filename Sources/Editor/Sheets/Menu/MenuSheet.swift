import GestureModel
import TimelineModel

/// What can be done with a range, a span, an effect or the files.
struct MenuSheet: ListSheet {
  enum Subject: Sendable {
    case range
    /// A part that the user has marked for the menu.
    case span(Selection)
    case effect(EffectID)
    /// What can be drawn for a span, or with nil from the playhead on.
    case pointing(Range<Time>?)
    case sound
    case files
    case finding
  }

  static let kind: Sheet = .menu
  static let title: String = "Split, hide, speed and more"
  static let icon: Icon = .scissors
  /// In points.
  private static let rowHeight: Double = 28
  private static let choiceWidth: Double = 29

  var list: ListState = ListState()
  private var subject: Subject
  /// The menu stands on this point.
  private let anchor: Point
  /// Whether it hangs from that point instead, as far as there is room.
  private let hangs: Bool
  /// The choice that the keys have moved to, and its row.
  private var choiceCursor: (row: Int, choice: Int)?

  init(for subject: Subject, at anchor: Point, hangs: Bool = false) {
    self.hangs = hangs
    self.subject = subject
    self.anchor = anchor
  }

  init?(in context: SheetContext) {
    guard context.screen.clip != nil else { return nil }
    let button = context.screen.menuButton ?? context.screen.panel
    self.init(for: .range, at: Point(x: button.x, y: button.y))
  }

  var traits: SheetTraits { .concernsClip }

  var span: Range<Time>? {
    if case .span(let marked) = subject { marked.span } else { nil }
  }

  // MARK: Input

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    let items = items(in: context)
    let (row, choice): (Int, Int?) =
      switch part {
      case .item(let row): (row, chosen(inRow: row))
      case .choice(let row, let choice): (row, choice)
      default: (-1, nil)
      }
    guard items.indices.contains(row) else { return [] }
    switch items[row].content {
    case .command(let command): return [.closeSheet, .perform(command)]
    case .choices(let choices, _):
      return choice.flatMap { choices.dropFirst($0).first }.map { [.closeSheet, .perform($0.command)] } ?? []
    case .more(let other):
      self = MenuSheet(for: other, at: anchor, hangs: hangs)
      return []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    let items = items(in: context)
    if [.left, .right].contains(chord.key), items.indices.contains(list.cursor) {
      switch items[list.cursor].content {
      case .choices(let choices, let current):
        let from = chosen(inRow: list.cursor) ?? choices.countLeading { $0.value < current }
        choiceCursor = (list.cursor, (from + (chord.key == .left ? -1 : 1)).clamped(to: 0...choices.count - 1))
        return []
      case .more where chord.key == .right: return activate(.item(list.cursor), in: context)
      case .more, .command: break
      }
    }
    if let actions = handleListKey(chord, in: context) { return actions }
    // The keys that it names work too.
    guard let command = KeyMap.command(for: chord) else { return nil }
    return items.firstIndex { $0.command == command }.map { activate(.item($0), in: context) }
  }

  // MARK: Layout and scene

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let items = items(in: context)
    let room = SheetLayout.room(in: context)
    let width = min(room.width, theme.px(290))
    let height = min(room.height, theme.px(12) + Double(items.count) * theme.px(Self.rowHeight))
    let frame = Rect(
      x: max(room.x, min(anchor.x, room.maxX - width)).rounded(),
      y: max(room.y, min(hangs ? anchor.y + height : anchor.y - theme.px(6), room.maxY) - height).rounded(),
      width: width, height: height)
    var layout = SheetLayout(frame: frame, padding: theme.px(6), theme: theme)
    layout.addItems(count: items.count, height: theme.px(Self.rowHeight), list: list)
    for row in layout.items {
      guard case .choices(let choices, _) = items[row].content, let rect = layout.parts[.item(row)] else { continue }
      for choice in choices.indices {
        let left = rect.maxX - theme.px(4) - Double(choices.count - choice) * theme.px(Self.choiceWidth)
        layout.parts[.choice(row: row, choice)] = rect.spanning(left, left + theme.px(Self.choiceWidth))
      }
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = context.theme
    let groups = groups(in: context)
    let items = Array(groups.joined())
    let groupStarts = groups.reduce(into: [0]) { $0.append(($0.last ?? 0) + $1.count) }.dropFirst()
    let lit =
      switch painter.highlighted {
      case .item(let row), .choice(let row, _): row
      default: list.cursor
      }
    return painter.items { row, rect in
      let style = TextStyle(size: theme.bodyFont, maximumWidth: rect.width - theme.px(20))
      let rule = Rect(x: rect.x + theme.px(8), y: rect.y, width: rect.width - theme.px(16), height: max(1, theme.px(1)))
      return (row == lit ? [painter.highlight(rect)] : [])
        + (groupStarts.contains(row) ? [.box(rule, theme.hover)] : [])
        + [.label(Label(items[row].title, style, theme.text, x: rect.x + theme.px(10), y: rect.midY))]
        + trailing(of: items[row], row: row, in: rect, painter: painter)
    }
  }

  /// The key, the arrow or the choices at the end of a line.
  private func trailing(of item: MenuItem, row: Int, in rect: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let right = rect.maxX - theme.px(10)
    switch item.content {
    case .command(let command):
      let key = KeyMap.label(for: command) ?? ""
      return [.label(Label(key, TextStyle(size: theme.smallFont), theme.accent, x: right, y: rect.midY, .right))]
    case .more:
      let arrow = [(-5.0, -4.0), (-1, 0), (-5, 4)].map { Point(x: right + theme.px($0), y: rect.midY + theme.px($1)) }
      return [.line(arrow, theme.mutedText, width: theme.scale * 1.6)]
    case .choices(let choices, let current):
      return choices.enumerated().flatMap { number, choice -> [Widget] in
        let part = SheetPart.choice(row: row, number)
        guard let cell = painter.layout.parts[part]?.inset(dx: theme.px(1), dy: theme.px(3)) else { return [] }
        let isOn = choice.value == current
        let isLit = painter.highlighted == part || (row == list.cursor && number == chosen(inRow: row))
        let style = TextStyle(size: theme.bodyFont, isBold: isOn)
        return (isLit ? [painter.highlight(cell, strength: 1.6)] : [])
          + [.label(Label(choice.title, style, isOn ? theme.accent : theme.text, x: cell.midX, y: cell.midY, .centre))]
      }
    }
  }

  private func chosen(inRow row: Int) -> Int? { choiceCursor?.row == row ? choiceCursor?.choice : nil }

  private func groups(in context: SheetContext) -> [[MenuItem]] {
    context.screen.clip.map { subject.groups(for: $0, findings: context.screen.findings) } ?? []
  }
  private func items(in context: SheetContext) -> [MenuItem] { Array(groups(in: context).joined()) }
}
