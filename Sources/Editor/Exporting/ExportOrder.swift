import EditModel
import Support
import TimelineModel

/// One export to make. It holds all that it needs, so the user can go on to other files.
package struct ExportOrder: Equatable, Sendable {
  package enum Subject: Equatable, Sendable {
    case clip(ClipEdit)
    /// The files in which something is marked. With `isSeparate`, each gets an export of its own, beside it.
    case reel([ReelFile])
    /// The edit itself, as a `.trimline` or `.otio` file.
    case edit(Edit)
    case board([BoardClip?], columns: Int)
  }

  package let subject: Subject
  package let path: FilePath
  package let options: ExportOptions
  package var subtitles: SubtitleOrder = SubtitleOrder()
}

extension ExportOrder {
  /// The one way from a clip to an order, so that the sheet, the button, the key and the socket all write the same.
  init(_ clip: Clip, choices: ExportChoices, findings: Findings, to given: FilePath? = nil, formats: [OutputFormat]) {
    subject = .clip(ClipEdit(clip))
    path = given ?? choices.path(usual: clip.info.output)
    var fitting = choices.options(for: formats.named(by: path)?.content ?? .film)
    if clip.timeline.playingOrder.count == 1 { fitting.isSeparate = false }
    options = fitting
    subtitles = findings.subtitleOrder
    subtitles.join = clip.files.count > 1 ? clip.join : nil
  }
}

/// One file of the queue.
package struct ReelFile: Equatable, Sendable {
  package let path: FilePath
  /// Nil if only the store knows.
  package let marks: Marks?
}

/// A clip's composition at one moment. Only the exact index can say which frames it holds.
package struct ClipEdit: Equatable, Sendable {
  /// What a single file's edit is made from again, once its exact index is known.
  private enum Guess: Equatable, Sendable {
    /// The edit is still the one that the file opened with.
    case opening(Opening)
    case chosen([KeptRange], EditEffects, on: FrameIndex)
  }

  private let files: [FilePath]
  private let chosen: Composition
  /// Set while the index is an estimate. A join's never is.
  private let guess: Guess?

  init(_ clip: Clip) {
    let timeline = clip.timeline
    files = clip.files.map(\.path)
    chosen = clip.composition
    guess =
      clip.isIndexed
      ? nil
      : clip.isEdited
        ? .chosen(timeline.rangesInPlayingOrder, clip.effects, on: timeline.index) : .opening(clip.opening)
  }

  /// `exact` is the first file's index.
  package func composition(in exact: FrameIndex) -> Composition {
    switch guess {
    case nil: return chosen
    case .opening(let opening):
      let timeline = opening.timeline(in: Join(exact))
      return Composition(timeline.rangesInPlayingOrder, effects: timeline.effects, in: Join(exact))
    case .chosen(let ranges, let effects, let estimate):
      let refined = ranges.map { KeptRange(exact.selection(like: $0.selection, of: estimate), name: $0.name) }
      return Composition(refined, effects: effects, in: Join(exact))
    }
  }
}
