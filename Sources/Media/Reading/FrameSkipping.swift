/// Recognises packets that no other frame depends on.
///
/// They are kept from the decoder altogether. Told to skip them itself, it still gives each a turn of one of its
/// threads, which halves the speed of a seek.
struct FrameSkipping {
  /// Nil if no packet is to be left out.
  private let codec: Codec?
  private let framing: NALUnits.Framing
  /// HEVC's "non-reference" pictures can still be used by higher temporal layers, so only the top layer is safe.
  private let topLayer: UInt8?

  init(_ file: MediaFile) {
    // Where a frame can be two packets, the second would be left without its first.
    codec = file.video.codec == .h264 && file.firstFrame.traits.isInterlaced ? nil : file.video.codec
    let bytes = file.video.configuration
    framing = NALSyntax(file.video.codec)?.framing(of: bytes) ?? .startCodes
    let sequenceHeader = bytes.indices.dropLast(2).first { bytes[$0] == 0x42 && bytes[$0 + 1] == 0x01 }
    topLayer = sequenceHeader.map { (bytes[$0 + 2] >> 1 & 7) + 1 }
  }

  func isDisposable(_ packet: Packet) -> Bool {
    guard !packet.isKeyframe, [.h264, .hevc, .mpeg2].contains(codec) else { return false }
    // The first picture header decides. Parameter sets before it outlive the frame, so they must go in.
    for unit in NALUnits(packet.bytes, framing: framing) where unit.count > 1 {
      switch codec {
      case .h264:
        if ![6, 9, 12].contains(unit[0] & 31) { return unit[0] & 0x7F == 1 }
      case .hevc:
        let type = unit[0] >> 1
        if ![35, 38, 39].contains(type) { return type < 16 && type % 2 == 0 && unit[1] & 7 == topLayer }
      default:
        return unit[0] == 0 && unit.count > 2 && unit[2] >> 3 & 7 == 3
      }
    }
    return false
  }
}
