import EditModel
import Support
import TimelineModel

/// The queue, and which of its entries is to be open. It asks for files, and makes a `Clip` of what comes back.
package struct Playlist: Sendable {
  package enum Status: Equatable, Sendable {
    case empty
    case loading(name: String, progress: Double?)
    case ready
    case failed(String)
  }

  /// What is known of the entry that is loading, and what waits for it.
  struct Arrival: Sendable {
    var since: Duration = .zero
    /// Where to look for another file if this one turns out bad: 1 or -1.
    var direction: Int = 1
    var progress: Double?
    var firstVideo: OpenedVideo?
    /// The newest seek, or where the window was when it left this entry a moment ago.
    var playhead: Position?
    /// Where the file was left when it was last open.
    var storedPlayhead: Time?
    var notice: Notice?
    /// Such as loading a list that was dropped meanwhile.
    var commands: [Command] = []
  }

  /// Where the trim screen was when the board took over.
  private struct Bookmark: Sendable {
    var entry: Int?
    var file: FilePath?
    var time: Time?
  }

  /// A file that opens faster than this never shows that it was loading.
  private static let placardDelay: Duration = .milliseconds(250)

  package internal(set) var queue: PlayQueue = PlayQueue()
  var loader: Loader = .empty
  var arrival: Arrival = Arrival()
  /// The queue that was open before this one. It comes back if nothing of this one opens.
  var fallback: (queue: PlayQueue, time: Time)?
  var hasOpenedAnything: Bool = false
  private var bookmark: Bookmark = Bookmark()
  private var trimmedCell: (cell: Int, path: FilePath)?

  package var isLoading: Bool { loader.isLoading }

  package var status: Status {
    switch loader {
    case .empty: .empty
    case .requested, .openingVideo, .recalling, .openingSources:
      .loading(name: queue.currentFile?.local.name.description ?? "", progress: arrival.progress)
    case .ready, .changing: .ready
    case .failed(let message): .failed(message)
    }
  }

  /// When the window admits that it is loading.
  var placardTime: Duration? { isLoading ? arrival.since + Self.placardDelay : nil }

  /// The board's cell that the current file was opened from.
  var boardCell: Int? { trimmedCell?.cell }

  func placard(at now: Duration) -> Status? { status == .ready || now < placardTime ?? now ? nil : status }

  // MARK: The queue

  /// They replace the queue. `clip` is the one that is open.
  mutating func open(_ paths: [FilePath], joining: Bool = false, after clip: Clip?, in context: inout Context) {
    keepForFallback(clip)
    if joining, !paths[0].isSavedEdit {
      queue = PlayQueue([PlayQueue.Entry(paths[0], origin: .join(paths))])
      return request(0)
    }
    queue = PlayQueue()
    insert(paths, after: nil, in: &context)
    request(0)
    lookForJoin(in: &context)
  }

  /// It takes the lone file's entry, so that playing still stops at the end of each.
  mutating func open(neighbour path: FilePath, after clip: Clip?) {
    keepForFallback(clip)
    queue = PlayQueue([PlayQueue.Entry(path)])
    request(0)
  }

  /// Nil appends.
  mutating func insert(_ paths: [FilePath], after entry: Int?, in context: inout Context) {
    let leftOut = queue.insert(paths, after: entry)
    guard leftOut > 0 else { return }
    let text = "Left out \(counted(leftOut, "file")): the queue holds at most \(PlayQueue.capacity)"
    context.report(Notice(text, isProblem: true))
  }

  /// A bookmark on that entry passes to its neighbour, and so does the screen.
  mutating func remove(_ entry: Int) {
    guard queue.entries.indices.contains(entry) else { return }
    let wasOpen = queue.current == entry
    queue.remove(entry)
    if wasOpen { request(queue.nearestEntry(to: entry)) }
    guard let marked = bookmark.entry, marked >= entry else { return }
    bookmark.entry = marked == entry ? queue.nearestEntry(to: entry) : marked - 1
    if marked == entry { bookmark.time = nil }
  }

  /// As `remove`, but it can be undone.
  mutating func dequeue(_ entry: Int) {
    guard queue.entries.indices.contains(entry) else { return }
    let gone = queue.entries[entry]
    queue.record(
      .removed(
        gone, from: entry, wasCurrent: queue.current == entry, queue.documents[gone.origin], queue.choices[gone.origin])
    )
    remove(entry)
  }

  /// Takes back the last removal or verdict. If that was of the open file, it opens again.
  mutating func undoStep(in context: inout Context) {
    var reopened: Int?
    switch queue.takeLastStep() {
    case .removed(let entry, let old, let wasCurrent, let document, let choices):
      guard queue.entries.count < PlayQueue.capacity else { return context.flash("The queue is full") }
      let place = min(old, queue.entries.count)
      queue.insert([entry], at: place)
      queue.documents[entry.origin] = queue.documents[entry.origin] ?? document
      queue.choices[entry.origin] = queue.choices[entry.origin] ?? choices
      context.flash("\(entry.path.local.name) is back in the queue")
      reopened = wasCurrent || queue.current == nil ? place : nil
    case .sorted(let path, let verdict, let wasCurrent):
      queue.setVerdict(verdict, of: path)
      context.run(.storeVerdict(verdict, of: path))
      context.flash("\(path.local.name) is \(verdict.title.lowercased()) again")
      reopened = wasCurrent && queue.currentFile != path ? queue.entry(of: path) : nil
    case nil: break
    }
    if let reopened { request(reopened) }
  }

  mutating func move(_ entry: Int, to target: Int) {
    guard queue.entries.indices.contains(entry), queue.entries.indices.contains(target) else { return }
    queue.move(entry, to: target)
    bookmark.entry = bookmark.entry?.following(moveFrom: entry, to: target)
  }

  /// Nil only closes the open entry. `direction` is where to look for another if this one turns out bad.
  mutating func request(_ entry: Int?, direction: Int = 1, making change: SourceChange? = nil) {
    queue.current = entry
    loader = .requested(change)
    arrival = Arrival(direction: direction)
    if let file = queue.currentFile, file != trimmedCell?.path { trimmedCell = nil }
  }

  /// Holds the open clip's document for when its entry is left, and has each change of it stored.
  mutating func remember(_ clip: inout Clip, in context: inout Context) {
    guard !isLoading else { return }
    if let (edit, known) = clip.takeDueSave() {
      // Undo now means this edit.
      queue.forgetSteps()
      context.run(.storeEdit(edit, replacing: known, as: clip.origin))
      context.request(.editStored(edit, cell: boardCell))
      // The store now has what the user has made of the typed effects, but only under this origin.
      context.options.typed.redacted = context.options.typed.redacted.map { typed in
        edit.sources.first { $0.path == typed.path } ?? typed
      }
    }
    if clip.document.isEdited || queue.documents[clip.origin] != nil { queue.documents[clip.origin] = clip.document }
  }

  private mutating func keepForFallback(_ clip: Clip?) {
    if let clip, !isLoading { fallback = (queue, clip.timeline.time) }
  }

  // MARK: Going to the board and back

  /// Closes the entry and remembers where it was. Nil if the board has been offered this file already.
  mutating func leave(_ clip: Clip?) -> QueueOffer? {
    let current = queue.current
    let isNewFile = queue.currentFile != bookmark.file
    bookmark = Bookmark(entry: current, file: queue.currentFile, time: clip?.timeline.time)
    request(nil)
    guard isNewFile, let current else { return nil }
    let clips = queue.entries.map { entry -> BoardClip? in
      let document = entry.origin == clip?.origin ? clip?.document : queue.documents[entry.origin]
      guard !entry.hasFailed, document?.objection == nil else { return nil }
      guard let edit = document?.committed else {
        return entry.path.isSavedEdit ? nil : BoardClip(entry.path, edit: nil)
      }
      // A cell holds one file of a join.
      return ([entry.path] + edit.paths).first(where: edit.plays).map { BoardClip($0, edit: edit.part(of: $0)) }
    }
    return QueueOffer(clips: clips, current: current, currentFile: queue.entries[current].path)
  }

  mutating func returnToBookmark() {
    request(bookmark.entry)
    arrival.playhead = bookmark.time.map(Position.time)
  }

  /// The cell's file joins the queue if it is not there, and gets the cell's ranges. False if there is no room for it.
  mutating func setBookmark(on clip: BoardClip, ofCell cell: Int) -> Bool {
    let origin = EditOrigin.video(clip.path)
    if !queue.entries.contains(where: { $0.origin == origin }) { queue.insert([clip.path], after: nil) }
    guard let entry = queue.entries.firstIndex(where: { $0.origin == origin }) else { return false }
    bookmark = Bookmark(entry: entry, file: clip.path, time: nil)
    trimmedCell = (cell, clip.path)
    guard let edit = clip.edit, queue.isVideo(origin) else { return true }
    queue.documents[origin, default: Document(edit)].apply(.implied) { $0.ranges = edit.ranges }
    return true
  }
}
