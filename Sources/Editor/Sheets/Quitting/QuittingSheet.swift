import GestureModel
import Support

/// Asks before a quit cancels an export.
struct QuittingSheet: SheetContent {
  static let kind: Sheet = .quitting
  static let title: String = "An export is still running"

  init(in context: SheetContext) {}

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    part == .secondary ? [.quit] : [.closeSheet]
  }

  /// Q needs no handling here: it means `quit`, which asks only once.
  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    chord.key == .enter ? [.closeSheet] : nil
  }

  func layout(in context: SheetContext) -> SheetLayout {
    var layout = SheetLayout(width: 380, height: 156, in: context)
    let body = layout.body
    let width = ((body.width - context.theme.px(10)) / 2).rounded()
    let height = context.theme.px(32)
    layout.parts[.secondary] = Rect(x: body.x, y: body.maxY - height, width: width, height: height)
    layout.parts[.primary] = Rect(x: body.maxX - width, y: body.maxY - height, width: width, height: height)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = context.theme
    let body = painter.layout.body
    let warning = Label(
      "Quitting now cancels it and any that wait.", TextStyle(size: theme.bodyFont, maximumWidth: body.width),
      theme.mutedText, x: body.x, y: body.y + theme.px(16))
    return painter.heading(Self.title) + [.label(warning)] + painter.button(.secondary, "Quit anyway")
      + painter.button(.primary, "Keep exporting")
  }
}
