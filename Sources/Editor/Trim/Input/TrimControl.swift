import GestureModel

/// Something on the trim screen that can be clicked.
package enum TrimControl: Hashable, Sendable {
  case play
  case progress
  case mute
  case volume
  case speed
  case audioTrack
  case fullscreen
  case export
  case board
  case time(TimeLabel)
  case sheet(Sheet)

  /// Nil for a slider, which is dragged.
  func command(layout: TrimLayout, in context: Context) -> Command? {
    switch self {
    case .play: .togglePlay
    case .mute: .toggleMute
    case .speed: .cycleSpeed
    case .audioTrack: .nextAudioTrack
    case .fullscreen: .toggleFullscreen
    case .export:
      context.exportButton.isAimedAtCancel(drawnIn: layout.controls[self], in: context)
        ? .cancelExport : .export(to: nil)
    case .board: layout.video == .zero ? .previewLive : .toggleBoard
    case .sheet(let kind): .toggleSheet(kind)
    case .time(let label): .typeTime(label)
    case .progress, .volume: nil
    }
  }

  func tooltip(at anchor: Rect, isPlaying: Bool, layout: TrimLayout, in context: Context) -> Tooltip? {
    let command = command(layout: layout, in: context)
    func tooltip(_ text: String, _ commands: [Command]? = nil) -> Tooltip {
      Tooltip(text, commands: commands ?? [command].compactMap(\.self), anchor: anchor)
    }
    return switch self {
    case .play: tooltip(isPlaying ? "Pause" : "Play")
    case .mute: tooltip(context.audio.isMuted ? "Unmute" : "Mute")
    case .volume: tooltip("Volume", [.changeVolume(steps: 1), .changeVolume(steps: -1)])
    case .speed: tooltip("Speed", [.changeSpeed(steps: -1), .changeSpeed(steps: 1)])
    case .audioTrack: tooltip("Sound track")
    case .fullscreen: tooltip("Fullscreen")
    case .export: command == .cancelExport ? tooltip("Cancel the export", [.cancel]) : tooltip("Export the selection")
    case .board: tooltip(command == .previewLive ? "Record the camera or the screen" : "Board: compare and record")
    case .sheet(let kind): tooltip(kind.title)
    case .time: tooltip("Type a time")
    case .progress: nil
    }
  }
}
