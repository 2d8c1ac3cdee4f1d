import EditModel
import Support
import TimelineModel

/// The ranges, effects, playhead and limits that a clip opens with. They are kept, to be looked up again in the exact
/// index.
struct Opening: Equatable, Sendable {
  /// The most ranges that overlapping ones may be divided into.
  static let mostPieces: Int = 20_000

  var marks: Marks = Marks()
  /// From the command line, where they can name one file of a join.
  var keptSpans: [SpanSketch] = []
  var effectSketches: [EffectSketch] = []
  /// The picture of each file, which a typed box is measured on.
  var pictureSizes: [PixelSize] = []
  /// Whether ranges that overlap all play, as in a saved edit. Otherwise they become one.
  var keepsOverlaps: Bool = false
  var playhead: Position?
  /// Whether the playhead is where the user left it. The range there then gets the handles.
  var isReturn: Bool = false
  var minimumLength: Position?
  var maximumLength: Position?

  /// With the options' limits and nothing else.
  init(limitedBy options: EditorOptions) {
    minimumLength = options.minimumLength
    maximumLength = options.maximumLength
  }

  /// The command line's ranges take the place of those there are, and its effects are added.
  mutating func apply(_ options: EditorOptions) {
    if options.namesRanges {
      marks.ranges = options.ranges
      keptSpans = options.keptSpans
      keepsOverlaps = false
    }
    effectSketches = options.effectSketches
    options.levels.apply(to: &marks.effects)
  }

  /// In playing order. Nil for one that names no frame of the clip.
  func ranges(in join: Join) -> [KeptRange?] {
    marks.ranges.map { $0.range(in: join.index) }
      + keptSpans.map { span in join.holds(span) ? (try? join.selection(span)).map { KeptRange($0) } : nil }
  }

  /// Nil for one that names no frame of the clip, or a box outside its picture.
  func typedEffects(in join: Join) -> [SpanEffect?] {
    effectSketches.map { sketch in
      let effect = join.holds(sketch.span) ? try? sketch.effect(in: join) { pictureSizes[$0.number] } : nil
      return effect?.kind.box.map { $0.area.lies(in: $0.picture) } == false ? nil : effect
    }
  }

  func timeline(in join: Join, sized sizes: TimelineConfiguration = .init()) -> TrimTimeline {
    let index = join.index
    func length(of limit: Position) -> Time {
      switch limit {
      case .time(let time): time
      case .frame(let count): index.start(of: count)
      }
    }
    var configuration = sizes
    configuration.minimumLength = minimumLength.map(length)
    configuration.maximumLength = maximumLength.map(length)
    var effects = marks.effects
    // The same command line a second time finds its own effects among the stored ones.
    effects.spans += typedEffects(in: join).compactMap(\.self).filter { !marks.effects.spans.contains($0) }
    let found = ranges(in: join).compactMap(\.self)
    let playing = keepsOverlaps ? found.dividedAtOverlaps(in: index, limit: Self.mostPieces) ?? found : found
    var timeline = TrimTimeline(
      index: index, playing: playing, companion: effects.asCompanion, configuration: configuration)
    if let playhead { timeline.seek(to: playhead) }
    if isReturn, let range = timeline.ranges.lastIndex(where: { $0.selection.start <= timeline.time }) {
      timeline.activateRange(range)
    }
    return timeline
  }
}

extension EditorOptions {
  var namesRanges: Bool { !ranges.isEmpty || !keptSpans.isEmpty }
  var namesEffects: Bool { !effectSketches.isEmpty || levels != LevelSketch() }
}

extension Join {
  fileprivate func holds(_ span: SpanSketch) -> Bool { span.source.map { $0.number < parts.count } ?? true }
}
