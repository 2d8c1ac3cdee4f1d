import EditModel
import Media
import TimelineModel

/// A level that changes with time: 0 is silent and 1 is untouched.
protocol Envelope {
  /// The level at each time of a span; nil if it is 1 throughout.
  func levels(during span: Range<Time>) -> ((Time) -> Double)?
}

/// Spans of one clock that have no sound.
package struct Silences: Envelope {
  /// The sound goes down over this time before each, and comes up after it, so that nothing clicks.
  package static let ramp: Time = Time(seconds: 0.005)

  private let spans: [Range<Time>]

  package init(_ spans: [Range<Time>]) { self.spans = spans.merged }

  /// Those that come within `reach` of a span.
  package func spans(near span: Range<Time>, reach: Time = Self.ramp) -> ArraySlice<Range<Time>> {
    spans.overlapping(span.widened(by: reach))
  }

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let near = spans(near: span)
    guard !near.isEmpty else { return nil }
    return { time in near.reduce(1) { min($0, max(.zero, $1.lowerBound - time, time - $1.upperBound) / Self.ramp) } }
  }
}

/// The fades along a path, and silence beyond its ends, where the sources have what was cut away.
struct Fades: Envelope {
  let path: PlayPath

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let level = { (time: Time) in time < .zero ? 0 : path.point(after: time)?.level ?? 0 }
    return min(level(span.lowerBound), level(span.upperBound)) < 1 ? level : nil
  }
}

/// A reader at the levels of some envelopes. Owned by one thread.
final class EnvelopeReader: SampleReader {
  private let reader: any SampleReader
  private let envelopes: [any Envelope]
  private let start: Time
  private let sample: TimeBase
  private var cursor: Int64 = 0

  /// The reader begins at `start`, on the envelopes' clock.
  init(_ reader: any SampleReader, envelopes: [any Envelope], start: Time, sampleRate: Int) {
    self.reader = reader
    self.envelopes = envelopes
    self.start = start
    sample = TimeBase(perSecond: sampleRate)
  }

  var isExhausted: Bool { reader.isExhausted }

  func read(count: Int) throws -> [Float] {
    var samples = try reader.read(count: count)
    let first = start + sample.time(cursor)
    cursor += Int64(count)
    for envelope in envelopes { samples.apply(envelope, during: first..<start + sample.time(cursor), frames: count) }
    return samples
  }
}

extension [Float] {
  /// These are so many sample frames, which fill `span`. Each gets the level in its middle.
  mutating func apply(_ envelope: any Envelope, during span: Range<Time>, frames: Int) {
    guard frames > 0, let level = envelope.levels(during: span) else { return }
    let channels = count / frames
    for frame in 0..<frames {
      let gain = Float(level(span.lowerBound + span.length * ((Double(frame) + 0.5) / Double(frames))))
      // Zero times what is not a number would not be silence.
      for index in frame * channels..<(frame + 1) * channels { self[index] = gain > 0 ? self[index] * gain : 0 }
    }
  }
}
