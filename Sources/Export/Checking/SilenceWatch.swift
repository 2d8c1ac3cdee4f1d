import AudioRendering
import EditModel
import Media
import TimelineModel

/// Holds sound against its silences just before music is added, since the finished file is not silent there. It throws
/// `TrackFault`. Owned by one thread.
final class SilenceWatch: SampleReader {
  /// A join is smoothed this far into a silence that begins there.
  private static let margin: Time = Time(seconds: 0.005)

  private let reader: any SampleReader
  private let silences: [Range<Time>]
  private let origin: TrackOrigin
  private let sample: TimeBase
  private let start: Time
  private var cursor: Int64 = 0

  /// `silences` are merged. They and `start`, where the reader begins, are on the result's clock.
  init(_ reader: any SampleReader, silences: [Range<Time>], from start: Time, sampleRate: Int, of origin: TrackOrigin) {
    self.reader = reader
    self.silences = silences.filter { $0.length > Self.margin * 2 }.map { $0.widened(by: .zero - Self.margin) }
    self.origin = origin
    self.start = start
    sample = TimeBase(perSecond: sampleRate)
  }

  var isExhausted: Bool { reader.isExhausted }

  func read(count: Int) throws -> [Float] {
    let samples = try reader.read(count: count)
    let span = start + sample.time(cursor)..<start + sample.time(cursor + Int64(count))
    cursor += Int64(count)
    func place(_ time: Time) -> Int {
      Int(clamping: sample.timestamp(time - span.lowerBound)).clamped(to: 0...count) * (samples.count / max(1, count))
    }
    for silence in silences.overlapping(span)
    where samples[place(silence.lowerBound)..<place(silence.upperBound)].contains(where: { $0 != 0 }) {
      throw TrackFault(
        origin: origin, fault: "it is not silent at \(max(silence.lowerBound, span.lowerBound).lengthText)")
    }
    return samples
  }
}
