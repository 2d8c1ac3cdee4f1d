import Media

/// The parameter sets that a decoder holds at some point of a stream.
struct SetsInForce: Equatable {
  private var sets: [ParameterSet.Name: ParameterSet] = [:]

  init(_ sets: [ParameterSet]) { add(sets) }

  /// Each comes after the one that it refers to.
  var ordered: [ParameterSet] { sets.values.sorted { $0.name < $1.name } }

  mutating func add(_ added: [ParameterSet]) {
    for set in added { sets[set.name] = set }
  }

  /// A picture set and those that it depends on. Nil if any is missing.
  func chain(fromPictureSet id: Int) -> [ParameterSet]? {
    var chain: [ParameterSet] = []
    var wanted: ParameterSet.Name? = ParameterSet.Name(kind: .picture, id: id)
    while let name = wanted {
      guard let set = sets[name] else { return nil }
      chain.append(set)
      wanted = set.parent
    }
    return chain
  }
}

/// All parameter sets of an output, each under an id of its own, so that one header can list them.
///
/// Encoders and cameras nearly always use id 0. The first to come keeps it, and later ones are renumbered.
struct ParameterSetCatalog {
  /// How one stream's sets appear in the output.
  struct Translation {
    let sets: [ParameterSet]
    /// Only those that change.
    var pictureSetIDs: [Int: Int] = [:]
    var sequenceSetIDs: [Int: Int] = [:]

    var changesIDs: Bool { !pictureSetIDs.isEmpty || !sequenceSetIDs.isEmpty }
  }

  private var listed: [ParameterSet] = []

  /// By kind, and then in the order in which they came. But the most demanding of H.264 come last: Chrome's hardware
  /// decoder goes by the sequence set that it read last, whichever one a slice names.
  var sets: [ParameterSet] {
    let demands = Dictionary(listed.map { ($0.name, $0.h264Sequence?.demands ?? []) }) { $1 }
    func rank(_ set: ParameterSet) -> [Int] { [set.name.kind.rawValue] + demands[set.parent ?? set.name, default: []] }
    return listed.sorted { rank($0).lexicographicallyPrecedes(rank($1)) }
  }

  /// Lists the sets that are new, if `mayGrow`. Nil if one of them is not listed and cannot be.
  mutating func translate(_ stream: SetsInForce, mayGrow: Bool) -> Translation? {
    var translated: [ParameterSet.Name: ParameterSet] = [:]
    for set in stream.ordered {
      let parent = set.parent.flatMap { translated[$0] }
      // No picture can use a set whose parent is missing.
      if set.parent != nil, parent == nil { continue }
      guard let entry = entry(for: set, parentID: parent?.name.id, mayGrow: mayGrow) else { return nil }
      translated[set.name] = entry
    }
    func changedIDs(of kind: NALSyntax.SetKind) -> [Int: Int] {
      Dictionary(translated.filter { $0.kind == kind && $0 != $1.name }.map { ($0.id, $1.name.id) }) { $1 }
    }
    return Translation(
      sets: SetsInForce(Array(translated.values)).ordered, pictureSetIDs: changedIDs(of: .picture),
      sequenceSetIDs: changedIDs(of: .sequence))
  }

  private mutating func entry(for set: ParameterSet, parentID: Int?, mayGrow: Bool) -> ParameterSet? {
    let peers = Dictionary(listed.filter { $0.name.kind == set.name.kind }.map { ($0.name.id, $0) }) { $1 }
    // Renumbering a source's slices is work, so a set keeps its own id while that is free.
    let ids = mayGrow && peers[set.name.id] == nil ? [set.name.id] : set.possibleIDs
    for id in ids {
      if let peer = peers[id], peer == set.renumbered(id: id, parentID: parentID) { return peer }
    }
    guard mayGrow, let free = ids.first(where: { peers[$0] == nil }),
      let entry = set.renumbered(id: free, parentID: parentID)
    else { return nil }
    listed.append(entry)
    return entry
  }
}
