import EditModel
import Support
import TimelineModel

/// From a requested entry, through what the workers report, to its clip. A clip that is returned is to be shown.
extension Playlist {
  /// Asks the workers for the entry that has been requested.
  mutating func startLoading(in context: inout Context) {
    guard case .requested(let change) = loader else { return }
    arrival.since = context.now
    guard let origin = queue.currentOrigin else {
      loader = .empty
      return context.run(.load(nil))
    }
    if change == nil, queue.isVideo(origin) {
      loader = .openingVideo
      context.run(.load(queue.currentFile))
    } else if change != nil || queue.documents[origin] != nil {
      let document = queue.documents[origin] ?? Document(Edit(sources: []))
      context.run(.load((change?.paths(for: document.edit) ?? document.edit.paths).first))
      openSources(of: document, making: change, in: &context)
    } else {
      loader = .recalling
      // Only a saved edit's content can tell which file to show first.
      context.run(.load(queue.currentFile.flatMap { $0.isSavedEdit ? nil : $0 }))
      context.run(.recallEdit(origin))
    }
  }

  mutating func adopt(_ recalled: Result<Recollection, Failure>, of origin: EditOrigin, in context: inout Context)
    -> Clip?
  {
    guard case .recalling = loader, origin == queue.currentOrigin else { return nil }
    switch recalled {
    case .failure(let failure): skipEntry(because: failure, in: &context)
    case .success(.videos(let paths)) where paths.count > Join.mostSources:
      skipEntry(because: Failure(Notice.tooManyFiles(paths.count).text), in: &context)
    case .success(.videos(let paths)):
      openSources(of: Document(Edit(sources: [])), making: .arrange(paths), in: &context)
    case .success(.grown(let edit, let paths)):
      let fits = paths.count <= Join.mostSources
      if !fits { arrival.notice = .tooManyFiles(paths.count) }
      openSources(of: Document(edit), making: fits ? .arrange(paths) : nil, isUnsaved: true, in: &context)
    case .success(.edit(let edit, let isUnsaved)):
      if case .savedEdit = origin { context.run(.load(edit.paths.first)) }
      openSources(of: Document(edit), making: nil, isUnsaved: isUnsaved, in: &context)
    }
    return standIn(in: context)
  }

  /// The single video, or the first of a join.
  mutating func adopt(_ video: OpenedVideo, in context: inout Context) -> Clip? {
    arrival.firstVideo = video
    guard case .openingVideo = loader else { return standIn(in: context) }
    let origin = EditOrigin.video(video.path)
    queue.adopt(verdicts: video.verdict.map { [video.path: $0] } ?? [:], of: [video.path])
    var document = queue.documents[origin] ?? Document(video.stored)
    document.noteStored(video.stored)
    let hasTypedRanges = !hasOpenedAnything && !context.options.typed.ranges.isEmpty
    if queue.documents[origin] == nil, !hasTypedRanges, let notice = Notice(returning: video.stored) {
      context.show(notice)
    }
    if hasTypedRanges || (!hasOpenedAnything && context.options.at != nil) || arrival.playhead != nil {
      arrival.storedPlayhead = nil
    }
    return finishLoading(document, videos: [video.path: video], in: &context)
  }

  /// The files of the join that is being opened.
  mutating func adopt(_ tried: TriedVideos, in context: inout Context) -> Clip? {
    guard case .openingSources(var document, let change, let isUnsaved) = loader else { return nil }
    let before = Set(document.edit.paths)
    let isNew = before.isEmpty
    document.rebase { $0.refitted(to: tried.videos) }
    document.apply(isNew ? .implied : .new) { change?.apply(to: &$0, own: ownEdits(of: tried.videos, in: context)) }
    guard !document.edit.sources.isEmpty else {
      skipEntry(because: tried.failures.first?.cause ?? Failure("there is no file to join"), in: &context)
      return nil
    }
    // A new join of the queue is the user's work already.
    if isNew, !queue.firstPaths.isEmpty { document.markEdited() }
    if isUnsaved {
      let added = document.edit.paths.count { !before.contains($0) }
      let details = added == 0 ? [] : ["With \(counted(added, "new file")) from the folder"]
      context.show(Notice("Your unsaved edit is back", details: details))
    }
    arrival.storedPlayhead = nil
    let clip = finishLoading(document, videos: tried.videos, in: &context)
    clip?.reportTrouble(with: tried, in: &context)
    return clip
  }

  /// What was being opened is a folder of these files.
  mutating func adopt(folder files: [FilePath], in context: inout Context) {
    guard queue.currentOrigin.map(queue.isVideo) == true, let current = queue.current else { return }
    remove(current)
    insert(files, after: current - 1, in: &context)
    request(queue.nearestEntry(to: current))
    lookForJoin(in: &context)
  }

