/// A small button on a cell.
package enum CellButton: Hashable, Sendable {
  case browse
  case mute
  case trim
  case clear
  /// Offered in place of a camera that gives no picture.
  case useScreen
}

/// Something on the board that can be clicked.
package enum BoardControl: Hashable, Sendable {
  case cell(Int)
  case cellButton(Int, CellButton)
  case record
  case pause
  case grid
  case source
  case microphone
  case export
  case leave
  case help

  var cell: Int? {
    switch self {
    case .cell(let cell), .cellButton(let cell, _): cell
    default: nil
    }
  }

  func command(layout: BoardLayout, in context: Context) -> Command {
    switch self {
    case .cell(let cell): .clickCell(cell)
    case .cellButton(let cell, let button): .cellButton(cell, button)
    case .record: .record
    case .pause: .togglePlay
    case .grid: .cycleGrid
    case .source: .switchSource
    case .microphone: .nextAudioTrack
    case .export:
      context.exportButton.isAimedAtCancel(drawnIn: layout.controls[self], in: context)
        ? .cancelExport : .export(to: nil)
    case .leave: .toggleBoard
    case .help: .toggleSheet(.help)
    }
  }

  func tooltip(board: Board, feed: Feed, layout: BoardLayout, in context: Context) -> Tooltip? {
    guard let anchor = layout.controls[self] else { return nil }
    let command = command(layout: layout, in: context)
    func tooltip(_ text: String, key: Command? = nil) -> Tooltip {
      Tooltip(text, commands: [key ?? command], anchor: anchor)
    }
    return switch self {
    case .cellButton(_, .browse): tooltip("Choose a video", key: .toggleSheet(.browser))
    case .cellButton(let cell, .mute): tooltip(board.cells[cell]?.isMuted == true ? "Unmute" : "Mute", key: .toggleMute)
    case .cellButton(_, .trim): tooltip("Trim", key: .trimCell)
    case .cellButton(_, .clear): tooltip("Clear the cell; the file stays", key: .removeRange)
    case .record: tooltip(board.isLocked ? "Stop" : "Record into the selected cell")
    case .pause: tooltip(board.isPaused ? "Go on recording" : "Pause the take")
    case .grid: tooltip("Grid size")
    case .source: tooltip("Camera or screen")
    case .microphone: tooltip(feed.recordsAudio ? "Record without sound" : "Record with sound")
    case .export:
      command == .cancelExport ? tooltip("Cancel the export", key: .cancel) : tooltip("Export the split screen")
    case .leave: tooltip("Leave the board")
    case .help: tooltip(Sheet.help.title)
    case .cell, .cellButton(_, .useScreen): nil
    }
  }
}
