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
    metadata = Metadata(stream.pointee.metadata)
    disposition = stream.pointee.disposition
    frameRate = ff_stream_average_rate(stream)
    for type in 0..<AV_PKT_DATA_NB.rawValue where type != AV_PKT_DATA_CPB_PROPERTIES.rawValue {
      var size = 0
      guard let data = ff_stream_side_data(stream, AVPacketSideDataType(type), &size) else { continue }
      sideData[type] = Array(UnsafeBufferPointer(start: data, count: size))
    }
  }

  package init(copying other: StreamFormat) {
    avcodec_parameters_copy(parameters, other.parameters)
    timeBase = other.timeBase
    metadata = other.metadata
    disposition = other.disposition
    frameRate = other.frameRate
    sideData = other.sideData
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

  deinit { release(parameters, with: avcodec_parameters_free) }

  package var codec: Codec { Codec(parameters.pointee.codec_id) }
  package var kind: Track.Kind { Track.Kind(parameters.pointee.codec_type, disposition: disposition) }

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

  package var isAudio: Bool { parameters.pointee.codec_type == AVMEDIA_TYPE_AUDIO }

  /// Makes it the track of its kind that players choose, and nothing more special than that.
  package func becomeDefault() { disposition = AV_DISPOSITION_DEFAULT }

  /// Makes it a track that players show only when they are asked to.
  package func becomeOptional() { disposition &= ~(AV_DISPOSITION_DEFAULT | AV_DISPOSITION_FORCED) }

  /// Whether it is an attached file in a format that FFmpeg can read. Of text, those are the formats of subtitles.
  package var isRecognizedFile: Bool {
    var score: Int32 = 0
    var probe = AVProbeData(
      filename: nil, buf: parameters.pointee.extradata, buf_size: min(1 << 16, parameters.pointee.extradata_size),
      mime_type: nil)
    return kind == .attachment && av_probe_input_format3(&probe, 1, &score) != nil && score > AVPROBE_SCORE_MAX / 4
  }

  /// Turns cover art into an attached file, which is how Matroska stores it.
  package func becomeAttachment(_ picture: [UInt8]) {
    let kind = codec == .mjpeg ? "jpeg" : codec.name
    metadata["filename"] = metadata["filename"] ?? "cover.\(kind == "jpeg" ? "jpg" : kind)"
    metadata["mimetype"] = metadata["mimetype"] ?? "image/\(kind)"
    parameters.pointee.codec_type = AVMEDIA_TYPE_ATTACHMENT
    disposition = 0
    configuration = picture
  }
}
