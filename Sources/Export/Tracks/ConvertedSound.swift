import Media
import Support
import TimelineModel

/// A span of a sound track, decoded and encoded again in a codec that the container holds.
final class ConvertedSound: SideTrack {
  var format: StreamFormat { encoder.format }
  private let decoder: SoundDecoder
  private let encoder: SoundEncoder
  private let start: Time
  private let path: FilePath
  /// Samples still to encode; nil once the encoder has been told of the end.
  private var remaining: Int?

  /// `origin` is the clip time of the cut's zero, and `span` is in the cut's time. Nil if no codec can do it.
  init?(_ track: Track, original: StreamFormat, origin: Time, span: Range<Time>, job: CutJob) throws {
    guard let encoder = Self.encoder(for: original, container: job.container),
      let decoder = try? SoundDecoder(
        job.file, index: job.index, track: track, sampleRate: encoder.format.sampleRate,
        channels: encoder.format.channels)
    else { return nil }
    (self.encoder, self.decoder, start, path) = (encoder, decoder, span.lowerBound, job.path)
    remaining = Int(clamping: encoder.format.timeBase.timestamp(span.upperBound - span.lowerBound))
    try decoder.seek(to: origin + span.lowerBound)
  }

  func next() throws -> TimedPacket? {
    while true {
      if let packet = try naming(path, encoder.receive) {
        let time = start + format.timeBase.time(packet.pts ?? 0)
        return TimedPacket(packet: packet, time: time, duration: format.timeBase.time(packet.duration))
      }
      guard let count = remaining.map({ decoder.isExhausted ? 0 : min($0, encoder.blockLength) }) else { return nil }
      let samples = try decoder.read(count: count)
      try naming(path) { try count > 0 ? encoder.send(samples) : encoder.finish() }
      remaining = count > 0 ? remaining.map { $0 - count } : nil
    }
  }

  /// Keeps the rate and the channels if any encoder can.
  private static func encoder(for original: StreamFormat, container: Container) -> SoundEncoder? {
    let (rate, channels) = (original.sampleRate.clamped(to: 8000...192_000), original.channels.clamped(to: 1...8))
    for (rate, channels) in [(rate, channels), (48_000, channels), (48_000, 2)] {
      for name in container.soundEncoders {
        let options =
          name == "libvorbis" ? ["flags": "+qscale", "global_quality": "826"] : ["b": "\(112_000 * channels)"]
        let encoder = try? SoundEncoder(
          EncoderRecipe(name, options), sampleRate: rate, channels: channels, replacing: original)
        if let encoder { return encoder }
      }
    }
    return nil
  }
}
