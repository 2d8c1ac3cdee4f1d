internal import CFFmpeg
import TimelineModel

extension StreamFormat {
  private static var opusSample: TimeBase { TimeBase(perSecond: 48_000) }
  private static let opusHeaderLength: Int = 19
  private static let flacHeaderLength: Int = 34

  package var sampleRate: Int { Int(parameters.pointee.sample_rate) }
  package var layout: ChannelLayout { ChannelLayout(parameters.pointee.ch_layout) }
  package var channels: Int { layout.count }

  /// How many bits of each sample it stores; zero for lossy codecs.
  package var sampleBits: Int {
    let stated = parameters.pointee.bits_per_raw_sample
    if stated > 0 { return Int(stated) }
    if codec == .pcmBluRay || codec == .pcmDVD { return Int(parameters.pointee.bits_per_coded_sample) }
    return Int(av_get_exact_bits_per_sample(parameters.pointee.codec_id))
  }

  /// The codec's profile as people write it, such as `HE-AAC`.
  package var profileName: String? {
    String(optional: avcodec_profile_name(parameters.pointee.codec_id, parameters.pointee.profile))
  }

  /// How long each packet sounds, for the codecs where that is fixed.
  package var packetLength: Time? {
    guard [.aac, .mp2, .mp3, .ac3].contains(codec), parameters.pointee.frame_size > 0 else { return nil }
    return TimeBase(perSecond: sampleRate).time(Int64(parameters.pointee.frame_size))
  }

  /// The bytes of one sample of all channels, for uncompressed sound that can be cut between any two.
  package var sampleSize: Int? {
    let size = Int(av_get_exact_bits_per_sample(parameters.pointee.codec_id)) / 8 * channels
    return size > 0 && sampleRate > 0 && codec.isPCM && !codec.name.hasSuffix("planar") ? size : nil
  }

  /// How much of its beginning an Opus decoder drops. Zero for other codecs, whose delay only timestamps express.
  package var preSkip: Time {
    get { codec == .opus ? Self.opusSample.time(Int64(parameters.pointee.initial_padding)) : .zero }
    set {
      parameters.pointee.initial_padding = 0
      guard codec == .opus, configuration.count >= Self.opusHeaderLength else { return }
      let samples = UInt16(clamping: Self.opusSample.timestamp(newValue))
      parameters.pointee.initial_padding = Int32(samples)
      configuration[10...11] = [UInt8(samples & 255), UInt8(samples >> 8)]
    }
  }

  /// Removes what the header says about the length and the checksum of the whole track, which is false of a part.
  package func forgetTotals() {
    parameters.pointee.trailing_padding = 0
    // FLAC's header may come with the marker and the block header that it has in a file of its own.
    let start = configuration.starts(with: "fLaC".utf8) ? 8 : 0
    guard codec == .flac, configuration.count >= start + Self.flacHeaderLength else { return }
    // It ends with the number of samples in 36 bits and their MD5 sum. Zero means unknown.
    configuration[start + 13] &= 0xF0
    configuration.replaceSubrange(start + 14..<start + Self.flacHeaderLength, with: repeatElement(0, count: 20))
  }

  /// See `Metadata.removeGainTags`.
  package func removeGainTags() {
    metadata.removeGainTags()
    sideData[AV_PKT_DATA_REPLAYGAIN.rawValue] = nil
  }

  /// Takes the configuration record of another setup. To FFmpeg an empty record is a damaged one, so that is not taken.
  func adopt(_ configuration: [UInt8]) {
    if !configuration.isEmpty { self.configuration = configuration }
  }

  /// What is known of a track that the file's header does not list.
  convenience init(late track: Track) {
    self.init(copying: .blank())
    timeBase = track.timeBase
    disposition = 0
    parameters.pointee.codec_type = track.kind == .audio ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_SUBTITLE
    parameters.pointee.codec_id = track.codec.id
    if !track.configuration.isEmpty { configuration = track.configuration }
    metadata["language"] = track.language
  }

  /// What the track is marked as being for, such as `forced` or `hearing impaired`.
  package var roles: [String] {
    (0..<31).map { Int32(1) << $0 }.filter { disposition & $0 != 0 }.compactMap { flag in
      String(optional: av_disposition_to_string(flag)).map { String($0.map { $0 == "_" ? " " : $0 }) }
    }
  }
}
