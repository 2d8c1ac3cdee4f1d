import Glibc

/// Two bytes of closed captions in a video packet.
package struct CaptionPair {
  /// 0 or 1 for CEA-608, and nil for CEA-708.
  package let field: Int?
  /// Without their parity bits.
  package let first: UInt8
  package let second: UInt8
  /// As a frame carries them: the byte that tells their kind, and the two.
  package let record: [UInt8]
  /// In the packet, of the byte that tells their kind and of the two.
  fileprivate let offsets: [Int]

  /// Of CEA-608: letters, as opposed to a command. Some letters are spelled like commands.
  package var isText: Bool {
    first == 0 || first >= 0x20 || (first & 0x77 == 0x11 && second >= 0x30)
      || (first & 0x76 == 0x12 && (0x20..<0x40).contains(second))
  }
}

/// What rides in a video packet beside its picture. It is blanked in place, and zeros stay, so that no length changes and
/// no start code comes or goes.
extension Packet {
  /// What the captions of ATSC A/53 follow: user data in MPEG-2, and a message registered with ITU-T T.35 elsewhere.
  private static let userData: [UInt8] = [0, 0, 1, 0xB2]
  private static let registered: [UInt8] = [0xB5, 0, 0x31]
  private static let captionMark: [UInt8] = Array("GA94".utf8) + [3]
  /// Those of DVDs and of SCTE 20.
  private static let olderCaptionMarks: [[UInt8]] = [[0x43, 0x43, 1, 0xF8], [3, 0x81], [3, 1]].map { userData + $0 }
  /// The end of the UUID of AVCHD's recording data, and its name.
  private static let camcorderMark: [UInt8] = [0x20, 0x0C, 0x9A, 0x66] + Array("MDPM".utf8)

  /// Without the padding.
  package func captionPairs(codec: Codec) -> [CaptionPair] {
    guard [.h264, .hevc, .av1, .mpeg2].contains(codec) else { return [] }
    let isEscaped = NALSyntax(codec) != nil
    return offsets(after: (codec == .mpeg2 ? Self.userData : Self.registered) + Self.captionMark).flatMap { start in
      records(from: start + 2, count: Int(bytes[start] & 31), size: 3, isEscaped: isEscaped).compactMap { record in
        let kind = Int(bytes[record[0]] & 7)
        let pair = CaptionPair(
          field: kind & 2 == 0 ? kind & 1 : nil, first: bytes[record[1]] & 0x7F, second: bytes[record[2]] & 0x7F,
          record: record.map { bytes[$0] }, offsets: record)
        return kind & 4 != 0 && (pair.field == nil || pair.first | pair.second != 0) ? pair : nil
      }
    }
  }

  /// Turns `pairs` into padding, and with them all captions in an older form. Returns whether there were any.
  package func blankCaptions(_ pairs: [CaptionPair], codec: Codec) -> Bool {
    let older = (codec == .mpeg2 ? Self.olderCaptionMarks : []).flatMap { mark in
      offsets(after: mark).flatMap { start in
        (start - mark.count + Self.userData.count..<bytes.count).prefix { !bytes[$0...].starts(with: [0, 0, 1]) }
      }
    }
    overwrite(pairs.flatMap { $0.offsets.dropFirst() } + older, with: 0x80)
    overwrite(pairs.filter { $0.field == nil }.map { $0.offsets[0] }, with: 0xFA)
    return !pairs.isEmpty || !older.isEmpty
  }

  /// Camcorders put their GPS readings into H.264, among records of a tag and four bytes.
  package func blankPosition() {
    let gpsTags: ClosedRange<UInt8> = 0xB0...0xCF
    let entries = offsets(after: Self.camcorderMark).flatMap {
      records(from: $0 + 1, count: Int(bytes[$0]), size: 5, isEscaped: true)
    }
    overwrite(entries.filter { gpsTags.contains(bytes[$0[0]]) }.flatMap(\.self), with: 0xFF)
  }

  /// Each has at least one byte after it. Every copied packet is searched, so `memchr` finds the mark's highest byte first.
  private func offsets(after mark: [UInt8]) -> [Int] {
    guard let base = bytes.baseAddress, let rare = mark.max(), let lead = mark.firstIndex(of: rare) else { return [] }
    let limit = bytes.count - mark.count
    var found: [Int] = []
    var start = 0
    while start < limit, let hit = memchr(base + start + lead, Int32(rare), limit - start) {
      start = UnsafeRawPointer(hit) - UnsafeRawPointer(base + lead)
      if memcmp(base + start, mark, mark.count) == 0 { found.append(start + mark.count) }
      start += 1
    }
    return found
  }

  /// The offsets of each whole record's bytes. A NAL unit `isEscaped`: it has a 3 put in after two zeros.
  private func records(from start: Int, count: Int, size: Int, isEscaped: Bool) -> [[Int]] {
    let offsets = Array(
      bytes.indices.dropFirst(start).lazy.filter { !isEscaped || !self.bytes[($0 - 2)...].starts(with: [0, 0, 3]) }
        .prefix(count * size))
    return (0..<offsets.count / size).map { Array(offsets[$0 * size..<($0 + 1) * size]) }
  }

  private func overwrite(_ offsets: [Int], with value: UInt8) {
    guard !offsets.isEmpty else { return }
    var changed = Array(bytes)
    for offset in offsets where changed[offset] != 0 { changed[offset] = value }
    replaceBytes(with: changed)
  }
}
