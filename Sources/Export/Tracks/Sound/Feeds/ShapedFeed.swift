import EditModel
import Media
import TimelineModel

/// A level that changes with time: 0 is silent and 1 is untouched.
protocol SoundShape {
  /// The level at each time of a span; nil if it is 1 throughout.
  func levels(during span: Range<Time>) -> ((Time) -> Double)?
}

/// Spans of one clock that have no sound.
struct Silences: SoundShape {
  /// The sound goes down over this time before each, and comes up after it, so that nothing clicks.
  static let ramp: Time = Time(seconds: 0.005)

  private let spans: [Range<Time>]

  init(_ spans: [Range<Time>]) { self.spans = spans.merged }

  /// Those that come within `reach` of a span.
  func spans(near span: Range<Time>, reach: Time = Self.ramp) -> ArraySlice<Range<Time>> {
    spans.overlapping(span.lowerBound - reach..<span.upperBound + reach)
  }

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let near = spans(near: span)
    guard !near.isEmpty else { return nil }
    return { time in near.reduce(1) { min($0, max(.zero, $1.lowerBound - time, time - $1.upperBound) / Self.ramp) } }
  }
}

/// The fades at the two ends of a composition, and silence beyond them, where the sources have what was cut away.
struct Fades: SoundShape {
  let composition: Composition

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let whole = Time.zero..<composition.length
    let level = { (time: Time) in whole.contains(time) ? composition.level(at: time) : 0 }
    return min(level(span.lowerBound), level(span.upperBound)) < 1 ? level : nil
  }
}

/// A feed at the levels of a shape. Owned by one thread.
final class ShapedFeed: SoundFeed {
  private let feed: any SoundFeed
  private let shape: any SoundShape
  private let start: Time
  private let sample: TimeBase
  private var cursor: Int64 = 0

  /// The feed begins at `start`, on the shape's clock.
  init(_ feed: any SoundFeed, shape: any SoundShape, start: Time, sampleRate: Int) {
    self.feed = feed
    self.shape = shape
    self.start = start
    sample = TimeBase(perSecond: sampleRate)
  }

  var isExhausted: Bool { feed.isExhausted }

  func read(count: Int) throws -> [Float] {
    var samples = try feed.read(count: count)
    let first = start + sample.time(cursor)
    cursor += Int64(count)
    let end = start + sample.time(cursor)
    guard count > 0, let level = shape.levels(during: first..<end) else { return samples }
    let channels = samples.count / count
    for frame in 0..<count {
      let gain = Float(level(first + (end - first) * (Double(frame) / Double(count))))
      // Zero times what is not a number would not be silence.
      for index in frame * channels..<(frame + 1) * channels { samples[index] = gain > 0 ? samples[index] * gain : 0 }
    }
    return samples
  }
}
