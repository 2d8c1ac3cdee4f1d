/// Several ranges in one clip. An edit that would break the length limits changes nothing.
extension TrimTimeline {
  /// The share of the visible strip that a new range takes.
  private static let newRangeShare: Double = 0.1

  /// The parts to keep: at least one, in order, and without overlaps.
  public var ranges: [KeptRange] { kept.all }

  /// The number of `selection` in `ranges`.
  public var activeRange: Int { kept.active }

  /// Replaces all ranges. They are sorted, joined where they overlap and fitted to the limits; none means all.
  @discardableResult
  public mutating func setRanges(_ wanted: [KeptRange]) -> [TimelineChange] {
    recording { $0.kept = RangeSet(wanted, rules: $0.rules, activeAt: .zero) }
  }

  /// Makes another range the selection. That is no edit, and so is not undone.
  @discardableResult
  public mutating func activateRange(_ number: Int) -> [TimelineChange] {
    editing { $0.kept.active = number.clamped(to: 0...$0.ranges.count - 1) }
  }

  /// Adds a range at the playhead or, if that is inside one, in the next gap. With no gap left, it splits there.
  @discardableResult
  public mutating func addRange() -> [TimelineChange] {
    editing { timeline in
      let current = timeline.kept.count(before: timeline.time)
      let count = timeline.ranges.count
      let isInGap = timeline.kept.number(containing: timeline.time) == nil
      // Gaps have the number of the range after them. Those ahead of the playhead are tried first.
      let gapsAhead = Array((isInGap ? current : current + 1)..<count + 1)
      for number in gapsAhead + (0...current).reversed() {
        let gap = timeline.kept.gap(before: number, in: timeline.index)
        let room = gap.upperBound - gap.lowerBound
        let length = min(timeline.viewport.span * Self.newRangeShare, room * 0.6)
        // Away from the playhead, it leaves a little room beside its neighbour, so that both handles can be taken.
        let start =
          isInGap && number == current
          ? max(gap.lowerBound, timeline.index.start(of: timeline.frame))
          : timeline.index.boundary(
            near: number > current ? gap.lowerBound + length * 0.3 : gap.upperBound - length * 1.3, within: gap)
        let end = timeline.index.boundary(near: start + length, within: start...gap.upperBound)
        if timeline.insert(timeline.index.selection(start: start, end: end), at: number) {
          return timeline.showEdge(.start)
        }
      }
      timeline.split()
    }
  }

  /// Removes the active range. Removing the only one selects the whole clip.
  @discardableResult
  public mutating func removeRange() -> [TimelineChange] {
    ranges.count > 1 ? editing { $0.kept.removeActive() } : setRanges([])
  }

  /// Cuts the range at the playhead in two. The playhead's frame begins the second, which becomes active.
  @discardableResult
  public mutating func splitRange() -> [TimelineChange] {
    editing { $0.split() }
  }

  /// Drops these frames from every range. The range after them, or else the last one, becomes active.
  ///
  /// Nothing changes if no frame would be left.
  @discardableResult
  public mutating func cutOut(_ frames: Range<Int>) -> [TimelineChange] {
    guard frames.overlaps(0..<index.frameCount) else { return [] }
    let cut = index.selection(of: frames)
    var remaining: [KeptRange] = []
    for range in ranges {
      let pieces = range.selection.parts(around: cut)
      guard pieces == [range.selection] || pieces.allSatisfy(rules.allows) else { return [] }
      remaining += pieces.enumerated().map { $0 == 0 ? range.with($1) : KeptRange($1) }
    }
    guard let last = remaining.last, remaining != ranges else { return [] }
    let next = remaining.first { $0.selection.start >= cut.end } ?? last
    return editing { $0.kept = RangeSet(remaining, rules: $0.rules, activeAt: next.selection.start) }
  }

  /// Keeps what was left out, and leaves out what was kept.
  @discardableResult
  public mutating func invertRanges() -> [TimelineChange] {
    let gaps = (0...ranges.count).map { kept.gap(before: $0, in: index) }.compactMap { gap in
      try? index.selection(from: gap.lowerBound == .zero ? nil : .time(gap.lowerBound), to: .time(gap.upperBound))
    }
    guard !gaps.isEmpty, gaps.allSatisfy(rules.allows) else { return [] }
    return editing { $0.kept = RangeSet(gaps.map { KeptRange($0) }, rules: $0.rules, activeAt: $0.time) }
  }

  /// Moves one edge of the selection to a typed time or frame, as far as its neighbours and the limits allow.
  @discardableResult
  public mutating func move(_ edge: SelectionEdge, to position: Position) throws(SelectionError) -> [TimelineChange] {
    let wanted =
      try edge == .start ? index.selection(from: position, to: nil) : index.selection(from: nil, to: position)
    return editing {
      $0.selection = $0.activeRules.setting(edge, of: $0.selection, from: wanted)
      $0.showEdge(edge)
    }
  }

  /// Makes the playhead's frame the first or the last one kept.
  ///
  /// Among several ranges it changes the one at the playhead. In a gap it extends the active range if that edge
  /// borders the gap, and otherwise makes a new range.
  @discardableResult
  public mutating func mark(_ edge: SelectionEdge) -> [TimelineChange] {
    editing { timeline in
      let index = timeline.index
      let next = timeline.kept.count(before: timeline.time)
      if let number = timeline.kept.number(containing: timeline.time) {
        timeline.kept.active = number
      } else if timeline.ranges.count > 1, timeline.activeRange != (edge == .start ? next : next - 1) {
        let gap = timeline.kept.gap(before: next, in: index)
        guard timeline.insert(index.selection(start: gap.lowerBound, end: gap.upperBound), at: next) else { return }
      }
      timeline.selection = timeline.activeRules.setting(edge, of: timeline.selection, from: timeline.playheadFrame)
    }
  }

  /// False if the gap before `number` is too small.
  private mutating func insert(_ wanted: Selection, at number: Int) -> Bool {
    let fitted = rules.confined(to: kept.gap(before: number, in: index)).fitting(wanted, keeping: .start)
    return rules.allows(fitted) && kept.insert(fitted, at: number, in: index)
  }

  private mutating func split() {
    guard let number = kept.number(containing: time) else { return }
    let whole = ranges[number].selection
    let cut = index.start(of: frame)
    guard whole.start < cut, whole.frames.dropFirst().contains(frame) else { return }
    let head = Selection(frames: whole.frames.lowerBound..<frame, start: whole.start, end: cut)
    let tail = Selection(frames: frame..<whole.frames.upperBound, start: cut, end: whole.end)
    guard rules.allows(head), rules.allows(tail) else { return }
    kept.active = number
    selection = head
    _ = kept.insert(tail, at: number + 1, in: index)
  }
}

extension Selection {
  /// What is left before and after `cut`.
  fileprivate func parts(around cut: Selection) -> [Selection] {
    guard frames.overlaps(cut.frames) else { return [self] }
    var parts: [Selection] = []
    if frames.lowerBound < cut.frames.lowerBound {
      parts.append(Selection(frames: frames.lowerBound..<cut.frames.lowerBound, start: start, end: cut.start))
    }
    if cut.frames.upperBound < frames.upperBound {
      parts.append(Selection(frames: cut.frames.upperBound..<frames.upperBound, start: cut.end, end: end))
    }
    return parts
  }
}
