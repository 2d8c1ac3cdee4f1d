import Media

/// The header of an H.264 or HEVC track: an avcC or hvcC record, or NAL units with start codes.
struct ConfigurationRecord {
  private static let highTier: UInt8 = 0x20

  let syntax: NALSyntax
  /// Of the track's packets.
  let framing: NALUnits.Framing
  private(set) var sets: [ParameterSet] = []
  /// Its other units, such as messages about HDR.
  private(set) var otherUnits: [[UInt8]] = []
  /// What a record has before and after its lists.
  private var opening: [UInt8]?
  private var trailer: [UInt8] = []

  /// A damaged record gives the units before the damage.
  init(_ bytes: [UInt8], syntax: NALSyntax) {
    self.syntax = syntax
    framing = syntax.framing(of: bytes)
    let units =
      framing == .startCodes
      ? bytes.withUnsafeBufferPointer { NALUnits($0, framing: .startCodes).map(Array.init) } : readLists(of: bytes)
    for unit in units {
      if let set = ParameterSet(unit, syntax: syntax) { sets.append(set) } else { otherUnits.append(unit) }
    }
  }

  /// The same record with `listed` in place of its sets, for packets with lengths of four bytes. Nil if they do not
  /// fit. `isComplete` promises that the packets hold no other sets.
  func bytes(listing listed: [ParameterSet], isComplete: Bool) -> [UInt8]? {
    let units = listed.map(\.unit) + otherUnits
    let sequenceSets = listed.filter { $0.name.kind == .sequence }
    let newOpening = syntax == .hevc ? sequenceSets.first?.hevcSequence?.recordOpening : [1, 0, 0, 0, 0xFC]
    guard let opening = opening ?? newOpening, self.opening != nil || !sequenceSets.isEmpty,
      units.allSatisfy({ $0.count < 1 << 16 })
    else { return nil }
    var record = updated(opening, toDescribe: sequenceSets)
    func list(ofType type: UInt8) -> [[UInt8]] { units.filter { syntax.type(of: $0) == type } }
    func append(_ list: [[UInt8]]) {
      for unit in list { record += [UInt8(unit.count >> 8), UInt8(unit.count & 255)] + unit }
    }
    switch syntax {
    case .h264:
      guard list(ofType: 7).count < 32, list(ofType: 8).count < 256 else { return nil }
      record.append(0xE0 | UInt8(list(ofType: 7).count))
      append(list(ofType: 7))
      record.append(UInt8(list(ofType: 8).count))
      append(list(ofType: 8))
    case .hevc:
      let types = Set(units.map { syntax.type(of: $0) }).sorted()
      record.append(UInt8(types.count))
      for type in types {
        let count = UInt16(clamping: list(ofType: type).count)
        record += [isComplete && type <= 34 ? 0x80 | type : type, UInt8(count >> 8), UInt8(count & 255)]
        append(list(ofType: type))
      }
    }
    let newTrailer = sequenceSets.lazy.compactMap(\.h264Sequence?.recordTrailer).first { !$0.isEmpty } ?? []
    return record + (trailer.isEmpty ? newTrailer : trailer)
  }

  /// Players choose a decoder by the profile, the tier and the level here, so each is the highest of any set.
  private func updated(_ opening: [UInt8], toDescribe sequenceSets: [ParameterSet]) -> [UInt8] {
    var opening = opening
    // Lengths of four bytes.
    opening[syntax == .hevc ? 21 : 4] |= 3
    // The set has the same bytes as the record, and the last of them is the level.
    let range = syntax == .hevc ? 3..<15 : 1..<4
    let descriptions = sequenceSets.compactMap { set -> [UInt8]? in
      var bits = NALBits(set.unit)
      let bytes = try? (0..<range.upperBound).map { _ in UInt8(try bits.number(bits: 8).value) }
      return bytes.map { Array($0[range]) }
    }
    func profile(_ description: [UInt8]) -> UInt8 { syntax == .hevc ? description[0] & 31 : description[0] }
    guard let highest = descriptions.max(by: { profile($0) < profile($1) }) else { return opening }
    opening.replaceSubrange(1...range.count, with: highest)
    // The flags between the profile and the level make promises, which must hold for every set.
    for description in descriptions {
      for place in 1..<range.count - 1 { opening[place + 1] &= description[place] }
      if syntax == .hevc { opening[1] |= description[0] & Self.highTier }
    }
    opening[range.count] = descriptions.compactMap(\.last).max() ?? 0
    return opening
  }

  private mutating func readLists(of bytes: [UInt8]) -> [[UInt8]] {
    let openingLength = syntax == .hevc ? 22 : 5
    opening = Array(bytes.prefix(openingLength))
    var rest = bytes.dropFirst(openingLength)
    var units: [[UInt8]] = []
    func number(bytes: Int) -> Int {
      defer { rest = rest.dropFirst(bytes) }
      return rest.prefix(bytes).reduce(0) { $0 << 8 | Int($1) }
    }
    for list in 0..<(syntax == .hevc ? number(bytes: 1) : 2) {
      // An HEVC list begins with its type, and the count of H.264 sequence sets has only five bits.
      let count = syntax == .hevc ? number(bytes: 3) & 0xFFFF : number(bytes: 1) & (list == 0 ? 31 : 255)
      for _ in 0..<count {
        let length = number(bytes: 2)
        guard length > 0, length <= rest.count else { return units }
        units.append(Array(rest.prefix(length)))
        rest = rest.dropFirst(length)
      }
    }
    trailer = Array(rest)
    return units
  }
}
