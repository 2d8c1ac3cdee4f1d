import Media

/// What a codec needs so that copied and encoded packets can follow each other in one track. Owned by one thread.
///
/// As it is, it serves the codecs whose packets need no change.
class Splicer {
  /// How many frames at the start of the latest run may decode wrongly, and so must be compared with the source.
  var doubtfulFrames: Int = 0
  /// What the user should know about the finished track.
  var notices: [String] { [] }

  /// Judges a keyframe of the source as a point to start copying at, after other frames.
  func entry(at keyframe: Packet) -> CutPlan.Entry { .open }
  /// Adapts the track's header, before any packet is adapted.
  func prepare(_ format: StreamFormat) throws {}
  /// Gets the packets of a run that are not written, in their turn: its lead-in and the dropped ones.
  func skip(_ item: VideoReader.Item, of run: CutPlan.CopiedGOPs) throws {}
  /// Gets all its other packets in order.
  func adapt(copied item: VideoReader.Item, isFirstOf run: CutPlan.CopiedGOPs?) throws {}
  /// `configuration` is that of the encoder that made the packet.
  func adapt(encoded packet: Packet, configuration: [UInt8]) throws {}
}

/// Why a plan that copies frames cannot be carried out. The range is then encoded.
struct SpliceRefusal: Error {
  let reason: String
}

extension Codec {
  /// Whether its keyframes bring their own headers, so that one track can hold the work of several encoders.
  var isSpliceable: Bool { Self.spliceable.contains(self) }

  /// Whether decoders follow a change of the picture's size without losing a frame.
  var canChangeSize: Bool { [.h264, .hevc, .av1, .vp8, .vp9].contains(self) }

  private static let spliceable: Set<Codec> = [
    .h264, .hevc, .av1, .vp8, .vp9, .mpeg1, .mpeg2, .h263, .sorensonSpark, .msMPEG4v2, .msMPEG4v3, .wmv7, .wmv8,
    .prores, .dnxhd, .dv, .mjpeg, .png, .v210,
  ]
}

extension StreamFormat {
  /// Whether FFmpeg's encoder makes frames that belong in this track. Of DNxHD it makes only the newer DNxHR.
  var takesEdges: Bool { codec.isSpliceable && (codec != .dnxhd || profile > 0) }
}

/// The splicer for packets like those of `format`.
func makeSplicer(for format: StreamFormat, container: Container) -> Splicer {
  if let syntax = NALSyntax(format.codec) { return NALSplicer(format, syntax: syntax, container: container) }
  return switch format.codec {
  case .av1: AV1Splicer(container: container)
  case .mpeg1, .mpeg2: MPEG2Splicer()
  case .wmv8: WMVSplicer()
  default: Splicer()
  }
}

/// WMV 8 names its coding tools in the track's header alone, so edges fit only if they use the source's.
final class WMVSplicer: Splicer {
  private var tools: [UInt8] = []

  override func prepare(_ format: StreamFormat) { tools = Self.tools(in: format.configuration) }

  override func adapt(encoded packet: Packet, configuration: [UInt8]) throws {
    guard Self.tools(in: configuration) == tools else {
      throw SpliceRefusal(reason: "it uses coding tools that FFmpeg's WMV encoder lacks")
    }
  }

  /// They follow two bytes that state the frame rate and the bit rate.
  static func tools(in configuration: [UInt8]) -> [UInt8] { Array(configuration.dropFirst(2).prefix(2)) }
}
