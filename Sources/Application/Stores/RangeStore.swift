import Editor
import Formats
import Media
import Support
import TimelineModel

/// Remembers each video's ranges under `XDG_STATE_HOME`, together with any other window. Any thread may use it.
package final class RangeStore: Sendable {
  /// What this window knows of a video that it has opened.
  private struct Video {
    let key: RangeRecords.Key
    /// What it last loaded or saved. Any other range in the record is another window's.
    var known: [SavedRanges.Entry]
    var hasSaved: Bool = false
  }

  private struct State {
    var videos: [FilePath: Video] = [:]
    /// Only the newest edit of each video waits.
    var unsaved: [FilePath: [RangeSketch]] = [:]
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

  /// The ranges of an opened source. Later saves under its path are for this source. It waits for the disk.
  package func load(for source: SourceFile) -> [RangeSketch] {
    waitUntilSaved()
    guard let identity = try? source.identity() else { return [] }
    let key = RangeRecords.Key(
      path: source.path.isURL ? source.path : source.path.resolved ?? source.path, identity: identity)
    var ranges: [SavedRanges.Entry] = []
    do {
      if folder.exists { ranges = try withRecords { try $0.find(key, of: source) } }
    } catch {
      tell(error)
    }
    state.withLock { state in
      // A window that comes back to a video goes on from its own edit, without another window's ranges.
      if let video = state.videos[source.path], video.key.name == key.name, video.hasSaved { return }
      state.videos[source.path] = Video(key: key, known: ranges)
    }
    return ranges.map(\.sketch)
  }

  /// For a file that is not open yet. One that does not open has no ranges.
  package func load(for path: FilePath) -> [RangeSketch] { (try? SourceFile(path)).map { load(for: $0) } ?? [] }

  /// Returns at once. It concerns the source that was last loaded from `path`.
  package func save(_ ranges: [RangeSketch], of path: FilePath) {
    let wasWriting = state.withLock { state in
      state.unsaved[path] = ranges
      return exchange(&state.isWriting, with: true)
    }
    guard !wasWriting else { return }
    startThread(named: "ranges") { [self] in
      while let (path, ranges) = takeUnsaved() {
        do { try write(ranges.compactMap(SavedRanges.Entry.init), of: path) } catch { tell(error) }
      }
    }
  }

  package func waitUntilSaved() { _ = state.wait(until: .now + Self.patience) { $0.isWriting ? nil : true } }

  private func takeUnsaved() -> (FilePath, [RangeSketch])? {
    state.update { state in
      state.isWriting = !state.unsaved.isEmpty
      return state.unsaved.popFirst()
    }
  }

  /// Another window's ranges stay in the record, unless they overlap these.
  private func write(_ ranges: [SavedRanges.Entry], of path: FilePath) throws {
    guard let video = state.withLock({ $0.videos[path] }) else {
      throw Failure(path, "could not be read to identify it")
    }
    try folder.makeFolders(mode: 0o700)
    try withRecords { records in
      if !video.hasSaved { try records.removeTemporariesOfVersion1() }
      let own = Set(video.known + ranges)
      let stored = try records.read(video.key.name)?.ranges ?? []
      let others = stored.filter { !own.contains($0) }
      let kept = others.filter { other in !ranges.contains { $0.start < other.end && other.start < $0.end } }
      if kept.count < others.count {
        let list = try records.putAside(stored, of: video.key)
        let detail = "\(path): another window's ranges overlap these; they were put aside as \(list)"
        tell(Notice("Another window's ranges were replaced", details: [detail], isProblem: true))
      } else if !kept.isEmpty {
        let detail = "\(path): another window has saved ranges too; both come back when it is opened again"
        tell(Notice("Another window has edited this video", details: [detail]))
      }
      try records.write(kept.isEmpty ? ranges : (ranges + kept).sorted { $0.start < $1.start }, for: video.key)
    }
    state.withLock { state in
      if state.videos[path]?.key == video.key {
        state.videos[path] = Video(key: video.key, known: ranges, hasSaved: true)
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
