import Glibc
import Support
import TimelineModel

/// Keeps each video's ranges in a small file of its own under `XDG_STATE_HOME`. Any thread may use it.
final class RangeStore: Sendable {
  /// The stored form. Times are seconds.
  private struct Record: Codable {
    struct Span: Codable {
      let start: Double
      let end: Double
      let name: String
    }

    static let currentVersion: Int = 1

    let version: Int
    /// For people who look into the folder; the record is found by its name.
    let file: String
    let ranges: [Span]
  }

  private struct Version: Decodable {
    let version: Int
  }

  private struct Work {
    /// Only the newest edit of each video waits.
    var unsaved: [FilePath: [RangeSketch]] = [:]
    var isWriting: Bool = false
    var lastFailure: Failure?
  }

  private static let largestBytes: Int = 16 << 20
  private static let patience: Duration = .seconds(5)

  private let folder: FilePath
  private let work: Monitor<Work> = Monitor(Work())
  private let complain: @Sendable (Failure) -> Void

  /// Nil when there is no home folder. `complain` is called from other threads.
  init?(
    in base: FilePath? = .baseFolder("XDG_STATE_HOME", fallback: ".local/state"),
    complain: @escaping @Sendable (Failure) -> Void
  ) {
    guard let base else { return nil }
    (folder, self.complain) = (base.appending("trimline/ranges"), complain)
  }

  /// Returns at once. No ranges remove the record.
  func save(_ ranges: [RangeSketch], of video: FilePath) {
    let wasWriting = work.withLock { work in
      defer { (work.unsaved[video], work.isWriting) = (ranges, true) }
      return work.isWriting
    }
    guard !wasWriting else { return }
    startThread(named: "ranges") { [self] in
      while let (video, ranges) = takeUnsaved() {
        var failure: Failure?
        do { try write(ranges, of: video) } catch { failure = Failure(error) }
        // Said once, rather than after every edit.
        let isNew = work.withLock { exchange(&$0.lastFailure, with: failure) != failure }
        if isNew, let failure { complain(failure) }
      }
    }
  }

  /// Blocks on the disk.
  func load(for video: FilePath) -> [RangeSketch] {
    waitUntilSaved()
    do {
      return try read(place(of: video))?.ranges.map {
        RangeSketch(
          start: $0.start > 0 ? .time(Time(seconds: $0.start)) : nil, end: .time(Time(seconds: $0.end)), name: $0.name)
      } ?? []
    } catch {
      complain(Failure(error))
      return []
    }
  }

  func waitUntilSaved() { _ = work.wait(until: .now + Self.patience) { $0.isWriting ? nil : true } }

  private func takeUnsaved() -> (FilePath, [RangeSketch])? {
    work.update { work in
      work.isWriting = !work.unsaved.isEmpty
      return work.unsaved.popFirst()
    }
  }

  private func write(_ ranges: [RangeSketch], of video: FilePath) throws {
    let place = place(of: video)
    // A damaged record is replaced, but never one that a later version wrote.
    if place.exists { try checkVersion(of: place.readSmallFile("saved ranges", limit: Self.largestBytes), at: place) }
    let spans = ranges.compactMap { range in
      range.span.map { Record.Span(start: $0.lowerBound.seconds, end: $0.upperBound.seconds, name: range.name) }
    }
    guard !spans.isEmpty else {
      _ = place.withCString(unlink)
      return
    }
    let record = Record(version: Record.currentVersion, file: (video.resolved ?? video).text, ranges: spans)
    try place.replaceContents(with: encodeJSON(record, isPretty: true) + [10], mode: 0o600)
  }

  private func read(_ place: FilePath) throws -> Record? {
    guard place.exists else { return nil }
    let bytes = try place.readSmallFile("saved ranges", limit: Self.largestBytes)
    try checkVersion(of: bytes, at: place)
    guard let record: Record = try? decodeJSON(bytes) else { throw Failure(place, "is damaged, and was left out") }
    return record
  }

  private func checkVersion(of bytes: [UInt8], at place: FilePath) throws {
    guard let stated: Version = try? decodeJSON(bytes), stated.version > Record.currentVersion else { return }
    throw Failure(place, "was written by a later trimline, and is left as it is")
  }

  /// Named by the 64-bit FNV-1a hash of the video's real path.
  private func place(of video: FilePath) -> FilePath {
    let hash = (video.resolved ?? video).bytes.reduce(UInt64(0xCBF2_9CE4_8422_2325)) {
      ($0 ^ UInt64($1)) &* 0x100_0000_01B3
    }
    return folder.appending(String(hash, radix: 16) + ".json")
  }
}
