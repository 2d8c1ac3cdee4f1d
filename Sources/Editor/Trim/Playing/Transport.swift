import EditModel
import Support
import TimelineModel

/// Whether and how fast the clip plays.
package struct Transport: Equatable, Sendable {
  /// Playback without a break. Any seek, edit or change of speed starts a new run.
  package struct Playing: Equatable, Sendable {
    package let number: Int
    package internal(set) var path: PlayPath
    /// When, on the monotonic clock, the path's origin is due.
    package var epoch: Duration
    /// How far it has got. It never goes back, even when the sound moves the epoch.
    var elapsed: Time = .zero

    /// Nil once it is over.
    var point: PlayPath.Point? { path.point(after: elapsed) }

    /// When it next reaches another frame or a join.
    func deadline(in timeline: TrimTimeline, after now: Duration) -> Duration {
      guard let point else { return max(epoch, now) + .milliseconds(1) }
      let index = timeline.index
      let distance =
        path.rate > 0
        ? min(index.start(of: timeline.frame + 1), point.turn) - point.time
        : point.time - max(index.start(of: timeline.frame) - .tolerance * 1.1, point.turn)
      // Not faster than a screen can show, and often enough for the clock to move during a long-held frame.
      let speed = abs(path.rate) * point.speed
      let wait = (distance.seconds / speed).clamped(to: 0.001...0.05)
      return max(epoch + .seconds(elapsed.seconds + wait), now + .milliseconds(speed > 2 ? 12 : 1))
    }
  }

  package static let speeds: [Double] = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4]
  package static let speedRange: ClosedRange<Double> = 0.25...4

  package private(set) var isPlaying: Bool = false
  /// Set by Stop, until anything moves or changes.
  package internal(set) var isStopped: Bool = false
  /// Negative for backwards.
  package private(set) var rate: Double
  /// Nil while paused, and while playback waits for its first picture.
  package internal(set) var run: Playing?
  /// What plays in place of the ranges. Whatever would start a new run ends it.
  private(set) var audition: Audition?
  private var runCount: Int = 0

  init(rate: Double) { self.rate = rate }

  var speedText: String { (rate < 0 ? "−" : "") + rateText(abs(rate)) + "×" }

  /// For J and L: normal speed that way, or twice as fast if it is going that way already.
  func shuttleRate(direction: Double) -> Double {
    let isGoingThatWay = isPlaying && rate * direction > 0
    return direction * (isGoingThatWay ? min(abs(rate) * 2, Self.speedRange.upperBound) : 1)
  }

  mutating func set(playing: Bool, rate newRate: Double? = nil) {
    if playing != isPlaying || newRate ?? rate != rate { cue() }
    isPlaying = playing
    rate = newRate ?? rate
  }

  mutating func changeSpeed(steps: Int, wrapping: Bool) {
    let speed = abs(rate)
    let next = steps > 0 ? Self.speeds.first { $0 > speed } : Self.speeds.last { $0 < speed }
    let chosen = next ?? (wrapping ? Self.speeds[0] : speed)
    set(playing: isPlaying, rate: rate < 0 ? -chosen : chosen)
  }

  /// Stops the clock until the picture has caught up with the playhead.
  mutating func cue() {
    run = nil
    audition = nil
    isStopped = false
  }

  mutating func begin(_ audition: Audition) {
    set(playing: true)
    self.audition = audition
  }

  mutating func start(_ path: PlayPath, at epoch: Duration) {
    runCount += 1
    run = Playing(number: runCount, path: path, epoch: epoch)
  }

  mutating func correct(run number: Int, epoch: Duration) {
    if run?.number == number { run?.epoch = epoch }
  }
}
