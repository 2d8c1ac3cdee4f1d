/// The order in which the ranges play. An occurrence is a place in that order; a range can have several.
extension TrimTimeline {
  /// The number in `ranges` of each turn.
  package var playingOrder: [Int] { kept.playingOrder }
  package var rangesInPlayingOrder: [KeptRange] { kept.inPlayingOrder }
  package var isReordered: Bool { kept.order != nil }

  /// Starts with ranges that play in the order given, and the playhead at the start of the first.
  package init(index: FrameIndex, playing ranges: [KeptRange], configuration: TimelineConfiguration) {
    self.init(index: index, ranges: ranges, configuration: configuration)
    kept.follow(ranges)
    kept.active = playingOrder[0]
    showEdge(.start)
  }

  /// Whether the two have the same ranges in the same order.
  package func hasSameRanges(as other: TrimTimeline) -> Bool { kept.isSameEdit(as: other.kept) }

  /// As `setRanges`, but they play in the order given, and the first to play becomes active.
  @discardableResult
  package mutating func setRanges(playing wanted: [KeptRange]) -> [TimelineChange] {
    recording { timeline in
      timeline.kept = RangeSet(wanted, rules: timeline.rules, activeAt: .zero)
      timeline.kept.follow(wanted)
      timeline.kept.active = timeline.playingOrder[0]
    }
  }

  /// For a front end with an undo history of its own. The first range that changes becomes active.
  package mutating func restoreRanges(playing wanted: [KeptRange]) -> [TimelineChange] {
    recording { timeline in
      // Another crossfade alone leaves the handles where they are.
      let earlier = Set(timeline.ranges.map { KeptRange($0.selection, name: $0.name) })
      var set = RangeSet(wanted, rules: timeline.rules, activeAt: timeline.selection.start)
      set.follow(wanted)
      set.active = set.all.firstIndex { !earlier.contains(KeptRange($0.selection, name: $0.name)) } ?? set.active
      timeline.kept = set
    }
  }

  @discardableResult
  package mutating func moveOccurrence(_ occurrence: Int, to target: Int) -> [TimelineChange] {
    changingOrder(at: occurrence) { order in
      let number = order.remove(at: occurrence)
      order.insert(number, at: target.clamped(to: 0...order.count))
    }
  }

  /// The range plays once more, straight afterwards.
  @discardableResult
  package mutating func repeatOccurrence(_ occurrence: Int) -> [TimelineChange] {
    changingOrder(at: occurrence) { $0.insert($0[occurrence], at: occurrence) }
  }

  /// A range goes with its only turn.
  @discardableResult
  package mutating func removeOccurrence(_ occurrence: Int) -> [TimelineChange] {
    let order = playingOrder
    guard order.indices.contains(occurrence) else { return [] }
    guard order.count(where: { $0 == order[occurrence] }) > 1 else {
      return activateRange(order[occurrence]) + removeRange()
    }
    return changingOrder(at: occurrence) { $0.remove(at: occurrence) }
  }

  @discardableResult
  package mutating func renameRange(_ number: Int, to name: String) -> [TimelineChange] {
    ranges.indices.contains(number) ? recording { $0.kept.rename(number, to: name) } : []
  }

  private mutating func changingOrder(at occurrence: Int, _ change: (inout [Int]) -> Void) -> [TimelineChange] {
    var order = playingOrder
    guard order.indices.contains(occurrence) else { return [] }
    change(&order)
    return recording { $0.kept.playingOrder = order }
  }
}
