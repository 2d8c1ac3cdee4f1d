internal import CFFmpeg
import TimelineModel

extension StreamFormat {
  package var sampleRate: Int { Int(parameters.pointee.sample_rate) }
  package var channels: Int { Int(parameters.pointee.ch_layout.nb_channels) }

  /// Whether it stores more than 16 bits of each sample.
  package var hasDeepSamples: Bool {
    max(parameters.pointee.bits_per_raw_sample, av_get_exact_bits_per_sample(parameters.pointee.codec_id)) > 16
  }

  /// How long each packet sounds, for the codecs where that is fixed.
  package var packetLength: Time? {
    guard [.aac, .mp2, .mp3, .ac3].contains(codec), parameters.pointee.frame_size > 0 else { return nil }
    return TimeBase(perSecond: sampleRate).time(Int64(parameters.pointee.frame_size))
  }

  /// The bytes of one sample of all channels, for uncompressed sound that can be cut between any two.
  package var sampleSize: Int? {
    let size = Int(av_get_exact_bits_per_sample(parameters.pointee.codec_id)) / 8 * channels
    return codec.isPCM && !codec.name.hasSuffix("planar") && size > 0 && sampleRate > 0 ? size : nil
  }

  /// How much of its beginning an Opus decoder drops. Zero for other codecs, whose delay only timestamps express.
  package var preSkip: Time {
    get { codec == .opus ? Self.opusSample.time(Int64(parameters.pointee.initial_padding)) : .zero }
    set {
      parameters.pointee.initial_padding = 0
      guard codec == .opus, configuration.count >= 19 else { return }
      let samples = UInt16(clamping: Self.opusSample.timestamp(newValue))
      parameters.pointee.initial_padding = Int32(samples)
      configuration[10...11] = [UInt8(samples & 255), UInt8(samples >> 8)]
    }
  }

  private static var opusSample: TimeBase { TimeBase(perSecond: 48_000) }
}
