import GestureModel
import Support
import TimelineModel

extension Editor {
  package var scene: Scene {
    let stage = StageScene(
      look: look, board: boardScene, placard: placard, hovered: chrome.hover?.control, tooltip: tooltip,
      controls: controlsScene,
      rewind: rewindScene, framing: framingScene, tip: tip, caption: chrome.caption, notice: noticeScene)
    return Scene(layout: layout, stage: stage, panel: panelScene, sheet: sheetScene, pointer: pointerScene)
  }

  package var title: String? { options.title?.printable ?? queue.currentFile?.local.name.description }

  private var placard: Placard? {
    switch status {
    case .empty: showsBoard ? nil : .empty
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
