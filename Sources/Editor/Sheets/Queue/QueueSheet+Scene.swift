import EditModel
import GestureModel
import Support
import TimelineModel

extension QueueSheet {
  /// In points.
  private static let footerHeight: Double = 58
  private static let headingHeight: Double = 20

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let queue = context.screen.queue
    let groups = queue.groups.groups
    let hasFooter = queue.entries.count > 1 || !groups.isEmpty
    let headings = Double(groups.count) * Self.headingHeight
    var layout = SheetLayout(
      pictureRows: queue.entries.count, width: 440, footer: (hasFooter ? Self.footerHeight : 0) + headings, list: list,
      in: context)
    layout.addHeadingButton(.primary, width: 64)
    for row in layout.items {
      // The first row in view has its group's heading too.
      let passed = groups.count { $0.rows.overlaps(layout.items.lowerBound..<row + 1) }
      layout.parts[.item(row)]?.y += Double(passed) * theme.px(Self.headingHeight)
      let buttons = RowButton.allCases.filter { $0 != .compare || queue.groups.entries[row] != queue.current }
      layout.addRowButtons([.remove(row)] + buttons.map { $0.part(inRow: row) }, to: row)
    }
    let body = layout.body
    let buttons = Self.buttons.filter { hasFooter && ($0.part != Self.kept || queue.groups.count(of: .keep) > 0) }
    let pitch = (body.width + theme.px(6)) / Double(max(1, buttons.count))
    for (slot, button) in buttons.enumerated() {
      layout.parts[button.part] = Rect(
        x: (body.x + Double(slot) * pitch).rounded(), y: layout.frame.maxY - theme.px(66),
        width: pitch.rounded() - theme.px(6), height: theme.px(30))
    }
    return layout
  }

  /// Where a point would be if the rows had no headings between them.
  func withoutHeadings(_ point: Point, in layout: SheetLayout) -> Point {
    let rects = layout.items.compactMap { layout.parts[.item($0)] }
    let gaps = zip(rects, rects.dropFirst()).filter { $1.y <= point.y }.map { $1.y - $0.maxY }
    return Point(x: point.x, y: point.y - gaps.reduce(0, +))
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let queue = context.screen.queue
    let entries = painter.items { row(inSlot: $0, rect: $1, painter: painter, in: context) }
    return painter.heading(Self.title) + painter.button(.primary, "Add…") + footer(painter)
      + headings(of: queue, painter)
      + (queue.entries.isEmpty ? painter.remark("Nothing is queued") : entries)
  }

  private func headings(of queue: PlayQueue, _ painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    return queue.groups.groups.compactMap { group in
      let first = max(group.rows.lowerBound, painter.layout.items.lowerBound)
      guard group.rows.contains(first), let row = painter.layout.parts[.item(first)] else { return nil }
      let colour = [.keep: theme.accent, .reject: theme.warning][group.verdict] ?? theme.mutedText
      let style = TextStyle(size: theme.smallFont, isBold: true)
      return .label(
        Label(
          "\(group.verdict.title) · \(group.rows.count)", style, colour, x: row.x + theme.px(8), y: row.y - theme.px(9))
      )
    }
  }

  private func footer(_ painter: SheetPainter) -> [Widget] {
    guard painter.layout.parts[Self.join] != nil else { return [] }
    func key(_ command: Command) -> String { KeyMap.label(for: command) ?? "" }
    let ofButton = Self.buttons.first { $0.part == painter.highlighted }.map {
      "\($0.meaning): \(KeyChord($0.key, .alt).label)"
    }
    let usual =
      switch painter.highlighted {
      case .remove: "Remove it from the queue: Delete"
      case .choice(_, RowButton.keep.rawValue): "Keep it: \(key(.sort(.give(.keep))))"
      case .choice(_, RowButton.reject.rawValue): "Reject it: \(key(.sort(.give(.reject))))"
      case .choice: "Compare it with the open file: \(key(.compare(.toggle)))"
      default:
        "\(key(.sort(.give(.keep)))) keeps, \(key(.sort(.give(.reject)))) rejects · Drag a row, or Alt+↑ ↓, to reorder"
      }
    return Self.buttons.flatMap { painter.button($0.part, $0.title) } + [painter.hint(ofButton ?? usual)]
  }

  private func row(inSlot slot: Int, rect: Rect, painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = painter.theme
    let queue = context.screen.queue
    let row = rows.row(inSlot: slot, of: painter.layout)
    let number = queue.groups.entries[row]
    let entry = queue.entries[number]
    let isCurrent = number == queue.current
    let mark = Point(x: rect.x + theme.px(15), y: rect.midY)
    let lead: Widget =
      entry.hasFailed
      ? .icon(.warning, at: mark, theme.warning, size: 0.8)
      : isCurrent
        ? .icon(.play, at: mark, theme.accent, size: 0.6)
        : painter.rowNumber((rows.liftedSlot == nil ? number : queue.groups.entries[slot]) + 1, in: rect)
    let buttons = ([.remove(slot)] + RowButton.allCases.map { $0.part(inRow: slot) }).filter {
      painter.layout.parts[$0] != nil
    }
    let isLit = rows.liftedSlot == nil && (buttons + [.item(slot)]).contains { $0 == painter.highlighted }
    let showsButtons = rows.liftedSlot == nil && (isLit || row == list.cursor)
    let reserved = theme.px(showsButtons ? Double(buttons.count) * SheetLayout.rowButtonWidth + 6 : 6)
    let facts = facts(of: entry, clip: isCurrent ? context.screen.clip : nil, queue: queue)
    let lines = painter.rowLines(
      entry.path.name.description, isBold: isCurrent, isDim: entry.hasFailed || entry.verdict == .reject, facts: facts,
      in: painter.textArea(in: rect, reserved: reserved))
    return painter.rowBackground(rect, isCursor: row == list.cursor, isLit: isLit, isLifted: slot == rows.liftedSlot)
      + [lead, .poster(queue.hasPoster(entry) ? entry.path : nil, painter.pictureWell(in: rect), standIn: .film)]
      + lines
      + (showsButtons ? rowButtons(inSlot: slot, verdict: entry.verdict, painter: painter) : [])
  }

  private func rowButtons(inSlot slot: Int, verdict: Verdict?, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    return painter.cross(.remove(slot))
      + RowButton.allCases.flatMap { button -> [Widget] in
        let part = button.part(inRow: slot)
        guard let rect = painter.layout.parts[part] else { return [] }
        let isLit = painter.highlighted == part
        let (icon, own): (Icon, Colour) =
          switch button {
          case .compare: (.panes, theme.text)
          case .keep: (.tick, theme.accent)
          case .reject: (.ban, theme.warning)
          }
        let colour = verdict != nil && verdict == button.verdict ? own : isLit ? theme.text : theme.mutedText
        return (isLit ? [painter.highlight(rect)] : []) + [.icon(icon, at: rect.centre, colour, size: 0.8)]
      }
  }

  /// Its length, and how much of it is kept.
  private func facts(of entry: PlayQueue.Entry, clip: Clip?, queue: PlayQueue) -> String {
    guard !entry.hasFailed else { return "Cannot be opened" }
    let length = clip?.timeline.index.duration ?? lengths[entry.path]
    if !queue.isVideo(entry.origin), clip == nil { return entry.path.isSavedEdit ? "A saved edit" : "Joined files" }
    let edit = clip?.edit ?? queue.documents[entry.origin]?.committed ?? storedEdits[entry.path]
    let kept = edit.flatMap { edit -> String? in
      guard entry.verdict != .reject else { return nil }
      guard edit.isMarked else { return "uncut" }
      let sum = edit.ranges.reduce(Time.zero) { $0 + $1.span.length }
      return edit.ranges.isEmpty ? "uncut, with effects" : "\(sum.lengthText) kept"
    }
    return [length?.lengthText, kept].compactMap(\.self).joined(separator: " · ")
  }
}
