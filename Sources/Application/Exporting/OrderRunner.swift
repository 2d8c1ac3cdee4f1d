import EditModel
import Editor
import Export
import Finding
import Formats
import Media
import Support

/// Carries out one `ExportOrder`, whatever it arranges. It waits for the disk, and belongs to the export's thread.
struct OrderRunner {
  struct Written {
    let path: FilePath
    var notices: [String] = []
    var lineup: Lineup?
  }

  /// A part, with all that only the store knew.
  struct Resolved {
    var edit: Edit
    var choices: ExportChoices
    var verdict: Verdict?
    var kept: KeptFile?
    /// The one whose record was read.
    var video: FilePath?
    /// That video's own edit, which `edit` is not if it comes from a join or has typed options.
    var stored: Edit?
  }

  let order: ExportOrder
  let store: EditStore
  let cache: PreviewCache?
  /// Those that the window had open. All others are opened here.
  let openFiles: [IndexedFile]
  let prepared: PreparedEdges?
  let cancellation: Cancellation

  func run(progress: (Double) -> Void) throws -> ExportReport {
    let parts = try order.parts.flatMap(resolve)
    return order.arrangement == .kept
      ? try exportKept(parts, progress: progress) : ExportReport(try write(parts, progress: progress))
  }

  private func write(_ resolved: [Resolved], progress: (Double) -> Void) throws -> [Written] {
    let destination = Destination(order.path, ifTaken: .number)
    var parts = resolved
    if let refined = try order.refinedEdit(exact: { try open(parts[0].edit.paths[0]).index.frames }) {
      parts[0].edit = refined
    }
    switch order.arrangement {
    case .single where order.path.isSavedEdit:
      return [Written(path: try writeSavedEdit(withPaths(parts[0].edit, progress: progress), to: destination))]
    case .single where order.path.fileExtension == Edit.openTimelineExtension:
      let edit = try withPaths(parts[0].edit, progress: progress)
      let saved = try OpenEdit([(edit, nil)], acceptsChanges: true, open: open).writeOpenTimeline(
        to: destination)
      return [Written(path: saved.path, notices: saved.notices)]
    case .single: return try export(parts.map(\.edit), to: destination, options: order.options, progress: progress)
    case .reel:
      return try export(marked(among: parts).map(\.edit), to: destination, options: order.options, progress: progress)
    case .each, .kept:
      let marked = try marked(among: parts)
      return try marked.enumerated().flatMap { number, part in
        let choices = part.choices.overridden(by: order.options, namesOutput: false)
        let path = choices.path(usual: defaultCutPath(for: try open(part.edit.paths[0]).file))
        let options = choices.options(for: OutputFormat.all.named(by: path)?.content ?? .film)
        return try export([part.edit], to: Destination(path, ifTaken: .number), options: options) {
          progress((Double(number) + $0) / Double(marked.count))
        }
      }
    case .board(let columns, let mutes):
      var notices: [String] = []
      var edits = parts.map(\.edit)[...]
      let cells = try mutes.map { isMuted -> BoardCell? in
        guard let isMuted, let edit = edits.popFirst() else { return nil }
        var cell = try OpenEdit([(edit, nil)], open: open)
        try cell.checkLabels()
        try cell.followBoxes(cancellation: cancellation)
        notices += cell.followingNotices
        let subtitles =
          edit.burnsSubtitles
          ? try cell.subtitles(.usual, options: ExportOptions(), cancellation: cancellation).scripts[.first] : nil
        return BoardCell(cell.composition, of: cell.files[0], burning: subtitles, isMuted: isMuted)
      }
      let result = try exportBoard(
        cells, columns: columns, to: destination, cancellation: cancellation, progress: progress)
      let ignored = order.options == ExportOptions() ? [] : ["the export options do not apply to a board"]
      return [Written(path: result.path, notices: ignored + notices + result.notices)]
    }
  }

  func export(_ edits: [Edit], to destination: Destination, options: ExportOptions, progress: (Double) -> Void) throws
    -> [Written]
  {
    let whole = try OpenEdit(edits.map { ($0, nil) }, open: open)
    let subtitles = try whole.subtitles(order.subtitles, options: options, cancellation: cancellation)
    let results = try whole.export(
      to: destination, options: options, subtitles: subtitles, prepared: prepared,
      stopsAtDoubts: order.stopsAtDoubts, cancellation: cancellation, progress: progress)
    return results.map { result, beside in
      let written = beside.map { ["its subtitles are in \($0.name)"] } ?? []
      let origin = order.arrangement == .single ? order.parts[0].origin : .video(whole.edit.paths[0])
      let lineup = Lineup(result.composition, of: whole.edit.paths, from: origin, isTurned: options.rotation != 0)
      return Written(
        path: result.path, notices: whole.notices + result.notices + subtitles.notices + written,
        lineup: result.copiedFrames + result.encodedFrames > 0 ? lineup : nil)
    }
  }

