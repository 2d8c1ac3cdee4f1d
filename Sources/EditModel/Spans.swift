import TimelineModel

extension [Range<Time>] {
  /// In order, with those that overlap or touch made one, and without the empty ones.
  package var merged: [Range<Time>] {
    filter { !$0.isEmpty }.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, span in
      guard let last = merged.last, last.upperBound >= span.lowerBound else { return merged.append(span) }
      merged[merged.count - 1] = last.lowerBound..<Swift.max(last.upperBound, span.upperBound)
    }
  }

  /// What they leave of `whole`, in order.
  package func gaps(in whole: Range<Time>) -> [Range<Time>] {
    let inside = map { $0.clamped(to: whole) }.merged
    return zip([whole.lowerBound] + inside.map(\.upperBound), inside.map(\.lowerBound) + [whole.upperBound])
      .filter { $0 < $1 }.map { $0..<$1 }
  }

  /// Those that overlap a span. They must be `merged`.
  package func overlapping(_ span: Range<Time>) -> ArraySlice<Range<Time>> {
    self[countLeading { $0.upperBound <= span.lowerBound }...].prefix { $0.lowerBound < span.upperBound }
  }
}
