/// What a drag on the timeline holds.
public enum TimelinePart: Hashable, Sendable {
  case handle(SelectionEdge)
  /// The whole selection, by a rail or a label.
  case selection
  /// The playhead, anywhere on the thumbnails.
  case playhead
  /// The strip itself, which scrolls.
  case strip

  var editsSelection: Bool { self != .playhead }
}

extension TrimTimeline {
  struct Drag: Sendable {
    let part: TimelinePart
    /// The time under the pointer at the press, so that what it holds does not jump.
    let grabbed: Time
    let playhead: Time
    var origin: RangeSet
    var x: Double
    /// A press alone changes no edge, and never scrolls.
    var hasMoved: Bool = false
    var snaps: Bool = false
  }

  public var draggedPart: TimelinePart? { drag?.part }
  package var isDraggingHandle: Bool { if case .handle = drag?.part { true } else { false } }

  /// With the ranges that the drag under way began with. Nil unless that drag can change them.
  package var beforeDrag: TrimTimeline? {
    guard let drag, drag.part.editsSelection else { return nil }
    var earlier = self
    earlier.kept = drag.origin
    return earlier
  }

  /// The span that the handles can cover during a handle drag.
  public var reach: ClosedRange<Time>? {
    guard isDraggingHandle else { return nil }
    let earliest = activeRules.reach(of: .start, in: selection).lowerBound
    let latest = activeRules.reach(of: .end, in: selection).upperBound
    return min(earliest, selection.start)...max(latest, selection.end)
  }

  /// Where the playhead was when a handle was taken. The handle snaps to it.
  public var restingPlayhead: Time? { isDraggingHandle ? drag?.playhead : nil }

  @discardableResult
  public mutating func beginDrag(of part: TimelinePart, atX x: Double) -> [TimelineChange] {
    guard drag == nil else { return [] }
    drag = Drag(part: part, grabbed: viewport.time(atX: x), playhead: time, origin: kept, x: x)
    carry = nil
    return reporting {
      if case .handle(let edge) = part { $0.showEdge(edge) }
      if part == .playhead { $0.followPointer() }
    }
  }

  /// With `snapping`, a handle that comes near a keyframe or the playhead lands on it.
  @discardableResult
  public mutating func drag(toX x: Double, snapping: Bool = false) -> [TimelineChange] {
    guard let previous = drag?.x, x != previous else { return [] }
    drag?.x = x
    drag?.hasMoved = true
    drag?.snaps = snapping
    return reporting {
      if $0.drag?.part == .strip {
        $0.slide(by: $0.viewport.length(ofPixels: previous - x))
      } else {
        $0.followPointer()
      }
    }
  }

  /// Whether a drag is beyond the strip's edge with somewhere to go. Call `advanceEdgeScroll` while it is.
  public var isEdgeScrolling: Bool { edgeScrollSpeed != 0 }

  @discardableResult
  public mutating func advanceEdgeScroll(by elapsed: Time) -> [TimelineChange] {
    guard isEdgeScrolling else { return [] }
    return reporting {
      $0.viewport.scroll(to: $0.viewport.time(atX: $0.edgeScrollSpeed * elapsed.seconds))
      $0.followPointer()
    }
  }

  @discardableResult
  public mutating func endDrag() -> [TimelineChange] {
    guard let ended = drag else { return [] }
    drag = nil
    carry = nil
    if ended.part.editsSelection { recordEdit(from: ended.origin) }
    return [.dragEnded]
  }

  /// Ends a drag and puts the selection and the playhead back.
  @discardableResult
  public mutating func cancelDrag() -> [TimelineChange] {
    guard let ended = drag else { return [] }
    drag = nil
    carry = nil
    return reporting {
      if ended.part.editsSelection { $0.kept = ended.origin }
      $0.movePlayhead(to: .time(ended.playhead))
    } + [.dragEnded]
  }

