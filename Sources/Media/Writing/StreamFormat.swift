internal import CFFmpeg
import TimelineModel

/// Everything that a container's header says about one track, detached from any file. Owned by one thread.
package final class StreamFormat {
  package var timeBase: TimeBase
  package var metadata: Metadata = Metadata()
  let parameters: UnsafeMutablePointer<AVCodecParameters> = allocated(avcodec_parameters_alloc())
  var disposition: Int32 = 0
  var frameRate: AVRational = AVRational(num: 0, den: 1)
  /// By the raw value of `AVPacketSideDataType`.
  var sideData: [UInt32: [UInt8]] = [:]

  init(_ stream: UnsafeMutablePointer<AVStream>) {
    timeBase = TimeBase(stream.pointee.time_base)
    avcodec_parameters_copy(parameters, stream.pointee.codecpar)
    ff_parameters_clear_side_data(parameters)
    if stream.pointee.sample_aspect_ratio.positiveValue != nil {
      parameters.pointee.sample_aspect_ratio = stream.pointee.sample_aspect_ratio
    }
    (metadata, disposition) = (Metadata(stream.pointee.metadata), stream.pointee.disposition)
    frameRate = stream.pointee.avg_frame_rate
    for type in 0..<AV_PKT_DATA_NB.rawValue where type != AV_PKT_DATA_CPB_PROPERTIES.rawValue {
      var size = 0
      guard let data = ff_stream_side_data(stream, AVPacketSideDataType(type), &size) else { continue }
      sideData[type] = Array(UnsafeBufferPointer(start: data, count: size))
    }
  }

  package init(copying other: StreamFormat) {
    avcodec_parameters_copy(parameters, other.parameters)
    (timeBase, metadata, disposition) = (other.timeBase, other.metadata, other.disposition)
    (frameRate, sideData) = (other.frameRate, other.sideData)
  }

  /// A new track, made by `encoder`.
  init(_ encoder: Encoder) {
    timeBase = TimeBase(encoder.context.pointee.time_base)
    avcodec_parameters_from_context(parameters, encoder.context)
    ff_parameters_clear_side_data(parameters)
  }

  /// The track that `encoder` makes of `original`.
  convenience init(_ encoder: Encoder, replacing original: StreamFormat) {
    self.init(copying: original)
    avcodec_parameters_from_context(parameters, encoder.context)
    ff_parameters_clear_side_data(parameters)
    metadata.remove { $0 == "encoder" || $0 == "alpha_mode" }
  }

  deinit {
    var owned: UnsafeMutablePointer<AVCodecParameters>? = parameters
    avcodec_parameters_free(&owned)
  }

  package var codec: String { String(cString: avcodec_get_name(parameters.pointee.codec_id)) }

  /// The four characters that name the codec in MP4 and AVI.
  package var tag: String {
    get { withUnsafeBytes(of: parameters.pointee.codec_tag.littleEndian) { String(decoding: $0, as: UTF8.self) } }
    set { parameters.pointee.codec_tag = newValue.utf8.prefix(4).reversed().reduce(0) { $0 << 8 | UInt32($1) } }
  }

  package var configuration: [UInt8] {
    get {
      Array(UnsafeBufferPointer(start: parameters.pointee.extradata, count: Int(parameters.pointee.extradata_size)))
    }
    set {
      av_free(parameters.pointee.extradata)
      let copy = allocated(av_mallocz(newValue.count + Int(AV_INPUT_BUFFER_PADDING_SIZE)))
      copy.copyMemory(from: newValue, byteCount: newValue.count)
      parameters.pointee.extradata = copy.assumingMemoryBound(to: UInt8.self)
      parameters.pointee.extradata_size = Int32(clamping: newValue.count)
    }
  }

  /// The codec's own numbers; negative when unknown.
  package var profile: Int { Int(parameters.pointee.profile) }
  package var level: Int { Int(parameters.pointee.level) }

  /// Bits a second on average, if the header states it.
  package var bitRate: Int? {
    (1..<1 << 32).contains(parameters.pointee.bit_rate) ? Int(parameters.pointee.bit_rate) : nil
  }

  package var isSound: Bool { parameters.pointee.codec_type == AVMEDIA_TYPE_AUDIO }

  /// Makes it the track of its kind that players choose, and nothing more special than that.
  package func becomeDefault() { disposition = AV_DISPOSITION_DEFAULT }

  package var isTextSubtitle: Bool {
    avcodec_descriptor_get(parameters.pointee.codec_id).map { $0.pointee.props & AV_CODEC_PROP_TEXT_SUB != 0 } ?? false
  }

  /// Turns cover art into an attached file, which is how Matroska stores it.
  package func becomeAttachment(_ picture: [UInt8]) {
    let kind = codec == "mjpeg" ? "jpeg" : codec
    metadata["filename"] = metadata["filename"] ?? "cover.\(kind == "jpeg" ? "jpg" : kind)"
    metadata["mimetype"] = metadata["mimetype"] ?? "image/\(kind)"
    (parameters.pointee.codec_type, disposition, configuration) = (AVMEDIA_TYPE_ATTACHMENT, 0, picture)
  }
}

// MARK: Sound

extension StreamFormat {
  package var sampleRate: Int { Int(parameters.pointee.sample_rate) }
  package var channels: Int { Int(parameters.pointee.ch_layout.nb_channels) }

  /// Whether it stores more than 16 bits of each sample.
  package var hasDeepSamples: Bool {
    max(parameters.pointee.bits_per_raw_sample, av_get_exact_bits_per_sample(parameters.pointee.codec_id)) > 16
  }

  /// How long each packet sounds, for the codecs where that is fixed.
  package var packetLength: Time? {
    guard ["aac", "mp2", "mp3", "ac3"].contains(codec), parameters.pointee.frame_size > 0 else { return nil }
    return TimeBase(perSecond: sampleRate).time(Int64(parameters.pointee.frame_size))
  }

  /// The bytes of one sample of all channels, for uncompressed sound that can be cut between any two.
  package var sampleSize: Int? {
    let size = Int(av_get_exact_bits_per_sample(parameters.pointee.codec_id)) / 8 * channels
    return codec.hasPrefix("pcm_") && !codec.hasSuffix("planar") && size > 0 && sampleRate > 0 ? size : nil
  }

  /// How much of its beginning an Opus decoder drops. Zero for other codecs, whose delay only timestamps express.
  package var preSkip: Time {
    get { codec == "opus" ? Self.opusSample.time(Int64(parameters.pointee.initial_padding)) : .zero }
    set {
      parameters.pointee.initial_padding = 0
      guard codec == "opus", configuration.count >= 19 else { return }
      let samples = UInt16(clamping: Self.opusSample.timestamp(newValue))
      parameters.pointee.initial_padding = Int32(samples)
      configuration[10...11] = [UInt8(samples & 255), UInt8(samples >> 8)]
    }
  }

  private static var opusSample: TimeBase { TimeBase(perSecond: 48_000) }
}

extension TimeBase {
  package init(perSecond: Int) { self.init(AVRational(num: 1, den: Int32(clamping: perSecond))) }
}
