import Support
import TimelineModel

/// A moment of sound that a drag or a step asks for.
package struct ScrubSnippet: Equatable, Sendable {
  package let span: Range<Time>
  /// When it was asked for, on the monotonic clock.
  package let moment: Duration
}

/// Turns the movements of the hand into snippets of sound.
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
  private(set) var snippet: ScrubSnippet?
  private var heldSpot: Spot?

  /// Nil while the pointer holds nothing. A hand that rests is silent.
  mutating func follow(_ spot: Spot?, in context: Context) {
    if let spot, spot != heldSpot { audio(spot, in: context) }
    heldSpot = spot
  }

  mutating func audio(_ spot: Spot, in context: Context) {
    guard context.options.hasScrubAudio else { return }
    switch spot {
    case .start(let time): snippet = ScrubSnippet(span: time..<time + Self.length, moment: context.now)
    case .end(let time): snippet = ScrubSnippet(span: max(.zero, time - Self.length)..<time, moment: context.now)
    }
  }
}
