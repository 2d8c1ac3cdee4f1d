import Support
import TimelineModel

/// Where the user is in a sheet's list.
struct ListState: Sendable {
  /// The item that the keys act on.
  var cursor: Int = 0
  var topRow: Int = 0
}

/// A sheet with a list, which the wheel scrolls and the keys move through.
protocol ListSheet: SheetContent {
  var list: ListState { get set }
}

extension ListSheet {
  mutating func scroll(rows: Int, in context: SheetContext) { list.topRow = layout(in: context).topRow + rows }

  /// It scrolls the item into view.
  mutating func moveCursor(to item: Int, in context: SheetContext) {
    let layout = layout(in: context)
    guard layout.itemCount > 0 else { return }
    list.cursor = item.clamped(to: 0...layout.itemCount - 1)
    let row = list.cursor / layout.columns
    list.topRow = layout.topRow.clamped(to: row - layout.rows + 1...row)
  }

  /// The arrows, the page keys, Home, End and Enter. Nil for any other key.
  mutating func handleListKey(_ chord: KeyChord, in context: SheetContext) -> [Action]? {
    guard !chord.modifiers.contains(.control) else { return nil }
    if chord.key == .enter { return activate(.item(list.cursor), in: context) }
    let layout = layout(in: context)
    let vertical = layout.rowStep(for: chord).map { $0 * layout.columns }
    guard let step = vertical ?? [Key.left: -1, .right: 1][chord.key] else { return nil }
    moveCursor(to: list.cursor + step, in: context)
    return []
  }
}
