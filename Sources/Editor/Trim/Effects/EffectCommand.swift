import EditModel
import Support
import TimelineModel

/// Names one effect of the open clip.
package enum EffectID: Hashable, Sendable {
  case span(SpanEffect.ID)
  case fade(SelectionEdge)
  /// By its number in `Clip.joins`.
  case crossfade(Int)
  case music
  case audioDelay(SourceID)
}

/// What can be done with effects. A nil span is the selection's.
package enum EffectCommand: Equatable, Sendable {
  /// The next drag on the picture draws it. A nil span is the tool's usual one.
  case arm(PictureTool, Range<Time>?)
  /// Makes the selected box fixed, or makes it follow.
  case toggleFollowing
  /// Stops the search for what boxes follow, or lets it go on.
  case toggleSearch
  /// Goes to the next span in which a box was unsure.
  case stepDoubt
  case typeLabel(SpanEffect.ID)
  case setSpeed(Double, Range<Time>?)
  case silence(Range<Time>?)
  /// Adds a fade of the usual length, or removes the one there is.
  case toggleFade(SelectionEdge)
  /// At one of `Clip.joins`, or with nil at all. Zero makes a hard cut.
  case setCrossfade(Time, at: Int?)
  /// In LUFS.
  case setLoudness(Double?)
  case setSpan(of: SpanEffect.ID, Range<Time>)
  /// Makes the playhead's frame the first or the last of the selected effect.
  case mark(SelectionEdge)
  /// For the file at the playhead, and those that are cropped alike.
  case setCrop(PixelRect?)
  case remove(EffectID)
  /// Selects the next effect, and goes there.
  case selectNext
}

extension SpanEffect.Kind {
  /// The speeds that `[` and `]` step through.
  static let speeds: [Double] = [0.25, 0.5, 0.75, 1.25, 1.5, 2, 3, 4, 6, 8, 12, 16]

  var title: String {
    switch self {
    case .hide, .follow: "Hidden"
    case .mark(let mark): mark.name.sentenceCased
    case .zoom: "Zoom"
    case .speed(let speed): "\(rateText(speed))×"
    case .silence: "Silent"
    case .gain(let decibels): decibelText(decibels)
    }
  }
}
