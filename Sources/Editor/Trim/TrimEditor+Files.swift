import EditModel
import GestureModel
import Support
import TimelineModel

/// Opening and closing files, which concerns every part of the trim screen at once.
extension TrimEditor {
  mutating func handle(_ event: TrimEvent, in context: inout Context) {
    switch event {
    case .opened(let info, let index, let isEstimate, _) where isJoining:
      showStandIn(info, index: index, isEstimate: isEstimate, in: &context)
    case .opened(let info, let index, let isEstimate, let stored):
      adopt(info, index: index, isEstimate: isEstimate, stored: stored, in: &context)
    // These concern the first file alone. The join has an answer of its own for each file.
    case .foundFolder where isJoining, .openFailed where isJoining: break
    case .editRecalled(.success(let recalled), let key): adopt(recalled, of: key, in: &context)
    case .editRecalled(.failure(let failure), let key):
      if key == queue.currentJoinKey, playlist.isLoading { skipFile(because: failure, in: &context) }
    case .editSaved(let path, let sources): if sources == clip?.files.map(\.path) { savedEditPath = path }
    case .foundPlayhead(let time): playlist.storedPlayhead = time
    case .indexing(let progress):
      playlist.noteIndexing(progress)
      if clip?.isIndexed == false { player.clip?.indexing = progress }
    case .indexed(let index, let notices):
      guard let file = clip?.files.first?.path, clip?.files.count == 1 else { return }
      player.refine(index, in: &context)
      arrange(in: &context)
      for notice in notices { context.report(Notice("\(file.name): \(notice)", isProblem: true)) }
    case .joined(let files): adopt(files, in: &context)
    case .foundFolder(let files):
      guard let current = queue.current else { return }
      playlist.remove(current)
      insert(files, after: current - 1, in: &context)
      load(queue.nearestEntry(to: current), in: &context)
      lookForJoin(in: &context)
    case .foundNeighbour(let neighbour, let file, let direction):
      guard queue.entries.count == 1, queue.currentFile == file else { return }
      guard let neighbour else { return context.flash("The \(direction > 0 ? "last" : "first") video of its folder") }
      // It takes the lone file's entry, so that playing still stops at the end of each.
      playlist.queue.insert([neighbour], after: nil)
      dequeue(0, in: &context)
    case .found(let event): findings.handle(event, in: &context)
    case .openFailed(let failure): skipFile(because: failure, in: &context)
    case .rangesRead(let sketches, let notices):
      guard clip != nil else { return }
      cancelHold(in: &context)
      player.adoptList(sketches, notices: notices, in: &context)
    case .pictureShown(let frame, let aspect):
      player.clip?.shownFrame = frame
      guard let known = clip?.info.aspect, abs(known / aspect - 1) > 0.002 else { return }
      player.clip?.info.aspect = aspect
      arrange(in: &context)
    case .soundMeasured(let run, let epoch): player.transport.correct(run: run, epoch: epoch)
    }
  }

  // MARK: The queue

  /// They replace the queue.
  mutating func open(_ paths: [FilePath], in context: inout Context) {
    guard !paths.isEmpty else { return }
    closeClip(in: &context)
    keeper.forgetAll(in: &context)
    freshJoin = nil
    editedChoices = [:]
    player.transport.set(playing: !context.options.isPaused, rate: abs(player.transport.rate))
    if context.options.joins, paths == context.options.files, !paths[0].isSavedEdit {
      return openJoined(paths, in: &context)
    }
    replaceQueue(with: paths, in: &context)
    lookForJoin(in: &context)
  }

  mutating func replaceQueue(with paths: [FilePath], in context: inout Context) {
    closeClip(in: &context)
    playlist.queue = PlayQueue()
    hasQueueBeenArranged = false
    insert(paths, after: nil, in: &context)
    load(0, in: &context)
  }

  /// Offers to join the queue if it is one recording, or was being joined before.
  private mutating func lookForJoin(in context: inout Context) {
    offeredJoin = nil
    queueOrigin = queue.joinable
    guard (1...Join.mostSources).contains(queue.joinable.count), queue.currentJoinKey == nil else { return }
    offerToJoinCameraParts(in: &context)
    context.run(.lookForJoin(queue.joinable))
  }

