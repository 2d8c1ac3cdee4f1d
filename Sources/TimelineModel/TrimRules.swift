/// One end of a selection.
public enum SelectionEdge: Hashable, Sendable {
  case start
  case end
}

/// Keeps a selection inside its clip and between a minimum and a maximum length.
///
/// Edges land on frame boundaries. Only where no boundary meets both limits does an edge lie inside a frame.
struct TrimRules: Sendable {
  let index: FrameIndex
  let minimum: Time
  let maximum: Time

  /// Limits longer than the clip shrink to it.
  init(index: FrameIndex, minimum: Time?, maximum: Time?) {
    self.index = index
    // Anything shorter could vanish within the tolerance.
    let shortest = min(Time.tolerance + Time(ticks: 1), index.duration)
    self.maximum = (maximum ?? index.duration).clamped(to: shortest...index.duration)
    self.minimum = (minimum ?? .zero).clamped(to: shortest...self.maximum)
  }

  /// Where `edge` may go while the other one stays.
  func reach(of edge: SelectionEdge, in selection: Selection) -> ClosedRange<Time> {
    edge == .start ? starts(endingAt: selection.end) : ends(startingAt: selection.start)
  }

  /// Moves one edge as near to `time` as the limits allow.
  func dragging(_ edge: SelectionEdge, of selection: Selection, to time: Time) -> Selection {
    let landing = index.boundary(near: time, within: reach(of: edge, in: selection))
    return edge == .start
      ? selection.replacing(.start, from: index.selection(start: landing, end: selection.end))
      : selection.replacing(.end, from: index.selection(start: selection.start, end: landing))
  }

  /// Moves both edges, keeping the length as nearly as the frames allow.
  func moving(_ selection: Selection, by offset: Time) -> Selection {
    let latest = max(.zero, index.duration - selection.length)
    if selection.start + offset >= latest {
      let start = index.boundary(near: latest, within: starts(endingAt: index.duration))
      return index.selection(start: start, end: index.duration)
    }
    let start = index.boundary(near: selection.start + offset, within: .zero...latest)
    let end = index.boundary(near: start + selection.length, within: ends(startingAt: start))
    return start == selection.start ? selection : index.selection(start: start, end: end)
  }

  /// `selection` if it obeys the limits. Otherwise `kept` stays where it can, and the other edge gives way.
  func fitting(_ selection: Selection, keeping kept: SelectionEdge) -> Selection {
    let isOneFrame = selection.frames.count == 1 && minimum < .tolerance * 2
    if selection.length <= maximum + .tolerance, selection.length + .tolerance >= minimum || isOneFrame {
      return selection
    }
    let (start, end) = (selection.start, selection.end)
    if kept == .start ? start + minimum <= index.duration : end < minimum {
      let start = kept == .start ? start : .zero
      return index.selection(start: start, end: index.boundary(near: end, within: ends(startingAt: start)))
    }
    let fixedEnd = kept == .end ? end : index.duration
    return index.selection(start: index.boundary(near: start, within: starts(endingAt: fixedEnd)), end: fixedEnd)
  }

  /// Makes `frame` the first or last frame kept. An opposite edge that would be crossed goes to its end of the clip.
  func marking(_ edge: SelectionEdge, of selection: Selection, at frame: Int) -> Selection {
    let isCrossed = edge == .start ? frame > selection.lastFrame : frame < selection.frames.lowerBound
    let marked = (isCrossed ? index.everything : selection).replacing(
      edge, from: index.selection(of: frame..<frame + 1))
    return fitting(marked, keeping: edge)
  }

  private func starts(endingAt end: Time) -> ClosedRange<Time> {
    max(.zero, end - maximum)...max(.zero, end - minimum)
  }

  private func ends(startingAt start: Time) -> ClosedRange<Time> {
    min(index.duration, start + minimum)...min(index.duration, start + maximum)
  }
}

extension Selection {
  /// Takes one edge from `other`; all of `other` if the edges would cross.
  fileprivate func replacing(_ edge: SelectionEdge, from other: Selection) -> Selection {
    let (head, tail) = edge == .start ? (other, self) : (self, other)
    guard head.frames.lowerBound < tail.frames.upperBound, head.start <= tail.end else { return other }
    return Selection(frames: head.frames.lowerBound..<tail.frames.upperBound, start: head.start, end: tail.end)
  }
}
