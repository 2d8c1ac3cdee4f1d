import Support
import TimelineModel

/// What is drawn of the board.
package struct BoardScene: Equatable, Sendable {
  package let cells: [CellScene]
  package let title: String
  /// What to do next.
  package let hint: String
  package let grid: String
  package let sourceName: String
  package let feed: Feed
  package let isRecording: Bool
  package let isPaused: Bool
  package let canRecord: Bool
  package let export: ExportButton
  package let highlighted: Control?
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
}

extension Editor {
  var boardScene: BoardScene? {
    guard showsBoard else { return nil }
    var highlighted = chrome.hover?.control
    if case .pressing(let control) = interaction { highlighted = control }
    let sourceName =
      switch feed.source {
      case .camera: "Camera"
      case .screen: "Screen"
      case .graph: "Graph"
      }
    return BoardScene(
      cells: board.cells.indices.map { cellScene($0, isHovered: highlighted?.cell == $0) },
      title: options.title?.printable ?? "Board", hint: boardHint, grid: "\(board.grid.columns)×\(board.grid.rows)",
      sourceName: sourceName, feed: feed, isRecording: board.isLocked, isPaused: board.isPaused,
      canRecord: board.selected != nil, export: ExportButton(exports), highlighted: highlighted)
  }

  private var boardHint: String {
    switch board.selected.map(board.status(of:)) {
    case .recording: board.isPaused ? "Paused: Space goes on, R stops" : "R stops, Space pauses"
    case .preview: feed.trouble == nil ? "R records into this cell" : ""
    case .playing: "Enter trims this clip, R records over it"
    case .empty, .cover, nil: "Click a cell, or drop a video on it"
    }
  }

  private func cellScene(_ cell: Int, isHovered: Bool) -> CellScene {
    let status = board.status(of: cell)
    let isLive = status == .preview || status == .recording
    let clip = isLive || board.take?.cell == cell ? nil : board.cells[cell]
    let trouble: String? =
      switch isLive ? feed.trouble : nil {
      case .noCamera: "No camera found"
      case .failed(let failure): failure.description
      case nil: clip?.failure?.description
      }
    return CellScene(
      status: status, isSelected: board.selected == cell, isHovered: isHovered,
      name: isLive ? nil : board.file(of: cell)?.local.name.description,
      time: status == .recording ? board.take?.elapsed.shortText(decimals: 1) : clip?.length?.lengthText,
      isMuted: clip.map { $0.isMuted || !$0.hasSound } ?? false, problem: trouble)
  }
}

extension Control {
  fileprivate var cell: Int? {
    switch self {
    case .cell(let cell), .cellButton(let cell, _): cell
    default: nil
    }
  }
}
