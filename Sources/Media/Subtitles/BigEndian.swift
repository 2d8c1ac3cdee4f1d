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
