import EditModel
import Finding
import Support
import TimelineModel
import VideoRendering

extension OpenEdit {
  /// Whether a box has yet to be found on its way.
  package var awaitsSearch: Bool { !edit.pendingSearches(in: join).isEmpty }

  /// Searches for all that boxes follow, where the edit does not have that already. It blocks.
  package mutating func followBoxes(cancellation: Cancellation, progress: (Double) -> Void = { _ in }) throws {
    try BoxFollower(files: files, cancellation: cancellation).run(edit.pendingSearches(in: join)) { report in
      for (search, path) in report.paths where path.isComplete { edit.adopt(path, of: search) }
      progress(report.share)
    }
  }

  /// What the user should know of the boxes that follow.
  package var followingNotices: [String] {
    let followed = composition.effects.followed
    let plain = Set(followed.filter { $0.trail.path?.isPlain == true && !$0.fixed.isEmpty }.map(\.key.box.area))
    let doubts = composition.unreviewedDoubts.map {
      join[$0.source].start + join[$0.source].index.start(of: $0.frames.lowerBound)
    }
    let times = doubts.prefix(5).map(\.clockText).joined(separator: ", ") + (doubts.count > 5 ? " and later" : "")
    return plain.map { "the box \($0) is on something too plain to recognise, and stays fixed" }.sorted()
      + (doubts.isEmpty ? [] : ["a box was unsure of its way at \(times), and is larger there; check the result"])
  }

  /// A letter that no font has would be a box in the picture for good.
  package func checkLabels() throws {
    let painter = MarkPainter()
    guard let text = edit.effects.spans.compactMap(\.kind.mark?.text).first(where: painter.lacksGlyph) else { return }
    throw edit.failure(
      "no installed font has all the letters of the label '\(String(text.prefix(40)).printable)'; install one, such as "
        + "Noto Sans for that script")
  }
}
