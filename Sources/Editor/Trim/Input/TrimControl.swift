import GestureModel

/// Something on the trim screen that can be clicked.
package enum TrimControl: Hashable, Sendable {
  case play
  case mute
  case volume
  case speed
  case audioTrack
  case fullscreen
  case export
  /// The small picture that shows which part a zoom has in view.
  case map
  case compare(CompareControl)
  /// These two are in the empty window.
  case record
  case recent(Int)
  case time(TimeLabel)
  case sheet(Sheet)

  /// Nil for what is dragged.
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
    case .record: .previewLive
    case .compare(let control): control.command.map(Command.compare)
    case .recent(let number): .openRecent(number)
    case .sheet(let kind): .toggleSheet(kind)
    case .time(.playhead): .cycleTimeFormat
    case .time(let label): .typeTime(label)
    case .map, .volume: nil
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
    case .record: tooltip("Record the camera or the screen")
    case .sheet(let kind): tooltip(kind.title)
    case .time(.playhead):
      tooltip("Show \(context.look.timeFormat.next.title); to type a time,", [.typeTime(.playhead)])
    case .time: tooltip("Type a time")
    case .map: tooltip("Drag to move about; to fit the picture,", [.fitPicture])
    case .compare(let control): control.tip.map { tooltip($0) }
    case .recent: nil
    }
  }
}
