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
    var origin: Selection
    var x: Double
    /// A press alone changes no edge, and never scrolls.
    var hasMoved: Bool = false
  }

  public var draggedPart: TimelinePart? { drag?.part }

  /// The span that the handles can cover during a handle drag.
  public var reach: ClosedRange<Time>? {
    guard case .handle = drag?.part else { return nil }
    let (earliest, latest) = (
      rules.reach(of: .start, in: selection).lowerBound, rules.reach(of: .end, in: selection).upperBound
    )
    return min(earliest, selection.start)...max(latest, selection.end)
  }

  /// A handle's left and right side. Handles stand outside the selection; nil when scrolled out of view.
  public func extent(ofHandle edge: SelectionEdge) -> ClosedRange<Double>? {
    let x = viewport.x(of: edge == .start ? selection.start : selection.end)
    guard x >= -0.5, x <= viewport.width + 0.5 else { return nil }
    let width = max(0, configuration.handleWidth)
    return edge == .start ? x - width...x : x...x + width
  }

  /// What a press takes, at a point measured from the strip's top left corner.
  public func part(atX x: Double, y: Double) -> TimelinePart? {
    let (margin, height) = (configuration.grabMargin, configuration.stripHeight)
    guard y >= -margin, y <= height + margin else { return nil }
    let handles = [SelectionEdge.start, .end].compactMap { edge in
      extent(ofHandle: edge).map { (edge: edge, distance: abs(x - x.clamped(to: $0))) }
    }
    if let nearest = handles.min(by: { $0.distance < $1.distance }), nearest.distance <= margin {
      return .handle(nearest.edge)
    }
    guard x >= 0, x <= viewport.width else { return nil }
    let rail = configuration.railHeight + margin / 2
    let isOnRail =
      (y <= rail || y >= height - rail) && (selection.start...selection.end).contains(viewport.time(atX: x))
    return isOnRail ? .selection : .playhead
  }

  @discardableResult
  public mutating func beginDrag(of part: TimelinePart, atX x: Double) -> [TimelineChange] {
    guard drag == nil else { return [] }
    drag = Drag(part: part, grabbed: viewport.time(atX: x), playhead: time, origin: selection, x: x)
    carry = nil
    return reporting {
      if case .handle(let edge) = part { $0.showEdge(edge) }
      if part == .playhead { $0.followPointer() }
    }
  }

  @discardableResult
  public mutating func drag(toX x: Double) -> [TimelineChange] {
    guard let previous = drag?.x, x != previous else { return [] }
    drag?.x = x
    drag?.hasMoved = true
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
    (drag, carry) = (nil, nil)
    if ended.part.editsSelection { recordEdit(from: ended.origin) }
    return [.dragEnded]
  }

  /// Ends a drag and puts the selection and the playhead back.
  @discardableResult
  public mutating func cancelDrag() -> [TimelineChange] {
    guard let ended = drag else { return [] }
    (drag, carry) = (nil, nil)
    return reporting {
      if ended.part.editsSelection { $0.selection = ended.origin }
      $0.movePlayhead(to: .time(ended.playhead))
    } + [.dragEnded]
  }

  /// Pixels a second; negative towards the start.
  private var edgeScrollSpeed: Double {
    guard let drag, drag.hasMoved, drag.part != .strip else { return 0 }
    var bounds = Time.zero...index.duration
    if case .handle(let edge) = drag.part { bounds = rules.reach(of: edge, in: selection) }
    let beyond = drag.x - drag.x.clamped(to: 0...viewport.width)
    guard beyond < 0 ? viewport.start > bounds.lowerBound : viewport.end < bounds.upperBound else { return 0 }
    let fastest = abs(configuration.edgeScrollMaximumSpeed)
    return (beyond * configuration.edgeScrollGain).clamped(to: -fastest...fastest)
  }

  private mutating func followPointer() {
    guard let drag else { return }
    let pointed = viewport.time(atX: drag.x)
    switch drag.part {
    case .handle(let edge):
      // The edge stays in view, so that the handle can be seen while the strip scrolls under it.
      let wanted = (edge == .start ? drag.origin.start : drag.origin.end) + pointed - drag.grabbed
      let reach = rules.reach(of: edge, in: selection)
      let visible = index.boundary(near: wanted, within: viewport.start...viewport.end)
      selection = rules.dragging(edge, of: selection, to: visible.clamped(to: reach))
      showEdge(edge)
    case .selection:
      moveSelection(drag.origin, by: pointed - drag.grabbed)
    case .playhead:
      movePlayhead(to: .time(pointed.clamped(to: viewport.start...viewport.end)))
    case .strip:
      break
    }
  }
}
