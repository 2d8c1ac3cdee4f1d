import TimelineModel

/// Edits of ranges by what was found. The order of the ranges stays.
extension [KeptRange] {
  /// What is left without `spans`, which may be nothing. A range's name stays with its first part.
  package func removing(_ spans: [Range<Time>], in index: FrameIndex) -> [KeptRange] {
    let holes = spans.map { index.edge(near: $0.lowerBound)..<index.edge(near: $0.upperBound) }.merged
    return flatMap { range in
      let whole = range.selection.span
      let inside = holes[holes.countLeading { $0.upperBound <= whole.lowerBound }...]
        .prefix { $0.lowerBound < whole.upperBound }
      guard !inside.isEmpty else { return [range] }
      let starts = [whole.lowerBound] + inside.map(\.upperBound)
      let ends = inside.map(\.lowerBound) + [whole.upperBound]
      return range.parts(zip(starts, ends), in: index)
    }
  }

  /// Each divided at those of `frames` that lie inside it. `frames` are ascending.
  package func split(at frames: [Int], in index: FrameIndex) -> [KeptRange] {
    flatMap { range in
      let whole = range.selection
      let inside = frames[frames.countLeading { $0 <= whole.frames.lowerBound }...]
        .prefix { $0 < whole.frames.upperBound }.map(index.start)
      return inside.isEmpty ? [range] : range.parts(zip([whole.start] + inside, inside + [whole.end]), in: index)
    }
  }
}

extension KeptRange {
  fileprivate func parts(_ edges: some Sequence<(Time, Time)>, in index: FrameIndex) -> [KeptRange] {
    edges.filter { $1 - $0 > .tolerance }.enumerated().map { number, edges in
      KeptRange(index.selection(start: edges.0, end: edges.1), name: number == 0 ? name : "")
    }
  }
}

extension FrameIndex {
  /// A screen recording can hold a frame while much is said, so an edge moves no further than this.
  private static let furthestEdgeMove: Time = Time(seconds: 0.05)

  /// The frame boundary that is nearest to a time or, inside a frame that is held for long, the time itself.
  package func edge(near time: Time) -> Time {
    let inside = time.clamped(to: .zero...duration)
    let boundary = start(of: frame(startingNear: inside))
    return max(boundary - inside, inside - boundary) <= Self.furthestEdgeMove ? boundary : inside
  }
}
