import EditModel
import Support
import TimelineModel

/// One export to make. It holds all that it needs, so the user can go on to other files.
package struct ExportOrder: Equatable, Sendable {
  package enum Subject: Equatable, Sendable {
    case clip(ChosenRanges)
    case board([BoardClip?], columns: Int)
  }

  package let subject: Subject
  package let path: FilePath
  package let options: ExportOptions

  init(_ clip: Clip, source: FilePath, to path: FilePath, options: ExportOptions) {
    (subject, self.path, self.options) = (.clip(ChosenRanges(clip, source: source)), path, options)
  }

  init(_ board: Board, to path: FilePath, options: ExportOptions) {
    (subject, self.path, self.options) = (.board(board.cells, columns: board.grid.columns), path, options)
  }

  /// None for a board.
  package func ranges(in exact: FrameIndex) -> [Selection] {
    if case .clip(let chosen) = subject { chosen.selections(in: exact) } else { [] }
  }
}

/// A clip's ranges at one moment. Only the exact index can say which frames they hold.
package struct ChosenRanges: Equatable, Sendable {
  private let source: FilePath
  private let picked: [Selection]
  /// The index that they were picked on, if that was an estimate.
  private let estimate: FrameIndex?
  /// Set while the ranges are still those that the file opened with.
  private let opening: Opening?

  fileprivate init(_ clip: Clip, source: FilePath) {
    (self.source, picked) = (source, clip.timeline.ranges.map(\.selection))
    estimate = clip.indexing == nil ? nil : clip.timeline.index
    opening = clip.indexing == nil || clip.isEdited ? nil : clip.opening
  }

  fileprivate func selections(in exact: FrameIndex) -> [Selection] {
    if let opening { return opening.timeline(with: exact).ranges.map(\.selection) }
    return estimate.map { estimate in picked.map { exact.selection(like: $0, of: estimate) } } ?? picked
  }
}
