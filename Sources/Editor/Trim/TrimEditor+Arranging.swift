import EditModel
import GestureModel
import Support
import TimelineModel

/// What the user does with the files of a timeline: joining, inserting, removing, pointing to again, and saving.
extension TrimEditor {
  /// How many changes of the files can be undone.
  static let mostEarlierClips: Int = 8

  /// Joins the queue's files or, if the queue is one join, takes that apart.
  mutating func toggleJoin(in context: inout Context) {
    if queue.entries.count == 1, let clip, clip.files.count > 1, !isJoining {
      context.flash("Taken apart")
      saveEditIfDue(in: &context)
      queueOrigin = queue.currentJoinKey ?? []
      offeredJoin = clip.files.map(\.path)
      return replaceQueue(with: clip.files.map(\.path), in: &context)
    }
    let paths = queue.joinable
    if paths == offeredJoin { return openJoined(queueOrigin, in: &context) }
    guard paths.count > 1 else { return context.flash("Add files to the queue, or drop one on the strip") }
    // Only a queue in the order of its names can be wrong by accident.
    let ordered = hasQueueBeenArranged ? paths : cameraParts(paths) ?? paths
    openJoined(queueOrigin.isEmpty ? paths : queueOrigin, fresh: ordered, in: &context)
  }

  /// On the panel they go in at the nearest boundary. On the place of a missing file, one stands for that file.
  mutating func drop(_ videos: [FilePath], at point: Point?, in context: inout Context) {
    guard let clip, let point, !isJoining, !videos.contains(where: \.isSavedEdit) else {
      return open(videos, in: &context)
    }
    let isOnPanel = layout.panel.contains(point)
    let time = isOnPanel ? clip.timeline.viewport.time(atX: point.x - layout.strip.x) : clip.timeline.time
    let part = clip.join.part(at: time)
    if clip.files[part.source.number].isMissing, videos.count == 1 {
      return relink(part.source, to: videos[0], in: &context)
    }
    guard isOnPanel else { return open(videos, in: &context) }
    let isInFirstHalf = time - part.start < part.span.upperBound - time
    insert(videos, beforeSource: part.source.number + (isInFirstHalf ? 0 : 1), in: &context)
  }

  mutating func insert(_ paths: [FilePath], beforeSource number: Int, in context: inout Context) {
    guard var edit = clip?.edit else { return }
    let count = edit.sources.count + paths.count
    guard count <= Join.mostSources else { return context.report(.tooManyFiles(count)) }
    edit.sources.insert(
      contentsOf: paths.map { Edit.Source($0, duration: .zero) }, at: number.clamped(to: 0...edit.sources.count))
    change(PendingJoin(edit, for: .changing), in: &context)
  }

  mutating func removeFile(_ source: SourceID, in context: inout Context) {
    guard let edit = clip?.edit, edit.sources.count > 1, edit.sources.indices.contains(source.number) else { return }
    change(PendingJoin(edit.removing(source: source.number), for: .changing), in: &context)
  }

  /// Other files that are missing from the same folder are looked for beside it.
  mutating func relink(_ source: SourceID, to path: FilePath, in context: inout Context) {
    guard let clip, clip.files.indices.contains(source.number) else { return }
    let old = clip.files[source.number].path
    let paths = clip.files.map { file in
      file.path == old
        ? path : file.isMissing && file.path.folder == old.folder ? path.folder.appending(file.path.name) : file.path
    }
    change(PendingJoin(clip.edit, lookingFor: paths, for: .changing), in: &context)
  }

  /// Once the timeline has nothing left to undo, the last change of its files is undone.
  mutating func undo(in context: inout Context) {
    guard clip?.timeline.canUndo == false, !isJoining, let earlier = earlierClips.popLast() else {
      return player.edit(in: &context) { $0.undo() }
    }
    change(PendingJoin(earlier.edit, for: .undoing(earlier.timeline)), in: &context)
  }

  /// Over the file that it came from or was last saved as, and otherwise beside its exports.
  func saveEdit(in context: inout Context) {
    guard let clip, !isJoining else { return }
    let own = savedEditPath ?? (clip.source.isSavedEdit ? clip.source : nil)
    context.run(
      .saveEdit(clip.edit, to: own ?? clip.exportPath(withExtension: Edit.fileExtension), replacing: own != nil))
  }

  func saveOpenTimeline(in context: inout Context) {
    guard let clip, !isJoining else { return }
    context.run(.saveEdit(clip.edit, to: clip.exportPath(withExtension: Edit.openTimelineExtension), replacing: false))
  }

  private mutating func change(_ pending: PendingJoin, in context: inout Context) {
    guard let clip, !isJoining else { return }
    cancelHold(in: &context)
    saveEditIfDue(in: &context)
    if queue.currentJoinKey == nil {
      keeper.close(clip)
      playlist.queue.setJoinKey([clip.source])
    }
    player.pause()
    pendingJoin = pending
    context.run(.join(pending.paths))
  }
}
