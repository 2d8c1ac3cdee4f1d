import EditModel
import Support
import TimelineModel

/// The open clip and its playback. Every edit and every move of the playhead goes through here.
package struct Player: Sendable {
  /// Playback has run out at this frame.
  struct Ending {
    let frame: Int
    let isForwards: Bool
  }

  /// The head start that the sound gets, so that its first samples are not skipped.
  private static let audioLead: Duration = .milliseconds(50)

  package internal(set) var clip: Clip?
  package internal(set) var transport: Transport
  /// How often the playhead has been moved other than by playing.
  package private(set) var seekCount: Int = 0
  var scrubber: Scrubber = Scrubber()

  init(rate: Double) { transport = Transport(rate: rate) }

  /// The latest that was asked for. Playback has its own sound.
  package var snippet: ScrubSnippet? { transport.run == nil ? scrubber.snippet : nil }

  /// How fast the picture moves: the transport's rate, times the edit's own speed at the playhead.
  package var shownRate: Double { transport.rate * (transport.run?.point?.speed ?? 1) }

  mutating func close() {
    clip = nil
    scrubber = Scrubber()
    transport.cue()
  }

  // MARK: Editing

  /// The one way to change the clip's edit or its playhead, so that playback and observers always hear of it.
  mutating func update(in context: inout Context, _ change: (inout Clip) -> [TimelineChange]) {
    guard var changed = clip.take() else { return }
    let (edit, activeRange) = (changed.edit, changed.timeline.activeRange)
    let changes = change(&changed)
    if changed.timeline.activeRange != activeRange || changed.timeline.isDraggingHandle {
      changed.selectedEffect = nil
    }
    // Playing goes on undisturbed while a marker is set and its note is typed.
    if changed.edit != edit, changed.edit.withoutMarkers != edit.withoutMarkers {
      changed.openSplit = nil
      // Nor does a level stop it, which is set by ear.
      if transport.run != nil, transport.audition == nil, changed.edit.withoutLevels == edit.withoutLevels {
        transport.run?.path.composition = changed.joinedComposition
      } else {
        transport.cue()
      }
    }
    clip = changed
    for change in changes {
      if case .timeChanged = change {
        clip?.hasPlayheadMoved = true
        seekCount += 1
        transport.cue()
      } else {
        context.run(.announce(.timeline(change)))
      }
    }
  }

  /// See `Clip.trim`.
  mutating func trim(in context: inout Context, _ change: (inout TrimTimeline) -> [TimelineChange]) {
    update(in: &context) { $0.trim(change) }
  }

  /// As `trim`, and then scrolls the playhead into view.
  mutating func trimInView(in context: inout Context, _ change: (inout TrimTimeline) -> [TimelineChange]) {
    trim(in: &context, change)
    revealPlayhead()
  }

  /// See `Clip.replaceRanges`. False, and `refusal` is shown, if the ranges stay as they were.
  @discardableResult
  mutating func replaceRanges(
    orSay refusal: String? = nil, in context: inout Context, _ change: (inout TrimTimeline) -> [TimelineChange]
  ) -> Bool {
    guard let before = clip?.edit else { return false }
    update(in: &context) { $0.replaceRanges(change) }
    if let refusal, clip?.edit == before { context.flash(refusal) }
    revealPlayhead()
    return clip?.edit != before
  }

  /// One step of undo, unless another is named.
  mutating func edit(_ step: Document.Step = .new, in context: inout Context, _ change: (inout Edit) -> Void) {
    update(in: &context) { $0.apply(step, change) }
  }

  mutating func refine(_ index: FrameIndex, reportsMistakes: Bool, in context: inout Context) {
    guard clip?.isIndexed == false else { return }
    transport.cue()
    update(in: &context) { $0.refine(index) }
    if reportsMistakes, clip?.document.isEdited == false { clip?.reportMistakes(in: &context) }
  }

  mutating func advanceEdgeScroll(by elapsed: Duration, in context: inout Context) {
    guard clip?.timeline.isEdgeScrolling == true else { return }
    trim(in: &context) { $0.advanceEdgeScroll(by: Time(seconds: min(elapsed.seconds, 0.05))) }
  }

  mutating func zoomAboutPlayhead(by factor: Double) {
    guard let timeline = clip?.timeline else { return }
    let x = timeline.viewport.x(of: timeline.time).clamped(to: 0...timeline.viewport.width)
    clip?.look { $0.zoom(by: factor, aboutX: x) }
  }

  // MARK: The playhead

  mutating func seek(to position: Position, in context: inout Context) {
    trimInView(in: &context) { $0.seek(to: position) }
  }

  mutating func seekToFirstRange(in context: inout Context) {
    guard let first = clip?.timeline.rangesInPlayingOrder.first else { return }
    clip?.occurrence = 0
    // Of frames that share time zero, a time would name the last.
    seek(to: first.selection.start == .zero ? .frame(0) : .time(first.selection.start), in: &context)
  }

  /// Makes that turn's range the selection, and goes to its start.
  mutating func goToOccurrence(_ wanted: Int, in context: inout Context) {
    guard let order = clip?.timeline.playingOrder else { return }
    let occurrence = wanted.clamped(to: 0...order.count - 1)
    clip?.occurrence = occurrence
    transport.cue()
    trimInView(in: &context) { $0.activateRange(order[occurrence]) + $0.seek(toEdge: .start) }
  }

  /// As `goToOccurrence`, to where that row's file begins in it.
  mutating func goToRow(_ wanted: Int, in context: inout Context) {
    guard let rows = clip?.timeline.rows else { return }
    let row = rows[wanted.clamped(to: 0...rows.count - 1)]
    goToOccurrence(row.occurrence, in: &context)
    let first = row.range.selection.frames.lowerBound
    if clip?.timeline.selection.frames.lowerBound != first { seek(to: .frame(first), in: &context) }
  }

  mutating func step(frames count: Int, in context: inout Context) {
    guard let frame = clip?.timeline.frame else { return }
    pause()
    seekAloud(to: .frame(frame + count), in: &context)
  }

  mutating func skip(seconds: Double, in context: inout Context) {
    guard let time = clip?.timeline.time else { return }
    seekAloud(to: .time(time + Time(seconds: seconds)), in: &context)
  }

  private mutating func seekAloud(to position: Position, in context: inout Context) {
    seek(to: position, in: &context)
    if !transport.isPlaying, let time = clip?.timeline.time { scrubber.audio(.start(time), in: context) }
  }

  mutating func stepToKeyframe(direction: Int, in context: inout Context) {
    guard let clip else { return }
    guard clip.isIndexed else {
      context.run(.requireIndex)
      return context.flash("Keyframes are known once the file is indexed")
    }
    let index = clip.timeline.index
    let frame = clip.timeline.frame
    let target = direction > 0 ? index.keyframe(after: frame) : index.keyframe(atOrBefore: frame - 1)
    step(frames: (target ?? frame) - frame, in: &context)
  }

  /// Not where turning the strip's page would take the selection out of its frame.
  private mutating func revealPlayhead() {
    if clip?.timeline.scrollingCarriesSelection == false { clip?.look { $0.revealPlayhead() } }
  }

  // MARK: Playing

  /// With `restartsAtEnd`, Play on the last frame means "again".
  mutating func play(rate: Double?, restartsAtEnd: Bool, in context: inout Context) {
    transport.set(playing: true, rate: rate)
    guard restartsAtEnd, let timeline = clip?.timeline, transport.run == nil, transport.rate > 0 else { return }
    if timeline.frame == timeline.index.lastFrame, timeline.index.duration - timeline.time < Time(seconds: 0.1) {
      seekToFirstRange(in: &context)
    }
  }

  /// A backward speed ends with the playback, so that Space always goes forwards.
  mutating func pause() { transport.set(playing: false, rate: transport.rate < 0 ? 1 : nil) }

  mutating func stop(in context: inout Context) {
    pause()
    seek(to: .frame(0), in: &context)
    transport.isStopped = true
  }

  mutating func changeSpeed(steps: Int, wrapping: Bool, in context: inout Context) {
    transport.changeSpeed(steps: steps, wrapping: wrapping)
    context.flash("Speed \(transport.speedText)")
  }

  mutating func nextAudioTrack(in context: inout Context) {
    guard let tracks = clip?.info.audioTracks, let current = clip?.audioTrack else { return }
    guard !tracks.isEmpty else { return context.flash("No sound") }
    let next = (current + 1) % tracks.count
    clip?.audioTrack = next
    context.flash("Sound \(next + 1) of \(tracks.count): \(tracks[next])")
  }

  /// Starts the clock once the picture has caught up with the playhead.
  mutating func startIfCued(loops: Bool, in context: Context) {
    guard transport.isPlaying, transport.run == nil, let clip, clip.shownFrame == clip.timeline.frame,
      !crossToIncomingSide()
    else { return }
    let path =
      transport.audition.map { PlayPath(through: $0.excerpt) }
      ?? PlayPath(
        through: clip.joinedComposition, from: clip.timeline.time, duration: clip.timeline.index.duration,
        rate: transport.rate, loops: loops, likelyStretch: clip.joinedComposition.stretch(ofRange: clip.occurrence))
    let hasAudio = (transport.rate > 0 || context.options.hasScrubAudio) && clip.info.isAudible
    transport.start(path, at: context.now + (hasAudio ? Self.audioLead : .zero))
  }

  /// Moves the playhead to where the clock says. Nil unless playback has run out.
  mutating func advance(to now: Duration) -> Ending? {
    guard let run = transport.run, let timeline = clip?.timeline else { return nil }
    let elapsed = Time(seconds: (now - run.epoch).seconds)
    guard elapsed > run.elapsed else { return nil }
    transport.run?.elapsed = elapsed
    guard let point = run.path.point(after: elapsed) else {
      let isForwards = run.path.rate > 0
      let time = isForwards ? run.path.end - .tolerance * 2 : run.path.end
      return Ending(frame: timeline.index.frame(at: time), isForwards: isForwards)
    }
    var position = Position.time(point.time)
    // Within the tolerance of a range's end, a time would name the frame after it.
    let range = timeline.ranges.last { ($0.selection.start...$0.selection.end).contains(point.time) }
    if let last = range?.selection.lastFrame, timeline.index.frame(at: point.time) > last { position = .frame(last) }
    let wasInView = (timeline.viewport.start...timeline.viewport.end).contains(timeline.time)
    clip?.look { $0.seek(to: position) }
    clip?.hasPlayheadMoved = true
    if timeline.isReordered, transport.audition == nil, let stretch = point.stretch {
      clip?.occurrence = run.path.composition.range(ofStretch: stretch, at: point.time)
    }
    if wasInView { revealPlayhead() }
    return nil
  }

  /// When the playhead next reaches another frame, or the strip scrolls on.
  func deadline(after now: Duration) -> Duration? {
    guard let timeline = clip?.timeline else { return nil }
    let scrolling = timeline.isEdgeScrolling ? now + .animationStep : nil
    return [scrolling, transport.run?.deadline(in: timeline, after: now)].earliest(after: now)
  }

  /// While playing towards a join: the frames that play without a break, and those that come after it.
  package var jumpAhead: (from: Range<Int>, to: Range<Int>)? {
    guard let run = transport.run, let index = clip?.timeline.index, let point = run.point
    else { return nil }
    func frames(_ span: Range<Time>) -> Range<Int>? {
      try? index.selection(from: .time(span.lowerBound), to: .time(span.upperBound)).frames
    }
    guard let from = frames(point.span), let to = point.next.flatMap(frames) else { return nil }
    return (from, to)
  }
}
