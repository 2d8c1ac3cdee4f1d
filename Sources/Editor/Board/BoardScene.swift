import Support
import TimelineModel

/// What is drawn of the board.
package struct BoardScene: Equatable, Sendable {
  package let layout: BoardLayout
  package let cells: [CellScene]
  package let title: String
  /// What to do next.
  package let hint: String
  package let grid: String
  package let feed: Feed
  package let isRecording: Bool
  package let isPaused: Bool
  package let canRecord: Bool
  package let export: ExportButton
  package let highlighted: BoardControl?

  init(_ board: Board, feed: Feed, layout: BoardLayout, highlighted: BoardControl?, in context: Context) {
    self.layout = layout
    cells = board.cells.indices.map { CellScene($0, of: board, feed: feed, isHovered: highlighted?.cell == $0) }
    title = context.options.title?.printable ?? "Board"
    hint =
      switch board.selected.map(board.status(of:)) {
      case .recording: board.isPaused ? "Paused: Space goes on, R stops" : "R stops, Space pauses"
      case .preview: feed.trouble == nil ? "R records into this cell" : ""
      case .playing: "Enter trims this clip, R records over it"
      case .empty, .cover, nil: "Click a cell, or drop a video on it"
      }
    grid = "\(board.grid.columns)×\(board.grid.rows)"
    self.feed = feed
    isRecording = board.isLocked
    isPaused = board.isPaused
    canRecord = board.selected != nil
    export = context.exportButton
    self.highlighted = highlighted
  }
}

package struct CellScene: Equatable, Sendable {
  package let status: Board.Status
  package let isSelected: Bool
  package let isHovered: Bool
  package let name: String?
  /// The selection's length, or the time recorded.
  package let time: String?
  package let isMuted: Bool
  /// Shown in place of the picture.
  package let problem: String?

  fileprivate init(_ cell: Int, of board: Board, feed: Feed, isHovered: Bool) {
    status = board.status(of: cell)
    let isLive = status == .preview || status == .recording
    let clip = isLive || board.take?.cell == cell ? nil : board.cells[cell]
    isSelected = board.selected == cell
    self.isHovered = isHovered
    name = isLive ? nil : board.file(of: cell)?.local.name.description
    time = status == .recording ? board.take?.elapsed.shortText(decimals: 1) : clip?.length?.lengthText
    isMuted = clip.map { $0.isMuted || !$0.hasAudio } ?? false
    problem =
      switch isLive ? feed.trouble : nil {
      case .noCamera: "No camera found"
      case .failed(let failure): failure.description
      case nil: clip?.failure?.description
      }
  }
}
