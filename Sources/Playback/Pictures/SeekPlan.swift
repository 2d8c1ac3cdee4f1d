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
    /// Proxies that are likely to be wanted soon.
    case prefetch
    /// The proxy of the frame that the pointer is over.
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
    let target = target
    if demand.rate > 0 {
      // The processor is better spent on getting ready for what follows.
      if demand.rate > Self.fastestDecodedRate, upcoming.allSatisfy({ hasProxy($0) }) { return skimTask }
      return upcoming.first(where: lacksFullFrame).map {
        SeekTask(goal: Goal(frame: $0, dense: $0...Int.max), reason: .playing)
      } ?? skimTask
    }
    if demand.rate < 0 {
      let dense = target - min(Self.travel, proxies.reach)...target
      let jump = demand.jump.flatMap { $0.from.contains(target) && $0.from.lowerBound > dense.lowerBound ? $0 : nil }
      return prefetch(from: target, to: jump?.from.lowerBound ?? dense.lowerBound, dense: dense)
        ?? jump.map(\.to.upperBound).flatMap {
          prefetch(from: $0 - 1, to: $0 - dense.count, dense: $0 - dense.count...$0)
        } ?? skimTask
    }

    let near = target - min(Self.nearBehind, proxies.reach)...target + min(Self.nearAhead, proxies.reach)
    let ahead = target + direction * min(Self.travel, proxies.reach)
    let sparseAhead = prefetch(from: target, to: ahead, within: Self.closeEnough, dense: near)
    if now < movingUntil {
      if lacksFullFrame(target), lacksProxy(target, within: Self.closeEnough) {
        return SeekTask(
          goal: Goal(frame: target, dense: isStepping ? near : target...near.upperBound), reason: .waiting)
      }
      let route = min(target, ahead)...max(target, ahead)
      // Steps need every frame, where a drag can do with every few.
      let nextSteps = isStepping ? prefetch(from: target, to: ahead.clamped(to: near), dense: near) : nil
      return nextSteps ?? sparseAhead ?? prefetch(from: target, to: ahead, dense: route)
    }
    if lacksFullFrame(target) {
      if isWorthEndingEarly(at: target) {
        return SeekTask(goal: Goal(frame: target, dense: target...near.upperBound, isLast: true), reason: .waiting)
      }
      // A step is followed by more, and with a proxy on screen there is time to pick up the neighbours too.
      let first = isStepping ? near.lowerBound : hasProxy(target) ? target - fullCapacity : target
      return SeekTask(goal: Goal(frame: target, dense: first...near.upperBound), reason: .waiting)
    }
    if let skimTask { return skimTask }
    if let next = upcoming.first(where: lacksFullFrame) {
      return SeekTask(goal: Goal(frame: next, dense: near), reason: .parking)
    }
    return prefetch(from: target, to: near.lowerBound, dense: near) ?? sparseAhead
  }

  private var skimTask: SeekTask? {
    guard let frame = skimTarget, lacksProxy(frame), full[frame] == nil else { return nil }
    return SeekTask(goal: Goal(frame: frame, dense: frame...frame), reason: .skimming)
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
    guard !isStepping, frameSize.width * frameSize.height >= Self.largePixels else { return false }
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
