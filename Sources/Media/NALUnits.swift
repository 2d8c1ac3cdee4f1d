/// Splits H.264 and HEVC data into its NAL units, without their framing.
package struct NALUnits: Sequence, IteratorProtocol {
  package enum Framing: Equatable, Sendable {
    /// Annex B, as in transport streams.
    case startCodes
    /// Each unit follows its length in this many bytes, as in MP4 and Matroska.
    case lengthPrefixed(Int)

    /// The framing that a track's configuration record (avcC or hvcC) announces.
    package init(configuration: [UInt8], isHEVC: Bool) {
      let place = isHEVC ? 21 : 4
      let isRecord =
        configuration.count > place && !configuration.starts(with: [0, 0, 1])
        && !configuration.starts(with: [0, 0, 0, 1])
      self = isRecord ? .lengthPrefixed(Int(configuration[place] & 3) + 1) : .startCodes
    }
  }

  private let bytes: UnsafeBufferPointer<UInt8>
  private let framing: Framing
  private var offset: Int = 0

  package init(_ bytes: UnsafeBufferPointer<UInt8>, framing: Framing) {
    (self.bytes, self.framing) = (bytes, framing)
  }

  /// The next unit, never empty. A length that overruns the data ends the sequence.
  package mutating func next() -> UnsafeBufferPointer<UInt8>? {
    while let range = nextRange() {
      offset = range.upperBound
      if !range.isEmpty { return UnsafeBufferPointer(rebasing: bytes[range]) }
    }
    return nil
  }

  private func nextRange() -> Range<Int>? {
    if case .lengthPrefixed(let width) = framing {
      let start = offset + width
      guard start <= bytes.count else { return nil }
      let length = bytes[offset..<start].reduce(0) { $0 << 8 | Int($1) }
      return length <= bytes.count - start ? start..<start + length : nil
    }
    guard let start = startCode(from: offset).map({ $0 + 3 }) else { return nil }
    var end = startCode(from: start) ?? bytes.count
    while end > start, bytes[end - 1] == 0 { end -= 1 }
    return start..<end
  }

  private func startCode(from start: Int) -> Int? {
    var place = start
    while place + 2 < bytes.count {
      if bytes[place + 2] == 1, bytes[place + 1] == 0, bytes[place] == 0 { return place }
      place += bytes[place + 2] > 1 ? 3 : 1
    }
    return nil
  }
}
