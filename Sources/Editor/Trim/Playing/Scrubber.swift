import Support
import TimelineModel

/// A moment of sound that a drag or a step asks for.
package struct Snatch: Equatable, Sendable {
  package let span: Range<Time>
  /// When it was asked for, on the monotonic clock.
  package let moment: Duration
}

/// Turns the movements of the hand into snatches of sound.
struct Scrubber: Sendable {
  /// Where the hand is in the clip.
  enum Spot: Equatable, Sendable {
    /// What follows this time is heard.
    case start(Time)
    /// What leads up to this time is heard, as that is the side that is kept.
    case end(Time)
  }

  /// About a syllable: long enough to know, and short enough to fit between two words.
  private static let length: Time = Time(seconds: 0.08)

  /// The latest one.
  private(set) var snatch: Snatch?
  private var heldSpot: Spot?

  /// Nil while the pointer holds nothing. A hand that rests is silent.
  mutating func follow(_ spot: Spot?, in context: Context) {
    if let spot, spot != heldSpot { sound(spot, in: context) }
    heldSpot = spot
  }

  mutating func sound(_ spot: Spot, in context: Context) {
    guard context.options.hasScrubSound else { return }
    switch spot {
    case .start(let time): snatch = Snatch(span: time..<time + Self.length, moment: context.now)
    case .end(let time): snatch = Snatch(span: max(.zero, time - Self.length)..<time, moment: context.now)
    }
  }
}
