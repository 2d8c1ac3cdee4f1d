import EditModel
import Media
import TimelineModel

/// The decoded sound of one track over a whole composition, cut at the sample. Owned by one thread.
final class JoinedFeed: SoundFeed {
  /// On each side of a join, where a step in the wave would click.
  private static let fade: Time = Time(seconds: 0.002)

  private let decoder: SoundDecoder
  /// Where each stretch starts in the source, and the sample frames that it fills in the result. The last has no end,
  /// and with no start it is silence.
  private let stretches: [(start: Time?, samples: Range<Int>)]
  private let fadeLength: Int
  private var place: Int = -1
  private var cursor: Int = 0

  /// The result begins at `start`, in the composition's time.
  init(_ decoder: SoundDecoder, composition: Composition, start: Time) {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    // Each end is rounded on the composition's clock, so the errors do not add up.
    func count(_ time: Time) -> Int { Int(clamping: sample.timestamp(max(.zero, time - start))) }
    stretches = composition.soundSpans(from: start).map {
      ($0.origin + max(start, $0.span.lowerBound), count($0.span.lowerBound)..<count($0.span.upperBound))
    }
    (self.decoder, fadeLength) = (decoder, Int(sample.timestamp(Self.fade)))
  }

  /// These spans of the source, one after the other, and then silence.
  init(_ decoder: SoundDecoder, spans: [Range<Time>]) {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    var (stretches, end, first): ([(start: Time?, samples: Range<Int>)], Time, Int) = ([], .zero, 0)
    for span in spans {
      end += span.upperBound - span.lowerBound
      let limit = Int(clamping: sample.timestamp(end))
      stretches.append((span.lowerBound, first..<limit))
      first = limit
    }
    (self.decoder, self.stretches) = (decoder, stretches + [(nil, first..<first)])
    fadeLength = Int(sample.timestamp(Self.fade))
  }

  var isExhausted: Bool { place >= stretches.count - 1 && (stretches.last?.start == nil || decoder.isExhausted) }

  func read(count: Int) throws -> [Float] {
    var samples: [Float] = []
    let end = cursor + count
    while cursor < end {
      while place < 0 || (place < stretches.count - 1 && cursor >= stretches[place].samples.upperBound) {
        place += 1
        try stretches[place].start.map(decoder.seek(to:))
      }
      let (span, isLast) = (stretches[place].samples, place == stretches.count - 1)
      let taken = cursor..<(isLast ? end : min(end, span.upperBound))
      var block =
        stretches[place].start == nil
        ? [Float](repeating: 0, count: taken.count * decoder.channels) : try decoder.read(count: taken.count)
      func fade(_ edge: Range<Int>, distance: (Int) -> Int) {
        for frame in edge.clamped(to: taken) {
          let (gain, first) = (Float(distance(frame)) / Float(fadeLength), (frame - cursor) * decoder.channels)
          for slot in first..<first + decoder.channels { block[slot] *= gain }
        }
      }
      if place > 0 { fade(span.lowerBound..<span.lowerBound + fadeLength) { $0 - span.lowerBound } }
      if !isLast { fade(span.upperBound - fadeLength..<span.upperBound) { span.upperBound - $0 } }
      samples += block
      cursor = taken.upperBound
    }
    return samples
  }
}
