import EditModel
import Glibc
import Media
import Support
import TimelineModel

/// Listens to what is kept and not silenced of each file's default sound track, for `Edit.evenOut`. It blocks.
///
/// `files` are the composition's sources, with nil for one that is missing. `progress` gets the share that is done.
package func measureLevels(
  of files: [IndexedFile?], in composition: Composition, cancellation: Cancellation,
  progress: (Double) -> Void = { _ in }
) throws -> [SourceLevel?] {
  let kept = Dictionary(grouping: composition.keptStretches, by: \.source).mapValues { $0.map(\.sourceSpan).merged }
  let silences = Dictionary(grouping: composition.effects.silences, by: \.source).mapValues { $0.map(\.span) }
  let total = kept.values.joined().reduce(Time.zero) { $0 + $1.length }
  var done = Time.zero
  return try files.enumerated().map { number, file in
    let source = SourceID(number)
    guard let file = file?.interruptible(by: cancellation), let spans = kept[source] else { return nil }
    let tracks = file.file.audioTracks.filter(\.codec.isDecodable)
    guard let track = tracks.first(where: \.isDefault) ?? tracks.first else { return nil }
    let decoder = try AudioDecoder(
      file.file, index: file.index, track: track, sampleRate: track.sampleRate.clamped(to: 8000...96_000),
      channels: (1...8).contains(track.channels) ? track.channels : 2)
    decoder.delay = composition.effects.audioDelays[source] ?? .zero
    return try SourceLevel(of: decoder, during: spans.flatMap(silences[source, default: []].gaps)) { length in
      try cancellation.check()
      done += length
      progress(done / total)
    }
  }
}

extension SourceLevel {
  private static let blockLength: Time = Time(seconds: 0.1)

  /// `advance` is told of each length that has been heard. Nil for silence.
  fileprivate init?(of decoder: AudioDecoder, during spans: [Range<Time>], advance: (Time) throws -> Void) throws {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    let meter = try LoudnessMeter(sampleRate: decoder.sampleRate, layout: decoder.layout)
    var powers: [Float] = []
    for span in spans {
      try decoder.seek(to: span.lowerBound)
      var left = span.length
      while left > .zero, !decoder.isExhausted {
        let samples = try decoder.read(count: Int(sample.timestamp(min(left, Self.blockLength))))
        try meter.add(samples)
        // Where a track has nothing at all, it shows nothing of its noise.
        if case let power = samples.power, power > 1e-10, power.isFinite { powers.append(power) }
        try advance(min(left, Self.blockLength))
        left -= Self.blockLength
      }
    }
    guard let loudness = meter.loudness, !powers.isEmpty else { return nil }
    let mean = powers.reduce(0) { $0 + Double($1) } / Double(powers.count)
    self.init(loudness: loudness, spread: 10 * log10(mean / Double(powers.sorted()[powers.count / 10])))
  }
}
