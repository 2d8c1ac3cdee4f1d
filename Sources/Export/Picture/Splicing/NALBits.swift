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
  private var cursor: Int = 0

  init(_ bytes: some Sequence<UInt8>) {
    var zeros = 0
    for byte in bytes {
      if zeros >= 2, byte == 3 {
        zeros = 0
        continue
      }
      zeros = byte == 0 ? zeros + 1 : 0
      bits += (0..<8).reversed().map { byte >> $0 & 1 == 1 }
    }
  }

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

  /// This moves what follows, so replace later fields first.
  mutating func replace(_ field: Field, with value: Int) {
    let length = field.isGolomb ? Self.golombLength(of: value) : field.bits.count
    let code = field.isGolomb ? value + 1 : value
    bits.replaceSubrange(field.bits, with: (0..<length).reversed().map { code >> $0 & 1 == 1 })
  }

  /// A whole unit ends with a one and then zeros up to the end of its byte, which a moved field makes too many.
  mutating func dropPadding() {
    while bits.last == false { bits.removeLast() }
  }
}
