import EditModel
import Support
import TimelineModel

/// Opening a timeline of several files or a saved edit, and changing which files it has.
///
/// The first file opens alone, so that its picture comes at once. It stands in until all have opened.
extension TrimEditor {
  /// Whether the open clip is only that stand-in, or is about to get other files.
  var isJoining: Bool { pendingJoin != nil || (playlist.isLoading && queue.currentJoinKey != nil) }

  // MARK: Opening

  /// Replaces the queue with one entry: a new join of `fresh` or, without them, the one that `key` was last left as.
  mutating func openJoined(_ key: [FilePath], fresh: [FilePath]? = nil, in context: inout Context) {
    let paths = fresh ?? key
    guard paths.count <= Join.mostSources else { return context.report(.tooManyFiles(paths.count)) }
    closeClip(in: &context)
    playlist.queue = PlayQueue()
    playlist.queue.insert(Array(paths.prefix(1)), after: nil)
    playlist.queue.current = 0
    playlist.queue.setJoinKey(key)
    queueOrigin = key
    freshJoin = fresh
    load(0, in: &context)
  }

  mutating func adopt(_ recalled: RecalledEdit, of key: [FilePath], in context: inout Context) {
    guard key == queue.currentJoinKey, playlist.isLoading, pendingJoin == nil else {
      return offerJoin(recalled, of: key, in: &context)
    }
    let own = queue.current.flatMap { queue.entries[$0].edit }
    let edit = own ?? recalled.edit ?? Edit(sources: recalled.paths.map { Edit.Source($0, duration: .zero) })
    guard edit.sources.count <= Join.mostSources else {
      return skipFile(because: Failure(Notice.tooManyFiles(edit.sources.count).text), in: &context)
    }
    var pending = PendingJoin(edit, for: .opening(isUnsaved: recalled.isUnsaved && own == nil))
    if freshJoin.take() != nil {
      for path in pending.paths { pending.marks[path] = keeper.marks(of: path) ?? recalled.marks[path] ?? Marks() }
    }
    pendingJoin = pending
    if key[0].isSavedEdit { context.run(.load(pending.paths.first)) }
    context.run(.join(pending.paths))
  }

  /// Plain files that were being joined when the window last closed.
  private mutating func offerJoin(_ recalled: RecalledEdit, of key: [FilePath], in context: inout Context) {
    guard let edit = recalled.edit, key == queue.joinable, queue.currentJoinKey == nil else { return }
    offeredJoin = key
    let advice = "\(KeyMap.label(for: .toggleJoin) ?? "") brings that back"
    offer(Notice("You were joining \(counted(edit.sources.count, "file"))", details: [advice]), in: &context)
  }

  mutating func offerToJoinCameraParts(in context: inout Context) {
    guard queue.joinable.count == queue.entries.count, let parts = cameraParts(queue.joinable) else { return }
    let key = KeyMap.label(for: .toggleJoin) ?? ""
    offer(Notice("These are \(parts.count) parts of one recording", details: ["\(key) joins them"]), in: &context)
  }

  /// It waits for the file that is loading, whose own notice would take its place.
  private mutating func offer(_ notice: Notice, in context: inout Context) {
    if playlist.isLoading { playlist.waitingNotice = notice } else { context.show(notice) }
  }

