import EditModel
import GestureModel
import Support
import TimelineModel

/// Passes what concerns files to the playlist, and closes and shows clips as that decides.
extension TrimEditor {
  mutating func handle(_ event: TrimEvent, in context: inout Context) {
    switch event {
    case .opened(let video): showClip(in: &context) { $0.adopt(video, in: &$1) }
    case .editRecalled(let recalled, let origin): showClip(in: &context) { $0.adopt(recalled, of: origin, in: &$1) }
    case .joined(let tried) where playlist.isLoading: showClip(in: &context) { $0.adopt(tried, in: &$1) }
    case .joined(let tried):
      cancelHold(in: &context)
      let videos = takingMusic(from: tried, in: &context)
      playlist.finishChange(with: videos, player: &player, in: &context)
    case .foundJoin(let edit, let paths): playlist.offerJoin(edit, of: paths, in: &context)
    case .foundFolder(let files): changeFiles(in: &context) { $0.adopt(folder: files, in: &$1) }
    case .foundNeighbour(let neighbour, let file, let direction):
      guard queue.entries.count == 1, queue.currentFile == file else { return }
      guard let neighbour else { return context.flash("The \(direction > 0 ? "last" : "first") video of its folder") }
      changeFiles(in: &context) { [clip] playlist, _ in playlist.open(neighbour: neighbour, after: clip) }
    case .foundSiblings(let siblings, let file): sortOn(through: siblings, from: file, in: &context)
    case .foundVerdicts(let verdicts, let paths): playlist.queue.adopt(verdicts: verdicts, of: Set(paths))
    case .openFailed(let failure):
      // The first file of a join is tried again with the others, and is answered for there.
      guard !playlist.isLoading || queue.currentOrigin.map(queue.isVideo) == true else { return }
      if takesAsMusic(fileThatFailedWith: failure, in: &context) { return }
      var playsOn = true
      changeFiles(in: &context) { playsOn = $0.skipEntry(because: failure, in: &$1) }
      if !playsOn { player.pause() }
    case .editSaved(let path, let origin):
      guard origin == clip?.origin else { return }
      player.clip?.savedPath = path
      guard case .savedEdit(let opened) = origin, opened != path else { return }
      player.clip?.origin = .savedEdit(path)
      playlist.queue.renameCurrent(to: path)
    case .foundPlayhead(let time): playlist.arrival.storedPlayhead = time
    case .indexing(let progress):
      playlist.arrival.progress = progress
      if clip?.isIndexed == false { player.clip?.indexing = progress }
    case .indexed(let index, let notices):
      guard let file = clip?.files.first?.path, clip?.files.count == 1 else { return }
      player.refine(index, reportsMistakes: !playlist.isLoading, in: &context)
      for notice in notices { context.report(Notice("\(file.name): \(notice)", isProblem: true)) }
    case .recentListed(let edits): recent = edits
    case .compared(let event, let number): handle(event, number: number, in: &context)
    case .found(let event): findings.handle(event, in: &context)
    case .followed(let event): player.handle(event, in: &context)
    case .sound(let event): handle(event, in: &context)
    case .rangesRead(let sketches, let notices):
      cancelHold(in: &context)
      player.adoptList(sketches, notices: notices, in: &context)
    case .pictureShown(let frame, let aspect):
      player.clip?.shownFrame = frame
      guard let known = clip?.info.aspect, abs(known / aspect - 1) > 0.002 else { return }
      player.clip?.info.aspect = aspect
    case .audioMeasured(let run, let epoch): player.transport.correct(run: run, epoch: epoch)
    }
  }

  mutating func open(_ paths: [FilePath], joining: Bool = false, in context: inout Context) {
    let joins = joining || (context.options.joins && paths == context.options.files)
    takingMusic(from: paths, in: &context) { $0.openVideos($1, joining: joins, in: &$2) }
  }

