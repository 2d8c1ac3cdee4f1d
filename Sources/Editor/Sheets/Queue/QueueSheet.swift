import EditModel
import GestureModel
import Support
import TimelineModel

/// Lists the queue with what is kept of each file: to sort through it, join it, and export what is marked in it.
struct QueueSheet: ListSheet {
  static let kind: Sheet = .queue
  static let title: String = "Queue"
  static let join: SheetPart = .named("queueJoin")
  static let reel: SheetPart = .named("queueReel")
  static let each: SheetPart = .named("queueEach")
  /// In points.
  private static let footerHeight: Double = 62
  private static let buttons: [(part: SheetPart, title: String, command: Command, key: Key, meaning: String)] = [
    (join, "Join", .toggleJoin, "j", "Lay all files end to end on one timeline"),
    (reel, "Export a reel", .exportQueue(isSeparate: false), "e", "What is marked in all files, as one video"),
    (each, "Export each", .exportQueue(isSeparate: true), "d", "What is marked, as one video for each file"),
  ]

  var list: ListState = ListState()
  private var rows: RowDrag = RowDrag()
  /// What the workers have found of the files that were in view.
  private var lengths: [FilePath: Time] = [:]
  private var storedEdits: [FilePath: Edit] = [:]
  private var askedFor: Set<FilePath> = []

  init(in context: SheetContext) { moveCursor(to: context.screen.queue.current ?? 0, in: context) }

  var traits: SheetTraits { .leavesTimeline }

  mutating func settle(in context: SheetContext) -> [Action] {
    if let move = rows.takeDrop() { return self.move(move, in: context) }
    let unknown = visibleFiles(in: context).filter { askedFor.insert($0).inserted }
    return unknown.isEmpty ? [] : [.run(.lookUpEdits(unknown))]
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    if case .measured(let path, let length) = event { lengths[path] = length }
    if case .editFound(let edit) = event { storedEdits[edit.sources[0].path] = edit }
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .item(let entry):
      moveCursor(to: entry, in: context)
      return [.perform(.goToFile(entry))]
    case .remove(let entry):
      let lastAfterwards = context.screen.queue.entries.count - 2
      moveCursor(to: min(lastAfterwards, entry < list.cursor ? list.cursor - 1 : list.cursor), in: context)
      return [.perform(.dequeue(entry))]
    case .primary: return [.perform(.browse(.enqueue))]
    default: return Self.buttons.filter { $0.part == part }.flatMap { [.closeSheet, .perform($0.command)] }
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if let button = Self.buttons.first(where: { chord == KeyChord($0.key, .alt) }) {
      return activate(button.part, in: context)
    }
    if let move = RowDrag.move(for: chord, of: list.cursor, count: context.screen.queue.entries.count) {
      return self.move(move, in: context)
    }
    guard !chord.modifiers.contains(.control) else { return nil }
    switch chord.key {
    case .delete: return activate(.remove(list.cursor), in: context)
    case .insert: return activate(.primary, in: context)
    default: return handleListKey(chord, in: context)
    }
  }