  /// The edit with the paths of its following boxes. One whose files are not as they were is saved as it is, and is
  /// searched when it is exported.
  private func withPaths(_ edit: Edit, progress: (Double) -> Void) throws -> Edit {
    guard edit.effects.spans.contains(where: { $0.kind.pin != nil }),
      var whole = try? OpenEdit([(edit, nil)], open: open)
    else { return edit }
    try whole.followBoxes(cancellation: cancellation, progress: progress)
    return whole.edit
  }

  /// A marked file that does not open fails later: leaving it out would lose a part of the reel unseen.
  private func marked(among parts: [Resolved]) throws -> [Resolved] {
    let marked = parts.filter { $0.verdict == .keep || ($0.verdict == nil && $0.edit.isMarked) }
    guard !marked.isEmpty else { throw Failure("nothing is marked or kept in the queue's files") }
    guard marked.flatMap(\.edit.sources).count <= Join.mostSources else {
      throw Failure("more than \(Join.mostSources) files have marks")
    }
    return marked
  }

  /// Asks the store for what the window does not hold. A folder in the queue stands for its videos.
  private func resolve(_ part: ExportOrder.Part) throws -> [Resolved] {
    try cancellation.check()
    func resolved(_ edit: Edit) -> Resolved {
      Resolved(edit: edit, choices: part.choices ?? ExportChoices(), verdict: part.verdict)
    }
    if let edit = part.edit, order.arrangement != .kept, part.choices != nil || order.arrangement != .each {
      return [resolved(edit)]
    }
    guard case .video(let path) = part.origin else {
      let edit =
        try part.edit ?? store.recall(part.origin, isOpening: false).map { try withTyped($0.edit) }
      return edit.map { [resolved($0)] } ?? []
    }
    return try ((try? videos(at: path)) ?? [path]).map { video in
      let record = store.record(ofVideoAt: video, cancellation: cancellation)
      return Resolved(
        edit: try part.edit ?? withTyped(record.edit), choices: part.choices ?? record.choices,
        verdict: part.verdict ?? record.verdict, kept: record.kept, video: video, stored: part.stored ?? record.edit)
    }
  }

  /// With what the command line says of every file.
  private func withTyped(_ stored: Edit) throws -> Edit {
    var edit = order.typed.applied(toQueued: stored)
    guard let shape = order.typed.cropShape else { return edit }
    for number in edit.sources.indices {
      let size = try open(edit.sources[number].path).file.firstFrame.displaySize
      edit.sources[number].crop = shape.narrowing(edit.sources[number].crop, of: size)
    }
    return edit
  }

  func open(_ path: FilePath) throws -> IndexedFile {
    try cancellation.check()
    guard let known = openFiles.first(where: { $0.file.path == path }) else {
      return try IndexedFile(opening: SourceFile(path, cancellation: cancellation), cache: cache)
    }
    // The window may have gone on to another file, and dropped its own scan of this one.
    return IndexedFile(
      file: known.file, index: try known.exactIndex(cancellation: cancellation), previews: known.previews)
  }
}

extension ExportReport {
  init(_ written: [OrderRunner.Written], notices more: [String] = []) {
    var seen: Set<String> = []
    self.init(
      paths: written.map(\.path.absolute), bytes: written.compactMap(\.path.fileSize).reduce(0, +),
      notices: (more + written.flatMap(\.notices)).filter { seen.insert($0).inserted })
    lineup = written.first?.lineup
  }
}

extension FilePath {
  var absolute: FilePath { isAbsolute ? self : folder.resolved?.appending(name) ?? self }
}

extension ExportOrder {
  /// For estimating and preparing the export of the open clip, whose `files` have exact indexes. It waits for the disk.
  func request(among files: [IndexedFile]) throws -> (files: [IndexedFile], request: ExportRequest) {
    guard arrangement == .single, let edit = parts[0].edit else { throw Failure.cancelled }
    let open = try OpenEdit([(edit, nil)]) { path in
      guard let file = files.first(where: { $0.file.path == path }) else { throw Failure(path, "is not open") }
      return file
    }
    // The size hardly depends on what the captions say, so nothing is listened to for this.
    let burned =
      !edit.burnsSubtitles
      ? nil
      : edit.captions == nil
        ? try open.subtitles(subtitles, options: options, cancellation: Cancellation())
        : try EditSubtitles(captioning: edit, of: open.files, join: open.join, words: [], aspect: 1)
    return (open.files, try open.request(to: Destination(path, ifTaken: .number), options: options, subtitles: burned))
  }
}

/// A file itself, or a folder's videos in the order in which they were recorded. It waits for the disk.
func videos(at path: FilePath) throws -> [FilePath] {
  guard !path.isURL, path.isFolder else { return [path] }
  let videos = try FolderListing(of: path, withFolders: false, files: FileKind.video.includes).entries.map(\.path)
  guard !videos.isEmpty else { throw Failure(path, "the folder holds no videos") }
  return cameraParts(videos) ?? videos
}
