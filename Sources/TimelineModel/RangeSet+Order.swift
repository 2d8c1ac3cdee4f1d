/// The order in which the ranges play, and how it outlasts edits that add, divide and remove ranges.
extension RangeSet {
  var playingOrder: [Int] {
    get { order ?? Array(all.indices) }
    set { order = newValue.elementsEqual(all.indices) ? nil : newValue }
  }

  var inPlayingOrder: [KeptRange] {
    var played = order?.map { all[$0] } ?? all
    guard !seams.isEmpty else { return played }
    for turn in played.indices where seams.contains(played[turn].selection.start) && played.playsOn(into: turn) {
      played[turn].crossfade = .zero
    }
    return played
  }

  /// Whether the two would be saved and played alike. Which range is active makes no difference.
  func isSameEdit(as other: RangeSet) -> Bool { all == other.all && order == other.order && seams == other.seams }

  /// Takes over the playing order of `old`.
  ///
  /// A range plays where the one that it came from did. One that came from none plays last.
  func inheriting(from old: RangeSet) -> RangeSet {
    var result = self
    result.order = nil
    result.seams = old.seams
    guard let oldOrder = old.order else { return result }
    var heirs = Array(repeating: [Int](), count: old.all.count)
    var newcomers: [Int] = []
    for (number, range) in all.enumerated() {
      let first = old.count(before: range.selection.start)
      if first < old.all.count, old.all[first].selection.start < range.selection.end {
        heirs[first].append(number)
      } else if number == active, all.count == old.all.count {
        // It has been moved clear of where it was.
        heirs[old.active].append(number)
      } else {
        newcomers.append(number)
      }
    }
    result.playingOrder = oldOrder.flatMap { heirs[$0] } + newcomers
    return result
  }

  /// Plays the ranges in the order of `wanted`, which they were made from. Only exact repeats play again.
  mutating func follow(_ wanted: [KeptRange]) {
    var firstSelections: [Int: Selection] = [:]
    let numbers = wanted.compactMap { range in
      let number = min(all.count - 1, count(before: range.selection.start))
      let first = firstSelections[number] ?? range.selection
      firstSelections[number] = first
      return first == range.selection ? number : nil
    }
    playingOrder = numbers + all.indices.filter { firstSelections[$0] == nil }
    let plain = wanted.indices.filter { wanted[$0].crossfade == .zero && wanted.playsOn(into: $0) }
    seams = Set(plain.map { wanted[$0].selection.start })
      .intersection(all.filter { $0.crossfade > .zero }.map(\.selection.start))
  }
}

extension [KeptRange] {
  /// Whether this range begins where the one before it ends.
  package func playsOn(into number: Int) -> Bool {
    number > 0 && self[number - 1].selection.end == self[number].selection.start
  }

  /// The same frames in the same order, divided so that any two ranges are either apart or the same.
  ///
  /// Nil if that takes more than `limit` ranges.
  package func dividedAtOverlaps(in index: FrameIndex, limit: Int) -> [KeptRange]? {
    let edges = Set(flatMap { [$0.selection.start, $0.selection.end] }).sorted()
    var pieces: [KeptRange] = []
    for range in self {
      let first = edges.countLeading { $0 < range.selection.start }
      let last = edges.countLeading { $0 < range.selection.end }
      guard pieces.count + last - first <= limit else { return nil }
      guard last - first > 1 else {
        pieces.append(range)
        continue
      }
      pieces += range.divided(into: (first..<last).map { index.selection(start: edges[$0], end: edges[$0 + 1]) })
    }
    return pieces
  }
}
