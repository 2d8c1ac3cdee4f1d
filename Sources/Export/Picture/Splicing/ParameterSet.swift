import Media

/// One of the headers that H.264 and HEVC pictures refer to by its id.
struct ParameterSet: Equatable {
  /// A later set with the same name replaces an earlier one.
  struct Name: Hashable, Comparable {
    let kind: NALSyntax.SetKind
    let id: Int

    static func < (left: Name, right: Name) -> Bool {
      (left.kind.rawValue, left.id) < (right.kind.rawValue, right.id)
    }
  }

  /// Where the ids are in a set's bits, which have been read up to there.
  private struct Identifiers {
    var bits: NALBits
    let own: NALBits.Field
    let parent: NALBits.Field?
  }

  let syntax: NALSyntax
  let name: Name
  /// The set that it refers to.
  let parent: Name?
  let unit: [UInt8]

  /// Nil unless `unit` is a parameter set whose ids can be read.
  init?(_ unit: some Collection<UInt8>, syntax: NALSyntax) {
    guard let kind = syntax.setKind(of: unit), let ids = try? Self.identifiers(of: unit, kind: kind, syntax: syntax),
      ids.own.value < Self.idCount(of: kind, syntax: syntax)
    else { return nil }
    self.syntax = syntax
    // Some writers pad a set with zeros, which would make it seem to be another.
    self.unit = Array(unit.reversed().drop { $0 == 0 }.reversed())
    name = Name(kind: kind, id: ids.own.value)
    parent = ids.parent.map { Name(kind: kind == .picture ? .sequence : .video, id: $0.value) }
  }

  /// The ids that it can be given, best first.
  var possibleIDs: [Int] {
    let all = 0..<Self.idCount(of: name.kind, syntax: syntax)
    // HEVC's further layers use the low ids.
    guard name.kind == .picture else { return [name.id] + (syntax == .hevc ? all.reversed() : Array(all)) }
    // Every slice names its picture set. If that field grows by whole bytes, nothing after it needs realigning.
    let length = NALBits.golombLength(of: name.id)
    return [name.id] + all.filter { (NALBits.golombLength(of: $0) - length).isMultiple(of: 8) }
  }

  func renumbered(id: Int, parentID: Int?) -> ParameterSet? {
    guard id != name.id || parentID != parent?.id else { return self }
    guard var ids = try? Self.identifiers(of: unit, kind: name.kind, syntax: syntax) else { return nil }
    // A picture set names its parent after itself, and a sequence set before.
    if name.kind == .picture, let parent = ids.parent, let parentID { ids.bits.replace(parent, with: parentID) }
    ids.bits.replace(ids.own, with: id)
    if name.kind == .sequence, let parent = ids.parent, let parentID { ids.bits.replace(parent, with: parentID) }
    ids.bits.dropPadding()
    return ParameterSet(ids.bits.bytes, syntax: syntax)
  }

  /// Nil for all but a sequence set of HEVC that can be read.
  var hevcSequence: HEVCSequence? {
    guard syntax == .hevc, name.kind == .sequence else { return nil }
    return try? HEVCSequence(unit: unit, afterID: Self.identifiers(of: unit, kind: .sequence, syntax: syntax).bits)
  }

  /// Nil for all but a sequence set of H.264 that can be read.
  var h264Sequence: H264Sequence? {
    guard syntax == .h264, name.kind == .sequence else { return nil }
    return try? H264Sequence(unit: unit, afterID: Self.identifiers(of: unit, kind: .sequence, syntax: syntax).bits)
  }

  private static func idCount(of kind: NALSyntax.SetKind, syntax: NALSyntax) -> Int {
    switch syntax {
    case .h264: kind == .picture ? 256 : 32
    case .hevc: kind == .picture ? 64 : 16
    }
  }

  private static func identifiers(of unit: some Collection<UInt8>, kind: NALSyntax.SetKind, syntax: NALSyntax) throws
    -> Identifiers
  {
    var bits = NALBits(unit)
    try bits.skip(syntax.headerBits)
    let own: NALBits.Field
    var parent: NALBits.Field?
    switch (kind, syntax) {
    case (.video, _):
      own = try bits.number(bits: 4)
    case (.sequence, .h264):
      // The profile, its constraints and the level.
      try bits.skip(24)
      own = try bits.golomb()
    case (.sequence, .hevc):
      parent = try bits.number(bits: 4)
      try skipProfileTierLevel(in: &bits)
      own = try bits.golomb()
    case (.picture, _):
      own = try bits.golomb()
      parent = try bits.golomb()
    }
    return Identifiers(bits: bits, own: own, parent: parent)
  }

  private static func skipProfileTierLevel(in bits: inout NALBits) throws {
    let profileBits = 88
    let levelBits = 8
    let furtherSubLayers = try bits.number(bits: 3).value
    try bits.skip(1 + profileBits + levelBits)
    guard furtherSubLayers > 0 else { return }
    var subLayerBits = 0
    for _ in 0..<furtherSubLayers {
      if try bits.flag() { subLayerBits += profileBits }
      if try bits.flag() { subLayerBits += levelBits }
    }
    try bits.skip(2 * (8 - furtherSubLayers) + subLayerBits)
  }
}

extension [ParameterSet] {
  /// Whether no reader can pick the wrong one.
  var hasOneOfEachKind: Bool { Set(map(\.name.kind)).count == count }
}
