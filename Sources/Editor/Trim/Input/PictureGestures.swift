import GestureModel
import Support
import TimelineModel

/// What clicks, holds and drags on the picture do.
package struct PictureGestures: Sendable {
  /// Each case holds what a cancellation must put back.
  package enum Activity: Sendable {
    case rewind(RewindRuler, wasPlaying: Bool)
    case seek(from: Time)
    case shuttle(wasPlaying: Bool, rate: Double)
    case volume(from: SpeakerVolume)
    case brightness(from: Double)
  }

  private static let shuttleSpeed: Double = 2
  /// The share of the picture's height that takes a level from nothing to 100%.
  private static let levelTravel: Double = 0.8

  package private(set) var activity: Activity?
  /// The rewind overlay as it last was. It stays until the card has grown back into the picture.
  package private(set) var shownRuler: RewindRuler?
  /// Whether the picture has finished shrinking into the card.
  private(set) var isRewindOpen: Bool = false
  private var rewindFade: Fade = Fade(isOn: false)
  private var pressedButton: PointerButton?
  private var recognizer: GestureRecognizer = GestureRecognizer()

  package var rewind: RewindRuler? {
    if case .rewind(let ruler, _) = activity { ruler } else { nil }
  }

  var isShuttling: Bool {
    if case .shuttle = activity { true } else { false }
  }

  var isTracking: Bool { recognizer.isTracking }

  var holdsPlayhead: Bool {
    switch activity {
    case .rewind, .seek: true
    case .shuttle, .volume, .brightness, nil: false
    }
  }

  var cursor: Cursor? {
    switch activity {
    case .rewind, .seek: .sideways
    case .volume, .brightness: .upDown
    case .shuttle: .arrow
    case nil: nil
    }
  }

  /// How far the picture has shrunk into the card, in 0...1.
  func rewindProgress(at now: Duration) -> Double { rewindFade.value(at: now) }

  /// Of what makes way for the overlay. It has gone by the time that the overlay's own words appear.
  func visibilityBesideRewind(at now: Duration) -> Double { max(0, 1 - 2 * rewindProgress(at: now)) }

  func tip(player: Player, in context: Context) -> String? {
    switch activity {
    case .seek(let start):
      (player.clip?.timeline).map {
        "\(context.look.timeFormat.text(of: $0.time, in: $0.index))   \(($0.time - start).signedLengthText)"
      }
    case .shuttle: player.transport.rate < 0 ? "Backwards 2×" : "Forwards 2×"
    case .volume: context.audio.text
    case .brightness: "Brightness \(Int((context.look.brightness * 100).rounded()))%"
    case .rewind, nil: nil
    }
  }

  /// How far a long press has come, in 0...1.
  func holdProgress(in context: Context) -> Double {
    if case .hold = recognizer.motion { return 1 }
    guard isUndecided, let press = context.pointer.press else { return 0 }
    return min(1, (context.now - press.time) / recognizer.configuration.holdDelay)
  }

  func deadline(in context: Context) -> Duration? {
    let ringStep = context.drawsPointer && isUndecided ? context.now + .animationStep : nil
    return [recognizer.deadline, rewindFade.deadline(after: context.now), ringStep].compactMap(\.self).min()
  }

  mutating func configure(for layout: TrimLayout) { recognizer.configuration = layout.gestureConfiguration }

  mutating func forgetRewind() {
    shownRuler = nil
    rewindFade = Fade(isOn: false)
  }

  mutating func handle(_ event: PointerEvent, player: inout Player, layout: TrimLayout, in context: inout Context) {
    // To the recognizer a right button that is let go before it has become a hold means nothing.
    if case .released(.right, let point) = event, pressedButton == .right, isUndecided,
      recognizer.deadline ?? .zero > context.now
    {
      player.pause()
      context.request(.openSheet(MenuSheet(for: .range, at: point, hangs: true)))
    }
    if case .pressed(let button, _) = event, !isTracking { pressedButton = button }
    for gesture in recognizer.handle(event, at: context.now) {
      switch gesture {
      case .click: context.request(.perform(.toggleControls))
      case .doubleClick: context.request([.perform(.togglePlay), .perform(.revealControls)])
      case .began(let motion, let point): begin(motion, at: point, player: &player, layout: layout, in: context)
      case .changed(_, let origin, let point):
        follow(from: origin, to: point, over: layout.pictureArea, player: &player, in: &context)
      case .ended: finish(isKept: true, player: &player, in: &context)
      case .cancelled: finish(isKept: false, player: &player, in: &context)
      }
    }
  }

  mutating func settle(player: inout Player, layout: TrimLayout, in context: inout Context) {
    if let deadline = recognizer.deadline, deadline <= context.now {
      handle(.tick, player: &player, layout: layout, in: &context)
    }
    rewindFade.set(rewind != nil, at: context.now, taking: context.theme.morphTime)
    isRewindOpen = rewindProgress(at: context.now) == 1
    if rewind != nil || rewindProgress(at: context.now) == 0 { shownRuler = rewind }
  }

  /// A button is down, and may still become a click, a hold or a drag.
  private var isUndecided: Bool { recognizer.isTracking && recognizer.motion == nil }

  private mutating func begin(
    _ motion: Motion, at point: Point, player: inout Player, layout: TrimLayout, in context: Context
  ) {
    guard let timeline = player.clip?.timeline else { return }
    let transport = player.transport
    switch motion {
    case .hold(let button, _) where (button == .left) == (context.options.longPress == .rewind):
      let ruler = RewindRuler(
        index: timeline.index, origin: timeline.time, pointerX: point.x, pointerY: point.y - layout.pictureArea.y,
        configuration: layout.rulerConfiguration)
      activity = .rewind(ruler, wasPlaying: transport.isPlaying)
      player.transport.set(playing: false)
    case .hold(_, let side):
      activity = .shuttle(wasPlaying: transport.isPlaying, rate: transport.rate)
      player.transport.set(playing: true, rate: side == .left ? -Self.shuttleSpeed : Self.shuttleSpeed)
    case .sidewaysDrag:
      activity = .seek(from: timeline.time)
      player.transport.cue()
    case .verticalDrag(.left): activity = .brightness(from: context.look.brightness)
    case .verticalDrag(.right): activity = .volume(from: context.audio)
    }
  }

  private mutating func follow(
    from origin: Point, to point: Point, over picture: Rect, player: inout Player, in context: inout Context
  ) {
    let rise = (origin.y - point.y) / max(1, picture.height * Self.levelTravel)
    switch activity {
    case .rewind(var ruler, let wasPlaying):
      ruler.move(toX: point.x, y: point.y - picture.y)
      activity = .rewind(ruler, wasPlaying: wasPlaying)
    case .seek(let start):
      let duration = player.clip?.timeline.index.duration ?? .zero
      player.seek(to: .time(start + duration * ((point.x - origin.x) / max(1, picture.width))), in: &context)
    case .volume(let level):
      context.audio = SpeakerVolume(volume: ((level.isMuted ? 0 : level.volume) + rise).clamped(to: 0...1))
    case .brightness(let level): context.look.brightness = (level + rise).clamped(to: Look.brightnessRange)
    case .shuttle, nil: break
    }
  }

  private mutating func finish(isKept: Bool, player: inout Player, in context: inout Context) {
    switch activity.take() {
    case .rewind(let ruler, let wasPlaying):
      if isKept, ruler.time != ruler.origin, let frame = player.clip?.timeline.index.frame(at: ruler.time) {
        player.seek(to: .frame(frame), in: &context)
      }
      player.transport.set(playing: wasPlaying)
      context.run(.announce(.timeline(.dragEnded)))
    case .shuttle(let wasPlaying, let rate): player.transport.set(playing: wasPlaying, rate: rate)
    case .seek(let start):
      if !isKept { player.seek(to: .time(start), in: &context) }
      context.run(.announce(.timeline(.dragEnded)))
    case .volume(let level): if !isKept { context.audio = level }
    case .brightness(let level): if !isKept { context.look.brightness = level }
    case nil: break
    }
  }
}

extension Time {
  /// Such as "−3.5 s".
  package var signedLengthText: String { (self < .zero ? "−" : "+") + lengthText }
}
