/// What is where on the strip. Points are measured from its top left corner.
extension TrimTimeline {
  /// A handle's left and right side. Handles stand outside the selection; nil when scrolled out of view.
  public func extent(ofHandle edge: SelectionEdge) -> ClosedRange<Double>? {
    let x = viewport.x(of: selection.time(of: edge))
    guard x >= -0.5, x <= viewport.width + 0.5 else { return nil }
    let width = max(0, configuration.handleWidth)
    return edge == .start ? x - width...x : x...x + width
  }

  /// What a press takes. Before the drag begins, activate `range(atX:y:)`, as it may belong to another range.
  public func part(atX x: Double, y: Double) -> TimelinePart? { target(atX: x, y: y)?.part }

  /// The number of the range that a press is meant for; nil in a gap.
  public func range(atX x: Double, y: Double) -> Int? { target(atX: x, y: y)?.range }

  /// The x coordinates of the keyframes in view; none where they would be nearer than `spacing` on average.
  public func keyframeMarks(spacing: Double) -> [Double] {
    let first = index.keyframes.countLeading { index.start(of: $0) < viewport.start }
    let limit = index.keyframes.countLeading { index.start(of: $0) <= viewport.end }
    guard Double(limit - first) * spacing <= viewport.width else { return [] }
    return index.keyframes[first..<limit].map { viewport.x(of: index.start(of: $0)) }
  }

  private func target(atX x: Double, y: Double) -> (part: TimelinePart, range: Int?)? {
    let margin = configuration.grabMargin
    let height = configuration.stripHeight
    let edges = [SelectionEdge.start, .end]
    guard y >= -margin, y <= height + margin else { return nil }
    let handles = edges.compactMap { edge in
      extent(ofHandle: edge).map { (edge: edge, distance: abs(x - x.clamped(to: $0))) }
    }
    if let nearest = handles.min(by: { $0.distance < $1.distance }), nearest.distance <= margin {
      return (.handle(nearest.edge), activeRange)
    }
    guard x >= 0, x <= viewport.width else { return nil }
    let time = viewport.time(atX: x)
    let inside = kept.number(containing: time)
    let next = kept.count(before: time)
    for number in [inside ?? next, next - 1] where ranges.indices.contains(number) && number != activeRange {
      let edge = edges.first { abs(viewport.x(of: ranges[number].selection.time(of: $0)) - x) <= margin }
      if let edge { return (.handle(edge), number) }
    }
    let rail = configuration.railHeight + margin / 2
    return ((y <= rail || y >= height - rail) && inside != nil ? .selection : .playhead, inside)
  }
}
