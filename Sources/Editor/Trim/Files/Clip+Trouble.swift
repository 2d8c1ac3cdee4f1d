import EditModel
import Support
import TimelineModel

/// What the user is told when an edit does not fit its files, or its files are not as they were.
extension Clip {
  /// `known` are the videos whose notices have been shown before.
  func reportTrouble(with tried: TriedVideos, known: Set<FilePath> = [], in context: inout Context) {
    for video in files.compactMap(\.video) where !known.contains(video.path) {
      for notice in video.notices { context.report(Notice("\(video.path.name): \(notice)", isProblem: true)) }
    }
    let missing = files.filter(\.isMissing).map { "\($0.path): is missing or cannot be opened" }
    let changed = files.filter(\.hasChanged).map { "\($0.path): has changed since the edit was saved" }
    let leftOut = tried.failures.filter { !edit.paths.contains($0.path) }.map(\.cause.description)
    let lines = missing + changed + leftOut
    guard !lines.isEmpty else { return }
    let text =
      !missing.isEmpty
      ? "\(counted(missing.count, "file")) missing; the rest of the edit is kept"
      : !changed.isEmpty
        ? "\(counted(changed.count, "file")) changed; check the edit" : "Left out \(counted(leftOut.count, "file"))"
    context.show(Notice(text, details: lines, isProblem: true))
    context.report(lines: lines)
  }

  /// Those of the command line, which only the exact index can tell.
  func reportMistakes(in context: inout Context) {
    guard isIndexed else { return }
    var lines = mistakes.map(\.message)
    // Limits in different units can only be compared now.
    if let minimum = timeline.configuration.minimumLength, let maximum = timeline.configuration.maximumLength,
      min(minimum, timeline.index.duration) > maximum
    {
      lines.append("--min-length is more than --max-length in this file; the maximum holds")
    }
    guard let first = lines.first else { return }
    let isOne = lines.count == 1 && mistakes.isEmpty
    context.show(
      Notice(isOne ? first : "The options do not fit this video", details: isOne ? [] : lines, isProblem: true))
    context.report(lines: lines)
  }

  /// Why nothing of these sources must be exported now, if there is a reason.
  func refusal(for sources: [SourceID]) -> Failure? {
    if isIndexed, let objection = document.objection { return Failure(objection) }
    for source in sources {
      let file = files[source.number]
      if file.isMissing { return Failure("the edit needs \(file.path.name), which is missing") }
      if file.hasChanged, edit.sources[source.number].isRedacted {
        return Failure("\(file.path.name) has changed: check what is hidden, and accept it in the menu")
      }
    }
    return nil
  }
}