  /// Pixels a second; negative towards the start.
  private var edgeScrollSpeed: Double {
    guard let drag, drag.hasMoved, drag.part != .strip else { return 0 }
    var bounds = Time.zero...index.duration
    if case .handle(let edge) = drag.part { bounds = activeRules.reach(of: edge, in: selection) }
    let beyond = drag.x - drag.x.clamped(to: 0...viewport.width)
    guard beyond < 0 ? viewport.start > bounds.lowerBound : viewport.end < bounds.upperBound else { return 0 }
    let fastest = abs(configuration.edgeScrollMaximumSpeed)
    return (beyond * configuration.edgeScrollGain).clamped(to: -fastest...fastest)
  }

  /// The boundary or the landmark that a drag to `time` snaps to.
  ///
  /// A boundary reaches further, as missing it leaves a flash of the other file.
  package func landmark(near time: Time, besides origin: Time? = nil) -> Time? {
    let frame = index.frame(at: time)
    func distance(_ target: Time) -> Time { max(target - time, time - target) }
    func nearest(of frames: [Int], reach: Double) -> Time? {
      let limit = viewport.length(ofPixels: configuration.snapDistance * reach)
      let passed = frames.countLeading { $0 <= frame }
      return frames[(passed - 1..<passed + 1).clamped(to: frames.indices)].map(index.start(of:))
        .filter { $0 != origin && distance($0) <= limit }.min { distance($0) < distance($1) }
    }
    let boundary = nearest(of: boundaries, reach: 3)
    guard let landmark = nearest(of: landmarks, reach: 2) else { return boundary }
    return boundary.flatMap { distance($0) <= distance(landmark) ? $0 : nil } ?? landmark
  }

  /// The edge's own time is left out, or the smallest corrections would be impossible.
  private func snapTarget(for edge: SelectionEdge, near time: Time, in drag: Drag) -> Time? {
    guard drag.snaps else { return nil }
    let limit = viewport.length(ofPixels: configuration.snapDistance)
    let origin = drag.origin.selection.time(of: edge)
    func distance(_ target: Time) -> Time { max(target - time, time - target) }
    let frame = index.frame(at: time)
    if let landmark = landmark(near: time, besides: origin) { return landmark }
    let keyframes = [index.keyframe(atOrBefore: frame), index.keyframe(after: frame) ?? index.frameCount].map(
      index.start(of:))
    // Where keyframes crowd, snapping would leave nowhere else to stop.
    let areSparse = keyframes[1] - keyframes[0] >= limit * 4
    let playhead = index.start(of: index.frame(at: drag.playhead) + (edge == .start ? 0 : 1))
    return ([playhead] + (areSparse ? keyframes : [])).filter { $0 != origin && distance($0) <= limit }
      .min { distance($0) < distance($1) }
  }

  private mutating func followPointer() {
    guard let drag else { return }
    let pointed = viewport.time(atX: drag.x)
    switch drag.part {
    case .handle(let edge):
      // The edge stays in view, so that the handle can be seen while the strip scrolls under it.
      let free = drag.origin.selection.time(of: edge) + pointed - drag.grabbed
      let wanted = snapTarget(for: edge, near: free, in: drag) ?? free
      let reach = activeRules.reach(of: edge, in: selection)
      let visible = index.boundary(near: wanted, within: viewport.start...viewport.end)
      selection = activeRules.dragging(edge, of: selection, to: visible.clamped(to: reach))
      showEdge(edge)
    case .selection:
      let origin = drag.origin.selection
      let offset = pointed - drag.grabbed
      let snapped = (drag.snaps ? [origin.start, origin.end] : []).lazy.compactMap { [self] edge in
        landmark(near: edge + offset, besides: edge).map { $0 - edge }
      }
      moveSelection(origin, by: snapped.first ?? offset)
    case .playhead:
      movePlayhead(to: .time(pointed.clamped(to: viewport.start...viewport.end)))
    case .strip:
      break
    }
  }
}
