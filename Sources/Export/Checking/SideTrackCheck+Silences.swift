import EditModel
import Media
import TimelineModel

/// Holds a finished file against the silences of its composition.
extension SideTrackCheck {
  /// A codec spreads the sound beside a silence into it, by up to this and two packets.
  private static let smear: Time = Time(seconds: 0.06)
  /// How much is decoded at each end of a silence, and in its middle.
  private static let heardLength: Time = Time(seconds: 0.5)
  private static let mostSilencesHeard: Int = 32
  /// 50 dB below full scale.
  private static let loudestSample: Float = 0.003

  /// Empty if the file's times cannot be compared with the composition's.
  private var silences: [Range<Time>] { cut.index.hasSteadyClock ? composition.whollySilencedSpans : [] }

  func checkSilences(inAudioOf match: Match, reader: TrackReader) throws {
    let silences = silences
    let format = match.written.format
    // Under music a `SilenceWatch` has done this.
    guard !silences.isEmpty, !match.origin.hasMusic,
      let decoder = try? AudioDecoder(reader, sampleRate: format.sampleRate, layout: format.layout.assumed)
    else { return }
    let margin = Self.smear + match.ledger.longestPacket * 2
    for number in stride(from: 0, to: silences.count, by: silences.count / Self.mostSilencesHeard + 1) {
      let inside = silences[number].length - margin * 2
      guard inside > .zero else { continue }
      let length = min(inside, Self.heardLength)
      for share in length == inside ? [0] : [0, 0.5, 1] {
        let start = silences[number].lowerBound + margin + (inside - length) * share
        try decoder.seek(to: start)
        let samples = try decoder.read(count: Int(length.seconds * Double(format.sampleRate)))
        if Self.isHeard(samples, channels: decoder.channels, sampleRate: format.sampleRate) {
          throw match.fault("it is not silent at \(start.lengthText)")
        }
      }
    }
  }

  /// Opus filters out any offset, which leaves one that dies away slowly after a silence has begun. That is no sound,
  /// so each sample is measured from the straight line through the ends of its fiftieth of a second.
  private static func isHeard(_ samples: [Float], channels: Int, sampleRate: Int) -> Bool {
    let (count, step) = (samples.count / channels, max(1, sampleRate / 50))
    return samples.indices.contains { place in
      let (frame, channel) = place.quotientAndRemainder(dividingBy: channels)
      let first = frame - frame % step
      let last = min(count - 1, first + step)
      let (from, to) = (samples[first * channels + channel], samples[last * channels + channel])
      return abs(samples[place] - from - (to - from) * Float(frame - first) / Float(max(1, last - first)))
        > loudestSample
    }
  }

  /// Only text is sure to be read back with its length.
  func checkSilences(inCuesOf match: Match, reader: TrackReader) throws {
    let silences = silences
    guard !silences.isEmpty, match.written.format.codec.isTextSubtitle else { return }
    let slowest = composition.stretches.reduce(1) { min($0, $1.speed) }
    let longest = SubtitleFilter.longestGraze * (1 / slowest) + .tolerance * 10
    for cue in cut.index.cues[reader.track.number]?.cues ?? [] where !cue.isBlank && cue.duration > .zero {
      let span = cue.time..<cue.end
      if silences.overlapping(span).contains(where: { $0.clamped(to: span).length > longest }) {
        throw match.fault("the cue at \(cue.time.lengthText) lies in a silence")
      }
    }
  }
}

extension Composition {
  /// Merged. In a crossfade, only where both sides are silenced.
  var whollySilencedSpans: [Range<Time>] {
    let sounding = crossfades.flatMap { crossfade in
      crossfade.tail.silencedSpans.map { $0.moved(by: crossfade.resultSpan.lowerBound) }.gaps(in: crossfade.resultSpan)
    }.merged
    return silencedSpans.merged.flatMap { Array(sounding.overlapping($0)).gaps(in: $0) }
  }
}
