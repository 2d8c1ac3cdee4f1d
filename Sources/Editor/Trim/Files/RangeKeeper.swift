import EditModel
import Support
import TimelineModel

/// The one owner of the queued files' marks. It says which ranges and effects a file opens with, and when an edit is saved.
///
/// The open clip's timeline is the working copy, and the store on the disk only follows.
struct RangeKeeper: Sendable {
  enum Origin: Sendable {
    /// Edited in this window.
    case user
    /// A cell of the board has set the ranges, and knows nothing of the effects.
    case cell
    /// They hold until the first edit, and are not saved.
    case commandLine
    case store
  }

  struct Record: Sendable {
    var marks: Marks
    let origin: Origin

    /// Marks from an earlier day would surprise without one.
    var notice: Notice? {
      guard origin == .store, !marks.isEmpty else { return nil }
      let count = marks.ranges.count
      let effects = marks.effects.isEmpty ? "" : ", with effects"
      return switch count {
      case 0: Notice("Your effects are back")
      case 1: Notice("Your last selection is back" + effects, details: ["Delete removes it"])
      default: Notice("Your \(count) ranges are back" + effects, details: ["Delete removes one"])
      }
    }
  }

  /// Stored marks are not kept here but read at each opening, as another window may have changed them.
  private var records: [FilePath: Record] = [:]
  /// The open clip's `revision` when it was last saved.
  private var savedRevision: Int = 0

  /// Nil if only the store knows.
  func marks(of path: FilePath) -> Marks? { records[path]?.marks }

  /// The user's edits come before the command line's, and those before the stored ones.
  mutating func open(_ path: FilePath, stored: Marks) -> Record {
    savedRevision = 0
    if let record = records[path], record.origin == .cell {
      adopt(Marks(ranges: record.marks.ranges, effects: stored.effects), of: path)
    }
    return records[path] ?? Record(marks: stored, origin: .store)
  }

  /// The file has opened with ranges or effects from the command line.
  mutating func noteCommandLine(for clip: Clip) {
    records[clip.source] = Record(marks: clip.marks, origin: .commandLine)
  }

  /// Counts the clip's edit as saved, and says whether it was not. Each edit is due at once, and a drag when it ends.
  mutating func takeDueSave(of clip: Clip) -> Bool {
    guard clip.revision != savedRevision, clip.timeline.draggedPart == nil else { return false }
    savedRevision = clip.revision
    return true
  }

  mutating func resetRevision() { savedRevision = 0 }

  mutating func close(_ clip: Clip) {
    // The command line's ranges may be frame numbers, which only the exact index could place.
    if records[clip.source]?.origin == .commandLine { noteCommandLine(for: clip) }
  }

  mutating func adopt(_ marks: Marks, of path: FilePath) { records[path] = Record(marks: marks, origin: .user) }

  mutating func adopt(cellRanges ranges: [RangeSketch], of path: FilePath) {
    let effects = records[path].flatMap { $0.origin == .cell ? nil : $0.marks.effects }
    records[path] = Record(
      marks: Marks(ranges: ranges, effects: effects ?? EditEffects()), origin: effects == nil ? .cell : .user)
  }

  mutating func forget(_ path: FilePath, in context: inout Context) {
    if records.removeValue(forKey: path)?.origin == .user { context.run(.forgetEdit(of: path)) }
  }

  mutating func forgetAll(in context: inout Context) {
    for path in records.keys { forget(path, in: &context) }
  }
}
