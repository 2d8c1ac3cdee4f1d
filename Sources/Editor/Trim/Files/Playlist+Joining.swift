import EditModel
import GestureModel
import Support
import TimelineModel

/// Joining the queue's files, taking a join apart, and giving the open clip other files.
extension Playlist {
  /// Joins the queue's files or, if the queue is one join, takes that apart.
  mutating func toggleJoin(of clip: Clip?, in context: inout Context) {
    if queue.entries.count == 1, let clip, clip.files.count > 1, loader.isReady { return takeApart(clip, in: &context) }
    let paths = queue.joinable
    if let earlier = queue.earlierJoin, !earlier.isParted, paths == earlier.origin.paths {
      replaceQueue(withJoin: earlier.origin, of: paths)
      return request(0)
    }
    guard paths.count > 1 else { return context.flash("Add files to the queue, or drop one on the strip") }
    guard paths.count <= Join.mostSources else { return context.report(.tooManyFiles(paths.count)) }
    let earlier = queue.earlierJoin
    // Only a queue in the order of its names can be wrong by accident.
    let ordered = queue.hasBeenArranged || earlier?.isParted == true ? paths : cameraParts(paths) ?? paths
    let edited = Set(paths.filter { queue.documents[.video($0)]?.isEdited == true })
    // A join that would lose something by this stays stored as it is, under its own files.
    let continuesEarlier = earlier.map { $0.isParted && Set(paths).isSuperset(of: $0.document.edit.paths) }
    let usual = earlier?.origin ?? .join(queue.firstPaths.isEmpty ? paths : queue.firstPaths)
    let origin = continuesEarlier == false ? .join(paths) : usual
    replaceQueue(withJoin: origin, of: ordered)
    queue.documents[origin] = earlier?.document
    request(0, making: .arrange(ordered, renewing: edited))
  }

  /// Offers to join the queue if it is one recording, and asks whether it was being joined before.
  mutating func lookForJoin(in context: inout Context) {
    let paths = queue.joinable
    queue.firstPaths = paths
    guard (1...Join.mostSources).contains(paths.count) else { return }
    if paths.count == queue.entries.count, let parts = cameraParts(paths) {
      offer("These are \(parts.count) parts of one recording", "joins them", in: &context)
    }
    context.run(.lookForJoin(paths))
  }

  mutating func offerJoin(_ edit: Edit, of paths: [FilePath], in context: inout Context) {
    guard paths == queue.joinable else { return }
    queue.earlierJoin = PlayQueue.EarlierJoin(origin: .join(paths), document: Document(edit), isParted: false)
    offer("You were joining \(counted(edit.sources.count, "file"))", "brings that back", in: &context)
  }

  /// Has the files opened. `finishChange` then makes it.
  mutating func begin(_ change: SourceChange, of clip: Clip?, in context: inout Context) {
    guard let clip, loader.isReady else { return }
    let paths = change.paths(for: clip.edit)
    // Files that were removed stay open for undo, which needs a limit too.
    guard paths.count <= Join.mostSources, Set(paths + clip.videos.keys).count <= 2 * Join.mostSources else {
      return context.report(.tooManyFiles(paths.count))
    }
    loader = .changing(change)
    context.run(.join(paths))
  }

  mutating func finishChange(with tried: TriedVideos, player: inout Player, in context: inout Context) {
    guard case .changing(let change) = loader, let before = player.clip else { return }
    loader = .ready
    let own = ownEdits(of: tried.videos, in: context)
    player.update(in: &context) { $0.adopt(tried.videos) { change.apply(to: &$0, own: own) } }
    player.clip?.reportTrouble(with: tried, known: Set(before.videos.keys), in: &context)
  }

  /// Each file takes its part along.
  private mutating func takeApart(_ clip: Clip, in context: inout Context) {
    context.flash("Taken apart")
    let choices = queue.choices
    queue = PlayQueue(clip.edit.paths.map { PlayQueue.Entry($0) })
    queue.choices = choices
    let origin = if case .video(let path) = clip.origin { EditOrigin.join([path]) } else { clip.origin }
    queue.earlierJoin = PlayQueue.EarlierJoin(origin: origin, document: clip.document, isParted: true)
    for path in Set(clip.edit.paths) {
      let part = clip.edit.part(of: path)
      if !part.isBlank { queue.documents[.video(path)] = Document(part) }
    }
    request(0)
  }

  private mutating func replaceQueue(withJoin origin: EditOrigin, of paths: [FilePath]) {
    let parts = queue
    let name = if case .savedEdit(let path) = origin { path } else { paths[0] }
    queue = PlayQueue([PlayQueue.Entry(name, origin: origin)])
    queue.documents = parts.documents
    queue.choices = parts.choices
    queue.firstPaths = paths
  }

  /// It waits for the file that is loading, whose own notice would take its place.
  private mutating func offer(_ text: String, _ whatTheKeyDoes: String, in context: inout Context) {
    let notice = Notice(text, details: ["\(KeyMap.label(for: .toggleJoin) ?? "") \(whatTheKeyDoes)"])
    if isLoading { arrival.notice = notice } else { context.show(notice) }
  }
}

extension Clip {
  /// On the panel, dropped files go in at the nearest boundary. On the place of a missing file, one stands for that file.
  ///
  /// Nil if they are to be opened instead.
  func change(forDropping paths: [FilePath], at point: Point, layout: TrimLayout) -> SourceChange? {
    guard !paths.contains(where: \.isSavedEdit) else { return nil }
    let isOnPanel = layout.panel.contains(point)
    let time = isOnPanel ? timeline.viewport.time(atX: point.x - layout.strip.x) : timeline.time
    let part = join.part(at: time)
    if files[part.source.number].isMissing, paths.count == 1 { return change(relinking: part.source, to: paths[0]) }
    let isInFirstHalf = time - part.start < part.span.upperBound - time
    return isOnPanel ? .insert(paths, before: part.source.number + (isInFirstHalf ? 0 : 1)) : nil
  }

  /// Other files that are missing from the same folder are looked for beside it.
  func change(relinking source: SourceID, to path: FilePath) -> SourceChange? {
    guard files.indices.contains(source.number) else { return nil }
    let old = files[source.number].path
    var moves = [old: path]
    for file in files where file.isMissing && file.path != old && file.path.folder == old.folder {
      moves[file.path] = path.folder.appending(file.path.name)
    }
    return .relink(moves)
  }
}

extension Notice {
  static func tooManyFiles(_ count: Int) -> Notice {
    Notice("\(count) files are too many to join; the limit is \(Join.mostSources)", isProblem: true)
  }
}
