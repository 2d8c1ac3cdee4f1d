import Formats
import Media
import Support
import TimelineModel

/// Remembers where each video was left, in one small file that all windows share. Any thread may use it.
final class PlayheadStore: Sendable {
  private struct State {
    /// What the videos that this window has opened are stored under.
    var keys: [FilePath: String] = [:]
    /// By key. A nil time is to be forgotten.
    var unsaved: [String: Time?] = [:]
    var isWriting: Bool = false
  }

  private static let name: FilePath = FilePath("playheads.json")
  private static let largestBytes: Int = 1 << 20
  private static let patience: Duration = .seconds(2)

  private let folder: FilePath
  private let state: Monitor<State> = Monitor(State())
  private let warn: @Sendable (String) -> Void

  /// `warn` is called from another thread.
  init(in base: FilePath, warn: @escaping @Sendable (String) -> Void) {
    folder = base.appending("trimline")
    self.warn = warn
  }

  /// Later saves under the source's path are for this source. It waits for the disk.
  func load(for source: SourceFile) -> Time? {
    waitUntilSaved()
    // The file system's number follows a new name, and tells a copy from its original.
    let key = (try? source.identity()).map { identity in
      let file = identity.inode.map { "\($0)" } ?? Fingerprint(of: source.path.bytes).description
      return "\(file)-\(identity.content.size)-\(identity.content.fingerprint)"
    }
    state.withLock { $0.keys[source.path] = key }
    guard let key, let seconds = (try? read())?[key] else { return nil }
    return Time(seconds: seconds)
  }

  /// Returns at once.
  func save(_ time: Time?, of path: FilePath) {
    let needsWriter = state.withLock { state in
      guard let key = state.keys[path] else { return false }
      state.unsaved.updateValue(time, forKey: key)
      return !exchange(&state.isWriting, with: true)
    }
    guard needsWriter else { return }
    startThread(named: "playheads") { [self] in
      while let changes = takeUnsaved() {
        do { try write(changes) } catch { warn("the playhead is not remembered: \(error)") }
      }
    }
  }

  func waitUntilSaved() { _ = state.wait(until: .now + Self.patience) { $0.isWriting ? nil : true } }

  private func takeUnsaved() -> [String: Time?]? {
    state.update { state in
      state.isWriting = !state.unsaved.isEmpty
      return state.isWriting ? exchange(&state.unsaved, with: [:]) : nil
    }
  }

  private func read() throws -> SavedPlayheads {
    let path = folder.appending(Self.name)
    let bytes = path.exists ? try path.readSmallFile("a list of playheads", limit: Self.largestBytes) : []
    guard let saved = SavedPlayheads(bytes: bytes) else {
      throw Failure(path, "was written by a later trimline, and is left as it is")
    }
    return saved
  }

  private func write(_ changes: [String: Time?]) throws {
    guard folder.exists || changes.values.contains(where: { $0 != nil }) else { return }
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      let before = try read()
      var after = before
      for (key, time) in changes { after[key] = time?.seconds }
      if after != before { try locked.write(after.bytes, to: Self.name, mode: 0o600) }
    }
  }
}
