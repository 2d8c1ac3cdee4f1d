import EditModel
import Editor
import Export
import Formats
import Media
import Support

/// "Export kept". It replaces only a file that it wrote itself and that nobody has changed since, and deletes nothing.
extension OrderRunner {
  private struct Task {
    let video: FilePath
    let edit: Edit
    let choices: ExportChoices
    let recipe: String
    /// The earlier export, if that is still as it was written.
    let earlier: FilePath?
    let isUpToDate: Bool
    /// As in `KeptFile`.
    let overridden: [String]
    /// Whether the earlier export came from a join or from typed options, and this edit is back at what those overrode.
    let wouldUncover: Bool
    /// Whether the subtitles beside it are its own too. Those that the user has corrected or added are their work.
    let isReplaceable: Bool
  }

  /// A file that fails does not stop the others; the failure comes at the end, and names it.
  func exportKept(_ parts: [Resolved], progress: (Double) -> Void) throws -> ExportReport {
    var seen: Set<FilePath> = []
    let distinct = parts.filter { $0.video.map { seen.insert($0.resolved ?? $0).inserted } ?? false }
    let tasks = try distinct.filter { $0.verdict == .keep }.compactMap(task)
    guard !tasks.isEmpty else { throw Failure("no file of the queue is kept") }
    let due = tasks.filter { !$0.isUpToDate && !$0.wouldUncover }
    var written: [Written] = []
    var failures: [Failure] = []
    for (number, task) in due.enumerated() {
      do {
        written += try export(task) { progress((Double(number) + $0) / Double(due.count)) }
      } catch {
        try cancellation.check()
        failures.append(Failure(error))
      }
    }
    guard failures.isEmpty else {
      let causes = failures.prefix(3).map(\.description).joined(separator: "; ")
      throw Failure("\(failures.count) of \(counted(tasks.count, "kept file")) not written: \(causes)")
    }
    let leftOver = distinct.filter { $0.verdict != .keep }.compactMap(earlierExport)
    let spared = tasks.filter(\.wouldUncover).compactMap(\.earlier).map {
      "\($0.name) was made from a join or with typed options, and stays: delete it to export the file's own edit"
    }
    var report = ExportReport(
      written, notices: spared + leftOver.map { "\($0.name) is no longer kept, but is still in \($0.folder.name)/" })
    report.upToDate = tasks.filter { $0.isUpToDate || $0.wouldUncover }.compactMap(\.earlier?.absolute)
    return report
  }

  private func task(for part: Resolved) throws -> Task? {
    try cancellation.check()
    guard let video = part.video else { return nil }
    var choices = part.choices.overridden(by: order.options, namesOutput: false).located
    choices.folder = nil
    choices.stem = nil
    choices.options.isSeparate = false
    let edit = choices.options.hasMarkerChapters ? part.edit : part.edit.withoutMarkers
    let subtitles = edit.sources.flatMap {
      $0.subtitles.map { [$0.path] } ?? ($0.path.isURL ? [] : $0.path.subtitlesBeside)
    }
    let stamps = (edit.paths + subtitles + [choices.options.watermark, edit.music?.path].compactMap(\.self)).map {
      content(of: $0) ?? ""
    }
    let recipe = KeptFile.recipe(of: edit.located, choices: choices, stamps: stamps)
    let earlier = earlierExport(of: part)
    let removals = Set(KeptFile.removals(of: edit))
    return Task(
      video: video, edit: edit, choices: choices, recipe: recipe, earlier: earlier,
      isUpToDate: earlier != nil && part.kept?.recipe == recipe,
      overridden: KeptFile.removals(of: part.stored ?? edit).filter { !removals.contains($0) },
      wouldUncover: earlier != nil && !removals.isDisjoint(with: part.kept?.overridden ?? []),
      isReplaceable: earlier.map { Set(subtitleContents(beside: $0)).isSubset(of: part.kept?.subtitles ?? []) } ?? false
    )
  }

  private func export(_ task: Task, progress: (Double) -> Void) throws -> [Written] {
    let folder = ExportOrder.keptFolder(beside: task.video)
    let ending = try task.choices.fileExtension ?? defaultCutPath(for: open(task.video).file).fileExtension
    let name = task.video.local.name
    let path = folder.appending(name.fileExtension == ending ? name : name.addingToStem("", extension: ending))
    let own = task.earlier.flatMap {
      task.isReplaceable && $0.fileExtension == ending ? Destination($0, ifTaken: .replace) : nil
    }
    try folder.makeFolders(mode: 0o777)
    let options = task.choices.options(for: OutputFormat.all.named(by: path)?.content ?? .film)
    var written = try export(
      [task.edit], to: own ?? Destination(path, ifTaken: .number), options: options, progress: progress)
    guard let result = written.first?.path else { return [] }
    if let content = content(of: result) {
      let subtitles = subtitleContents(beside: result)
      let kept = KeptFile(
        name: result.name, content: content, subtitles: subtitles, recipe: task.recipe, overridden: task.overridden)
      store.note(kept, of: task.video)
    }
    if own == nil, let earlier = task.earlier {
      // It may show what has been hidden or cut since.
      written[0].notices.append("the outdated \(earlier.name) is still in \(folder.name)/, beside \(result.name)")
    } else if own == nil, result != path {
      written[0].notices.append("\(name) is written as \(result.name): its name is taken")
    }
    return written
  }

  private func earlierExport(of part: Resolved) -> FilePath? {
    guard let video = part.video, let kept = part.kept else { return nil }
    let path = kept.path(in: ExportOrder.keptFolder(beside: video))
    return content(of: path) == kept.content ? path : nil
  }

  private func subtitleContents(beside path: FilePath) -> [String] {
    path.subtitlesBeside.map { content(of: $0) ?? "" }
  }

  private func content(of path: FilePath) -> String? {
    try? SourceFile(path, cancellation: cancellation).identity().content.text
  }
}
