import EditModel
import GestureModel
import Support
import TimelineModel

/// The field for one marker's note, which stands on the strip beside its pin. Playing goes on behind it.
struct NoteSheet: SheetContent {
  static let kind: Sheet = .note
  static let title: String = "Note"
  private static let field: SheetPart = .named("noteField")

  private var entry: NoteEntry

  init(_ entry: NoteEntry) { self.entry = entry }

  init?(in context: SheetContext) {
    guard let here = context.screen.clip?.markerAtPlayhead, !here.isNew else { return nil }
    entry = NoteEntry(here)
  }

  var traits: SheetTraits { .concernsClip }

  var focusedField: TextField? {
    get { entry.field }
    set { entry.field = newValue ?? entry.field }
  }

  mutating func settle(in context: SheetContext) -> [Action] { entry.takeChange() }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    entry.handle(chord, text: text).map { [.closeSheet] + $0 } ?? []
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    part == .secondary ? [.closeSheet, .perform(.marker(.remove(entry.marker.time)))] : []
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let room = SheetLayout.room(in: context)
    let strip = context.screen.strip
    let width = min(room.width, theme.px(380))
    // It takes the place of the row of times, and leaves the controls above that in view.
    let height = theme.px(32)
    let pin = strip.x + (context.screen.clip?.timeline.viewport.x(of: entry.marker.time) ?? 0)
    let x = max(room.x, min(pin - theme.px(24), room.maxX - width)).rounded()
    let frame = Rect(x: x, y: max(0, strip.y - theme.px(6) - height), width: width, height: height)
    var layout = SheetLayout(frame: frame, padding: theme.px(4), theme: theme)
    let body = layout.body.inset(dx: theme.px(2), dy: 0)
    layout.parts[.secondary] = body.spanning(body.maxX - theme.px(72), body.maxX)
    layout.parts[Self.field] = body.spanning(body.x, body.maxX - theme.px(78))
    return layout
  }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    layout(in: context).part(at: point) == Self.field ? .text : nil
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    [.field(entry.scene, painter.layout.parts[Self.field] ?? .zero)] + painter.button(.secondary, "Remove")
  }
}
