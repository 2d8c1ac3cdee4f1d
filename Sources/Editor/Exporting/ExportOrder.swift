import EditModel
import Support
import TimelineModel

/// One export to make. It holds all that it needs, so the user can go on to other files.
package struct ExportOrder: Equatable, Sendable {
  package enum Subject: Equatable, Sendable {
    case clip(ClipEdit)
    case board([BoardClip?], columns: Int)
  }

  package let subject: Subject
  package let path: FilePath
  package let options: ExportOptions
}

extension ExportOrder {
  /// The one way from a clip to an order, so that the sheet, the button, the key and the socket all write the same.
  init(_ clip: Clip, choices: ExportChoices, to given: FilePath? = nil, formats: [OutputFormat]) {
    subject = .clip(ClipEdit(clip))
    path = given ?? choices.path(usual: clip.info.output)
    var fitting = choices.options(for: formats.named(by: path)?.content ?? .film)
    if clip.timeline.ranges.count == 1 { fitting.isSeparate = false }
    options = fitting
  }
}

/// A clip's composition at one moment. Only the exact index can say which frames it holds.
package struct ClipEdit: Equatable, Sendable {
  private let source: FilePath
  private let chosen: Composition
  /// The index that it was chosen on, if that was an estimate.
  private let estimate: FrameIndex?
  /// Set while the index is an estimate and the ranges are still those that the file opened with.
  private let opening: Opening?

  init(_ clip: Clip) {
    source = clip.source
    chosen = clip.composition
    estimate = clip.isIndexed ? nil : clip.timeline.index
    opening = clip.isIndexed || clip.isEdited ? nil : clip.opening
  }

  package func composition(in exact: FrameIndex) -> Composition {
    if let opening { return Composition(keeping: opening.timeline(with: exact).ranges) }
    guard let estimate else { return chosen }
    return Composition(
      chosen.segments.map {
        Segment(source: $0.source, selection: exact.selection(like: $0.selection, of: estimate), name: $0.name)
      })
  }
}
