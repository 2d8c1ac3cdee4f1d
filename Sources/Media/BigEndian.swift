extension RandomAccessCollection<UInt8> where Index == Int {
  /// At most 32 bits, counted from the first byte's highest. Those beyond the end are zero.
  package func bits(_ range: Range<Int>) -> Int {
    let limit = (range.upperBound + 7) / 8
    var value = 0
    for offset in range.lowerBound / 8..<limit {
      value = value << 8 | (offset < count ? Int(self[startIndex + offset]) : 0)
    }
    return value >> (limit * 8 - range.upperBound) & (1 << range.count - 1)
  }
}

/// Subtitle formats store their numbers in two bytes, high one first.
extension [UInt8] {
  init(twoBytesOf number: Int) { self = [UInt8(truncatingIfNeeded: number >> 8), UInt8(truncatingIfNeeded: number)] }

  /// Zero if the bytes end before it.
  func twoByteNumber(at offset: Int) -> Int {
    offset >= 0 && offset + 1 < count ? Int(self[offset]) << 8 | Int(self[offset + 1]) : 0
  }

  mutating func setTwoByteNumber(at offset: Int, to number: Int) {
    if offset >= 0, offset + 1 < count { replaceSubrange(offset...offset + 1, with: [UInt8](twoBytesOf: number)) }
  }
}
