import EditModel
import Editor
import Formats
import Media
import Support
import TimelineModel

/// Remembers each video's ranges, effects and export choices under `XDG_STATE_HOME`, together with any other window.
///
/// Any thread may use it.
package final class RangeStore: Sendable {
  /// What this window knows of a video that it has opened.
  private struct Video {
    let key: RangeRecords.Key
    /// What it last loaded or saved. Any other range in the record is another window's.
    var known: [SavedRanges.Entry]
    var knownEffects: EditEffects
    var hasSaved: Bool = false
  }

  /// What waits to be written of one video.
  private struct Change {
    var marks: Marks?
    var choices: ExportChoices?
  }

  private struct State {
    /// As they were when each video was last loaded.
    var choices: [FilePath: ExportChoices] = [:]
    var videos: [FilePath: Video] = [:]
    /// Only the newest edit of each video waits.
    var unsaved: [FilePath: Change] = [:]
    /// Tried again with the next edit, and before the window loads or closes.
    var failed: [FilePath: Change] = [:]
    /// Videos whose next opening shows the whole record again.
    var forgotten: Set<FilePath> = []
    var isWriting: Bool = false
    var lastNotice: Notice?
  }

  private static let patience: Duration = .seconds(5)

  private let folder: FilePath
  private let state: Monitor<State> = Monitor(State())
  private let report: @Sendable (Notice) -> Void

  /// Nil when there is no home folder. `report` is called from other threads; the details name the file and the cause.
  package init?(
    in base: FilePath? = .baseFolder("XDG_STATE_HOME", fallback: ".local/state"),
    report: @escaping @Sendable (Notice) -> Void
  ) {
    guard let base else { return nil }
    folder = base.appending("trimline/ranges")
    self.report = report
  }

  /// The marks of an opened source. Later saves under its path are for this source. It waits for the disk.
  package func loadMarks(for source: SourceFile) -> Marks {
    waitUntilSaved()
    guard let identity = try? source.identity() else { return Marks() }
    let key = RangeRecords.Key(
      path: source.path.isURL ? source.path : source.path.resolved ?? source.path, identity: identity)
    var record: SavedRanges?
    do {
      if folder.exists { record = try withRecords { try $0.find(key, of: source) } }
    } catch {
      tell(error)
    }
    let marks = record?.marks ?? Marks()
    state.withLock { state in
      state.choices[source.path] = record?.choices
      // A window that comes back to a video goes on from its own edit, without another window's ranges.
      let keepsEdit = state.forgotten.remove(source.path) == nil
      if keepsEdit, let video = state.videos[source.path], video.key.name == key.name, video.hasSaved { return }
      state.videos[source.path] = Video(key: key, known: record?.ranges ?? [], knownEffects: marks.effects)
    }
    return marks
  }

  /// For a file that is not open yet. One that does not open has no ranges.
  package func loadMarks(for path: FilePath) -> Marks { (try? SourceFile(path)).map { loadMarks(for: $0) } ?? Marks() }

  /// Those that came with the last `loadMarks` of `path`. It does not touch the disk.
  package func loadedChoices(of path: FilePath) -> ExportChoices {
    state.withLock { $0.choices[path] } ?? ExportChoices()
  }

  /// The window no longer holds its own edit of this video, so it will next show all that is stored.
  package func forgetEdit(of path: FilePath) { state.withLock { _ = $0.forgotten.insert(path) } }

  /// Both return at once. They concern the source that was last loaded from `path`.
  package func save(_ marks: Marks, of path: FilePath) { save(of: path) { $0.marks = marks } }
  package func save(choices: ExportChoices, of path: FilePath) { save(of: path) { $0.choices = choices } }

  private func save(of path: FilePath, _ change: (inout Change) -> Void) {
    let wasWriting = state.withLock { state in
      let failed = state.failed.removeValue(forKey: path)
      change(&state.unsaved[path, default: failed ?? Change()])
      return exchange(&state.isWriting, with: true)
    }
    guard !wasWriting else { return }
    startThread(named: "ranges") { [self] in
      while let (path, edit) = takeUnsaved() {
        do {
          if let choices = edit.choices { try write(choices, of: path) }
          if let marks = edit.marks { try write(marks, of: path) }
        } catch {
          state.withLock { if $0.unsaved[path] == nil { $0.failed[path] = edit } }
          tell(error)
        }
      }
    }
  }

  package func waitUntilSaved() {
    for path in state.withLock({ Array($0.failed.keys) }) { save(of: path) { _ in } }
    _ = state.wait(until: .now + Self.patience) { $0.isWriting ? nil : true }
  }

  private func takeUnsaved() -> (FilePath, Change)? {
    state.update { state in
      state.isWriting = !state.unsaved.isEmpty
      return state.unsaved.popFirst()
    }
  }

  private func prepareToWrite(_ path: FilePath) throws -> Video {
    guard let video = state.withLock({ $0.videos[path] }) else {
      throw Failure(path, "could not be read to identify it")
    }
    try folder.makeFolders(mode: 0o700)
    return video
  }

  private func write(_ given: ExportChoices, of path: FilePath) throws {
    let key = try prepareToWrite(path).key
    // The next run may start in another folder.
    var choices = given
    choices.folder = given.folder.map { $0.resolved ?? $0 }
    choices.options.watermark = given.options.watermark.map { $0.resolved ?? $0 }
    try withRecords { records in
      let record = try records.read(key.name)
      try records.write(record?.ranges ?? [], effects: record?.effects ?? EditEffects(), choices: choices, for: key)
    }
  }

  /// Another window's effects stay in the record, and so do its ranges unless they overlap these.
  private func write(_ marks: Marks, of path: FilePath) throws {
    let video = try prepareToWrite(path)
    let ranges = marks.ranges.compactMap(SavedRanges.Entry.init)
    let effects = marks.effects
    try withRecords { records in
      if !video.hasSaved { try records.removeTemporariesOfVersion1() }
      let record = try records.read(video.key.name)
      let stored = record?.ranges ?? []
      let merged = ranges.merging(stored, known: video.known)
      let allEffects = record.map { effects.merging($0.effects, known: video.knownEffects) } ?? effects
      if merged.replacedCount > 0 {
        let list = try records.putAside(stored, of: video.key)
        let detail = "\(path): another window's ranges overlap these; they were put aside as \(list)"
        tell(Notice("Another window's ranges were replaced", details: [detail], isProblem: true))
      } else if merged.all != ranges || allEffects != effects {
        let what = merged.all != ranges ? "ranges" : "effects"
        let detail = "\(path): another window has saved \(what) too; both come back when it is opened again"
        tell(Notice("Another window has edited this video", details: [detail]))
      }
      try records.write(merged.all, effects: allEffects, choices: record?.choices ?? ExportChoices(), for: video.key)
    }
    state.withLock { state in
      if state.videos[path]?.key == video.key {
        state.videos[path] = Video(key: video.key, known: ranges, knownEffects: effects, hasSaved: true)
      }
    }
  }

  private func withRecords<Result>(_ work: (RangeRecords) throws -> Result) throws -> Result {
    try LockedFolder.with(folder) { try work(RangeRecords(folder: $0, report: report)) }
  }

  private func tell(_ error: any Error) {
    tell(Notice("Ranges are not remembered", details: ["\(error)"], isProblem: true))
  }

  /// Says a thing once, rather than after every edit.
  private func tell(_ notice: Notice) {
    if state.withLock({ exchange(&$0.lastNotice, with: notice) != notice }) { report(notice) }
  }
}
