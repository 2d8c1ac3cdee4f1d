/// How the user has been moving the playhead and the pointer, and so what they are likely to ask for next.
struct Motion {
  /// Requests closer together than this are one movement.
  static let restDelay: Duration = .milliseconds(60)
  /// Until this long after a move, another is expected.
  static let settlingDelay: Duration = .milliseconds(300)
  /// Frames a second that can be decoded in full as the playhead passes, and how many it may get ahead of that.
  private static let walkingPace: Double = 60
  private static let longestStride: Double = 12

  /// The way that the user last moved: 1 or -1. A user who has not moved yet is most likely to look back.
  private(set) var direction: Int = -1
  /// Whether the last move was of a single frame.
  private(set) var isStepping: Bool = false
  /// Until when the playhead counts as moving, and the pointer as moving over the strip.
  private(set) var movingUntil: Duration = .zero
  private(set) var skimmingUntil: Duration = .zero
  private var lastMove: (frames: Int, time: Duration) = (0, .zero)
  /// How far the playhead has got ahead of the walking pace, in frames.
  private var lead: Double = 0

  var settlesAt: Duration { lastMove.time + Self.settlingDelay }

  /// 1 or -1 while the playhead is stepped or dragged slowly, and else 0.
  func walkingDirection(at now: Duration) -> Int {
    now < settlesAt && lead <= Self.longestStride ? lastMove.frames.signum() : 0
  }

  /// When the answers above next change by themselves.
  func nextChange(after now: Duration) -> Duration? {
    [movingUntil, skimmingUntil, settlesAt].filter { $0 > now }.min()
  }

  mutating func note(_ new: PictureDemand, after old: PictureDemand, at now: Duration) {
    if new.skim != nil, new.skim?.frame != old.skim?.frame { skimmingUntil = now + Self.restDelay }
    let frames = new.frame - old.frame
    guard frames != 0 else { return }
    let interval = now - lastMove.time
    // A jump says nothing about where the user goes next.
    direction = frames > 0 && (new.isDragging || interval < Self.settlingDelay) ? 1 : -1
    // A press on the frame that the pointer was over is a click, until the pointer moves on.
    let isClick = !old.isDragging && new.frame == old.skim?.frame
    if (new.isDragging && !isClick) || interval < Self.restDelay { movingUntil = now + Self.restDelay }
    lead = min(2 * Self.longestStride, max(0, lead - Self.walkingPace * interval.seconds) + Double(abs(frames)))
    lastMove = (frames, now)
    isStepping = abs(frames) == 1
  }
}
