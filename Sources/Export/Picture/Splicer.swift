import Media

/// What a codec needs so that copied and encoded packets can follow each other in one track. Owned by one thread.
protocol Splicer: AnyObject {
  /// Judges a keyframe of the source as a place to start copying after other frames.
  func entry(at keyframe: Packet) -> CutPlan.Entry
  /// Adapts the track's header. `encoder` is the configuration of the encoder, if any frames are encoded.
  func prepare(_ format: StreamFormat, encoder: [UInt8]?)
  /// Gets every packet of `run` in order, but for the dropped ones.
  func adapt(copied packet: Packet, isFirstOf run: CutPlan.Run?)
  /// `configuration` is that of the encoder that made the packet.
  func adapt(encoded packet: Packet, configuration: [UInt8])
}

/// The codecs whose keyframes bring their own headers, so that one track can hold the work of several encoders.
let spliceableCodecs: Set<Codec> = [.h264, .hevc, .vp8, .vp9, .mpeg2, .h263]

/// The splicer for packets like those of `format`.
func makeSplicer(for format: StreamFormat, container: Container) -> any Splicer {
  switch format.codec {
  case .h264, .hevc: NALSplicer(format, usesStartCodes: container.usesStartCodes)
  case .mpeg2: MPEG2Splicer(configuration: format.configuration)
  default: PlainSplicer()
  }
}

/// For codecs whose packets need no change.
final class PlainSplicer: Splicer {
  func entry(at keyframe: Packet) -> CutPlan.Entry { .open }
  func prepare(_ format: StreamFormat, encoder: [UInt8]?) {}
  func adapt(copied packet: Packet, isFirstOf run: CutPlan.Run?) {}
  func adapt(encoded packet: Packet, configuration: [UInt8]) {}
}
