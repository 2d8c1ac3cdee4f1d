import EditModel
import GestureModel
import Support
import TimelineModel

/// Lists the queue with what is kept of each file: to sort through it, join it, and export what is marked in it.
///
/// Rows are in the order of `VerdictGroups`, so a row's number is not its entry's.
struct QueueSheet: ListSheet {
  /// The buttons of a row, from right to left after its cross.
  enum RowButton: Int, CaseIterable {
    case compare
    case reject
    case keep

    var verdict: Verdict? { [.keep: .keep, .reject: .reject][self] }

    func part(inRow row: Int) -> SheetPart { .choice(row: row, rawValue) }
  }

  static let kind: Sheet = .queue
  static let title: String = "Queue"
  static let join: SheetPart = .named("queueJoin")
  static let reel: SheetPart = .named("queueReel")
  static let each: SheetPart = .named("queueEach")
  static let kept: SheetPart = .named("queueKept")
  static let buttons: [(part: SheetPart, title: String, command: Command, key: Key, meaning: String)] = [
    (join, "Join", .toggleJoin, "j", "Lay all files end to end on one timeline"),
    (reel, "Export a reel", .exportQueue(isSeparate: false), "e", "What is kept or marked, as one video"),
    (each, "Export each", .exportQueue(isSeparate: true), "d", "What is kept or marked, a video for each file"),
    (kept, "Export kept", .exportKept, "k", "The kept files, into kept/ beside them"),
  ]

  var list: ListState = ListState()
  private(set) var rows: RowDrag = RowDrag()
  /// What the workers have found of the files that were in view.
  private(set) var lengths: [FilePath: Time] = [:]
  private(set) var storedEdits: [FilePath: Edit] = [:]
  private var askedFor: Set<FilePath> = []
  /// The open entry, and its row if the cursor is on that.
  private var followed: (origin: EditOrigin, row: Int?)?
  /// The entry that the cursor goes to once the command for it has been performed.
  private var pointed: Int?

  init(in context: SheetContext) { follow(in: context) }

  var traits: SheetTraits { .leavesTimeline }

  mutating func settle(in context: SheetContext) -> [Action] {
    if let move = rows.takeDrop() { return self.move(move, mayRegroup: true, in: context) }
    follow(in: context)
    let unknown = visibleFiles(in: context).filter { askedFor.insert($0).inserted }
    return unknown.isEmpty ? [] : [.run(.lookUpEdits(unknown))]
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    if case .measured(let path, let length) = event { lengths[path] = length }
    if case .editFound(let edit) = event { storedEdits[edit.sources[0].path] = edit }
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    let queue = context.screen.queue
    func entry(_ row: Int) -> Int? { queue.groups.entries.indices.contains(row) ? queue.groups.entries[row] : nil }
    switch part {
    case .item(let row):
      moveCursor(to: row, in: context)
      return entry(row).map { [.perform(.goToFile($0))] } ?? []
    case .remove(let row):
      guard let entry = entry(row) else { return [] }
      moveCursor(to: min(queue.entries.count - 2, row < list.cursor ? list.cursor - 1 : list.cursor), in: context)
      let advice = "\(KeyMap.label(for: .undo) ?? "") puts it back; the file itself stays"
      return [
        .perform(.dequeue(entry)),
        .show(Notice("Removed \(queue.entries[entry].path.local.name) from the queue", details: [advice])),
      ]
    case .choice(let row, let button):
      guard let entry = entry(row) else { return [] }
      guard let verdict = RowButton(rawValue: button)?.verdict else {
        return [.closeSheet, .perform(.compare(.entry(entry)))]
      }
      return [.perform(.sort(.set(queue.entries[entry].verdict == verdict ? nil : verdict, ofEntry: entry)))]
    case .primary: return [.perform(.browse(.enqueue))]
    default: return Self.buttons.filter { $0.part == part }.flatMap { [.closeSheet, .perform($0.command)] }
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    let queue = context.screen.queue
    if let button = Self.buttons.first(where: { chord == KeyChord($0.key, .alt) }) {
      return activate(button.part, in: context)
    }
    if let move = RowDrag.move(for: chord, of: list.cursor, count: queue.entries.count) {
      return self.move(move, mayRegroup: false, in: context)
    }
    let entry = queue.groups.entries.dropFirst(list.cursor).first
    switch KeyMap.command(for: chord) {
    // The keys are for the row that is lit. On the open file they also go on to the next.
    case .sort(.give(let verdict)) where entry != queue.current:
      pointed = queue.groups.entries.dropFirst(list.cursor + 1).first ?? entry
      return entry.map { [.perform(.sort(.set(verdict, ofEntry: $0)))] } ?? []
    case .compare(.toggle): return activate(RowButton.compare.part(inRow: list.cursor), in: context)
    default: break
    }
    switch chord {
    case KeyChord(.delete): return activate(.remove(list.cursor), in: context)
    case KeyChord(.insert): return activate(.primary, in: context)
    case KeyChord(.enter): return activate(.item(list.cursor), in: context)
    default: return handleRowKey(chord, in: context) ? [] : nil
    }
  }

  /// Dropped videos join the queue instead of replacing it.
  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    let videos = paths.filter { !FileKind.rangeList.includes($0) }
    return videos.isEmpty ? nil : [.perform(.enqueue(videos, after: nil))]
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    guard case .item(let row) = part else { return [] }
    let layout = layout(in: context)
    rows.hold(row, at: withoutHeadings(point, in: layout), layout: layout, list: &list)
    return []
  }

  mutating func endDrag(isKept: Bool) { rows.release(isKept: isKept) }

  func demand(in context: SheetContext) -> SheetDemand { SheetDemand(posters: visibleFiles(in: context)) }

  /// The cursor goes to each file that opens, so that Delete removes the one that is seen. While it is on that file it
  /// stays with it, also into another group.
  private mutating func follow(in context: SheetContext) {
    let queue = context.screen.queue
    let own = pointed.take().flatMap(queue.groups.entries.firstIndex)
    if let own { moveCursor(to: own, in: context) }
    guard let entry = queue.current, let origin = queue.currentOrigin,
      let row = queue.groups.entries.firstIndex(of: entry)
    else { return }
    let hasMoved = own == nil && followed?.row == list.cursor && row != list.cursor
    if followed?.origin != origin || hasMoved { moveCursor(to: row, in: context) }
    followed = (origin, list.cursor == row ? row : nil)
  }

  /// A row that is dropped among those of another group gets their verdict.
  private mutating func move(_ move: RowDrag.Move, mayRegroup: Bool, in context: SheetContext) -> [Action] {
    let queue = context.screen.queue
    guard max(move.row, move.target) < queue.entries.count else { return [] }
    let entry = queue.groups.entries[move.row]
    let target = queue.groups.entries[move.target]
    let verdict = queue.entries[target].verdict
    guard verdict == queue.entries[entry].verdict else {
      return mayRegroup ? [.perform(.sort(.set(verdict, ofEntry: entry)))] : []
    }
    moveCursor(to: move.target, in: context)
    followed?.row = nil
    return [.perform(.moveEntry(entry, to: target))]
  }

  private func visibleFiles(in context: SheetContext) -> [FilePath] {
    let layout = layout(in: context)
    let queue = context.screen.queue
    return layout.items.map { queue.entries[queue.groups.entries[rows.row(inSlot: $0, of: layout)]].path }.filter {
      !$0.isSavedEdit
    }
  }
}
