import Media
import Support
import TimelineModel

/// What the seeker should do next.
struct SeekTask {
  enum Reason {
    /// The user is waiting for this frame.
    case waiting
    case playing
    /// Parks the spare decoder where playback will jump to, or in the next file, so that getting there takes no time.
    case landing
    /// Frames in full quality for a playhead that is moving slowly, either way.
    case walking
    /// The same behind a playhead at rest.
    case lookingBack
    /// Proxies that are likely to be wanted soon.
    case prefetch
    /// The frame that the pointer is over.
    case skimming
    /// Brings a decoder to just after the playhead, ready to step or play on.
    case parking
  }

  let goal: Goal
  let reason: Reason
}

extension FrameStore {
  /// Frames each side of the playhead that get a proxy first, for stepping.
  private static let nearBehind: Int = 45
  private static let nearAhead: Int = 15
  /// How far proxies are made in the direction of travel.
  private static let travel: Int = 300
  private static let largePixels: Int = 1280 * 720
  private static let shortGOP: Int = 32
  /// During motion, a picture this close to the wanted one will do until there is time for better.
  static let closeEnough: Int = 3
  /// Faster play is shown from proxies, where there are any.
  static let fastestDecodedRate: Double = 4

  /// The most urgent thing to decode, or nil when the seeker can rest.
  func seekTask(at now: Duration) -> SeekTask? {
    if demand.rate > 0 {
      // The processor is better spent on getting ready for what follows.
      if demand.rate > Self.fastestDecodedRate, upcoming.allSatisfy({ hasProxy($0) }) { return skimTask }
      return upcoming.first(where: lacksFullFrame).map {
        SeekTask(goal: Goal(frame: $0, dense: $0...Int.max), reason: .playing)
      } ?? skimTask
    }
    if demand.rate < 0 { return taskInBackwardPlay(at: now) ?? skimTask }
    return now < motion.movingUntil ? taskInMotion(at: now) : taskAtRest(at: now)
  }

  private var near: ClosedRange<Int> {
    target - min(Self.nearBehind, proxies.reach)...target + min(Self.nearAhead, proxies.reach)
  }

  /// How far the user may soon have gone.
  private var horizon: Int { target + motion.direction * min(Self.travel, proxies.reach) }

  private func taskInBackwardPlay(at now: Duration) -> SeekTask? {
    let dense = target - min(Self.travel, proxies.reach)...target
    let jump = demand.jump.flatMap { $0.from.contains(target) && $0.from.lowerBound > dense.lowerBound ? $0 : nil }
    let proxy =
      prefetch(from: target, to: jump?.from.lowerBound ?? dense.lowerBound, dense: dense)
      ?? jump.map(\.to.upperBound).flatMap {
        prefetch(from: $0 - 1, to: $0 - dense.count, dense: $0 - dense.count...$0)
      }
    // The runs leave proxies too, so they come first for as long as they keep up.
    return lacksSharpFrame(target) && lacksProxy(target) ? proxy : walkingTask(at: now) ?? proxy
  }

  private func taskInMotion(at now: Duration) -> SeekTask? {
    if lacksSharpFrame(target), lacksProxy(target, within: Self.closeEnough) {
      let dense = motion.isStepping ? near : target...near.upperBound
      return SeekTask(goal: Goal(frame: target, dense: dense), reason: .waiting)
    }
    // Steps need every frame, where a drag can do with every few.
    let nextSteps = motion.isStepping ? prefetch(from: target, to: horizon.clamped(to: near), dense: near) : nil
    return walkingTask(at: now) ?? nextSteps ?? prefetch(
      from: target, to: horizon, within: Self.closeEnough, dense: near)
      ?? prefetch(from: target, to: horizon, dense: min(target, horizon)...max(target, horizon))
  }

  private func taskAtRest(at now: Duration) -> SeekTask? {
    if lacksSharpFrame(target) {
      // A step back is followed by more, and with a proxy on screen there is time to pick those frames up too.
      if isGoingBackSlowly(at: now), hasProxy(target), let run = walkingTask(at: now) { return run }
      let dense = (motion.isStepping ? near.lowerBound : target)...near.upperBound
      return SeekTask(goal: Goal(frame: target, dense: dense, isLast: isWorthEndingEarly(at: target)), reason: .waiting)
    }
    if let skimTask { return skimTask }
    if let frame = skimTarget, lacksSharpFrame(frame) {
      // The pointer has come to rest there, and a click is likely.
      return now < motion.skimmingUntil
        ? nil : SeekTask(goal: Goal(frame: frame, dense: frame...frame + 2), reason: .skimming)
    }
    if isGoingBackSlowly(at: now), scaled.runLength > 0 { return walkingTask(at: now) }
    if let next = upcoming.first(where: lacksFullFrame) {
      return SeekTask(goal: Goal(frame: next, dense: target...near.upperBound), reason: .parking)
    }
    guard !demand.yieldsToExport else { return nil }
    let run = now < motion.settlesAt ? nil : lookingBack(reserve: scaled.runLength * 2 / 3, reason: .lookingBack)
    return prefetch(from: target, to: near.lowerBound, dense: near) ?? run
      ?? prefetch(from: target, to: horizon, within: Self.closeEnough, dense: near)
  }

  private func walkingTask(at now: Duration) -> SeekTask? {
    if isGoingBackSlowly(at: now) { return lookingBack(reserve: scaled.runLength, reason: .walking) }
    guard demand.rate == 0, motion.walkingDirection(at: now) > 0 else { return nil }
    return upcoming.first(where: lacksSharpFrame).map {
      SeekTask(goal: Goal(frame: $0, dense: $0...$0 + Self.nearAhead), reason: .walking)
    }
  }

  private var skimTask: SeekTask? {
    guard let frame = skimTarget, lacksProxy(frame), lacksSharpFrame(frame) else { return nil }
    return SeekTask(goal: Goal(frame: frame, dense: frame...frame), reason: .skimming)
  }

  /// Whether the picture on screen is held up by the task, or is about to be.
  func isUrgent(_ task: SeekTask) -> Bool {
    task.reason == .waiting || task.reason == .walking || (task.reason == .playing && task.goal.frame - target <= 2)
  }

  /// How much to hurry the frames that are being played. The cheapest loss comes first: deblocking, which cannot be
  /// seen in a picture shrunk to half. Frames that are late even so are dropped, and then whole GOPs.
  func deblockSkipping(at now: Duration) -> FrameDecoder.DeblockSkipping {
    guard now < strainedUntil else { return .none }
    return frameSize.width * frameSize.height >= 4 * demand.size.width * demand.size.height
      ? .everyFrame : .disposableFrames
  }

  /// The few frames that a decoder takes in beyond the wanted one delay a jump. Leaving them out means decoding the
  /// GOP once more to play on, but looking back does that anyway. With a proxy on screen there is no such hurry, unless
  /// the GOP is short.
  private func isWorthEndingEarly(at frame: Int) -> Bool {
    guard !motion.isStepping, frameSize.width * frameSize.height >= Self.largePixels else { return false }
    return !hasProxy(frame) || frame - index.keyframe(atOrBefore: frame) < Self.shortGOP
  }

  /// The first frame from `start` to `end` that has no proxy within `tolerance`.
  private func prefetch(from start: Int, to end: Int, within tolerance: Int = 0, dense: ClosedRange<Int>) -> SeekTask? {
    stride(from: start, through: end, by: end >= start ? 1 : -1).first {
      lacksProxy($0, within: tolerance) && distanceFromUser($0) <= proxies.reach
    }
    .map { SeekTask(goal: Goal(frame: $0, dense: dense), reason: .prefetch) }
  }
}
