import GestureModel
import Support
import TimelineModel

extension Editor {
  package var scene: Scene {
    let stage = StageScene(
      look: look, placard: placard, hovered: chrome.hover?.control, tooltip: tooltip, controls: controlsScene,
      rewind: rewindScene, framing: framingScene, tip: tip, caption: chrome.caption, notice: noticeScene)
    return Scene(layout: layout, stage: stage, panel: panelScene, sheet: sheetScene, pointer: pointerScene)
  }

  package var title: String? { options.title?.printable ?? queue.currentFile?.local.name.description }

  func command(of control: Control) -> Command? {
    switch control {
    case .play: .togglePlay
    case .mute: .toggleMute
    case .speed: .cycleSpeed
    case .soundTrack: .nextSoundTrack
    case .fullscreen: .toggleFullscreen
    case .export: exports.isUnderWay ? .cancelExport : .export(to: nil)
    case .sheet(let kind): .toggleSheet(kind)
    case .time(let label): .typeTime(label)
    case .progress, .volume: nil
    }
  }

  private var placard: Placard? {
    switch status {
    case .empty: .empty
    case .loading(let progress):
      now < chrome.loadingSince + Self.loadingDelay
        ? nil : .loading(name: queue.currentFile?.local.name.description ?? "", progress: progress)
    case .failed(let message): .failed(message)
    case .ready: nil
    }
  }

  private var controlsScene: ControlsScene? {
    let opacity = chrome.controls.value(at: now) * (1 - chrome.rewind.value(at: now))
    guard opacity > 0, layout.sidebar == nil, let clip else { return nil }
    let (timeline, duration) = (clip.timeline, clip.timeline.index.duration)
    let place = queue.entries.count > 1 ? ["\((queue.current ?? 0) + 1) of \(queue.entries.count)"] : []
    let indexing = clip.indexing.map { $0 > 0 ? ["Indexing \(Int($0 * 100))%"] : [] } ?? []
    let highlighted: Control? =
      switch interaction {
      case .pressing(let control): control
      case .progressBar: .progress
      case .volumeSlider: .volume
      default: chrome.hover?.control
      }
    return ControlsScene(
      opacity: opacity, title: title ?? "", details: (indexing + place + [clip.info.details]).joined(separator: " · "),
      isPlaying: transport.isPlaying, time: timeline.time.clockText, duration: duration.clockText,
      progress: timeline.time / duration,
      selected: clip.keepsEverything
        ? [] : timeline.ranges.map { ($0.selection.start / duration)...($0.selection.end / duration) },
      timeEntry: timeEntry,
      sound: sound, hasSound: !clip.info.soundTracks.isEmpty, soundTrack: clip.soundTrack, speed: speedText,
      isFullscreen: isFullscreen, export: ExportButton(exports),
      highlighted: highlighted)
  }

  private var tooltip: Tooltip? {
    guard let (control, since) = chrome.hover, var anchor = layout.controls[control] else { return nil }
    // Tips are drawn on the stage, so those of the panel stand just above it.
    if layout.panel.contains(anchor.centre) { anchor.y = layout.panel.y }
    if control == .progress, let point = chrome.pointer, let duration = clip?.timeline.index.duration {
      (anchor.x, anchor.width) = (point.x, 0)
      return Tooltip(text: (duration * layout.share(of: .progress, at: point)).clockText, key: nil, anchor: anchor)
    }
    guard now >= since + theme.tipDelay else { return nil }
    guard timeEntry == nil else { return nil }
    let isExporting = exports.isUnderWay
    let (text, keys): (String, [Command]) =
      switch control {
      case .play: (transport.isPlaying ? "Pause" : "Play", [.togglePlay])
      case .mute: (sound.isMuted ? "Unmute" : "Mute", [.toggleMute])
      case .volume, .progress: ("Volume", [.changeVolume(steps: 1), .changeVolume(steps: -1)])
      case .speed: ("Speed", [.changeSpeed(steps: -1), .changeSpeed(steps: 1)])
      case .soundTrack: ("Sound track", [.nextSoundTrack])
      case .fullscreen: ("Fullscreen", [.toggleFullscreen])
      case .sheet(let kind): (kind.title, [.toggleSheet(kind)])
      case .time(let label): ("Type a time", [.typeTime(label)])
      case .export: isExporting ? ("Cancel the export", [.cancel]) : ("Export the selection", [.export(to: nil)])
      }
    let labels = keys.compactMap(KeyMap.label(for:))
    return Tooltip(text: text, key: labels.isEmpty ? nil : labels.joined(separator: " "), anchor: anchor)
  }

  private var rewindScene: RewindScene? {
    guard let ruler = lastRewind, let index = clip?.timeline.index else { return nil }
    let (time, origin) = (index.start(of: index.frame(at: ruler.time)), index.start(of: index.frame(at: ruler.origin)))
    return RewindScene(
      opacity: chrome.rewind.value(at: now), ruler: ruler, frameTime: time, offset: time - origin,
      duration: index.duration)
  }

  private var tip: String? {
    switch interaction {
    case .seek(let start): clip.map { "\($0.timeline.time.clockText)   \(($0.timeline.time - start).offsetText)" }
    case .shuttle: transport.rate < 0 ? "Backwards 2×" : "Forwards 2×"
    case .volume: volumeText
    case .brightness: "Brightness \(Int((look.brightness * 100).rounded()))%"
    default: chrome.flash?.text
    }
  }

  private var noticeScene: NoticeScene? {
    let opacity = chrome.noticeFade.value(at: now) * (1 - chrome.rewind.value(at: now))
    return opacity > 0 ? chrome.notice.map { NoticeScene(opacity: opacity, notice: $0.content) } : nil
  }

  private var pointerScene: PointerScene? {
    guard drawsPointer, let place = chrome.pointer else { return nil }
    var hold = 0.0
    if case .hold = recognizer.motion { hold = 1 }
    if recognizer.isTracking, recognizer.motion == nil, let press = chrome.press {
      hold = min(1, (now - press.since) / recognizer.configuration.holdDelay)
    }
    return PointerScene(place: place, pressed: chrome.press?.button, hold: hold)
  }
}

extension Time {
  /// A length with its sign, such as "−3.5 s".
  package var offsetText: String { (self < .zero ? "−" : "+") + lengthText }
}
