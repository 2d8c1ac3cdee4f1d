internal import CFFmpeg

/// What a file says about one of its tracks.
package struct Track: Sendable, Codable {
  package enum Kind: String, Sendable, Codable {
    case video
    case audio
    case subtitle
    case cover
    case attachment
    case data
  }

  package let number: Int
  /// The container's own number for it, such as the PID in a transport stream.
  package let identifier: Int
  package let kind: Kind
  package let codec: Codec
  package let timeBase: TimeBase
  package let language: String?
  package let title: String?
  package let isDefault: Bool
  /// Zero where it does not apply or is not stated.
  package let width: Int
  package let height: Int
  package let sampleRate: Int
  package let channels: Int
  /// The codec's configuration record.
  package let configuration: [UInt8]
  package let dolbyVision: DolbyVisionRecord?

  init(_ stream: UnsafeMutablePointer<AVStream>) {
    let parameters = stream.pointee.codecpar.pointee
    number = Int(stream.pointee.index)
    identifier = Int(stream.pointee.id)
    kind = Kind(parameters.codec_type, disposition: stream.pointee.disposition)
    let tag = withUnsafeBytes(of: parameters.codec_tag.littleEndian) { $0.filter { (33..<127).contains($0) } }
    let isUnknown = parameters.codec_id == AV_CODEC_ID_NONE || parameters.codec_id == AV_CODEC_ID_BIN_DATA
    let tagged = Codec(name: String(decoding: tag, as: UTF8.self))
    // A tag must not pass for another codec of that name: to newer FFmpegs, `apac` is not Apple's spatial sound.
    let isNamesake = kind != .data && tagged.isDecodable
    let unknown = isNamesake ? Codec(name: tagged.name.uppercased()) : tagged
    codec = isUnknown && tag.count == 4 ? unknown : Codec(parameters.codec_id)
    timeBase = TimeBase(stream.pointee.time_base)
    let metadata = Metadata(stream.pointee.metadata)
    language = metadata["language"].flatMap { $0 == "und" ? nil : $0 }
    title = metadata["title"]
    isDefault = stream.pointee.disposition & AV_DISPOSITION_DEFAULT != 0
    width = Int(parameters.width)
    height = Int(parameters.height)
    sampleRate = Int(parameters.sample_rate)
    channels = Int(parameters.ch_layout.nb_channels)
    configuration = Array(UnsafeBufferPointer(start: parameters.extradata, count: Int(parameters.extradata_size)))
    dolbyVision = DolbyVisionRecord(stream)
  }

  /// DVD's PCM is read in packs, each with the time of a sample somewhere inside it.
  var hasWaveringTimes: Bool { codec == .pcmDVD }
}

extension Track.Kind {
  init(_ type: AVMediaType, disposition: Int32) {
    self =
      switch type {
      case AVMEDIA_TYPE_VIDEO: disposition & AV_DISPOSITION_ATTACHED_PIC != 0 ? .cover : .video
      case AVMEDIA_TYPE_AUDIO: .audio
      case AVMEDIA_TYPE_SUBTITLE: .subtitle
      case AVMEDIA_TYPE_ATTACHMENT: .attachment
      default: .data
      }
  }
}
