import TimelineModel

/// For a composition that keeps parts of one source in that source's order, as a cell of the board does.
extension Composition {
  /// Sorts the spans, holds them inside the clip and merges those that overlap. No spans stand for the whole clip.
  /// Nil if all of them lie outside it.
  package init?(covering spans: [Range<Time>], of index: FrameIndex, source: SourceID = .first) {
    let whole = Time.zero..<index.duration
    let inside = spans.map { $0.clamped(to: whole) }.filter { !$0.isEmpty }
    var merged: [Range<Time>] = spans.isEmpty ? [whole] : []
    for span in inside.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if let last = merged.last, last.upperBound >= span.lowerBound {
        merged[merged.count - 1] = last.lowerBound..<max(last.upperBound, span.upperBound)
      } else {
        merged.append(span)
      }
    }
    guard !merged.isEmpty else { return nil }
    self.init(merged.map { index.selection(start: $0.lowerBound, end: $0.upperBound) }, of: source)
  }

  /// The source's frame that is on screen at a time of the result. Past the end it is the last one.
  package func frame(at time: Time, in index: FrameIndex) -> Int {
    guard let stretch = stretch(at: time) else { return 0 }
    return index.frame(at: time + stretch.origin).clamped(to: stretch.frames.lowerBound...stretch.frames.upperBound - 1)
  }

  /// When in the result the source's `frame` appears or, if it is left out, the next one that is kept.
  package func start(ofFrame frame: Int, in index: FrameIndex) -> Time {
    let time = index.start(of: frame)
    let passed = stretches.countLeading { $0.sourceSpan.upperBound <= time }
    guard passed < stretches.count else { return length }
    return max(stretches[passed].start, time - stretches[passed].origin)
  }
}
