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

  func layout(in context: SheetContext) -> SheetLayout { .question(in: context) }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    painter.question(
      Self.title, "Quitting now cancels it and any that wait.", secondary: "Quit anyway", primary: "Keep exporting",
      theme: context.theme)
  }
}