  mutating func adopt(_ found: [JoinedFile], in context: inout Context) {
    guard var pending = pendingJoin, found.map(\.path) == pending.paths else { return }
    if pending.dropFailures(among: found), !pending.paths.isEmpty {
      pendingJoin = pending
      return context.run(.join(pending.paths))
    }
    pendingJoin = nil
    guard !pending.paths.isEmpty, let outcome = pending.outcome(of: found), let source = queue.currentFile else {
      return skipFile(because: pending.failures.first ?? Failure("the files are too long to be joined"), in: &context)
    }
    cancelHold(in: &context)
    let before = clip
    start(outcome, named: source, for: pending.purpose, in: &context)
    switch pending.purpose {
    case .opening(let isUnsaved):
      if isUnsaved { context.show(Notice("Your unsaved edit is back")) }
      player.clip?.isEdited = isUnsaved
      // A new join of the queue is the user's work already.
      if !pending.marks.isEmpty { noteChangeOfFiles() }
    case .changing:
      if let before, before.files.map(\.path) != outcome.files.map(\.path) {
        earlierClips = earlierClips.suffix(Self.mostEarlierClips - 1) + [before]
      }
      noteChangeOfFiles()
    case .undoing(let timeline):
      if timeline.index == outcome.join.index { player.clip?.timeline = timeline }
      arrange(in: &context)
      noteChangeOfFiles()
    }
    if outcome.files.map(\.path) == [source], let key = queue.currentJoinKey, key == [source] {
      // It is a plain file again, whose marks are remembered as any other's.
      context.run(.storeJoin(nil, key: key))
      playlist.queue.setJoinKey(nil)
    }
    for file in found where before?.files.contains(where: { $0.path == file.path }) != true {
      for notice in (try? file.result.get().notices) ?? [] {
        context.report(Notice("\(file.path.name): \(notice)", isProblem: true))
      }
    }
    reportTrouble(with: outcome.files, leftOut: pending.failures, in: &context)
  }

  private mutating func start(
    _ outcome: PendingJoin.Outcome, named source: FilePath, for purpose: PendingJoin.Purpose, in context: inout Context
  ) {
    let options = context.options
    var info = ClipInfo(joining: outcome.files, named: source, output: options.output)
    info.export = clip?.info.export ?? ExportChoices()
    var opening = Opening(limitedBy: options)
    opening.marks.ranges = outcome.edit.ranges.map(RangeSketch.init)
    opening.marks.effects = outcome.edit.effects
    opening.keepsOverlaps = true
    opening.pictureSizes = outcome.files.map { $0.info?.size ?? info.size }
    if case .opening = purpose {
      let isFirst = !playlist.hasOpenedAnything
      if isFirst { opening.apply(options) }
      opening.playhead = playlist.takePlayhead() ?? (isFirst ? options.at : nil)
      // What is set for the first file alone, such as its crop, is not the join's.
      info.export = exportChoices(of: source, stored: ExportChoices(), options: options)
    } else {
      opening.playhead = clip.map { .time($0.timeline.time) }
    }
    playlist.finishLoading()
    keeper.resetRevision()
    player.close()
    player.clip = Clip(
      source: source, info: info, files: outcome.files, join: outcome.join, isEstimate: false, opening: opening)
    arrange(in: &context)
    player.startTimeline(in: &context)
    if let list = playlist.waitingList.take() { readRangeList(list, in: &context) }
    controls.reveal(in: context)
  }

  private mutating func noteChangeOfFiles() {
    player.clip?.isEdited = true
    player.clip?.revision += 1
  }

  private func reportTrouble(with files: [ClipFile], leftOut: [Failure], in context: inout Context) {
    let missing = files.filter(\.isMissing).map { "\($0.path): is missing or cannot be opened" }
    let changed = files.filter(\.hasChanged).map { "\($0.path): has changed since the edit was saved" }
    let lines = missing + changed + leftOut.map(\.description)
    guard !lines.isEmpty else { return }
    let text =
      !missing.isEmpty
      ? "\(counted(missing.count, "file")) missing; the rest of the edit is kept"
      : !changed.isEmpty
        ? "\(counted(changed.count, "file")) changed; check the ranges" : "Left out \(counted(leftOut.count, "file"))"
    context.show(Notice(text, details: lines, isProblem: true))
    context.report(lines: lines)
  }
}

extension Notice {
  static func tooManyFiles(_ count: Int) -> Notice {
    Notice("\(count) files are too many to join; the limit is \(Join.mostSources)", isProblem: true)
  }
}

extension RangeSketch {
  fileprivate init(_ range: Edit.NamedSpan) {
    let start = range.span.lowerBound
    self.init(start: start == .zero ? nil : .time(start), end: .time(range.span.upperBound), name: range.name)
  }
}
