import EditModel
import TimelineModel

/// Edits of ranges by what was found. The order of the ranges stays.
extension [KeptRange] {
  /// What is left without `spans`, which may be nothing. A range's name stays with its first part.
  package func removing(_ spans: [Range<Time>], in index: FrameIndex) -> [KeptRange] {
    let holes = spans.map { index.edge(near: $0.lowerBound)..<index.edge(near: $0.upperBound) }.merged
    return flatMap { range in
      let whole = range.selection.span
      let inside = [Range<Time>](holes.overlapping(whole))
      return inside.isEmpty
        ? [range] : range.parts(inside.gaps(in: whole).map { ($0.lowerBound, $0.upperBound) }, in: index)
    }
  }

  /// With what they lack of `spans`. That extends a range which it touches, or else plays in its place by time.
  package func adding(_ spans: [Range<Time>], in index: FrameIndex) -> [KeptRange] {
    let kept = map(\.selection.span)
    let lacking = spans.map { index.edge(near: $0.lowerBound)..<index.edge(near: $0.upperBound) }.merged
      .flatMap { kept.gaps(in: $0) }.filter { $0.length > .tolerance }
    return lacking.reduce(into: self) { ranges, span in
      var range = KeptRange(index.selection(start: span.lowerBound, end: span.upperBound))
      let touched =
        ranges.first { $0.selection.end == span.lowerBound } ?? ranges.first { $0.selection.start == span.upperBound }
      guard let touched else {
        return ranges.insert(range, at: ranges.firstIndex { $0.selection.start > span.lowerBound } ?? ranges.count)
      }
      let start = Swift.min(touched.selection.start, span.lowerBound)
      range = touched.with(index.selection(start: start, end: Swift.max(touched.selection.end, span.upperBound)))
      ranges = ranges.map { $0 == touched ? range : $0 }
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
      let part = index.selection(start: edges.0, end: edges.1)
      return number == 0 ? with(part) : KeptRange(part)
    }
  }
}

extension FrameIndex {
  /// A screen recording can hold a frame while much is said, so an edge moves no further than this.
  private static let furthestEdgeMove: Time = Time(seconds: 0.05)

  /// A named range for each chapter, in order. Where chapters nest, each range ends as the next chapter begins.
  package func ranges(ofChapters chapters: [Find]) -> [KeptRange] {
    let edges = Set(chapters.flatMap { [edge(near: $0.span.lowerBound), edge(near: $0.span.upperBound)] }).sorted()
    return zip(edges, edges.dropFirst()).compactMap { start, end in
      let middle = start + (end - start) * 0.5
      let begun = chapters[..<chapters.countLeading { $0.span.lowerBound <= middle }]
      return begun.last { $0.span.contains(middle) }.map { KeptRange(selection(start: start, end: end), name: $0.name) }
    }
  }

  /// The frame boundary that is nearest to a time or, inside a frame that is held for long, the time itself.
  package func edge(near time: Time) -> Time {
    let inside = time.clamped(to: .zero...duration)
    let boundary = start(of: frame(startingNear: inside))
    return max(boundary - inside, inside - boundary) <= Self.furthestEdgeMove ? boundary : inside
  }
}