  mutating func enqueue(_ paths: [FilePath], after entry: Int?, in context: inout Context) {
    guard queue.current != nil else { return open(paths, in: &context) }
    // Whether the ranges loop depends on whether there are other files.
    if queue.entries.count == 1 { player.transport.cue() }
    insert(paths, after: entry, in: &context)
  }

  private mutating func insert(_ paths: [FilePath], after entry: Int?, in context: inout Context) {
    let leftOut = playlist.queue.insert(paths, after: entry)
    guard leftOut > 0 else { return }
    let text = "Left out \(counted(leftOut, "file")): the queue holds at most \(PlayQueue.capacity)"
    context.report(Notice(text, isProblem: true))
  }

  /// This works behind the board too, where no file is open.
  mutating func dequeue(_ entry: Int, in context: inout Context) {
    guard queue.entries.indices.contains(entry) else { return }
    let path = queue.entries[entry].path
    let wasOpen = queue.current == entry
    playlist.remove(entry)
    if queue.entries.count == 1 { player.transport.cue() }
    if wasOpen { load(queue.nearestEntry(to: entry), in: &context) }
    if queue.entry(of: path) == nil {
      keeper.forget(path, in: &context)
      editedChoices[path] = nil
    }
  }

  /// Nil only closes the open file. `direction` is where to look for another file if this one turns out bad.
  mutating func load(_ entry: Int?, direction: Int = 1, in context: inout Context) {
    closeClip(in: &context)
    playlist.beginLoading(entry, direction: direction, at: context.now)
    if entry == nil { player.pause() }
    arrange(in: &context)
    // Only a saved edit's content can tell which file to show first.
    context.run(.load(queue.currentFile.flatMap { $0.isSavedEdit ? nil : $0 }))
    if let key = queue.currentJoinKey { context.run(.recallEdit(key, fresh: freshJoin)) }
  }

  // MARK: Going to the board and back

  /// Closes the file and remembers where it was. Nil if the board has been offered this file already.
  mutating func hide(in context: inout Context) -> QueueOffer? {
    let current = queue.current
    let isNewFile = playlist.setBookmark(time: clip?.timeline.time)
    load(nil, in: &context)
    controls.reveal(in: context)
    guard isNewFile, let current else { return nil }
    let clips = queue.entries.map {
      $0.hasFailed || $0.path.isSavedEdit ? nil : BoardClip($0.path, ranges: keeper.marks(of: $0.path)?.ranges)
    }
    return QueueOffer(clips: clips, current: current, currentFile: queue.entries[current].path)
  }

  mutating func show(in context: inout Context) {
    load(playlist.bookmark.entry, in: &context)
    playlist.resumeAtBookmark()
  }

  /// Makes `show` open a cell's file with the cell's ranges. False if the queue has no room for it.
  mutating func bookmark(_ path: FilePath, with ranges: [RangeSketch]?, forCell cell: Int) -> Bool {
    guard playlist.setBookmark(on: path, forCell: cell) else { return false }
    if let ranges { keeper.adopt(cellRanges: ranges, of: path) }
    return true
  }

  // MARK: Ranges

  mutating func saveEditIfDue(in context: inout Context) {
    guard let clip, !isJoining, keeper.takeDueSave(of: clip) else { return }
    if let key = queue.currentJoinKey {
      let edit = clip.edit
      playlist.queue.setEdit(edit)
      return context.run(.storeJoin(edit, key: key))
    }
    let marks = clip.marks
    keeper.adopt(marks, of: clip.source)
    context.run(.storeMarks(marks, of: clip.source))
    context.request(.rangesSaved(marks.ranges, of: clip.source, cell: playlist.boardCell))
  }

  mutating func readRangeList(_ path: FilePath, in context: inout Context) {
    if playlist.isLoading {
      playlist.waitingList = path
    } else if clip == nil {
      context.show(.listNeedsVideo)
    } else {
      context.run(.readRangeList(path))
    }
  }

  // MARK: One file's life

