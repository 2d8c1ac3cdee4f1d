import EditModel
import TimelineModel

/// Whether and how fast the clip plays.
package struct Transport: Equatable, Sendable {
  /// An unbroken stretch of playback. Any seek, edit or change of speed starts a new one.
  package struct Run: Equatable, Sendable {
    package let number: Int
    package let path: PlayPath
    /// When, on the monotonic clock, the path's origin is due.
    package var epoch: Duration
    /// How far it has got. It never goes back, even when the sound moves the epoch.
    var elapsed: Time = .zero
  }

  package static let speeds: [Double] = [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4]
  package static let speedRange: ClosedRange<Double> = 0.25...4

  package private(set) var isPlaying: Bool = false
  /// Negative for backwards.
  package private(set) var rate: Double
  /// Nil while paused, and while playback waits for its first picture.
  package internal(set) var run: Run?
  private var runCount: Int = 0

  init(rate: Double) { self.rate = rate }

  mutating func set(playing: Bool, rate newRate: Double? = nil) {
    if playing != isPlaying || newRate ?? rate != rate { run = nil }
    (isPlaying, rate) = (playing, newRate ?? rate)
  }

  /// Stops the clock until the picture has caught up with the playhead.
  mutating func cue() { run = nil }

  mutating func start(_ path: PlayPath, at epoch: Duration) {
    runCount += 1
    run = Run(number: runCount, path: path, epoch: epoch)
  }

  mutating func correct(run number: Int, epoch: Duration) {
    if run?.number == number { run?.epoch = epoch }
  }
}
