import GestureModel
import Support

/// What the lists that stand beside the timeline share: the queue, the ranges and the markers.
extension ListSheet {
  /// Up, Down and the page keys move the cursor, and with Ctrl so do Home and End. False for any other key.
  ///
  /// Left, Right, Home and End are left to the timeline, which stays in use.
  mutating func handleRowKey(_ chord: KeyChord, in context: SheetContext) -> Bool {
    let isForEnd = [.home, .end].contains(chord.key)
    guard chord.modifiers == (isForEnd ? .control : []),
      let step = layout(in: context).rowStep(for: KeyChord(chord.key))
    else { return false }
    moveCursor(to: list.cursor + step, in: context)
    return true
  }
}

extension SheetLayout {
  /// In points.
  static let rowButtonWidth: Double = 28

  /// From right to left.
  mutating func addRowButtons(_ buttons: [SheetPart], to item: Int) {
    guard let row = parts[.item(item)]?.inset(dx: theme.px(4), dy: theme.px(10)) else { return }
    let width = theme.px(Self.rowButtonWidth)
    for (slot, part) in buttons.enumerated() {
      parts[part] = row.spanning(row.maxX - Double(slot + 1) * width, row.maxX - Double(slot) * width)
    }
  }
}

extension SheetPainter {
  /// A line at the sheet's foot, which names the button under the pointer and its key.
  func hint(_ words: String) -> Widget {
    let style = TextStyle(size: theme.smallFont, maximumWidth: layout.body.width)
    return .label(
      Label(words, style, theme.mutedText, x: layout.body.midX, y: layout.frame.maxY - theme.px(21), .centre))
  }
}
