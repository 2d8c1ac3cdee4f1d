/// What a call to `TrimTimeline` changed.
public enum TimelineChange: Equatable, Sendable {
  case selectionChanged(start: Time, end: Time)
  case timeChanged(Time, frame: Int)
  case dragEnded
}

/// The playhead, the selection and the filmstrip of one clip.
///
/// A value with no clock and no thread of its own: the front end feeds it input and draws what it holds.
public struct TrimTimeline: Sendable {
  public private(set) var configuration: TimelineConfiguration
  public internal(set) var selection: Selection
  public internal(set) var viewport: StripViewport
  /// The playhead.
  public private(set) var frame: Int
  public private(set) var time: Time

  var rules: TrimRules
  var drag: Drag? = nil
  /// A run of scrolls that carries the selection: measured from its start, and undone as one step.
  var carry: (origin: Selection, offset: Time)? = nil
  private var history: UndoHistory<Selection> = UndoHistory()

  /// Starts with `selection` (default: the whole clip) fitted to the limits, and the playhead at its start.
  public init(index: FrameIndex, selection: Selection? = nil, configuration: TimelineConfiguration = .init()) {
    self.configuration = configuration
    rules = TrimRules(index: index, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
    self.selection = rules.fitting(selection ?? index.everything, keeping: .start)
    viewport = StripViewport(duration: index.duration, width: max(1, configuration.stripWidth))
    (frame, time) = (self.selection.frames.lowerBound, self.selection.start)
    zoomToFit()
  }

  public var index: FrameIndex { rules.index }

  /// The thumbnails in view, and those within `margin` pixels of it.
  public func tiles(margin: Double = 0) -> [StripTile] {
    viewport.tiles(of: index, tileWidth: max(1, configuration.tileWidth), margin: margin)
  }

  /// Takes new sizes or limits, as after a resize.
  @discardableResult
  public mutating func configure(_ configuration: TimelineConfiguration) -> [TimelineChange] {
    reporting {
      $0.configuration = configuration
      $0.rules = TrimRules(index: $0.index, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
      $0.viewport.width = max(1, configuration.stripWidth)
      $0.selection = $0.rules.fitting($0.selection, keeping: .start)
      $0.zoom(by: 1, aboutX: 0)
    }
  }

  /// Swaps an estimated index for a better one of the same clip. Times stay; edges move to real frame boundaries.
  @discardableResult
  public mutating func refine(_ refined: FrameIndex) -> [TimelineChange] {
    let estimate = self
    let rules = TrimRules(index: refined, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
    func carried(_ old: Selection) -> Selection {
      rules.fitting(refined.selection(like: old, of: estimate.index), keeping: .start)
    }
    return reporting {
      ($0.rules, $0.selection, $0.carry) = (rules, carried($0.selection), nil)
      $0.history.update(carried)
      $0.drag?.origin = carried(estimate.drag?.origin ?? estimate.selection)
      $0.viewport = StripViewport(duration: refined.duration, width: estimate.viewport.width)
      $0.show(estimate.viewport)
      $0.movePlayhead(to: .time(estimate.time))
    }
  }

  /// Moves the playhead, which may leave the selection but not the clip.
  @discardableResult
  public mutating func seek(to position: Position) -> [TimelineChange] {
    reporting { $0.movePlayhead(to: position) }
  }

  /// Replaces the selection, fitted to the limits.
  @discardableResult
  public mutating func select(_ wanted: Selection) -> [TimelineChange] {
    editing { $0.selection = $0.rules.fitting(wanted, keeping: .start) }
  }

  /// Makes the playhead's frame the first or the last one kept.
  @discardableResult
  public mutating func mark(_ edge: SelectionEdge) -> [TimelineChange] {
    editing { $0.selection = $0.rules.marking(edge, of: $0.selection, at: $0.frame) }
  }

  @discardableResult
  public mutating func undo() -> [TimelineChange] {
    restoring { $0.undo(from: $1) }
  }

  @discardableResult
  public mutating func redo() -> [TimelineChange] {
    restoring { $0.redo(from: $1) }
  }

  mutating func movePlayhead(to position: Position) {
    frame = index.frame(at: position)
    time = index.start(of: frame)
    if case .time(let wanted) = position, wanted - time > .tolerance { time = min(wanted, index.duration) }
  }

  mutating func recordEdit(from previous: Selection) {
    if previous != selection { history.record(previous, depth: configuration.undoDepth) }
  }

  mutating func reporting(_ change: (inout TrimTimeline) -> Void) -> [TimelineChange] {
    let before = (selection: selection, time: time, frame: frame)
    change(&self)
    var changes: [TimelineChange] = []
    if selection != before.selection { changes.append(.selectionChanged(start: selection.start, end: selection.end)) }
    if time != before.time || frame != before.frame { changes.append(.timeChanged(time, frame: frame)) }
    return changes
  }

  /// A drag owns the selection until it ends, so other edits are ignored meanwhile.
  private mutating func editing(_ change: (inout TrimTimeline) -> Void) -> [TimelineChange] {
    guard drag?.part.editsSelection != true else { return [] }
    let previous = selection
    carry = nil
    defer { recordEdit(from: previous) }
    return reporting(change)
  }

  private mutating func restoring(_ step: (inout UndoHistory<Selection>, Selection) -> Selection?) -> [TimelineChange] {
    guard drag?.part.editsSelection != true, let restored = step(&history, selection) else { return [] }
    carry = nil
    return reporting { $0.selection = $0.rules.fitting(restored, keeping: .start) }
  }
}