  /// Goes on to another entry or, if there is none, back to the queue before. False if playing is to stop.
  @discardableResult
  mutating func skipEntry(because failure: Failure, in context: inout Context) -> Bool {
    guard queue.current != nil else { return true }
    let direction = arrival.direction
    let ahead = queue.neighbour(direction, wrapping: context.options.loops)
    queue.markCurrent(asFailed: true)
    context.run(.report(failure.description))
    if let other = ahead ?? queue.neighbour(-direction, wrapping: false) {
      context.show(Notice("Skipped a file", details: [failure.description], isProblem: true))
      request(other, direction: ahead == nil ? -direction : direction)
    } else if fallback != nil {
      returnToFallback()
      arrival.notice = Notice("That file cannot be opened", details: [failure.description], isProblem: true)
    } else {
      loader = .failed(failure.description)
      context.run(.load(nil))
    }
    return ahead != nil
  }

  /// Opens what was open before this queue, where it was left.
  mutating func returnToFallback() {
    guard let (earlier, time) = fallback.take() else { return }
    queue = earlier
    request(earlier.current)
    arrival.playhead = .time(time)
  }

  /// What has been done to each of these videos alone.
  func ownEdits(of videos: [FilePath: OpenedVideo], in context: Context) -> (FilePath) -> Edit? {
    { [queue, typed = context.options.typed] path in
      let held = queue.isVideo(.video(path)) ? queue.documents[.video(path)]?.committed : nil
      return videos[path].map { (held ?? typed.applied(toQueued: $0.stored)).refitted(to: videos) }
    }
  }

  private mutating func openSources(
    of document: Document, making change: SourceChange?, isUnsaved: Bool = false, in context: inout Context
  ) {
    loader = .openingSources(document, change, isUnsaved: isUnsaved)
    context.run(.join(change?.paths(for: document.edit) ?? document.edit.paths))
  }

  /// The first file from its start, covered as it will be in the join.
  private func standIn(in context: Context) -> Clip? {
    guard case .openingSources(let document, _, _) = loader, let video = arrival.firstVideo,
      let origin = queue.currentOrigin
    else { return nil }
    let videos = [video.path: video]
    let isInJoin = document.edit.paths.contains(video.path)
    guard var edit = isInJoin ? document.edit.part(of: video.path) : ownEdits(of: videos, in: context)(video.path)
    else {
      return nil
    }
    edit.ranges = []
    var typed = EditSketch()
    if !hasOpenedAnything { typed.effects = context.options.typed.effects }
    return Clip(Document(edit), from: origin, videos: videos, typed: typed, options: context.options)
  }

  private mutating func finishLoading(_ given: Document, videos: [FilePath: OpenedVideo], in context: inout Context)
    -> Clip?
  {
    guard let origin = queue.currentOrigin else { return nil }
    let options = context.options
    var typed = hasOpenedAnything ? EditSketch() : options.typed
    // A shape is for every file of the queue, and needs its size.
    if queue.documents[origin] == nil { typed.cropShape = options.typed.cropShape }
    var document = given
    if queue.documents[origin] == nil, !document.isEdited {
      document.apply(.implied) { $0 = options.typed.applied(toQueued: $0) }
    }
    guard var clip = Clip(document, from: origin, videos: videos, typed: typed, options: options) else {
      skipEntry(because: Failure("the files are too long to be joined"), in: &context)
      return nil
    }
    let stored = queue.isVideo(origin) ? clip.info.export : ExportChoices()
    clip.info.export =
      queue.choices[origin] ?? stored.overridden(by: options.export, namesOutput: options.output != nil)
    if let left = arrival.storedPlayhead {
      context.flash("Back where you left off")
      clip.resume(at: left)
    } else if let playhead = arrival.playhead ?? (hasOpenedAnything ? nil : options.at) {
      clip.start(at: playhead)
    }
    if typed != EditSketch() { queue.documents[origin] = clip.document }
    if !typed.effects.isEmpty { context.options.typed.redacted = clip.edit.sources }
    loader = .ready
    fallback = nil
    hasOpenedAnything = true
    queue.markCurrent(asFailed: false)
    if let notice = arrival.notice.take() { context.show(notice) }
    clip.reportMistakes(in: &context)
    context.request(exchange(&arrival.commands, with: []).map(Action.perform))
    return clip
  }
}

extension Notice {
  /// An edit from an earlier day would surprise without one.
  fileprivate init?(returning edit: Edit) {
    guard edit.isMarked else { return nil }
    let effects = edit.effects.isEmpty ? "" : ", with effects"
    switch edit.ranges.count {
    case 0: self.init("Your effects are back")
    case 1: self.init("Your last selection is back" + effects, details: ["Delete removes it"])
    case let count: self.init("Your \(count) ranges are back" + effects, details: ["Delete removes one"])
    }
  }
}
