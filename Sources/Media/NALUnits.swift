import Glibc

/// Splits H.264 and HEVC data into its NAL units, without their framing.
package struct NALUnits: Sequence, IteratorProtocol {
  package enum Framing: Equatable, Sendable {
    /// Annex B, as in transport streams.
    case startCodes
    /// Each unit follows its length in this many bytes, as in MP4 and Matroska.
    case lengthPrefixed(Int)

    /// The data that holds these units. Lengths that do not fit their field are cut short.
    package func join<Unit: Collection<UInt8>>(_ units: [Unit]) -> [UInt8] {
      var bytes: [UInt8] = []
      bytes.reserveCapacity(units.reduce(0) { $0 + 4 + $1.count })
      for unit in units {
        switch self {
        case .startCodes: bytes += [0, 0, 0, 1]
        case .lengthPrefixed(let width):
          bytes += (0..<width).reversed().map { UInt8(truncatingIfNeeded: unit.count >> (8 * $0)) }
        }
        bytes += unit
      }
      return bytes
    }
  }

  private let bytes: UnsafeBufferPointer<UInt8>
  private let framing: Framing
  private var offset: Int = 0

  package init(_ bytes: UnsafeBufferPointer<UInt8>, framing: Framing) {
    self.bytes = bytes
    self.framing = framing
  }

  /// Copies of the units. Some phones put several, with start codes between them, behind one length.
  package static func separated(_ bytes: UnsafeBufferPointer<UInt8>, framing: Framing) -> [[UInt8]] {
    let units = NALUnits(bytes, framing: framing)
    guard framing != .startCodes else { return units.map(Array.init) }
    return units.flatMap { unit -> [[UInt8]] in
      guard NALUnits(unit, framing: .startCodes).startCode(from: 0) != nil else { return [Array(unit)] }
      return ([0, 0, 1] + unit).withUnsafeBufferPointer { NALUnits($0, framing: .startCodes).map(Array.init) }
    }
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

  /// It looks for the code's last byte, which is rare in coded pictures and which `memchr` finds many bytes at a time.
  private func startCode(from start: Int) -> Int? {
    guard let base = bytes.baseAddress else { return nil }
    var cursor = start + 2
    while cursor < bytes.count, let found = memchr(base + cursor, 1, bytes.count - cursor) {
      let last = UnsafeRawPointer(found) - UnsafeRawPointer(base)
      if bytes[last - 1] == 0, bytes[last - 2] == 0 { return last - 2 }
      cursor = last + 1
    }
    return nil
  }
}
