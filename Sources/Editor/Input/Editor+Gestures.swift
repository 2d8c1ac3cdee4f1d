import GestureModel
import TimelineModel

/// What the gestures on the picture do.
extension Editor {
  private static let shuttleSpeed: Double = 2
  /// The share of the picture's height that takes a level from nothing to 100%.
  private static let levelTravel: Double = 0.8

  mutating func recognize(_ event: PointerEvent) {
    for gesture in recognizer.handle(event, at: now) {
      switch gesture {
      case .click:
        if controlsAreVisible { hideControls() } else { revealControls() }
      case .doubleClick:
        perform(.togglePlay)
        revealControls()
      case .began(let motion, let point): begin(motion, at: point)
      case .changed(_, let origin, let current): follow(from: origin, to: current)
      case .ended: finishGesture(keeping: true)
      case .cancelled: finishGesture(keeping: false)
      }
    }
  }

  private mutating func begin(_ motion: Motion, at point: Point) {
    guard let timeline = clip?.timeline else { return }
    switch motion {
    case .hold(let button, _) where (button == .left) == (options.longPress == .rewind):
      let ruler = RewindRuler(
        index: timeline.index, origin: timeline.time, pointerX: point.x, pointerY: point.y - layout.visibleVideo.y,
        configuration: layout.rulerConfiguration)
      interaction = .rewind(ruler, wasPlaying: transport.isPlaying)
      transport.set(playing: false)
    case .hold(_, let side):
      interaction = .shuttle(wasPlaying: transport.isPlaying, rate: transport.rate)
      transport.set(playing: true, rate: side == .left ? -Self.shuttleSpeed : Self.shuttleSpeed)
    case .sidewaysDrag:
      interaction = .seek(from: timeline.time)
      transport.cue()
    case .verticalDrag(.left): interaction = .brightness(from: look.brightness)
    case .verticalDrag(.right): interaction = .volume(from: sound)
    }
  }

  private mutating func follow(from origin: Point, to current: Point) {
    let picture = layout.visibleVideo
    let rise = (origin.y - current.y) / max(1, picture.height * Self.levelTravel)
    switch interaction {
    case .rewind(var ruler, let wasPlaying):
      ruler.move(toX: current.x, y: current.y - picture.y)
      interaction = .rewind(ruler, wasPlaying: wasPlaying)
    case .seek(let start):
      seek(
        to: .time(start + (clip?.timeline.index.duration ?? .zero) * ((current.x - origin.x) / max(1, picture.width))))
    case .volume(let level):
      sound = SoundLevel(volume: ((level.isMuted ? 0 : level.volume) + rise).clamped(to: 0...1), isMuted: false)
    case .brightness(let level):
      look.brightness = (level + rise).clamped(to: Look.brightnessRange)
    default:
      break
    }
  }

  private mutating func finishGesture(keeping isKept: Bool) {
    let finished = interaction
    interaction = .none
    switch finished {
    case .rewind(let ruler, let wasPlaying):
      if isKept, ruler.time != ruler.origin, let frame = clip?.timeline.index.frame(at: ruler.time) {
        seek(to: .frame(frame))
      }
      transport.set(playing: wasPlaying)
      effects.append(.announce(.dragEnded))
    case .shuttle(let wasPlaying, let rate):
      transport.set(playing: wasPlaying, rate: rate)
    case .seek(let start):
      if !isKept { seek(to: .time(start)) }
      effects.append(.announce(.dragEnded))
    case .volume(let level) where !isKept: sound = level
    case .brightness(let level) where !isKept: look.brightness = level
    default: break
    }
  }
}