  private mutating func adopt(
    _ info: ClipInfo, index: FrameIndex, isEstimate: Bool, stored: Marks, in context: inout Context
  ) {
    guard let source = queue.currentFile else { return }
    let options = context.options
    let isFirstFile = !playlist.hasOpenedAnything
    let found = keeper.open(source, stored: stored)
    var opening = Opening(limitedBy: options)
    opening.marks = found.marks
    opening.pictureSizes = [info.size]
    let takesOptions = isFirstFile && found.origin == .store
    if takesOptions { opening.apply(options) }
    let hasTypedRanges = found.origin == .commandLine || (takesOptions && options.namesRanges)
    if !hasTypedRanges, let notice = found.notice { context.show(notice) }
    let given = playlist.takePlayhead() ?? (isFirstFile ? options.at : nil)
    let left = given == nil && !hasTypedRanges ? playlist.storedPlayhead : nil
    if left != nil { context.flash("Back where you left off") }
    opening.playhead = given ?? left.map(Position.time)
    opening.isReturn = left != nil
    playlist.finishLoading()
    var chosen = info
    chosen.export = exportChoices(of: source, stored: info.export, options: options)
    start(chosen, of: source, index: index, isEstimate: isEstimate, opening: opening, in: &context)
    player.clip?.isEdited = found.origin == .user
    if takesOptions, options.namesRanges || options.namesEffects, let clip { keeper.noteCommandLine(for: clip) }
    if let notice = playlist.waitingNotice.take() { context.show(notice) }
    if let list = playlist.waitingList.take() { readRangeList(list, in: &context) }
  }

  /// The first file of a join, until the others have opened.
  private mutating func showStandIn(_ info: ClipInfo, index: FrameIndex, isEstimate: Bool, in context: inout Context) {
    guard let source = queue.currentFile else { return }
    start(
      info, of: source, index: index, isEstimate: isEstimate, opening: Opening(limitedBy: context.options), in: &context
    )
  }

  private mutating func start(
    _ info: ClipInfo, of source: FilePath, index: FrameIndex, isEstimate: Bool, opening: Opening,
    in context: inout Context
  ) {
    let file = ClipFile(
      path: source.isSavedEdit ? pendingJoin?.paths.first ?? source : source, info: info, fingerprint: nil)
    player.clip = Clip(
      source: source, info: info, files: [file], join: Join(index), isEstimate: isEstimate, opening: opening)
    // The layout needs the clip's shape, and the timeline then needs the layout's sizes.
    arrange(in: &context)
    player.startTimeline(in: &context)
    controls.reveal(in: context)
  }

  mutating func skipFile(because failure: Failure, in context: inout Context) {
    guard queue.current != nil else { return }
    let direction = playlist.direction
    let ahead = queue.neighbour(direction, wrapping: context.options.loops)
    playlist.queue.markCurrent(asFailed: true)
    if ahead == nil { player.pause() }
    if let other = ahead ?? queue.neighbour(-direction, wrapping: false) {
      context.report(Notice("Skipped a file", details: [failure.description], isProblem: true), as: failure.description)
      return load(other, direction: ahead == nil ? -direction : direction, in: &context)
    }
    closeClip(in: &context)
    playlist.fail(failure)
    context.run(.report(failure.description))
    context.run(.load(nil))
    arrange(in: &context)
  }

  /// What remembers the playhead when the file is closed. A file that was only opened keeps what it had, and one that
  /// was played to its end starts again.
  package var playheadStoring: WorkerEffect? {
    guard let clip, clip.hasPlayheadMoved, queue.currentJoinKey == nil else { return nil }
    let timeline = clip.timeline
    let isAtAnEnd =
      timeline.time == timeline.ranges.first?.selection.start || timeline.frame == timeline.index.lastFrame
    return .storePlayhead(isAtAnEnd ? nil : timeline.time, of: clip.source)
  }

  mutating func closeClip(in context: inout Context) {
    cancelHold(in: &context)
    saveEditIfDue(in: &context)
    if let clip, queue.currentJoinKey == nil { keeper.close(clip) }
    pendingJoin = nil
    earlierClips = []
    savedEditPath = nil
    if let effect = playheadStoring { context.run(effect) }
    player.close()
    pointer.gestures.forgetRewind()
    timeEntry = nil
    context.request(.clipClosed)
  }
}

extension Notice {
  static let listNeedsVideo: Notice = Notice("Open the video first, then drop its list of ranges", isProblem: true)
}
