/// The bits of a NAL unit or of its beginning, without emulation prevention, for reading and replacing fields.
struct NALBits {
  /// The unit ends before the field does.
  struct Truncated: Error {}

  struct Field {
    let value: Int
    fileprivate let bits: Range<Int>
    fileprivate let isGolomb: Bool
  }

  private var bits: [Bool] = []
  /// Of the next bit to be read.
  private(set) var cursor: Int = 0

  init() {}

  /// For data that has no emulation prevention.
  init(plain bytes: some Sequence<UInt8>) {
    for byte in bytes { append(Int(byte), bits: 8) }
  }

  init(_ bytes: some Sequence<UInt8>) {
    var zeros = 0
    for byte in bytes {
      if zeros >= 2, byte == 3 {
        zeros = 0
        continue
      }
      zeros = byte == 0 ? zeros + 1 : 0
      append(Int(byte), bits: 8)
    }
  }

  var count: Int { bits.count }

  /// With emulation prevention. The last byte is filled with zeros.
  var bytes: [UInt8] {
    var bytes: [UInt8] = []
    var zeros = 0
    for start in stride(from: 0, to: bits.count, by: 8) {
      let byte = (start..<start + 8).reduce(UInt8(0)) { $0 << 1 | ($1 < bits.count && bits[$1] ? 1 : 0) }
      if zeros >= 2, byte <= 3 {
        bytes.append(3)
        zeros = 0
      }
      zeros = byte == 0 ? zeros + 1 : 0
      bytes.append(byte)
    }
    return bytes
  }

  /// How many bits an Exp-Golomb number takes.
  static func golombLength(of value: Int) -> Int { 2 * (Int.bitWidth - (value + 1).leadingZeroBitCount) - 1 }

  mutating func skip(_ count: Int) throws(Truncated) {
    guard count <= bits.count - cursor else { throw Truncated() }
    cursor += count
  }

  mutating func flag() throws(Truncated) -> Bool { try number(bits: 1).value == 1 }

  mutating func number(bits count: Int) throws(Truncated) -> Field {
    let start = cursor
    try skip(count)
    return Field(
      value: bits[start..<cursor].reduce(0) { $0 << 1 | ($1 ? 1 : 0) }, bits: start..<cursor, isGolomb: false)
  }

  /// An unsigned Exp-Golomb number: `ue(v)` in the standards.
  @discardableResult
  mutating func golomb() throws(Truncated) -> Field {
    let start = cursor
    let zeros = bits[cursor...].prefix { !$0 }.count
    guard zeros < 32 else { throw Truncated() }
    try skip(zeros)
    let value = try number(bits: zeros + 1).value - 1
    return Field(value: value, bits: start..<cursor, isGolomb: true)
  }

  /// A signed Exp-Golomb number: `se(v)` in the standards.
  mutating func signedGolomb() throws(Truncated) -> Int {
    let code = try golomb().value
    return code.isMultiple(of: 2) ? -code / 2 : (code + 1) / 2
  }

  mutating func skipGolombs(_ count: Int) throws(Truncated) {
    for _ in 0..<count { try golomb() }
  }

  /// The next bits, to be read by themselves.
  mutating func take(_ count: Int) throws(Truncated) -> NALBits {
    try skip(count)
    var part = NALBits()
    part.bits = Array(bits[cursor - count..<cursor])
    return part
  }

  mutating func append(_ value: Int, bits count: Int) {
    for shift in (0..<count).reversed() { bits.append(value >> shift & 1 == 1) }
  }

  mutating func append(golomb value: Int) { append(value + 1, bits: Self.golombLength(of: value)) }

  mutating func append(_ other: NALBits) { bits += other.bits }

  mutating func replace(_ range: Range<Int>, with other: NALBits) { bits.replaceSubrange(range, with: other.bits) }

  /// This moves what follows, so replace later fields first.
  mutating func replace(_ field: Field, with value: Int) {
    var code = NALBits()
    if field.isGolomb { code.append(golomb: value) } else { code.append(value, bits: field.bits.count) }
    replace(field.bits, with: code)
  }

  /// A whole unit ends with a one and then zeros up to the end of its byte, which a moved field makes too many.
  mutating func dropPadding() {
    while bits.last == false { bits.removeLast() }
  }
}

/// A long unit, of which only the beginning is taken apart into bits.
struct SplitUnit {
  var head: NALBits
  private var tail: ArraySlice<UInt8>

  /// The head has more than `reach` bytes, unless the unit has not.
  init(_ unit: [UInt8], reach: Int) {
    // Emulation prevention starts afresh after a byte above 3, so the rest can stay as it is.
    let length = unit.dropFirst(reach).firstIndex { $0 > 3 }.map { $0 + 1 } ?? unit.count
    head = NALBits(unit[..<length])
    tail = unit[length...]
  }

  /// Whether the head's last byte, which must not change, lies beyond what has been read.
  var isReadWithinReach: Bool { tail.isEmpty || head.cursor + 16 <= head.count }

  /// If the head no longer has whole bytes, all that follows is shifted.
  var bytes: [UInt8] {
    guard head.count.isMultiple(of: 8) else {
      var whole = head
      whole.append(NALBits(tail))
      whole.dropPadding()
      return whole.bytes
    }
    let bytes = head.bytes + tail
    // A unit must not end in a zero, which would be taken for a part of the next start code.
    return bytes.last == 0 ? bytes + [3] : bytes
  }
}
