import Media

/// The headers of an H.264 or HEVC stream: its NAL units from a configuration record, without their framing.
struct ParameterSets {
  let isHEVC: Bool
  var units: [[UInt8]] = []
  /// What an avcC record has after its lists.
  private var trailer: ArraySlice<UInt8> = []

  /// Reads an avcC or hvcC record, or units with start codes. A damaged record gives the units before the damage.
  init(configuration: [UInt8], isHEVC: Bool) {
    self.isHEVC = isHEVC
    guard NALUnits.Framing(configuration: configuration, isHEVC: isHEVC) != .startCodes else {
      units = configuration.withUnsafeBufferPointer { NALUnits($0, framing: .startCodes).map(Array.init) }
      return
    }
    var rest = configuration.dropFirst(isHEVC ? 22 : 5)
    func number(bytes: Int) -> Int {
      defer { rest = rest.dropFirst(bytes) }
      return rest.prefix(bytes).reduce(0) { $0 << 8 | Int($1) }
    }
    for list in 0..<(isHEVC ? number(bytes: 1) : 2) {
      // An HEVC list begins with its type, and the count of H.264 sequence sets has only five bits.
      for _ in 0..<(isHEVC ? number(bytes: 3) & 0xFFFF : number(bytes: 1) & (list == 0 ? 31 : 255)) {
        let length = number(bytes: 2)
        guard length > 0, length <= rest.count else { return }
        units.append(Array(rest.prefix(length)))
        rest = rest.dropFirst(length)
      }
    }
    trailer = rest
  }

  func type(of unit: some Collection<UInt8>) -> UInt8 { unit.first.map { isHEVC ? $0 >> 1 & 63 : $0 & 31 } ?? 0 }

  func isSequenceSet(_ unit: some Collection<UInt8>) -> Bool { type(of: unit) == (isHEVC ? 33 : 7) }

  func isParameterSet(_ unit: some Collection<UInt8>) -> Bool { (isHEVC ? 32...34 : 7...8).contains(type(of: unit)) }

  /// An H.264 id that none of these sets has, for an encoder's sequence and picture set.
  var unusedID: Int {
    let used = Set(units.filter(isParameterSet).map { Self.golomb($0.dropFirst(isSequenceSet($0) ? 4 : 1)) })
    return (1...31).first { !used.contains($0) } ?? 31
  }

  /// The avcC record `original` with these sets in its lists. Nil if they do not fit.
  func avcRecord(like original: [UInt8]) -> [UInt8]? {
    let lists = [7, 8].map { kind in units.filter { type(of: $0) == kind } }
    guard lists[0].count < 32, lists[1].count < 256, units.allSatisfy({ $0.count < 1 << 16 }) else { return nil }
    var record = Array(original.prefix(5))
    for (list, reserved) in zip(lists, [0xE0, 0] as [UInt8]) {
      record.append(reserved | UInt8(list.count))
      for unit in list { record += [UInt8(unit.count >> 8), UInt8(unit.count & 255)] + unit }
    }
    return record + trailer
  }

  /// The Exp-Golomb number that `bytes` begin with.
  private static func golomb(_ bytes: ArraySlice<UInt8>) -> Int {
    let bits = (bytes.prefix(4) + [0, 0, 0, 0]).prefix(4).reduce(UInt32(0)) { $0 << 8 | UInt32($1) }
    return Int(bits >> max(0, 31 - 2 * bits.leadingZeroBitCount)) - 1
  }
}
