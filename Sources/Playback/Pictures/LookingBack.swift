import Media
import Support
import TimelineModel

/// Which frames behind the playhead are to be kept in full quality, and in which order they are decoded.
extension FrameStore {
  /// Backward play that has run out of them this often stays on proxies, as pictures of changing quality would flicker.
  static let mostLapses: Int = 2

  /// What going backwards shows next, starting with the playhead's frame: two runs of frames, across any gap.
  var framesBehind: [Int] {
    guard scaled.runLength > 0 else { return [] }
    let count = 2 * scaled.runLength + 1
    guard demand.rate < 0, let jump = demand.jump, jump.from.contains(target) else {
      return (0...target).suffix(count).reversed()
    }
    let before = (jump.from.lowerBound...target).suffix(count)
    return before.reversed() + jump.to.suffix(count - before.count).reversed()
  }

  func isGoingBackSlowly(at now: Duration) -> Bool {
    guard demand.rate == 0 else { return (-1..<0).contains(demand.rate) && lapses < Self.mostLapses }
    return motion.walkingDirection(at: now) < 0
  }

  /// Whether a frame that has been decoded anyway is worth keeping at the window's size.
  func wantsScaled(_ frame: Int, at now: Duration) -> Bool {
    let isAtRest = demand.rate == 0 && now >= motion.movingUntil
    return (isAtRest || isGoingBackSlowly(at: now)) && scaled[frame] == nil && framesBehind.contains(frame)
  }

  /// Decodes the nearest run that is not whole, once those that are have shrunk to `reserve` frames.
  func lookingBack(reserve: Int, reason: SeekTask.Reason) -> SeekTask? {
    func isLacking(_ frame: Int) -> Bool { exists(frame) && scaled[frame] == nil }
    let behind = framesBehind
    guard let place = behind.prefix(reserve + 1).firstIndex(where: isLacking) else { return nil }
    let last = behind[place]
    let start = startOfRun(holding: last)
    let first = behind[place...].prefix { (start...last).contains($0) }.last(where: isLacking) ?? last
    return SeekTask(goal: Goal(frame: first, dense: first...last), reason: reason)
  }

  /// Runs lie on a fixed grid, so that the one being decoded stays the same while the playhead moves. One never
  /// reaches into a long GOP for just its end.
  private func startOfRun(holding frame: Int) -> Int {
    let keyframe = index.keyframe(atOrBefore: frame)
    let start = max(frame - frame % scaled.runLength, join.part(ofFrame: frame).firstFrame)
    return start - index.keyframe(atOrBefore: start) > scaled.runLength ? max(start, keyframe) : start
  }

  mutating func keep(scaled frame: VideoFrame, madeFor size: PixelSize) {
    guard size == scaled.size else { return }
    let (behind, target) = (Set(framesBehind), target)
    scaled.insert(frame) { behind.contains($0) ? 0 : abs($0 - target) }
  }

  /// Those that the user has left far behind, for the caller to release outside the lock.
  mutating func takeDistantScaledFrames() -> [VideoFrame] {
    let (behind, target, reach) = (Set(demand.rate < 0 ? framesBehind : []), target, 2 * scaled.runLength)
    return scaled.remove { abs($0 - target) > reach && !behind.contains($0) }
  }
}
