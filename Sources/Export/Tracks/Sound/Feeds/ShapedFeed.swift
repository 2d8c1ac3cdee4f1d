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
    let passed = spans.countLeading { $0.upperBound + reach <= span.lowerBound }
    return spans[passed..<max(passed, spans.countLeading { $0.lowerBound - reach < span.upperBound })]
  }

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let near = spans(near: span)
    guard !near.isEmpty else { return nil }
    return { time in near.reduce(1) { min($0, max(.zero, $1.lowerBound - time, time - $1.upperBound) / Self.ramp) } }
  }
}

/// The fades at the two ends of a composition.
struct Fades: SoundShape {
  let composition: Composition

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    guard min(composition.level(at: span.lowerBound), composition.level(at: span.upperBound)) < 1 else { return nil }
    return { composition.level(at: $0) }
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

extension [Range<Time>] {
  /// In order, with those that touch or overlap as one.
  var merged: [Range<Time>] {
    sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, span in
      guard let last = merged.last, last.upperBound >= span.lowerBound else { return merged.append(span) }
      merged[merged.count - 1] = last.lowerBound..<Swift.max(last.upperBound, span.upperBound)
    }
  }
}
