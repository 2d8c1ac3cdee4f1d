import GestureModel
import Support
import TimelineModel

/// Moving a row of a list: by dragging it, or with Alt or Shift and the arrows.
struct RowDrag: Sendable {
  struct Move: Sendable {
    let row: Int
    let target: Int
  }

  private var held: Move?
  private var dropped: Move?

  /// Where the held row is shown, once it has left its place.
  var liftedSlot: Int? { held.flatMap { $0.row == $0.target ? nil : $0.target } }

  /// The row that is shown in a slot. The others make way for the held one, unless the list has shrunk under it.
  func row(inSlot slot: Int, of layout: SheetLayout) -> Int {
    guard let held, max(held.row, held.target) < layout.itemCount else { return slot }
    return slot.following(moveFrom: held.target, to: held.row)
  }

  /// Beyond either end of the rows in view, the list scrolls by one with each move.
  mutating func hold(_ row: Int, at point: Point, layout: SheetLayout, list: inout ListState) {
    guard let first = layout.parts[.item(layout.items.lowerBound)] else { return }
    let slot = layout.items.lowerBound + Int(((point.y - first.y) / first.height).rounded(.down))
    let target = slot.clamped(
      to: max(0, layout.items.lowerBound - 1)...min(layout.itemCount - 1, layout.items.upperBound))
    list.topRow = layout.topRow.clamped(to: target - layout.rows + 1...target)
    held = Move(row: row, target: target)
  }

  mutating func release(isKept: Bool) {
    dropped = isKept && liftedSlot != nil ? held : nil
    held = nil
  }

  mutating func takeDrop() -> Move? { dropped.take() }

  /// Nil for any other key.
  static func move(for chord: KeyChord, of row: Int, count: Int) -> Move? {
    guard [.up, .down].contains(chord.key), [.alt, .shift].contains(chord.modifiers), count > 0 else { return nil }
    return Move(row: row, target: (row + (chord.key == .up ? -1 : 1)).clamped(to: 0...count - 1))
  }
}

/// The rows of the queue and of the ranges: a number, a picture, and two lines of text.
extension SheetPainter {
  /// In points.
  static let pictureRowHeight: Double = 48

  func pictureWell(in row: Rect) -> Rect {
    Rect(x: row.x + theme.px(30), y: row.y + theme.px(5), width: theme.px(68), height: row.height - theme.px(10))
  }

  /// `reserved` pixels at the right stay free for buttons.
  func textArea(in row: Rect, reserved: Double) -> Rect {
    row.spanning(pictureWell(in: row).maxX + theme.px(10), row.maxX - reserved)
  }

  func rowNumber(_ number: Int, in row: Rect) -> Widget {
    .label(
      Label(
        "\(number)", TextStyle(size: theme.smallFont), theme.mutedText, x: row.x + theme.px(15), y: row.midY, .centre))
  }

  func rowLines(_ title: String, isBold: Bool, isDim: Bool, facts: String, in area: Rect) -> [Widget] {
    let titleStyle = TextStyle(size: theme.bodyFont, isBold: isBold, maximumWidth: area.width)
    let factStyle = TextStyle(size: theme.smallFont, maximumWidth: area.width)
    return [
      .label(Label(title, titleStyle, isDim ? theme.mutedText : theme.text, x: area.x, y: area.midY - theme.px(8))),
      .label(Label(facts, factStyle, theme.mutedText, x: area.x, y: area.midY + theme.px(9))),
    ]
  }

  func rowBackground(_ row: Rect, isCursor: Bool, isLit: Bool, isLifted: Bool) -> [Widget] {
    let lifted = Widget.outline(row, theme.accent, width: theme.px(1), radius: theme.px(theme.cornerRadius))
    return (isCursor || isLit || isLifted ? [highlight(row, strength: isCursor ? 0.8 : 0.4)] : [])
      + (isLifted ? [lifted] : [])
  }
}

extension SheetLayout {
  /// Docked, with rows of pictures and `footer` points under them. It ends above the timeline where there is room.
  init(pictureRows count: Int, width: Double, footer: Double, list: ListState, in context: SheetContext) {
    let rowHeight = SheetPainter.pictureRowHeight
    func fitting(above part: Rect) -> Int {
      let floor = part == .zero ? context.window.maxY : part.y
      return Int((floor / context.theme.scale - 56 - Self.chromeHeight - footer) / rowHeight)
    }
    // For four rows it may reach into the panel, but only for two onto the strip.
    let most = max(fitting(above: context.screen.panel), fitting(above: context.screen.strip).clamped(to: 2...4))
    let rows = count.clamped(to: 1...most)
    self.init(
      width: width, height: Self.chromeHeight + rowHeight * Double(rows) + footer, .docked(top: 48), in: context)
    body.height = max(1, body.height - theme.px(footer))
    addItems(count: count, height: theme.px(rowHeight), list: list)
  }
}
