import GestureModel

/// What can be done with ranges.
package struct MenuSheet: ListSheet {
  static let kind: Sheet.Kind = .menu
  static let title: String = "Ranges"
  static let icon: Icon = .scissors

  private static let items: [(title: String, command: Command)] = [
    ("Split at the playhead", .splitRange),
    ("Add a range", .addRange),
    ("Remove this range", .removeRange),
    ("Invert: cut these parts out", .invertRanges),
    ("Hear the edge or join", .audition),
    ("Undo", .undo),
    ("Load a list…", .chooseRangeList),
    ("Save as a list", .saveRangeList),
  ]

  var list: ListState = ListState()
  /// The menu stands on this point.
  private let anchor: Point

  init(at anchor: Point) { self.anchor = anchor }

  init?(in context: SheetContext) {
    guard let button = context.screen.menuButton else { return nil }
    anchor = Point(x: button.x, y: button.y)
  }

  var asSheet: Sheet { .menu(self) }
  var traits: SheetTraits { .concernsClip }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    guard case .item(let item) = part else { return [] }
    return [.closeSheet, .perform(Self.items[item].command)]
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if let actions = handleListKey(chord, in: context) { return actions }
    // The keys that it names work too.
    let command = KeyMap.command(for: chord)
    return Self.items.firstIndex { $0.command == command }.map { activate(.item($0), in: context) }
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let room = SheetLayout.room(in: context)
    let width = min(room.width, theme.px(260))
    let height = min(room.height, theme.px(12) + Double(Self.items.count) * theme.px(28))
    let frame = Rect(
      x: min(anchor.x, room.maxX - width).rounded(),
      y: max(room.y, min(anchor.y - theme.px(6), room.maxY) - height).rounded(),
      width: width, height: height)
    var layout = SheetLayout(frame: frame, padding: theme.px(6), theme: theme)
    layout.addItems(count: Self.items.count, height: theme.px(28), list: list)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = context.theme
    let lit = if case .item(let item) = painter.highlighted { item } else { list.cursor }
    return painter.items { item, rect in
      let title = Label(
        Self.items[item].title, TextStyle(size: theme.bodyFont), theme.text, x: rect.x + theme.px(10), y: rect.midY)
      let key = Label(
        KeyMap.label(for: Self.items[item].command) ?? "", TextStyle(size: theme.smallFont), theme.accent,
        x: rect.maxX - theme.px(10), y: rect.midY, .right)
      return (item == lit ? [painter.highlight(rect)] : []) + [.label(title), .label(key)]
    }
  }
}
