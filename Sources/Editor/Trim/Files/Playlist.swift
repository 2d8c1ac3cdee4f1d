import Support
import TimelineModel

/// The queue, how far the opening of its current file has come, and where to return to from the board.
package struct Playlist: Sendable {
  package enum Status: Equatable, Sendable {
    case empty
    case loading(progress: Double?)
    case ready
    case failed(String)
  }

  /// Where the trim screen was when the board took over.
  struct Bookmark: Sendable {
    var entry: Int?
    var file: FilePath?
    var time: Time?
  }

  /// A file that opens faster than this never shows that it was loading.
  private static let placardDelay: Duration = .milliseconds(250)

  package internal(set) var queue: PlayQueue = PlayQueue()
  package private(set) var status: Status = .empty
  /// A list of ranges that was dropped while its video was still loading.
  var waitingList: FilePath?
  var waitingNotice: Notice?
  /// Where to look for another file if the one that is loading turns out bad: 1 or -1.
  private(set) var direction: Int = 1
  /// Where the playhead goes in the file that is loading.
  private(set) var resumeTime: Time?
  /// The newest seek that came while it was loading.
  var waitingSeek: Position?
  /// Where that file was left when it was last open.
  var storedPlayhead: Time?
  private(set) var hasOpenedAnything: Bool = false
  private(set) var bookmark: Bookmark = Bookmark()
  private var loadingSince: Duration = .zero
  private var trimmedCell: (cell: Int, path: FilePath)?

  package var isLoading: Bool {
    if case .loading = status { true } else { false }
  }

  /// When the window admits that it is loading.
  var placardTime: Duration? { isLoading ? loadingSince + Self.placardDelay : nil }

  /// The board's cell that the current file was opened from.
  var boardCell: Int? { trimmedCell?.cell }

  func placard(at now: Duration) -> Placard? {
    switch status {
    case .empty: .empty
    case .loading where now < loadingSince + Self.placardDelay: nil
    case .loading(let progress): .loading(name: queue.currentFile?.local.name.description ?? "", progress: progress)
    case .failed(let message): .failed(message)
    case .ready: nil
    }
  }

  mutating func beginLoading(_ entry: Int?, direction: Int, at now: Duration) {
    queue.current = entry
    waitingSeek = nil
    status = entry == nil ? .empty : .loading(progress: nil)
    self.direction = direction
    loadingSince = now
    resumeTime = nil
    storedPlayhead = nil
    waitingList = nil
    waitingNotice = nil
    if let file = queue.currentFile, file != trimmedCell?.path { trimmedCell = nil }
  }

  mutating func noteIndexing(_ progress: Double) {
    if isLoading { status = .loading(progress: progress) }
  }

  mutating func finishLoading() {
    status = .ready
    hasOpenedAnything = true
    queue.markCurrent(asFailed: false)
  }

  mutating func fail(_ failure: Failure) {
    status = .failed(failure.description)
    waitingList = nil
  }

  /// A bookmark on that entry passes to its neighbour.
  mutating func remove(_ entry: Int) {
    queue.remove(entry)
    guard let marked = bookmark.entry, marked >= entry else { return }
    bookmark.entry = marked == entry ? queue.nearestEntry(to: entry) : marked - 1
    if marked == entry { bookmark.time = nil }
  }

  mutating func move(_ entry: Int, to target: Int) {
    guard queue.entries.indices.contains(entry), queue.entries.indices.contains(target) else { return }
    queue.move(entry, to: target)
    bookmark.entry = bookmark.entry?.following(moveFrom: entry, to: target)
  }

  /// Marks the current file. True if it is not the one that was marked before.
  mutating func setBookmark(time: Time?) -> Bool {
    defer { bookmark = Bookmark(entry: queue.current, file: queue.currentFile, time: time) }
    return queue.currentFile != bookmark.file
  }

  /// The file joins the queue if it is not there. False if there is no room for it.
  mutating func setBookmark(on path: FilePath, forCell cell: Int) -> Bool {
    if queue.entry(of: path) == nil { queue.insert([path], after: nil) }
    guard let entry = queue.entry(of: path) else { return false }
    bookmark = Bookmark(entry: entry, file: path, time: nil)
    trimmedCell = (cell, path)
    return true
  }

  /// Where the clip that has just opened was asked to be, by a seek or by the return from the board.
  mutating func takePlayhead() -> Position? { waitingSeek.take() ?? resumeTime.map(Position.time) }

  mutating func resumeAtBookmark() { resumeTime = bookmark.time }
}