  /// Dropped videos join the queue instead of replacing it.
  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    let videos = paths.filter { !FileKind.rangeList.includes($0) }
    return videos.isEmpty ? nil : [.perform(.enqueue(videos, after: nil))]
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if case .item(let entry) = part { rows.hold(entry, at: point, layout: layout(in: context), list: &list) }
    return []
  }

  mutating func endDrag(isKept: Bool) { rows.release(isKept: isKept) }

  private mutating func move(_ move: RowDrag.Move, in context: SheetContext) -> [Action] {
    moveCursor(to: move.target, in: context)
    return [.perform(.moveEntry(move.row, to: move.target))]
  }

  // MARK: Layout and scene

  func demand(in context: SheetContext) -> SheetDemand { SheetDemand(posters: visibleFiles(in: context)) }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let queue = context.screen.queue
    let hasFooter = queue.entries.count > 1
    var layout = SheetLayout(
      pictureRows: queue.entries.count, width: 400, footer: hasFooter ? Self.footerHeight : 0, list: list, in: context)
    layout.addHeadingButton(.primary, width: 64)
    for item in layout.items {
      let row = layout.parts[.item(item)]?.inset(dx: theme.px(4), dy: theme.px(10))
      layout.parts[.remove(item)] = row.map { $0.spanning($0.maxX - $0.height, $0.maxX) }
    }
    let body = layout.body
    let pitch = (body.width + theme.px(8)) / Double(Self.buttons.count)
    for (slot, button) in Self.buttons.enumerated() where hasFooter {
      layout.parts[button.part] = Rect(
        x: (body.x + Double(slot) * pitch).rounded(), y: body.maxY + theme.px(10), width: pitch.rounded() - theme.px(8),
        height: theme.px(30))
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let entries = painter.items { row(inSlot: $0, rect: $1, painter: painter, in: context) }
    return painter.heading(Self.title) + painter.button(.primary, "Add…") + footer(painter)
      + (context.screen.queue.entries.isEmpty ? painter.remark("Nothing is queued") : entries)
  }

  private func visibleFiles(in context: SheetContext) -> [FilePath] {
    let layout = layout(in: context)
    return layout.items.map { context.screen.queue.entries[rows.row(inSlot: $0, of: layout)].path }.filter {
      !$0.isSavedEdit
    }
  }

  private func footer(_ painter: SheetPainter) -> [Widget] {
    guard let first = painter.layout.parts[Self.join] else { return [] }
    let theme = painter.theme
    let body = painter.layout.body
    let words = Self.buttons.first { $0.part == painter.highlighted }.map {
      "\($0.meaning): \(KeyChord($0.key, .alt).label)"
    }
    let hint = Label(
      words ?? "Drag a row, or Alt+↑ ↓, to reorder", TextStyle(size: theme.smallFont, maximumWidth: body.width),
      theme.mutedText, x: body.midX, y: first.maxY + theme.px(17), .centre)
    return Self.buttons.flatMap { painter.button($0.part, $0.title) } + [.label(hint)]
  }

  private func row(inSlot slot: Int, rect: Rect, painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = painter.theme
    let item = rows.row(inSlot: slot, of: painter.layout)
    let entry = context.screen.queue.entries[item]
    let isCurrent = item == context.screen.queue.current
    let mark = Point(x: rect.x + theme.px(15), y: rect.midY)
    let lead: Widget =
      entry.hasFailed
      ? .icon(.warning, at: mark, theme.warning, size: 0.8)
      : isCurrent ? .icon(.play, at: mark, theme.accent, size: 0.6) : painter.rowNumber(slot + 1, in: rect)
    let isLit = rows.liftedSlot == nil && painter.highlighted == .item(slot)
    let facts = facts(of: entry, clip: isCurrent ? context.screen.clip : nil, queue: context.screen.queue)
    return painter.rowBackground(rect, isCursor: item == list.cursor, isLit: isLit, isLifted: slot == rows.liftedSlot)
      + [lead, .poster(entry.path, painter.pictureWell(in: rect), standIn: .film)]
      + painter.rowLines(
        entry.path.name.description, isBold: isCurrent, isDim: entry.hasFailed, facts: facts,
        in: painter.textArea(in: rect, reserved: theme.px(36))) + painter.cross(.remove(slot))
  }

  /// Its length, and how much of it is kept.
  private func facts(of entry: PlayQueue.Entry, clip: Clip?, queue: PlayQueue) -> String {
    guard !entry.hasFailed else { return "Cannot be opened" }
    let length = clip?.timeline.index.duration ?? lengths[entry.path]
    if !queue.isVideo(entry.origin), clip == nil { return entry.path.isSavedEdit ? "A saved edit" : "Joined files" }
    let edit = clip?.edit ?? queue.documents[entry.origin]?.committed ?? storedEdits[entry.path]
    let kept = edit.map { edit in
      let sum = edit.ranges.reduce(Time.zero) { $0 + $1.span.length }
      return !edit.isMarked
        ? "nothing marked" : edit.ranges.isEmpty ? "all kept, with effects" : "\(sum.lengthText) kept"
    }
    return [length?.lengthText, kept].compactMap(\.self).joined(separator: " · ")
  }
}
