import Support

/// Gives the pictures of a take evenly spaced slots, leaves pauses out, and counts the pictures that never came.
struct TakeClock {
  struct Slot: Equatable {
    let number: Int
    /// The moment that the take's zero would have been, had it never paused. It places the sound.
    let origin: Duration
  }

  private(set) var dropped: Int = 0
  private var next: Int = 0
  /// Nil before the first picture and after a pause.
  private var running: (origin: Duration, latest: Duration)?

  /// The next picture follows the last one directly, however much later it comes.
  mutating func interrupt() { running = nil }

  /// Nil for a picture too many, from a source that is faster than it says.
  mutating func slot(at moment: Duration, step: Duration) -> Slot? {
    let (origin, latest) = running ?? (moment - step * next, moment)
    running = (origin, moment)
    // Jitter moves no picture out of its turn.
    let lateness = (moment - origin) / step - Double(next)
    guard lateness > -0.6 else { return nil }
    let skipped = lateness < 0.95 ? 0 : Int(lateness.rounded())
    // A source that is only a little slower than it says leaves a slot empty now and then, but has lost nothing.
    if (moment - latest) / step > 1.15 { dropped += skipped }
    next += skipped + 1
    return Slot(number: next - 1, origin: origin)
  }
}
