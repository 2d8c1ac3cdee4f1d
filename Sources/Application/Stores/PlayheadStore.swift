import Formats
import Media
import Support
import TimelineModel

/// Remembers where each video was left, in one small file that all windows share. Any thread may use it.
final class PlayheadStore: Sendable {
  private static let name: FilePath = FilePath("playheads.json")
  private static let largestBytes: Int = 1 << 20
  private static let patience: Duration = .seconds(2)

  private let folder: FilePath
  /// What the videos that this window has opened are stored under.
  private let keys: Monitor<[FilePath: String]> = Monitor([:])
  /// Takes the times that have yet to be stored, by key. A nil time is to be forgotten.
  private let writer: LatestWorker<[String: Time?]>

  /// `warn` is called from another thread.
  init(in base: FilePath, warn: @escaping @Sendable (String) -> Void) {
    folder = base.appending("trimline")
    writer = LatestWorker(named: "playheads") { [folder] changes, _ in
      do { try Self.write(changes, in: folder) } catch { warn("the playhead is not remembered: \(error)") }
    }
  }

  /// Later saves under the source's path are for this source. It waits for the disk.
  func load(for source: SourceFile) -> Time? {
    waitUntilSaved()
    // The file system's number follows a new name, and tells a copy from its original.
    let key = (try? source.identity()).map { identity in
      let file = identity.inode.map { "\($0)" } ?? Fingerprint(of: source.path.bytes).description
      return "\(file)-\(identity.content.size)-\(identity.content.fingerprint)"
    }
    keys.withLock { $0[source.path] = key }
    guard let key, let seconds = (try? Self.read(in: folder))?[key] else { return nil }
    return Time(seconds: seconds)
  }

  /// Returns at once.
  func save(_ time: Time?, of path: FilePath) {
    guard let key = keys.withLock({ $0[path] }) else { return }
    writer.add(to: [:]) { $0.updateValue(time, forKey: key) }
  }

  func waitUntilSaved() { writer.waitUntilIdle(until: .now + Self.patience) }

  private static func read(in folder: FilePath) throws -> SavedPlayheads {
    let path = folder.appending(name)
    let bytes = path.exists ? try path.readSmallFile("a list of playheads", limit: largestBytes) : []
    guard let saved = SavedPlayheads(bytes: bytes) else {
      throw Failure(path, "was written by a later trimline, and is left as it is")
    }
    return saved
  }

  private static func write(_ changes: [String: Time?], in folder: FilePath) throws {
    guard folder.exists || changes.values.contains(where: { $0 != nil }) else { return }
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      let before = try read(in: folder)
      var after = before
      for (key, time) in changes { after[key] = time?.seconds }
      if after != before { try locked.write(after.bytes, to: name, mode: 0o600) }
    }
  }
}
