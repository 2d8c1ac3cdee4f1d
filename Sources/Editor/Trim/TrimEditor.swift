import EditModel
import GestureModel
import Support
import TimelineModel

/// The screen that plays one file and trims it. It joins parts that each have one job, and they do the work.
package struct TrimEditor: ScreenContent {
  package internal(set) var playlist: Playlist = Playlist()
  package internal(set) var player: Player
  package internal(set) var pointer: TrimPointer = TrimPointer()
  package internal(set) var controls: ControlsVisibility = ControlsVisibility()
  package internal(set) var findings: Findings
  package private(set) var layout: TrimLayout
  /// The frames whose thumbnails the open sheet shows.
  package private(set) var sheetFrames: [Int] = []
  var timeEntry: TimeEntry?
  package internal(set) var comparison: Comparison?
  /// How many have been begun.
  var comparisonCount: Int = 0
  /// What the empty window offers.
  var recent: [RecentEdit] = []

  init(in context: Context) {
    player = Player(rate: context.options.rate)
    findings = Findings(context.options)
    layout = TrimLayout(clip: nil, isLoading: false, in: context)
  }

  package var clip: Clip? { player.clip }
  package var queue: PlayQueue { playlist.queue }

  /// Nil while files are opening, when the clip on screen is not yet what the user has asked for.
  var readyClip: Clip? { playlist.loader.isReady ? clip : nil }
  package var effectLayout: EffectLayout? { clip.map { EffectLayout(clip: $0, layout: layout) } }
  package var findDemand: FindDemand { findings.demand(for: clip?.edit) }

  /// The posters that the empty window shows. Nil while there is a video, or one is opening.
  package var welcomePosters: [FilePath]? { layout.welcome.map { recent.prefix($0.tileCount).compactMap(\.poster) } }

  /// What to offer again in an empty window. A video that others have been inserted beside counts as a join.
  package var openOrigin: EditOrigin? {
    guard let clip = readyClip else { return nil }
    if case .video(let path) = clip.origin, clip.files.count > 1 { return .join([path]) }
    return clip.origin
  }

  var title: String? {
    guard let clip, !clip.source.isSavedEdit else { return queue.currentFile?.local.name.description }
    let others = clip.files.count > 1 ? " and \(clip.files.count - 1) more" : ""
    return clip.files[0].path.local.name.description + others
  }

  var isHolding: Bool { pointer.isHolding }
  var isTracking: Bool { pointer.isTracking }

  var focusedField: TextField? {
    get { timeEntry?.field ?? clip?.labelEntry?.field }
    set {
      guard let newValue else { return }
      if timeEntry != nil { timeEntry?.field = newValue } else { player.clip?.labelEntry?.field = newValue }
    }
  }

  var focusedBox: (scene: FieldScene, rect: Rect)? {
    timeEntry.flatMap { entry in layout.controls[.time(entry.label)].map { (entry.scene, $0) } }
  }

  var summary: ScreenSummary {
    ScreenSummary(
      queue: queue, clip: clip, video: layout.video, panel: layout.panel, strip: layout.strip,
      menuButton: layout.controls[.sheet(.menu)],
      nearbyFile: queue.currentFile, findings: findings)
  }

  // MARK: Time and layout

  mutating func arrange(in context: inout Context) {
    layout = TrimLayout(
      clip: clip, isLoading: playlist.isLoading, recentCount: recent.count, comparison: comparison, in: context)
    pointer.gestures.configure(for: layout)
    guard let limits = clip?.timeline.configuration else { return }
    let configuration = layout.timelineConfiguration(from: limits)
    if configuration != limits { player.trim(in: &context) { $0.configure(configuration) } }
  }

  mutating func advance(by elapsed: Duration, in context: inout Context) {
    if !controlsMayHide(in: context) { controls.noteUse(at: context.now) }
    if let ending = player.advance(to: context.now) { finishPlaying(at: ending, in: &context) }
    player.advanceEdgeScroll(by: elapsed, in: &context)
  }

  mutating func settle(in context: inout Context) {
    settleComparison(in: &context)
    findings.follow(playlist.isLoading ? nil : clip, in: &context)
    if playlist.loader.isReady { findings.settle(player: &player, isHolding: isHolding, in: &context) }
    // Beside the export sheet a drag on the picture crops, which must not pass for hiding.
    if context.sheet != nil, clip?.armedTool != nil, !isHolding { player.clip?.armedTool = nil }
    pointer.passOnLongPress(player: &player, layout: layout, in: &context)
    pointer.gestures.settle(player: &player, layout: layout, in: &context)
    if !pointer.holdsPlayhead, playlist.loader.isReady {
      player.startIfCued(loops: loopsRanges(in: context), in: context)
    }
    player.scrubber.follow((clip?.timeline).flatMap(pointer.heldSpot(in:)), in: context)
    player.settleFollowing(in: &context)
    rememberEdit(in: &context)
    lookUpVerdicts(in: &context)
    sheetFrames = context.sheet?.frames ?? []
    arrange(in: &context)
    pointer.updateHover(clip: clip, layout: layout, areControlsShown: controls.areVisible || clip == nil, in: context)
    if controlsMayHide(in: context) { controls.hideIfDue(in: context) }
  }

  func deadline(in context: Context) -> Duration? {
    let now = context.now
    let waits = [
      player.transport.isPlaying && clip?.pointsOnHeldFrame == true ? now + .animationStep : nil,
      controls.deadline(mayHide: controlsMayHide(in: context), in: context), pointer.hover.deadline,
      playlist.placardTime, pointer.skimmer.deadline, pointer.panelHover.deadline, pointer.effectHover.deadline,
      pointer.longPressTime(layout: layout, in: context),
    ]
    return [waits.earliest(after: now), player.deadline(after: now), pointer.gestures.deadline(in: context)]
      .compactMap(\.self).min()
  }

  // MARK: Input

  mutating func type(_ chord: KeyChord, text: String, in context: inout Context) -> Bool {
    if clip?.labelEntry != nil { return player.typeLabel(chord, text: text, in: &context) }
    guard let outcome = timeEntry?.handle(chord, text: text, player: &player, in: &context) else { return false }
    switch outcome {
    case .goesOn: break
    case .ended, .endedByCommand: timeEntry = nil
    case .movesOn(let label):
      timeEntry = nil
      beginTyping(label, in: &context)
    }
    return outcome != .endedByCommand
  }

  mutating func finishTyping(forPressAt point: Point, in context: inout Context) -> Bool {
    player.finishLabel(in: &context)
    guard let label = timeEntry?.label else { return true }
    if layout.control(at: point) == .time(label) { return false }
    timeEntry?.commit(to: &player, in: &context)
    timeEntry = nil
    return true
  }

  mutating func beginTyping(_ label: TimeLabel, in context: inout Context) {
    guard let timeline = clip?.timeline, layout.controls[.time(label)] != nil else { return }
    player.pause()
    controls.reveal(in: context)
    timeEntry = TimeEntry(label, in: timeline, format: context.look.timeFormat)
  }

  mutating func press(_ button: PointerButton, at point: Point, in context: inout Context) {
    pointer.press(
      button, at: point, player: &player, layout: layout, areControlsShown: controls.areVisible, in: &context)
  }

  mutating func move(from previous: Point?, to point: Point, in context: inout Context) {
    if point != previous, !pointer.gestures.isTracking { controls.revealIfDeliberate(moveTo: point, in: context) }
    pointer.move(to: point, player: &player, layout: layout, in: &context)
  }

  mutating func release(_ button: PointerButton, at point: Point, in context: inout Context) {
    pointer.release(button, at: point, player: &player, layout: layout, in: &context)
  }

  mutating func cancelHold(in context: inout Context) {
    context.pointer.press = nil
    pointer.cancel(player: &player, layout: layout, in: &context)
  }

  mutating func scroll(_ scroll: Scroll, in context: inout Context) {
    guard clip != nil else { return }
    controls.reveal(in: context)
    pointer.scroll(scroll, player: &player, layout: layout, in: &context)
  }

  // MARK: What follows from the state

  func scene(in context: Context) -> ScreenScene { .trim(TrimScene(self, in: context)) }
  func holdProgress(in context: Context) -> Double { pointer.gestures.holdProgress(in: context) }

  func messageScene(in context: Context) -> MessageScene {
    let tooltip = pointer.tooltip(player: player, layout: layout, isTyping: timeEntry != nil, in: context)
    // Notices stand above the upper row of buttons.
    return MessageScene(
      in: context, stage: layout.messageArea, heading: layout.heading,
      controlRow: layout.comparison?.bar ?? layout.controlRow, panel: layout.panel,
      tooltip: tooltip, tip: pointer.tip(player: player, in: context),
      noticeVisibility: pointer.gestures.visibilityBesideRewind(at: context.now))
  }

  func cursor(in context: Context) -> Cursor {
    pointer.cursor(player: player, layout: layout, areControlsShown: controls.areVisible, in: context)
  }

  func exportOrder(to path: FilePath?, in context: Context) -> Result<ExportOrder, Failure> {
    guard let clip = readyClip else { return .failure(Failure("no video is ready")) }
    guard !findings.isAboutToEdit else { return .failure(Failure("an edit is still waiting for a search to end")) }
    if let awaited = clip.awaitedSound { return .failure(Failure("an edit is not ready: \(awaited)")) }
    return ExportOrder.of(
      clip, choices: clip.info.export, subtitles: findings.subtitles, to: path, options: context.options)
  }

  /// The controls stay while they are in use, and while the video is paused.
  private func controlsMayHide(in context: Context) -> Bool {
    let isPointedAt = context.pointer.position.map(layout.isOverControls) ?? false
    let areInUse = isHolding || isPointedAt || timeEntry != nil || context.sheet != nil
    return player.transport.isPlaying && clip != nil && !areInUse && !context.exportButton.isUnderWay
  }

  /// In a queue only ranges that the user has edited loop, so that the other files get their turn.
  ///
  /// While it is being sorted all do, as a verdict must not meet a file that has only just taken over.
  private func loopsRanges(in context: Context) -> Bool {
    guard let clip else { return false }
    if queue.isBeingSorted { return true }
    if queue.entries.count > 1 { return !clip.keepsEverything && clip.document.isEdited }
    return !clip.keepsEverything || context.options.loops
  }

  private mutating func finishPlaying(at ending: Player.Ending, in context: inout Context) {
    if player.finishAudition(in: &context) { return }
    if pointer.gestures.isShuttling || !ending.isForwards {
      player.seek(to: .frame(ending.frame), in: &context)
      if pointer.gestures.isShuttling { player.transport.set(playing: false) } else { player.pause() }
      return
    }
    if let file = queue.currentFile { context.run(.announce(.ended(file))) }
    // Moving on would take the file from under what the user is doing with it.
    let isInUse =
      context.sheet?.concernsClip == true || timeEntry != nil || playlist.boardCell != nil || queue.isBeingSorted
      || comparison != nil
    if !isInUse, let next = queue.neighbour(1, wrapping: context.options.loops) {
      player.seekToFirstRange(in: &context)
      return load(next, in: &context)
    }
    // A looping queue can be down to one file that opens.
    if context.options.loops { player.transport.cue() } else { player.pause() }
    player.seekToFirstRange(in: &context)
  }
}
