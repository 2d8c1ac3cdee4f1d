import TimelineModel

/// The speed at each time of a clip.
struct SpeedMap {
  private let index: FrameIndex
  /// Later ones hold where they overlap.
  private let changes: [(span: Range<Time>, speed: Double)]

  init(_ effects: [SpanEffect], in index: FrameIndex) {
    self.index = index
    changes = effects.compactMap { effect in
      guard case .speed(let speed) = effect.kind, let selection = index.selection(during: effect.span) else {
        return nil
      }
      return (selection.span, speed)
    }
  }

  /// The selection, divided where the speed changes.
  func runs(in selection: Selection) -> [(selection: Selection, speed: Double)] {
    let inside = changes.filter { $0.span.overlaps(selection.span) }
    guard !inside.isEmpty else { return [(selection, 1)] }
    let edges = inside.flatMap { [$0.span.lowerBound, $0.span.upperBound] }.sorted()
    func speed(at time: Time) -> Double { inside.last { $0.span.contains(time) }?.speed ?? 1 }
    var runs: [(selection: Selection, speed: Double)] = []
    var start = selection.start
    // A sliver between two edges would still take a whole frame of the result.
    let sliver = Time.tolerance * 2
    for edge in edges where edge - start > sliver && selection.end - edge > sliver {
      guard speed(at: edge + sliver) != speed(at: start + sliver) else { continue }
      runs.append((index.selection(start: start, end: edge), speed(at: start + sliver)))
      start = edge
    }
    let rest = runs.isEmpty ? selection : index.selection(start: start, end: selection.end)
    return runs + [(rest, speed(at: start + sliver))]
  }
}
