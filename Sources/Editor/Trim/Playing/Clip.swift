import EditModel
import Support
import TimelineModel

/// An open document on the frames of its files. All else here is derived from its edit, or is about looking at it.
package struct Clip: Sendable {
  var origin: EditOrigin
  private(set) var document: Document
  /// Every video that has opened for it, also those that only undo would bring back.
  private(set) var videos: [FilePath: OpenedVideo]
  /// One for each source.
  package private(set) var files: [ClipFile] = []
  /// Where the files lie on the timeline's clock.
  package private(set) var join: Join
  package internal(set) var info: ClipInfo
  /// The playhead and the view. Its ranges follow the edit's, and are changed only through `trim` and `replaceRanges`.
  package private(set) var timeline: TrimTimeline
  /// The edit, on the clocks of its sources.
  package private(set) var composition: Composition = Composition([Segment]())
  /// The same on the timeline's clock, as if the files were one. Playing reads this.
  package private(set) var joinedComposition: Composition = Composition([Segment]())
  package private(set) var effects: EditEffects = EditEffects()
  /// Without what a drag has done to them so far.
  private(set) var committedEffects: EditEffects = EditEffects()
  /// On the timeline's clock, in order.
  package private(set) var markers: [Marker] = []
  /// In playing order.
  package private(set) var joins: [ShownJoin] = []
  /// What the command line said that did not fit.
  private(set) var mistakes: [EditSketch.Mistake] = []

  package internal(set) var audioTrack: Int
  /// How far the scan is, while the timeline still rests on an estimate.
  package internal(set) var indexing: Double?
  var shownFrame: Int?
  var hasPlayheadMoved: Bool = false
  /// The time of the last split, until another edit follows it.
  var openSplit: Time?
  var selectedEffect: EffectID?
  var armedTool: ArmedTool?
  var labelEntry: LabelEntry?
  var following: FollowingState = FollowingState()
  var sound: SoundState = SoundState()
  /// The place in the playing order that the user last went to, which tells a range's repeats apart.
  var occurrence: Int = 0
  /// Where the edit was last saved.
  var savedPath: FilePath?

  private let options: EditorOptions
  /// What it opened with, for as long as an estimate stands in for the index and nothing has been edited.
  private var untouched: (document: Document, typed: EditSketch, playhead: Position?)?

  /// Nil if the files are too long to lie on one clock.
  init?(
    _ given: Document, from origin: EditOrigin, videos: [FilePath: OpenedVideo], typed: EditSketch,
    options: EditorOptions
  ) {
    document = given
    document.rebase { $0.refitted(to: videos) }
    files = document.committed.sources.map { ClipFile($0, video: videos[$0.path]) }
    guard let join = Join(files) else { return nil }
    self.origin = origin
    self.videos = videos
    self.join = join
    self.options = options
    info = ClipInfo(of: files, from: origin, output: options.output)
    audioTrack = info.defaultAudioTrack
    timeline = TrimTimeline(index: join.index)
    if files.contains(where: { $0.video?.isEstimate == true }) {
      indexing = 0
      untouched = (given, typed, nil)
    }
    let pictures = files.map { [info] in SourcePicture(size: $0.info?.size ?? info.size, kind: $0.info?.kind ?? 0) }
    var mistakes: [EditSketch.Mistake] = []
    document.apply(.implied) { mistakes = typed.apply(to: &$0, in: join, pictures: pictures) }
    self.mistakes = mistakes
    if typed.evensOut, files.count > 1 { sound.measured = 0 }
    if let music = edit.music, music.path != given.edit.music?.path { sound.typed = (music.path, given.edit.music) }
    if let leak = mistakes.first(where: \.leaks) { document.objection = leak.message }
    startTimeline()
  }

  package var edit: Edit { document.edit }

  /// The file that it is named after: its first, or the saved edit that it came from.
  package var source: FilePath { if case .savedEdit(let path) = origin { path } else { files[0].path } }

  /// Until then, frame numbers and keyframes are guesses.
  var isIndexed: Bool { indexing == nil }
  var keepsEverything: Bool {
    timeline.ranges.count == 1 && !timeline.isReordered && timeline.selection == timeline.index.everything
  }

  /// The selection's occurrence: of several, the one that the user went to.
  var activeOccurrence: Int {
    let order = timeline.playingOrder
    let isOwn = order.indices.contains(occurrence) && order[occurrence] == timeline.activeRange
    return isOwn ? occurrence : order.firstIndex(of: timeline.activeRange) ?? 0
  }

  /// Among the selection's rows, the one at the playhead, or else the nearest.
  var activeRow: Int {
    let rows = timeline.rows
    let occurrence = activeOccurrence
    let first = rows.countLeading { $0.occurrence < occurrence }
    let passed = rows[first...].prefix {
      $0.occurrence == occurrence && $0.range.selection.frames.lowerBound <= timeline.frame
    }
    return first + max(0, passed.count - 1)
  }

  /// The source at the playhead.
  var shownSource: SourceID { join.part(ofFrame: timeline.frame).source }
  /// The size at which each source is shown.
  var pictureSizes: [PixelSize] { files.map { $0.info?.size ?? info.size } }
  package var pictureSize: PixelSize { files[shownSource.number].info?.size ?? info.size }
  var crop: PixelRect? { edit.sources[shownSource.number].crop }

  /// For a frame of the timeline, whether it is kept or not.
  package func recipe(ofFrame frame: Int) -> FrameRecipe {
    let part = join.part(ofFrame: frame)
    return composition.effects.recipe(ofFrame: frame - part.firstFrame, of: part.source)
  }

  // MARK: The playhead

  mutating func start(at playhead: Position) {
    timeline.seek(to: playhead)
    untouched?.playhead = playhead
  }

  /// Where the user left it. The range there gets the handles.
  mutating func resume(at time: Time) {
    start(at: .time(time))
    if let range = timeline.ranges.lastIndex(where: { $0.selection.start <= time }) { timeline.activateRange(range) }
  }

  /// For a change of the view or the playhead alone, such as a zoom, of which no observer need hear.
  mutating func look(_ change: (inout TrimTimeline) -> Void) {
    _ = trim { timeline in
      change(&timeline)
      return []
    }
  }

  // MARK: Editing

  /// For a change that may move the selection. Effects that last for exactly the selection then follow it.
  mutating func trim(_ change: (inout TrimTimeline) -> [TimelineChange]) -> [TimelineChange] {
    let before = timeline
    let changes = change(&timeline)
    let isDragging = timeline.beforeDrag != nil
    guard !timeline.hasSameRanges(as: before) || isDragging != (before.beforeDrag != nil) else { return changes }
    let origin = before.beforeDrag ?? before
    let isSameRange = timeline.activeRange == origin.activeRange && timeline.ranges.count == origin.ranges.count
    takeRanges(as: isDragging ? .draft : before.isSliding && timeline.isSliding ? .continued : .new) { [timeline] in
      if isSameRange { $0.moveEffects(from: origin.selection.span, to: timeline.selection.span) }
    }
    return changes
  }

  /// For a change that makes other ranges. The effects stay where they are.
  mutating func replaceRanges(_ change: (inout TrimTimeline) -> [TimelineChange]) -> [TimelineChange] {
    let before = timeline
    let changes = change(&timeline)
    if !timeline.hasSameRanges(as: before) { takeRanges(as: .new) { _ in } }
    return changes
  }

  /// For any other change. A drag of the timeline owns the edit until it ends.
  mutating func apply(_ step: Document.Step = .new, _ change: (inout Edit) -> Void) -> [TimelineChange] {
    changeDocument { $0.apply(step, change) }
  }

  /// For what a search has found or the user has seen, which is no step to undo. What `isFinal` is stored with the edit.
  mutating func learn(isFinal: Bool, _ change: (inout Edit) -> Void) {
    document.rebase { edit in
      var changed = edit
      change(&changed)
      return changed
    }
    if isFinal, document.isEdited { document.markEdited() }
    derive()
  }

  mutating func undo() -> [TimelineChange] { changeDocument { $0.undo() } }
  mutating func redo() -> [TimelineChange] { changeDocument { $0.redo() } }

  /// Makes a change for which these videos had to open.
  mutating func adopt(_ opened: [FilePath: OpenedVideo], making change: (inout Edit) -> Void) -> [TimelineChange] {
    videos.merge(opened) { $1 }
    return changeDocument { [videos] document in
      document.rebase { $0.refitted(to: videos) }
      document.apply { edit in
        change(&edit)
        edit = edit.refitted(to: videos)
      }
    }
  }

  mutating func takeDueSave() -> (edit: Edit, replacing: Edit?)? { document.takeDueSave() }

  /// Swaps the estimate of a single video's index for the exact one.
  mutating func refine(_ exact: FrameIndex) -> [TimelineChange] {
    guard !isIndexed else { return [] }
    let estimate = self
    videos[files[0].path]?.index = exact
    videos[files[0].path]?.isEstimate = false
    if let (document, typed, playhead) = untouched, timeline.draggedPart == nil,
      let placed = Clip(document, from: origin, videos: videos, typed: typed, options: options)
    {
      self = placed
      info = estimate.info
      audioTrack = estimate.audioTrack
      hasPlayheadMoved = estimate.hasPlayheadMoved
      armedTool = estimate.armedTool
      sound.wanted = estimate.sound.wanted
      sound.opened = estimate.sound.opened
      timeline.activateRange(estimate.timeline.activeRange)
      if let playhead = hasPlayheadMoved ? .time(estimate.timeline.time) : playhead { timeline.seek(to: playhead) }
      timeline.show(estimate.timeline.viewport)
      return []
    }
    indexing = nil
    untouched = nil
    shownFrame = nil
    join = Join(exact)
    let changes = timeline.refine(exact)
    document.rebase { $0.refined(from: estimate.join.index, to: exact) }
    // Moving edges to real frames is no edit, but edited ranges are stored again as they now are.
    if document.isEdited { document.markEdited() }
    derive()
    return changes
  }

  // MARK: Following the edit

  private mutating func takeRanges(as step: Document.Step, and change: (inout Edit) -> Void) {
    let before = document.committed
    document.apply(step) { [timeline] edit in
      edit.keep(timeline.rangesInPlayingOrder, in: timeline.index)
      change(&edit)
    }
    if step != .implied, document.committed != before { untouched = nil }
    derive()
  }

  private mutating func changeDocument(_ change: (inout Document) -> Void) -> [TimelineChange] {
    guard timeline.beforeDrag == nil else { return [] }
    let before = self
    change(&document)
    if document.committed != before.document.committed { untouched = nil }
    files = edit.sources.map { ClipFile($0, video: videos[$0.path]) }
    let hasSameFiles = files.elementsEqual(before.files) { $0.path == $1.path && $0.video?.index == $1.video?.index }
    guard hasSameFiles else {
      guard let join = Join(files) else {
        self = before
        return []
      }
      self.join = join
      info = ClipInfo(of: files, from: origin, output: options.output)
      info.export = before.info.export
      shownFrame = nil
      startTimeline()
      timeline.seek(to: .time(before.timeline.time))
      return []
    }
    let changes =
      edit.ranges == before.edit.ranges ? [] : timeline.restoreRanges(playing: playedRanges)
    derive()
    return changes
  }

  /// The edit then has the ranges as the timeline has fitted them to its limits.
  private mutating func startTimeline() {
    let index = join.index
    func length(of limit: Position) -> Time {
      switch limit {
      case .time(let time): time
      case .frame(let count): index.start(of: count)
      }
    }
    var configuration = timeline.configuration
    configuration.minimumLength = options.minimumLength.map(length)
    configuration.maximumLength = options.maximumLength.map(length)
    // The document has the history.
    configuration.undoDepth = 0
    timeline = TrimTimeline(index: index, playing: playedRanges, configuration: configuration)
    timeline.boundaries = join.boundaries
    if timeline.rangesInPlayingOrder == playedRanges { derive() } else { takeRanges(as: .implied) { _ in } }
  }

  /// The edit keeps ranges that overlap as they are until the user changes one, as each piece is retimed by itself.
  private var playedRanges: [KeptRange] { edit.keptRanges(in: join.index).forTimeline(of: join.index) }

  private mutating func derive() {
    let edit = document.edit
    files = edit.sources.map { ClipFile($0, video: videos[$0.path]) }
    effects = edit.effects
    markers = edit.markers
    committedEffects = edit == document.committed ? effects : document.committed.effects
    let ranges = playedRanges
    composition = Composition(ranges, effects: effects, sources: edit.sources, in: join)
    joinedComposition = files.count > 1 ? Composition(ranges, effects: effects, in: Join(join.index)) : composition
    if files.count > 1, !composition.effects.audioDelays.isEmpty {
      // The speaker needs them by the files' own numbers.
      var placed = joinedComposition.effects
      placed.audioDelays = composition.effects.audioDelays
      joinedComposition = Composition(joinedComposition.segments, effects: placed)
    }
    let joinCount = joins.count
    joins = ShownJoin.all(at: edit.editPoints(in: join), of: joinedComposition)
    info.hasMusic = edit.music != nil
    following.pending = document.committed.pendingSearches(in: join)
    following.stopped.formIntersection(following.pending)
    if info.isOfJoin { info.takeFormat(of: files, playing: composition) }
    let isGone =
      switch selectedEffect {
      case .span(let id): effects[id] == nil
      case .crossfade: joins.count != joinCount
      case .music: edit.music == nil
      case .audioDelay(let source): source.number >= files.count
      case .fade, nil: false
      }
    if isGone { selectedEffect = nil }
  }
}

extension Join {
  fileprivate init?(_ files: [ClipFile]) {
    let indexes = files.compactMap(\.index)
    guard indexes.count == files.count, let first = indexes.first else { return nil }
    if indexes.count == 1 { self.init(first) } else { self.init(indexes) }
  }
}

extension [KeptRange] {
  /// A timeline joins ranges that overlap, so they are divided first. Past a limit they are left to it.
  func forTimeline(of index: FrameIndex) -> [KeptRange] { dividedAtOverlaps(in: index, limit: 20_000) ?? self }
}
