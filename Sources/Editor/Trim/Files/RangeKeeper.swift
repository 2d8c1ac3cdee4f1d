import EditModel
import Support
import TimelineModel

/// The one owner of the queued files' ranges. It says which ranges a file opens with, and when an edit is saved.
///
/// The open clip's timeline is the working copy, and the store on the disk only follows.
struct RangeKeeper: Sendable {
  enum Origin: Sendable {
    /// Edited in this window.
    case user
    /// They hold until the first edit, and are not saved.
    case commandLine
    case store
  }

  struct Record: Sendable {
    /// None for the whole file.
    var ranges: [RangeSketch]
    let origin: Origin

    /// Ranges from an earlier day would surprise without one.
    var notice: Notice? {
      guard origin == .store, !ranges.isEmpty else { return nil }
      return ranges.count == 1
        ? Notice("Your last selection is back", details: ["Delete removes it"])
        : Notice("Your \(ranges.count) ranges are back", details: ["Delete removes one"])
    }
  }

  /// Stored ranges are not kept here but read at each opening, as another window may have changed them.
  private var records: [FilePath: Record] = [:]
  /// The open clip's `revision` when it was last saved.
  private var savedRevision: Int = 0

  /// Nil if only the store knows.
  func ranges(of path: FilePath) -> [RangeSketch]? { records[path]?.ranges }

  /// The user's edits come before the command line's ranges, and those before the stored ones.
  mutating func open(_ path: FilePath, given: [RangeSketch], stored: [RangeSketch]) -> Record {
    savedRevision = 0
    if records[path] == nil, !given.isEmpty { records[path] = Record(ranges: given, origin: .commandLine) }
    return records[path] ?? Record(ranges: stored, origin: .store)
  }

  /// The ranges to store now, if any. Each edit is saved at once, and a drag when it ends.
  mutating func takeDueSave(of clip: Clip) -> [RangeSketch]? {
    guard clip.revision != savedRevision, clip.timeline.draggedPart == nil else { return nil }
    savedRevision = clip.revision
    let ranges = Self.sketches(of: clip)
    adopt(ranges, of: clip.source)
    return ranges
  }

  mutating func close(_ clip: Clip) {
    // The command line's ranges may be frame numbers, which mean nothing once the index has gone.
    if records[clip.source]?.origin == .commandLine { records[clip.source]?.ranges = Self.sketches(of: clip) }
  }

  mutating func adopt(_ ranges: [RangeSketch], of path: FilePath) {
    records[path] = Record(ranges: ranges, origin: .user)
  }

  mutating func forget(_ path: FilePath, in context: inout Context) {
    if records.removeValue(forKey: path)?.origin == .user { context.run(.forgetEdit(of: path)) }
  }

  mutating func forgetAll(in context: inout Context) {
    for path in records.keys { forget(path, in: &context) }
  }

  private static func sketches(of clip: Clip) -> [RangeSketch] {
    let segments = clip.composition.segments
    if clip.keepsEverything, segments.allSatisfy(\.name.isEmpty) { return [] }
    return segments.map { RangeSketch(KeptRange($0.selection, name: $0.name)) }
  }
}
