/// One end of a selection.
public enum SelectionEdge: Hashable, Sendable {
  case start
  case end
}

/// Keeps a selection inside its room and between a minimum and a maximum length.
///
/// Edges land on frame boundaries. Only where no boundary meets both limits does an edge lie inside a frame.
struct TrimRules: Sendable {
  let index: FrameIndex
  let minimum: Time
  let maximum: Time
  /// The clip, or the part of it between two other ranges.
  private let room: ClosedRange<Time>

  /// Limits longer than the room shrink to it.
  init(index: FrameIndex, minimum: Time?, maximum: Time?, room: ClosedRange<Time>? = nil) {
    self.index = index
    self.room = room ?? .zero...index.duration
    let longest = self.room.upperBound - self.room.lowerBound
    // Anything shorter could vanish within the tolerance.
    let shortest = min(Time.tolerance + Time(ticks: 1), longest)
    self.maximum = (maximum ?? longest).clamped(to: shortest...longest)
    self.minimum = (minimum ?? .zero).clamped(to: shortest...self.maximum)
  }

  func confined(to room: ClosedRange<Time>) -> TrimRules {
    TrimRules(index: index, minimum: minimum, maximum: maximum, room: room)
  }

  func allows(_ selection: Selection) -> Bool {
    let isOneFrame = selection.frames.count == 1 && minimum < .tolerance * 2
    return selection.length <= maximum + .tolerance && (selection.length + .tolerance >= minimum || isOneFrame)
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
    let latest = max(room.lowerBound, room.upperBound - selection.length)
    if selection.start + offset >= latest {
      let start = index.boundary(near: latest, within: starts(endingAt: room.upperBound))
      return index.selection(start: start, end: room.upperBound)
    }
    let start = index.boundary(near: selection.start + offset, within: room.lowerBound...latest)
    let end = index.boundary(near: start + selection.length, within: ends(startingAt: start))
    return start == selection.start ? selection : index.selection(start: start, end: end)
  }

  /// `selection` if it obeys the limits. Otherwise `kept` stays where it can, and the other edge gives way.
  func fitting(_ selection: Selection, keeping kept: SelectionEdge) -> Selection {
    if allows(selection) { return selection }
    let start = selection.start
    let end = selection.end
    // An edge that is too near the end of the room for the minimum cannot stay; the other one goes to that end.
    let growsFromStart = kept == .start ? start + minimum <= room.upperBound : end - minimum < room.lowerBound
    if growsFromStart {
      let start = kept == .start ? start : room.lowerBound
      return index.selection(start: start, end: index.boundary(near: end, within: ends(startingAt: start)))
    }
    let fixedEnd = kept == .end ? end : room.upperBound
    return index.selection(start: index.boundary(near: start, within: starts(endingAt: fixedEnd)), end: fixedEnd)
  }

  /// Gives `selection` that edge of `other`. An opposite edge that would be crossed goes to its end of the room.
  func setting(_ edge: SelectionEdge, of selection: Selection, from other: Selection) -> Selection {
    guard other.start < room.upperBound, other.end > room.lowerBound else { return selection }
    let all = index.selection(start: room.lowerBound, end: room.upperBound)
    let inside = other.start < room.lowerBound ? other.replacing(.start, from: all) : other
    let wanted = inside.end > room.upperBound ? inside.replacing(.end, from: all) : inside
    let isCrossed = edge == .start ? !wanted.begins(before: selection) : !selection.begins(before: wanted)
    return fitting((isCrossed ? all : selection).replacing(edge, from: wanted), keeping: edge)
  }

  private func starts(endingAt end: Time) -> ClosedRange<Time> {
    max(room.lowerBound, end - maximum)...max(room.lowerBound, end - minimum)
  }

  private func ends(startingAt start: Time) -> ClosedRange<Time> {
    min(room.upperBound, start + minimum)...min(room.upperBound, start + maximum)
  }
}

extension Selection {
  /// Takes one edge from `other`; all of `other` if the edges would cross.
  func replacing(_ edge: SelectionEdge, from other: Selection) -> Selection {
    let head = edge == .start ? other : self
    let tail = edge == .start ? self : other
    guard head.begins(before: tail) else { return other }
    return Selection(frames: head.frames.lowerBound..<tail.frames.upperBound, start: head.start, end: tail.end)
  }

  /// Whether there is anything from this one's start to the end of `other`.
  fileprivate func begins(before other: Selection) -> Bool {
    frames.lowerBound < other.frames.upperBound && start <= other.end
  }
}
