internal import CFFmpeg

/// What a track's header says of its Dolby Vision. The metadata itself travels with each frame, in a unit called RPU.
package struct DolbyVisionRecord: Equatable, Sendable, Codable {
  /// In the order of `AVDOVIDecoderConfigurationRecord`, whose last member older versions of FFmpeg lack.
  private(set) var fields: [UInt8]

  package init?(fields: [UInt8]) {
    guard fields.count >= 8 else { return nil }
    self.fields = Array((fields + [0]).prefix(9))
  }

  init?(_ stream: UnsafeMutablePointer<AVStream>) {
    var size = 0
    let data = ff_stream_side_data(stream, AV_PKT_DATA_DOVI_CONF, &size)
    self.init(fields: Array(UnsafeBufferPointer(start: data, count: data == nil ? 0 : size)))
  }

  package var profile: Int { Int(fields[2]) }
  package var hasEnhancementLayer: Bool { fields[5] != 0 }
  /// Whether a frame's metadata may refer to that of an earlier one.
  package var isCompressed: Bool { fields[8] != 0 }
  /// Whether the coded picture is HDR10, HLG or SDR to a player that ignores the metadata.
  package var hasOrdinaryPicture: Bool { fields[7] != 0 || ![5, 10, 20].contains(profile) }

  /// The record of a track that has the frames of both. Nil if they differ in more than their level.
  package func merged(with other: DolbyVisionRecord) -> DolbyVisionRecord? {
    var (first, second) = (self, other)
    first.fields[3] = max(fields[3], other.fields[3])
    second.fields[3] = first.fields[3]
    return first == second ? first : nil
  }
}

extension StreamFormat {
  package var dolbyVision: DolbyVisionRecord? {
    get { sideData[AV_PKT_DATA_DOVI_CONF.rawValue].flatMap(DolbyVisionRecord.init) }
    set { sideData[AV_PKT_DATA_DOVI_CONF.rawValue] = newValue?.fields }
  }
}
