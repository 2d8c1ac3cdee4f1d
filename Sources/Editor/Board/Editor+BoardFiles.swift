import GestureModel
import Support
import TimelineModel

/// Where the trim view was when the board took its place.
struct TrimPlace: Sendable {
  let entry: Int?
  let file: FilePath?
  let time: Time?
}

/// Going between the board and the trim view, and taking files along.
extension Editor {
  /// Each file takes the next free cell, after the first has taken `cell` if one is given.
  mutating func fillCells(with paths: [FilePath], from cell: Int?) {
    fillCells(with: paths.map { BoardClip($0, ranges: nil) }, from: cell)
  }

  mutating func toggleBoard() {
    guard !board.isLocked else { return flash("Stop the take first") }
    if showsBoard { return leaveBoard(for: trimPlace) }
    cancelInteraction()
    let place = TrimPlace(entry: queue.current, file: queue.currentFile, time: clip?.timeline.time)

    let isNewFile = place.file != trimPlace?.file
    (sheet, showsBoard, trimPlace) = (nil, true, place)
    load(entry: nil, direction: 1)
    guard isNewFile, let current = place.entry, let file = place.file, board.cell(holding: file) == nil else { return }
    let free = board.cells.count { $0 == nil }
    // A blank board takes as much of the queue as fits, the current file included.
    let (first, count) = free == board.grid.count ? (max(0, current + 1 - free), free) : (current, min(1, free))
    let entries = queue.entries[first...].lazy.filter { !$0.hasFailed }.prefix(count)
    fillCells(with: entries.map { BoardClip($0.path, ranges: $0.ranges ?? $0.given) }, from: nil)
  }

  mutating func expandFolder(_ folder: FilePath, inCell cell: Int, into files: [FilePath]) {
    guard board.cell(holding: folder, preferring: cell) == cell else { return }
    fillCells(with: files, from: cell)
  }

  /// The file joins the queue if it is not there.
  mutating func trim(_ cell: Int) {
    guard board.take == nil, board.cells.indices.contains(cell), let clip = board.cells[cell] else { return }
    let entry = queue.entries.firstIndex { $0.path == clip.path } ?? queue.insert([clip.path], after: nil)
    guard queue.entries.indices.contains(entry) else { return flash("The queue is full") }
    queue.entries[entry].ranges = clip.ranges
    (trimmed, trimPlace) = ((cell, clip.path), TrimPlace(entry: entry, file: clip.path, time: nil))
    leaveBoard(for: trimPlace)
    show(Notice("B goes back to the board, with your selection"))
  }

  private mutating func leaveBoard(for place: TrimPlace?) {
    (sheet, showsBoard) = (nil, false)
    send(.deselected)
    load(entry: place?.entry, direction: 1)
    resumeTime = place?.time
  }

  private mutating func fillCells(with clips: [BoardClip], from given: Int?) {
    guard !board.isLocked else { return flash("Stop the take first") }
    let free = board.cells.indices.filter { board.file(of: $0) == nil && $0 != given }
    let places = (given.map { [$0] } ?? []) + free.filter { $0 > given ?? -1 } + free.filter { $0 < given ?? -1 }
    for (cell, clip) in zip(places, clips) {
      send(.filled(cell, clip))
      if clip.ranges == nil { effects.append(.examineCell(cell, clip.path)) }
    }
    guard clips.count > places.count else { return }
    report(Notice("The board has no room for \(counted(clips.count - places.count, "more file"))", isProblem: true))
  }
}
