import EditModel
import Support
import TimelineModel

/// The files to play, in order, and what this window holds of them. An entry is named by its index.
package struct PlayQueue: Sendable {
  package struct Entry: Sendable {
    /// A join goes by its first file.
    package let path: FilePath
    let origin: EditOrigin
    package var hasFailed: Bool = false
    /// Nil while it is unseen.
    package fileprivate(set) var verdict: Verdict?
    fileprivate(set) var verdictState: VerdictState = .unasked

    init(_ path: FilePath, origin: EditOrigin? = nil) {
      self.path = path
      self.origin = origin ?? EditOrigin(path)
    }
  }

  /// Where an entry's verdict comes from.
  enum VerdictState: Sendable {
    case unasked
    case asked
    case stored
    /// It was given in this window, and wins over any answer that is still on its way.
    case own
  }

  /// What can be undone, for as long as no edit has followed it.
  enum Step: Sendable {
    case removed(Entry, from: Int, wasCurrent: Bool, Document?, ExportChoices?)
    case sorted(FilePath, from: Verdict?, wasCurrent: Bool)
  }

  /// A join of these files that can come back.
  struct EarlierJoin: Sendable {
    let origin: EditOrigin
    let document: Document
    /// Whether the queue came from taking it apart. Otherwise the store has it from an earlier day.
    let isParted: Bool
  }

  package static let capacity: Int = 10_000
  private static let undoDepth: Int = 100

  package private(set) var entries: [Entry] = [] { didSet { groups = VerdictGroups(entries) } }
  private(set) var groups: VerdictGroups
  package internal(set) var current: Int?

  /// The edits that the store does not have as they are. All others are read at each opening, as another window may have
  /// changed them.
  var documents: [EditOrigin: Document] = [:]
  /// Those that were set in this window, which win over the command line's and the stored ones.
  var choices: [EditOrigin: ExportChoices] = [:]
  /// The files that it began with. A join of it is stored under them, however it is arranged.
  var firstPaths: [FilePath] = []
  var earlierJoin: EarlierJoin?
  private(set) var hasBeenArranged: Bool = false
  /// Whether a file has been kept or rejected since it was opened.
  private(set) var isBeingSorted: Bool = false
  /// Oldest first.
  private var steps: [Step] = []
  private var hasUnasked: Bool = true

  init(_ entries: [Entry] = []) {
    self.entries = entries
    groups = VerdictGroups(entries)
  }

  var canUndo: Bool { !steps.isEmpty }

  package var currentFile: FilePath? { current.map { entries[$0].path } }

  var currentOrigin: EditOrigin? { current.map { entries[$0].origin } }
  /// The entries that are single files and are not known to be bad.
  var joinable: [FilePath] { entries.filter { isVideo($0.origin) && !$0.hasFailed }.map(\.path) }

  /// Whether it is one video, with no other inserted beside it.
  func isVideo(_ origin: EditOrigin) -> Bool {
    guard case .video(let path) = origin else { return false }
    return (documents[origin]?.committed.paths ?? [path]) == [path]
  }

  /// Whether the join that was taken apart kept nothing of it, and the user has not edited it since.
  func isCutAway(_ entry: Entry) -> Bool {
    guard let earlierJoin, earlierJoin.isParted, documents[entry.origin]?.isEdited != true else { return false }
    return earlierJoin.document.edit.paths.contains(entry.path) && !earlierJoin.document.edit.plays(entry.path)
  }

  /// A poster is made by its file's stored edit, and so could show what a join or a part of one removes.
  func hasPoster(_ entry: Entry) -> Bool { isVideo(entry.origin) && documents[entry.origin]?.isEdited != false }

  func entry(of path: FilePath) -> Int? { entries.firstIndex { $0.path == path } }

  /// Nil if the queue is empty.
  func nearestEntry(to entry: Int) -> Int? { entries.isEmpty ? nil : min(entry, entries.count - 1) }

  /// The nearest other entry in `direction` (1 or -1) that is not known to be bad.
  func neighbour(_ direction: Int, wrapping: Bool) -> Int? {
    guard let current else { return nil }
    return (1..<entries.count).lazy.map { current + $0 * direction }
      .map { wrapping ? ($0 + entries.count) % entries.count : $0 }
      .first { entries.indices.contains($0) && !entries[$0].hasFailed }
  }

  /// Nil appends. Returns how many files were left out for lack of room.
  @discardableResult
  mutating func insert(_ paths: [FilePath], after entry: Int?) -> Int {
    let first = entry.map { $0.clamped(to: -1...entries.count - 1) + 1 } ?? entries.count
    let added = paths.prefix(Self.capacity - entries.count).map { Entry($0) }
    insert(added, at: first)
    return paths.count - added.count
  }

  mutating func insert(_ added: [Entry], at place: Int) {
    entries.insert(contentsOf: added, at: place)
    hasUnasked = true
    if let current, current >= place { self.current = current + added.count }
  }

  /// Removing the current entry leaves none current.
  mutating func remove(_ entry: Int) {
    let origin = entries.remove(at: entry).origin
    if !entries.contains(where: { $0.origin == origin }) {
      documents[origin] = nil
      choices[origin] = nil
    }
    guard let old = current, old >= entry else { return }
    current = old == entry ? nil : old - 1
  }

  mutating func move(_ entry: Int, to target: Int) {
    let target = target.clamped(to: 0...entries.count - 1)
    entries.insert(entries.remove(at: entry), at: target)
    hasBeenArranged = true
    current = current.map { $0.following(moveFrom: entry, to: target) }
  }

  /// The current entry stands for a saved edit from now on.
  mutating func renameCurrent(to path: FilePath) {
    if let current { entries[current] = Entry(path) }
  }

  mutating func markCurrent(asFailed hasFailed: Bool) {
    if let current { entries[current].hasFailed = hasFailed }
  }

  // MARK: Verdicts and undo

  /// For each entry of this video.
  mutating func setVerdict(_ verdict: Verdict?, of video: FilePath) {
    isBeingSorted = true
    changeVideos { entry in
      guard entry.path == video else { return }
      entry.verdict = verdict
      entry.verdictState = .own
    }
  }

  /// What the store has for these videos.
  mutating func adopt(verdicts: [FilePath: Verdict], of videos: Set<FilePath>) {
    changeVideos { entry in
      guard entry.verdictState != .own, videos.contains(entry.path) else { return }
      entry.verdict = verdicts[entry.path]
      entry.verdictState = .stored
    }
  }

  /// The videos whose verdicts the store is yet to be asked for, each only once.
  mutating func takeUnasked() -> [FilePath] {
    guard exchange(&hasUnasked, with: false) else { return [] }
    var paths: [FilePath] = []
    changeVideos { entry in
      guard entry.verdictState == .unasked else { return }
      entry.verdictState = .asked
      paths.append(entry.path)
    }
    return paths
  }

  mutating func record(_ step: Step) { steps = steps.suffix(Self.undoDepth - 1) + [step] }
  mutating func takeLastStep() -> Step? { steps.popLast() }
  mutating func forgetSteps() { steps = [] }

  /// All in one change of `entries`, so that they are grouped only once.
  private mutating func changeVideos(_ change: (inout Entry) -> Void) {
    entries = entries.map { old in
      var entry = old
      if case .video = entry.origin { change(&entry) }
      return entry
    }
  }
}

extension Int {
  /// Where this place in a list is after the item at `old` has been moved to `new`.
  func following(moveFrom old: Int, to new: Int) -> Int {
    guard self != old else { return new }
    let without = self > old ? self - 1 : self
    return without >= new ? without + 1 : without
  }
}