  /// They replace the queue.
  mutating func openVideos(_ paths: [FilePath], joining: Bool = false, in context: inout Context) {
    guard !paths.isEmpty else { return }
    player.transport.set(playing: !context.options.isPaused, rate: abs(player.transport.rate))
    changeFiles(in: &context) { [clip] in $0.open(paths, joining: joining, after: clip, in: &$1) }
  }

  mutating func load(_ entry: Int?, direction: Int = 1, in context: inout Context) {
    changeFiles(in: &context) { playlist, _ in playlist.request(entry, direction: direction) }
  }

  /// This works behind the board too, where no file is open.
  mutating func dequeue(_ entry: Int, in context: inout Context) {
    changeFiles(in: &context) { playlist, _ in playlist.dequeue(entry) }
    // Whether the ranges loop depends on whether there are other files.
    if queue.entries.count == 1 { player.transport.cue() }
  }

  mutating func drop(_ paths: [FilePath], at point: Point?, in context: inout Context) {
    takingMusic(from: paths, in: &context) { trim, videos, context in
      let change = point.flatMap { trim.readyClip?.change(forDropping: videos, at: $0, layout: trim.layout) }
      if let change { trim.begin(change, in: &context) } else { trim.open(videos, in: &context) }
    }
  }

  mutating func begin(_ change: SourceChange?, in context: inout Context) {
    guard let change else { return }
    player.pause()
    playlist.begin(change, of: clip, in: &context)
  }

  /// Closes the file for the board. Nil if that has been offered this file already.
  mutating func hide(in context: inout Context) -> QueueOffer? {
    var offer: QueueOffer?
    changeFiles(in: &context) { [clip] playlist, _ in offer = playlist.leave(clip) }
    controls.reveal(in: context)
    return offer
  }

  mutating func show(in context: inout Context) {
    changeFiles(in: &context) { playlist, _ in playlist.returnToBookmark() }
  }

  mutating func setExportChoices(_ choices: ExportChoices, in context: inout Context) {
    guard let clip else { return }
    player.clip?.info.export = choices
    playlist.queue.choices[clip.origin] = choices
    if !clip.info.isOfJoin { context.run(.storeExportChoices(choices, of: clip.source)) }
  }

  /// What remembers the playhead when the file is closed. A file that was only opened keeps what it had, and one that
  /// was played to its end starts again.
  package var playheadStoring: WorkerEffect? {
    guard let clip, clip.hasPlayheadMoved, !clip.info.isOfJoin else { return nil }
    let timeline = clip.timeline
    let isAtAnEnd =
      timeline.time == timeline.ranges.first?.selection.start || timeline.frame == timeline.index.lastFrame
    return .storePlayhead(isAtAnEnd ? nil : timeline.time, of: clip.source)
  }

  mutating func rememberEdit(in context: inout Context) {
    guard var clip = player.clip.take() else { return }
    playlist.remember(&clip, in: &context)
    player.clip = clip
  }

  /// The one way to change what is open, so that the clip is always remembered first and closed when it is left.
  mutating func changeFiles(in context: inout Context, _ change: (inout Playlist, inout Context) -> Void) {
    rememberEdit(in: &context)
    change(&playlist, &context)
    switch playlist.loader {
    case .requested, .failed: closeClip(in: &context)
    default: return
    }
    playlist.startLoading(in: &context)
    if !playlist.isLoading { player.pause() }
  }

  private mutating func showClip(in context: inout Context, _ load: (inout Playlist, inout Context) -> Clip?) {
    var opened: Clip?
    changeFiles(in: &context) { opened = load(&$0, &$1) }
    guard let opened else { return }
    cancelHold(in: &context)
    player.close()
    player.clip = opened
    controls.reveal(in: context)
  }

  private mutating func closeClip(in context: inout Context) {
    cancelHold(in: &context)
    if let effect = playheadStoring { context.run(effect) }
    player.close()
    pointer.gestures.forgetRewind()
    timeEntry = nil
    context.look.zoom = PictureZoom()
    context.request(.clipClosed)
  }
}
