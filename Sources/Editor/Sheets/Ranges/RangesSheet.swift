import EditModel
import GestureModel
import Support
import TimelineModel

/// Lists the ranges in playing order, to reorder, rename, repeat and remove them. In a join each file has its own rows.
struct RangesSheet: ListSheet {
  /// The buttons of a row, from right to left after its cross.
  enum RowButton: Int, CaseIterable {
    case duplicate
    case rename
  }

  static let kind: Sheet = .ranges
  static let title: String = "Playing order"
  /// In points.
  private static let footerHeight: Double = 24

  var list: ListState = ListState()
  private var rows: RowDrag = RowDrag()
  private var naming: (number: Int, field: TextField)?

  init?(in context: SheetContext) {
    guard let clip = context.screen.clip else { return nil }
    moveCursor(to: clip.activeRow, in: context)
  }

  var traits: SheetTraits { naming == nil ? [.concernsClip, .leavesTimeline] : .concernsClip }
  var dismissal: [Action] { renaming + [.closeSheet] }

  var focusedField: TextField? {
    get { naming?.field }
    set { if let newValue { naming?.field = newValue } }
  }

  private var renaming: [Action] { naming.map { [.perform(.renameRow($0.number, to: $0.field.text))] } ?? [] }

  // MARK: Input

  /// The cursor is on the selection, however that came to change.
  mutating func settle(in context: SheetContext) -> [Action] {
    if let move = rows.takeDrop() {
      moveCursor(to: move.target, in: context)
      return [.perform(.moveRow(move.row, to: move.target))]
    }
    if let number = context.screen.clip?.activeRow, number != list.cursor {
      moveCursor(to: number, in: context)
    }
    return []
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    if part == naming.map({ .item($0.number) }) { return [] }
    let before = finishNaming()
    switch part {
    case .item(let number): return before + [.perform(.goToRow(number))]
    case .remove(let number): return before + [.perform(.removeRow(number))]
    case .choice(let number, RowButton.duplicate.rawValue):
      return before + [.perform(.repeatRow(number))]
    case .choice(let number, RowButton.rename.rawValue):
      guard let listed = context.screen.clip?.timeline.rows, listed.indices.contains(number) else { break }
      naming = (number, TextField(listed[number].range.name, isSelected: true))
      return before + [.perform(.pause), .perform(.goToRow(number))]
    default: break
    }
    return before
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if naming != nil {
      if chord.key == .enter { return finishNaming() }
      if chord.key == .escape { naming = nil } else { _ = naming?.field.handle(chord, text: text) }
      return []
    }
    if let move = RowDrag.move(for: chord, of: list.cursor, count: layout(in: context).itemCount) {
      return [.perform(.moveRow(move.row, to: move.target))]
    }
    switch chord {
    case KeyChord(.delete): return activate(.remove(list.cursor), in: context)
    case KeyChord("d"), KeyChord("d", .control): return activate(Self.part(.duplicate, of: list.cursor), in: context)
    case KeyChord(.function(2)), KeyChord(.enter): return activate(Self.part(.rename, of: list.cursor), in: context)
    default: return handleRowKey(chord, in: context) ? [.perform(.goToRow(list.cursor))] : nil
    }
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if case .item(let number) = part, naming == nil {
      rows.hold(number, at: point, layout: layout(in: context), list: &list)
    }
    return []
  }

  mutating func endDrag(isKept: Bool) { rows.release(isKept: isKept) }

  private mutating func finishNaming() -> [Action] {
    defer { naming = nil }
    return renaming
  }

  private static func part(_ button: RowButton, of number: Int) -> SheetPart {
    .choice(row: number, button.rawValue)
  }

  // MARK: Layout and scene

