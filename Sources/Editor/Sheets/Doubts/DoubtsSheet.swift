import GestureModel
import Support

/// Asks before an export goes on past spans in which a box was unsure, and that nobody has looked at.
struct DoubtsSheet: SheetContent {
  static let kind: Sheet = .doubts
  static let title: String = "Is everything hidden?"

  init(in context: SheetContext) {}

  var traits: SheetTraits { [.dimsWindow, .concernsClip] }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    [.closeSheet, part == .secondary ? .exportDespiteDoubts : .perform(.effect(.stepDoubt))]
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    chord.key == .enter ? activate(.primary, in: context) : nil
  }

  func layout(in context: SheetContext) -> SheetLayout { .question(in: context) }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    painter.question(
      Self.title, "A box was unsure in spans that you have not seen.", secondary: "Export anyway",
      primary: "Look at them", theme: context.theme)
  }
}
