import EditModel
import Support
import TimelineModel

/// What the disk holds for a join that is being opened.
package struct RecalledEdit: Sendable {
  /// The files to join, with folders listed.
  package var paths: [FilePath]
  /// A saved edit, or a join as it was last left. Nil for a new join.
  package var edit: Edit?
  /// Whether `edit` has changes that are in no file of the user's.
  package var isUnsaved: Bool
  /// What is marked in each file on its own.
  package var marks: [FilePath: Marks]

  package init(paths: [FilePath], edit: Edit? = nil, isUnsaved: Bool = false, marks: [FilePath: Marks] = [:]) {
    self.paths = paths
    self.edit = edit
    self.isUnsaved = isUnsaved
    self.marks = marks
  }
}

/// A timeline of several files that waits for them to open.
struct PendingJoin: Sendable {
  enum Purpose: Sendable {
    /// An entry of the queue is being opened.
    case opening(isUnsaved: Bool)
    /// The open clip gets other files.
    case changing
    /// That is undone, and the timeline comes back with its history.
    case undoing(TrimTimeline)
  }

  /// What the files come to, once all that stay have answered.
  struct Outcome {
    let edit: Edit
    let join: Join
    let files: [ClipFile]
  }

  /// A missing file's frames, which are never shown.
  private static let standInRate: Double = 30
  private static let mostStandInFrames: Double = 100_000

  let purpose: Purpose
  /// A source of length zero is new: it is kept whole if it opens, and left out if it does not.
  private(set) var edit: Edit
  /// What each source is looked for under. It differs from the source's path where the user has pointed to it again.
  private(set) var paths: [FilePath]
  /// For a new join: what is marked in its files.
  var marks: [FilePath: Marks] = [:]
  /// The new files that did not open.
  private(set) var failures: [Failure] = []

  init(_ edit: Edit, lookingFor paths: [FilePath]? = nil, for purpose: Purpose) {
    self.edit = edit
    self.paths = paths ?? edit.sources.map(\.path)
    self.purpose = purpose
  }

  /// Leaves out the new files that did not open. True if there were any, so that the workers must be asked again.
  mutating func dropFailures(among found: [JoinedFile]) -> Bool {
    var dropped: [Failure] = []
    for (number, file) in found.enumerated().reversed() where edit.sources[number].duration == .zero {
      guard case .failure(let failure) = file.result else { continue }
      edit.sources.remove(at: number)
      paths.remove(at: number)
      dropped.append(failure)
    }
    failures += dropped.reversed()
    return !dropped.isEmpty
  }

  /// Nil if there is no file, or they are too long to lie on one clock.
  func outcome(of found: [JoinedFile]) -> Outcome? {
    let parts = zip(edit.sources, found).compactMap(Self.part)
    guard parts.count == found.count, let join = Join(parts.map(\.index)) else { return nil }
    let sources = parts.map { Edit.Source($0.file.path, duration: $0.index.duration, fingerprint: $0.file.fingerprint) }
    let newcomers = edit.sources.indices.filter { edit.sources[$0].duration == .zero }
    var result = edit.refitted(to: sources)
    if newcomers.count == sources.count {
      result = Edit(joining: zip(sources, parts).map { ($0, $1.index, marks[$0.path] ?? Marks()) })
    } else {
      for number in newcomers { result.keep(source: number) }
    }
    return Outcome(edit: result, join: join, files: parts.map(\.file))
  }

  private static func part(_ source: Edit.Source, _ found: JoinedFile) -> (file: ClipFile, index: FrameIndex)? {
    guard case .success(let opened) = found.result else {
      let count = Int((source.duration.seconds * standInRate).clamped(to: 1...mostStandInFrames))
      let starts = (0..<count).map { source.duration * (Double($0) / Double(count)) }
      let file = ClipFile(path: source.path, info: nil, fingerprint: source.fingerprint)
      return FrameIndex(starts: starts, duration: source.duration).map { (file, $0) }
    }
    var file = ClipFile(path: found.path, info: opened.info, fingerprint: opened.fingerprint)
    file.hasChanged = source.fingerprint != nil && source.fingerprint != opened.fingerprint
    return (file, opened.index)
  }
}
