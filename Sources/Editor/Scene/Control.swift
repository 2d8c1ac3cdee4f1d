import GestureModel
import TimelineModel

/// Something that can be clicked.
package enum Control: Hashable, Sendable {
  case play
  case progress
  case mute
  case volume
  case speed
  case soundTrack
  case fullscreen
  case export
  case time(TimeLabel)
  case sheet(Sheet.Kind)

  case board
  case cell(Int)
  case cellButton(Int, CellButton)
  case record
  case grid
  case source
  case microphone
}

/// What the controls do, and the tips that say so.
extension Editor {
  func command(of control: Control) -> Command? {
    switch control {
    case .play: .togglePlay
    case .mute: .toggleMute
    case .speed: .cycleSpeed
    case .soundTrack, .microphone: .nextSoundTrack
    case .fullscreen: .toggleFullscreen
    case .export: pointsAtCancel ? .cancelExport : .export(to: nil)
    case .sheet(let kind): .toggleSheet(kind)
    case .time(let label): .typeTime(label)
    case .board: .toggleBoard
    case .cell(let cell): .clickCell(cell)
    case .cellButton(let cell, let button): .cellButton(cell, button)
    case .record: .record
    case .grid: .cycleGrid
    case .source: .switchSource
    case .progress, .volume: nil
    }
  }

  var tooltip: Tooltip? {
    guard let (control, since) = chrome.hover, var anchor = layout.controls[control] else { return nil }
    // Tips are drawn on the stage, so those of the panel stand just above it.
    if layout.panel.contains(anchor.centre) { anchor.y = layout.panel.y }
    if control == .progress, let point = chrome.pointer, let duration = clip?.timeline.index.duration {
      (anchor.x, anchor.width) = (point.x, 0)
      return Tooltip(text: (duration * layout.share(of: .progress, at: point)).clockText, key: nil, anchor: anchor)
    }
    guard now >= since + theme.tipDelay, timeEntry == nil, let text = explanation(of: control) else { return nil }
    let labels = keyCommands(of: control).compactMap(KeyMap.label(for:))
    return Tooltip(text: text, key: labels.isEmpty ? nil : labels.joined(separator: " "), anchor: anchor)
  }

  /// Only the cross at the end of a running export's button cancels, and not as the second half of a double click.
  private var pointsAtCancel: Bool {
    guard exports.isUnderWay, let x = chrome.pointer?.x, let button = layout.controls[.export] else { return false }
    return x >= button.maxX - theme.px(28) && now - chrome.exportBegan > Self.doubleClickTime
  }

  private func explanation(of control: Control) -> String? {
    switch control {
    case .play where showsBoard: board.isPaused ? "Go on recording" : "Pause the take"
    case .play: transport.isPlaying ? "Pause" : "Play"
    case .mute: sound.isMuted ? "Unmute" : "Mute"
    case .volume: "Volume"
    case .speed: "Speed"
    case .soundTrack: "Sound track"
    case .fullscreen: "Fullscreen"
    case .sheet(let kind): kind.title
    case .time: "Type a time"
    case .export:
      pointsAtCancel ? "Cancel the export" : showsBoard ? "Export the split screen" : "Export the selection"
    case .board: showsBoard ? "Leave the board" : "Board: compare and record"
    case .cellButton(_, .browse): "Choose a video"
    case .cellButton(let cell, .mute): board.cells[cell]?.isMuted == true ? "Unmute" : "Mute"
    case .cellButton(_, .trim): "Trim"
    case .cellButton(_, .clear): "Clear the cell; the file stays"
    case .record: board.isLocked ? "Stop" : "Record into the selected cell"
    case .grid: "Grid size"
    case .source: "Camera or screen"
    case .microphone: feed.recordsSound ? "Record without sound" : "Record with sound"
    case .progress, .cell, .cellButton(_, .useScreen): nil
    }
  }

  private func keyCommands(of control: Control) -> [Command] {
    switch control {
    case .volume: [.changeVolume(steps: 1), .changeVolume(steps: -1)]
    case .speed: [.changeSpeed(steps: -1), .changeSpeed(steps: 1)]
    case .export where pointsAtCancel: [.cancel]
    case .cellButton(_, .browse): [.toggleSheet(.browser)]
    case .cellButton(_, .mute): [.toggleMute]
    case .cellButton(_, .trim): [.trimCell]
    case .cellButton(_, .clear): [.removeRange]
    default: [command(of: control)].compactMap(\.self)
    }
  }
}
