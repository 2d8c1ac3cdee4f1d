extension TrimTimeline {
  /// Whether scrolling moves the selection: a maximum length makes the handles a frame that the strip slides under.
  public var scrollingCarriesSelection: Bool { rules.maximum < index.duration }

  /// Whether a run of scrolls has moved the selection. The whole run is one step of undo.
  package var isSliding: Bool { carry.map { $0.origin != selection } ?? false }

  /// Zooms in by `factor` (out when below 1) about `x`, down to one thumbnail a frame.
  public mutating func zoom(by factor: Double, aboutX x: Double) {
    guard factor > 0 else { return }
    let closest = index.shortestFrame * (viewport.width / max(1, configuration.tileWidth))
    viewport.show(span: max(viewport.span * (1 / factor), closest), about: x)
  }

  /// Shows the whole clip or, with a maximum length, about that much around the selection.
  public mutating func zoomToFit() {
    viewport.show(span: rules.maximum * max(1, configuration.spanOfMaximum), about: 0)
    viewport.scroll(to: selection.start + (selection.length - viewport.span) * 0.5)
  }

  /// Takes over the zoom and the scroll position of another view of the same clip.
  package mutating func show(_ other: StripViewport) {
    guard other.isZoomed else { return }
    viewport.show(span: other.span, about: 0)
    viewport.scroll(to: other.start)
  }

  /// Turns the page if the playhead is out of view.
  public mutating func revealPlayhead() {
    guard drag == nil, time < viewport.start || time > viewport.end else { return }
    viewport.scroll(to: time - viewport.span * (time > viewport.end ? 0.1 : 0.5))
  }

  /// Scrolls towards later times by `pixels`.
  @discardableResult
  public mutating func scroll(byPixels pixels: Double) -> [TimelineChange] {
    guard drag == nil else { return [] }
    let previous = kept
    let isFirstEdit = !isSliding
    let changes = reporting { $0.slide(by: $0.viewport.length(ofPixels: pixels)) }
    if isFirstEdit { recordEdit(from: previous) }
    return changes
  }

  mutating func slide(by distance: Time) {
    let wasInView = viewport.start <= selection.start && selection.end <= viewport.end
    viewport.scroll(to: viewport.start + distance)
    guard scrollingCarriesSelection else { return }
    let origin = carry?.origin ?? selection
    let room = kept.room(in: index)
    let offset = ((carry?.offset ?? .zero) + distance).clamped(
      to: min(.zero, room.lowerBound - origin.start)...max(.zero, room.upperBound - origin.end))
    carry = (origin, offset)
    moveSelection(origin, by: offset)
    // Snapping to a frame must not push a handle off the strip's end.
    if wasInView { viewport.scroll(to: min(selection.start, max(viewport.start, selection.end - viewport.span))) }
  }

  mutating func moveSelection(_ origin: Selection, by offset: Time) {
    let moved = activeRules.moving(origin, by: offset)
    guard moved != selection else { return }
    selection = moved
    showEdge(.start)
  }

  /// Moves the playhead to the first or the last frame of the selection.
  @discardableResult
  public mutating func seek(toEdge edge: SelectionEdge) -> [TimelineChange] {
    reporting { $0.showEdge(edge) }
  }

  mutating func showEdge(_ edge: SelectionEdge) {
    let frame = edge == .start ? selection.frames.lowerBound : selection.lastFrame
    movePlayhead(to: index.start(of: frame) < selection.start ? .time(selection.start) : .frame(frame))
  }
}
