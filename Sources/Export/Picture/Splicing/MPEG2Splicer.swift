import Media

/// Closes the open GOP that a copy of MPEG-1 or MPEG-2 starts with.
final class MPEG2Splicer: Splicer {
  private enum StartCode: UInt8 {
    case picture = 0x00
    case sequence = 0xB3
    case extended = 0xB5
    case group = 0xB8
  }

  /// How far the pictures of the current GOP move up in display order, since its leading frames were dropped.
  private var shift: Int = 0

  /// Whether a sequence allows interlaced pictures. Decoders start afresh, losing a frame, where that changes.
  static func isInterlaced(sequenceHeader bytes: [UInt8]) -> Bool {
    headers(in: bytes).contains { $0.code == .extended && bytes[$0.body] >> 4 == 1 && bytes[$0.body + 1] & 8 == 0 }
  }

  override func adapt(copied item: VideoReader.Item, isFirstOf run: CutPlan.CopiedGOPs?) {
    guard run != nil || shift > 0 else { return }
    var bytes = Array(item.packet.bytes)
    let headers = Self.headers(in: bytes)
    if let run { shift = run.dropped.count }
    for (code, body) in headers {
      if code == .group {
        // closed_gop on, broken_link off.
        if run != nil { bytes[body + 3] = bytes[body + 3] & ~0x20 | 0x40 } else { shift = 0 }
      } else if code == .picture {
        // temporal_reference, in the first ten bits.
        let order = ((Int(bytes[body]) << 2 | Int(bytes[body + 1] >> 6)) - shift) & 1023
        bytes[body] = UInt8(order >> 2)
        bytes[body + 1] = bytes[body + 1] & 63 | UInt8(order & 3) << 6
      }
    }
    let needsHeader = run != nil && !headers.contains { $0.code == .sequence }
    item.packet.replaceBytes(with: needsHeader ? item.configuration + bytes : bytes)
  }

  /// Each header's kind, and where its first four bytes are.
  private static func headers(in bytes: [UInt8]) -> [(code: StartCode, body: Int)] {
    bytes.indices.dropLast(7).compactMap { offset in
      guard bytes[offset + 2] == 1, bytes[offset + 1] == 0, bytes[offset] == 0 else { return nil }
      return StartCode(rawValue: bytes[offset + 3]).map { ($0, offset + 4) }
    }
  }
}