  func frames(in context: SheetContext) -> [Int] {
    guard let ranges = context.screen.clip?.timeline.rows.map(\.range) else { return [] }
    let layout = layout(in: context)
    return layout.items.map { Self.shownFrame(of: ranges[rows.row(inSlot: $0, of: layout)]) }
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let count = context.screen.clip?.timeline.rows.count ?? 0
    var layout = SheetLayout(pictureRows: count, width: 420, footer: Self.footerHeight, list: list, in: context)
    for number in layout.items where number != naming?.number {
      layout.addRowButtons([.remove(number)] + RowButton.allCases.map { Self.part($0, of: number) }, to: number)
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    guard let clip = context.screen.clip else { return [] }
    let ranges = clip.timeline.rows.map(\.range)
    let lengths = clip.composition.rowLengths
    let items = painter.items { slot, rect in
      let number = rows.row(inSlot: slot, of: painter.layout)
      return row(
        number, ranges[number], length: lengths[number], inSlot: slot, rect: rect, of: clip,
        painter: painter)
    }
    return painter.heading("\(Self.title) · \(clip.composition.length.lengthText)") + items + [hint(painter)]
  }

  private func row(
    _ number: Int, _ range: KeptRange, length: Time, inSlot slot: Int, rect: Rect, of clip: Clip,
    painter: SheetPainter
  ) -> [Widget] {
    let theme = painter.theme
    let buttons = [.remove(slot)] + RowButton.allCases.map { Self.part($0, of: slot) }
    let isLit = rows.liftedSlot == nil && (buttons + [.item(slot)]).contains { $0 == painter.highlighted }
    let isCursor = number == list.cursor
    let frame = Self.shownFrame(of: range)
    let well = painter.pictureWell(in: rect)
    var widgets = painter.rowBackground(rect, isCursor: isCursor, isLit: isLit, isLifted: slot == rows.liftedSlot)
    widgets += [painter.rowNumber(slot + 1, in: rect), .thumbnail(frame: frame, well)]
    if let naming, naming.number == number {
      let scene = FieldScene(field: naming.field, hint: "A name for this range")
      return widgets + [.field(scene, painter.textArea(in: rect, reserved: theme.px(6)).inset(dx: 0, dy: theme.px(10)))]
    }
    let showsButtons = rows.liftedSlot == nil && (isCursor || isLit)
    let area = painter.textArea(in: rect, reserved: theme.px(showsButtons ? 3 * SheetLayout.rowButtonWidth + 6 : 6))
    let usual =
      clip.files.count > 1
      ? clip.files[clip.join.part(ofFrame: frame).source.number].path.local.name.description : "Unnamed"
    let overlap = number > 0 ? clip.joins.dropFirst(number - 1).first?.length ?? .zero : .zero
    let facts =
      "\(length.lengthText) · from \(range.selection.start.shortText(decimals: 1))"
      + (overlap > .zero ? " · crossfade \(overlap.lengthText)" : "")
    widgets += painter.rowLines(
      range.name.isEmpty ? usual : range.name.printable, isBold: isCursor,
      isDim: range.name.isEmpty && clip.files.count == 1, facts: facts,
      in: area)
    guard showsButtons else { return widgets }
    return widgets + painter.cross(.remove(slot)) + painter.iconButton(Self.part(.duplicate, of: slot), .duplicate)
      + painter.iconButton(Self.part(.rename, of: slot), .pencil)
  }

  /// Names the button under the pointer and its key.
  private func hint(_ painter: SheetPainter) -> Widget {
    let words =
      switch painter.highlighted {
      case _ where naming != nil: "Enter keeps the name, Esc the old one"
      case .remove: "Remove: Delete"
      case .choice(_, RowButton.duplicate.rawValue): "Play it once more: D"
      case .choice: "Rename: F2"
      default: "Drag a row, or Alt+↑ ↓, to reorder · Ctrl+Z undoes"
      }
    return painter.hint(words)
  }

  /// The middle tells more of a range than its first frame, which may be black.
  private static func shownFrame(of range: KeptRange) -> Int {
    range.selection.frames.lowerBound + range.selection.frames.count / 2
  }
}

extension Composition {
  /// How long each file's part of each range plays.
  fileprivate var rowLengths: [Time] {
    var lengths: [Time] = []
    for (number, segment) in segments.enumerated() {
      if number == 0 || !segment.continuesRange || segment.source != segments[number - 1].source {
        lengths.append(.zero)
      }
      lengths[lengths.count - 1] += segment.retiming?.length ?? segment.span.length
    }
    return lengths
  }
}
