/// What a call to `TrimTimeline` changed.
public enum TimelineChange: Equatable, Sendable {
  case selectionChanged(start: Time, end: Time)
  /// `ranges` has changed, and there are or were several.
  case rangesChanged
  case timeChanged(Time, frame: Int)
  case dragEnded
}

/// The playhead, the ranges to keep and the filmstrip of one clip.
///
/// A value with no clock and no thread of its own: the front end feeds it input and draws what it holds.
public struct TrimTimeline: Sendable {
  public private(set) var configuration: TimelineConfiguration

  public internal(set) var viewport: StripViewport
  /// The playhead.
  public private(set) var frame: Int
  public private(set) var time: Time

  /// Frames that a handle snaps to before any other, such as scene changes. Ascending.
  package var landmarks: [Int] = []
  /// The frames at which another file begins, ascending. Drags snap to them, and no thumbnail lies across one.
  package var boundaries: [Int] = []

  var rules: TrimRules
  var kept: RangeSet
  var drag: Drag? = nil
  /// A run of scrolls that carries the selection: measured from its start, and undone as one step.
  var carry: (origin: Selection, offset: Time)? = nil
  private var history: UndoHistory<RangeSet> = UndoHistory()

  /// Starts with these ranges, tidied as by `setRanges`, and the playhead at the start of the first.
  public init(index: FrameIndex, ranges: [KeptRange] = [], configuration: TimelineConfiguration = .init()) {
    self.configuration = configuration
    rules = TrimRules(index: index, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
    kept = RangeSet(ranges, rules: rules, activeAt: .zero)
    viewport = StripViewport(duration: index.duration, width: max(1, configuration.stripWidth))
    frame = kept.selection.frames.lowerBound
    time = kept.selection.start
    zoomToFit()
  }

  public var index: FrameIndex { rules.index }

  /// The active one of `ranges`, which has the handles.
  public internal(set) var selection: Selection {
    get { kept.selection }
    set { kept.selection = newValue }
  }

  /// The playhead's frame alone.
  package var playheadFrame: Selection { index.selection(of: frame..<frame + 1) }

  var activeRules: TrimRules { rules.confined(to: kept.room(in: index)) }

  /// The thumbnails in view, and those within `margin` pixels of it.
  public func tiles(margin: Double = 0) -> [StripTile] {
    viewport.tiles(of: index, tileWidth: max(1, configuration.tileWidth), margin: margin, boundaries: boundaries)
  }

  /// Takes new sizes or limits, as after a resize.
  @discardableResult
  public mutating func configure(_ configuration: TimelineConfiguration) -> [TimelineChange] {
    reporting {
      $0.configuration = configuration
      $0.rules = TrimRules(index: $0.index, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
      $0.viewport.width = max(1, configuration.stripWidth)
      $0.kept = $0.fitted($0.kept)
      $0.zoom(by: 1, aboutX: 0)
    }
  }

  /// Swaps an estimated index for a better one of the same clip. Times stay; edges move to real frame boundaries.
  @discardableResult
  public mutating func refine(_ refined: FrameIndex) -> [TimelineChange] {
    let estimate = self
    let rules = TrimRules(index: refined, minimum: configuration.minimumLength, maximum: configuration.maximumLength)
    func carried(_ old: Selection) -> Selection { refined.selection(like: old, of: estimate.index) }
    func carried(_ old: RangeSet) -> RangeSet {
      RangeSet(
        old.all.map { $0.with(carried($0.selection)) }, rules: rules,
        activeAt: carried(old.selection).start
      ).inheriting(from: old)
    }
    return reporting {
      $0.rules = rules
      $0.kept = carried($0.kept)
      $0.carry = nil
      $0.history.update(carried)
      $0.drag?.origin = carried(estimate.drag?.origin ?? estimate.kept)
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

  /// Replaces the selection, fitted to the limits. Other ranges that it overlaps become part of it.
  @discardableResult
  public mutating func select(_ wanted: Selection) -> [TimelineChange] {
    var all = ranges
    all[activeRange].selection = wanted
    return editing { $0.kept = RangeSet(all, rules: $0.rules, activeAt: wanted.start) }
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

  mutating func recordEdit(from previous: RangeSet) {
    if !previous.isSameEdit(as: kept) { history.record(previous, depth: configuration.undoDepth) }
  }

  /// Makes a change, and returns what it came to.
  mutating func reporting(_ change: (inout TrimTimeline) -> Void) -> [TimelineChange] {
    let before = (selection: selection, ranges: ranges, order: kept.order, time: time, frame: frame)
    change(&self)
    var changes: [TimelineChange] = []
    if selection != before.selection { changes.append(.selectionChanged(start: selection.start, end: selection.end)) }
    let areSeveral = ranges.count + before.ranges.count > 2
    if (ranges != before.ranges && areSeveral) || kept.order != before.order { changes.append(.rangesChanged) }
    if time != before.time || frame != before.frame { changes.append(.timeChanged(time, frame: frame)) }
    return changes
  }

  /// Changes the ranges. Their order follows.
  mutating func editing(_ change: (inout TrimTimeline) -> Void) -> [TimelineChange] {
    recording { timeline in
      let previous = timeline.kept
      change(&timeline)
      timeline.kept = timeline.kept.inheriting(from: previous)
    }
  }

  /// Makes one step of undo. A drag owns the selection until it ends, so other edits are ignored meanwhile.
  mutating func recording(_ change: (inout TrimTimeline) -> Void) -> [TimelineChange] {
    guard drag?.part.editsSelection != true else { return [] }
    let previous = kept
    carry = nil
    defer { recordEdit(from: previous) }
    return reporting(change)
  }

  /// Whether a range may have this length.
  package func allows(_ selection: Selection) -> Bool { rules.allows(selection) }

  private mutating func restoring(_ step: (inout UndoHistory<RangeSet>, RangeSet) -> RangeSet?) -> [TimelineChange] {
    guard drag?.part.editsSelection != true, let restored = step(&history, kept) else { return [] }
    carry = nil
    return reporting { $0.kept = $0.fitted(restored) }
  }

  private func fitted(_ set: RangeSet) -> RangeSet {
    RangeSet(set.all, rules: rules, activeAt: set.selection.start).inheriting(from: set)
  }
}
