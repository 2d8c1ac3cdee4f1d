/// Two facts about a container's outline that FFmpeg does not report.
extension SourceFile {
  /// Whether any of the first top-level boxes is a movie fragment.
  var isFragmentedMP4: Bool {
    var offset: Int64 = 0
    for _ in 0..<64 {
      let header = bytes(at: offset, count: 16)
      guard header.count == 16 else { return false }
      if header[4..<8].elementsEqual("moof".utf8) { return true }
      let short = Self.number(header[0..<4])
      let length = short == 1 ? Self.number(header[8..<16]) : short
      guard length >= 8, length <= size - offset else { return false }
      offset += length
    }
    return true
  }

  /// Whether the Matroska segment states a length that the file does not reach. Live recordings state none.
  var endsInsideMatroskaSegment: Bool {
    let head = bytes(at: 0, count: 256)
    let segment: [UInt8] = [0x18, 0x53, 0x80, 0x67]
    guard let start = head.indices.dropLast(12).first(where: { head[$0...].starts(with: segment) }) else {
      return false
    }
    let width = min(8, head[start + 4].leadingZeroBitCount + 1)
    let mask = Int64(1) << (7 * width) - 1
    let length = Self.number(head[(start + 4)..<(start + 4 + width)]) & mask
    return length != mask && Int64(start + 4 + width) + length > size
  }

  private func bytes(at offset: Int64, count: Int) -> [UInt8] {
    [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
      filled = buffer.baseAddress.map { max(0, read(into: $0, count: count, at: offset)) } ?? 0
    }
  }

  private static func number(_ bigEndian: ArraySlice<UInt8>) -> Int64 { bigEndian.reduce(0) { $0 << 8 | Int64($1) } }
}
