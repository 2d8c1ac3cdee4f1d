/// The route that playback takes through a clip: one pass from `origin` to `turn`, then round `loop` if there is one.
///
/// The picture and the sound both follow it, so they turn at the same moment.
package struct PlayPath: Equatable, Sendable {
  package let origin: Time
  /// Negative for backwards.
  package let rate: Double
  package let turn: Time
  package let loop: Range<Time>?

  /// Plays to the far edge of `span` or, from beyond that edge, to the end of the clip.
  package init(origin: Time, rate: Double, span: Range<Time>, duration: Time, loops: Bool) {
    (self.origin, self.rate, loop) = (origin, rate, loops && !span.isEmpty ? span : nil)
    if rate > 0 {
      turn = origin < span.upperBound ? span.upperBound : duration
    } else {
      turn = origin >= span.lowerBound ? span.lowerBound : .zero
    }
  }

  /// Where playback is after `elapsed` of real time, and where that pass ends. Nil once it is over.
  package func place(after elapsed: Time) -> (time: Time, turn: Time)? {
    let travelled = max(.zero, elapsed) * abs(rate)
    let beyond = travelled - (rate > 0 ? turn - origin : origin - turn)
    if beyond < .zero { return (rate > 0 ? origin + travelled : origin - travelled, turn) }
    guard let loop else { return nil }
    let lap = Time(ticks: beyond.ticks % (loop.upperBound - loop.lowerBound).ticks)
    return rate > 0 ? (loop.lowerBound + lap, loop.upperBound) : (loop.upperBound - lap, loop.lowerBound)
  }
}
