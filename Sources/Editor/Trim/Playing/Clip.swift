import EditModel
import Support
import TimelineModel

/// The open file or files, and what the user keeps of them.
package struct Clip: Sendable {
  /// The file that it is named after: its first, or the saved edit that it came from.
  package let source: FilePath
  package internal(set) var info: ClipInfo
  package internal(set) var timeline: TrimTimeline {
    didSet { if !timeline.hasSameEdit(as: oldValue) { recompose() } }
  }
  /// Where the files lie on the timeline's clock.
  package internal(set) var join: Join
  package let files: [ClipFile]
  /// The edit, on the clocks of its sources. Estimating and exporting read this.
  package private(set) var composition: Composition = Composition([Segment]())
  /// The same on the timeline's clock, as if the files were one. Playing reads this.
  package private(set) var joinedComposition: Composition = Composition([Segment]())
  package internal(set) var soundTrack: Int
  /// How far the scan is, while the timeline still rests on an estimate.
  package internal(set) var indexing: Double?
  let opening: Opening
  var shownFrame: Int?
  /// Whether the ranges are the user's own work.
  var isEdited: Bool = false
  /// Counts the changes of the edit since the file opened.
  var revision: Int = 0
  var hasPlayheadMoved: Bool = false
  /// The time of the last split, until another edit follows it.
  var openSplit: Time?
  var selectedEffect: EffectID?
  /// Set while the user is about to draw a box for this span.
  var spanToHide: Range<Time>?
  /// The effects as a drag has them for now. They become the timeline's when it ends.
  var draftEffects: EditEffects? { didSet { if draftEffects != oldValue { recompose() } } }
  /// The turn that the user last went to, which tells a repeated range's turns apart.
  var turn: Int = 0

  init(source: FilePath, info: ClipInfo, files: [ClipFile], join: Join, isEstimate: Bool, opening: Opening) {
    self.source = source
    self.info = info
    self.files = files
    self.join = join
    timeline = TrimTimeline(index: join.index)
    soundTrack = info.defaultSoundTrack
    indexing = isEstimate ? 0 : nil
    self.opening = opening
    recompose()
  }

  package var effects: EditEffects { draftEffects ?? timeline.effects }

  /// Until then, frame numbers and keyframes are guesses.
  var isIndexed: Bool { indexing == nil }
  var keepsEverything: Bool {
    timeline.ranges.count == 1 && !timeline.isReordered && timeline.selection == timeline.index.everything
  }

  /// The selection's turn: of several, the one that the user went to.
  var activeTurn: Int {
    let order = timeline.playingOrder
    let isOwn = order.indices.contains(turn) && order[turn] == timeline.activeRange
    return isOwn ? turn : order.firstIndex(of: timeline.activeRange) ?? 0
  }

  /// The file that a frame of the timeline is in.
  func file(ofFrame frame: Int) -> ClipFile { files[join.part(ofFrame: frame).source.number] }

  /// The size at which the file at the playhead is shown.
  var pictureSize: PixelSize { file(ofFrame: timeline.frame).info?.size ?? info.size }

  /// The whole edit, as it is saved.
  package var edit: Edit {
    let sources = zip(files, join.parts).map {
      Edit.Source($0.path, duration: $1.index.duration, fingerprint: $0.fingerprint)
    }
    let ranges =
      isUnmarked ? [] : timeline.rangesInPlayingOrder.map { Edit.NamedSpan($0.selection.span, name: $0.name) }
    return Edit(sources: sources, ranges: ranges, effects: timeline.effects)
  }

  /// The same for a single file.
  var marks: Marks {
    Marks(ranges: isUnmarked ? [] : timeline.rangesInPlayingOrder.map(RangeSketch.init), effects: timeline.effects)
  }

  private var isUnmarked: Bool { keepsEverything && timeline.ranges[0].name.isEmpty }

  private mutating func recompose() {
    let ranges = timeline.rangesInPlayingOrder
    joinedComposition = Composition(ranges, effects: effects, in: Join(timeline.index))
    composition = files.count > 1 ? Composition(ranges, effects: effects, in: join) : joinedComposition
    if info.isOfJoin { info.takeFormat(of: files, playing: composition) }
  }
}

extension TrimTimeline {
  /// They are undone together with the ranges.
  var effects: EditEffects { companion?.value as? EditEffects ?? EditEffects() }
}

extension EditEffects {
  var asCompanion: Companion? { isEmpty ? nil : Companion(self) }
}
