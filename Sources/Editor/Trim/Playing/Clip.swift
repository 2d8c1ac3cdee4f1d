import EditModel
import Support
import TimelineModel

/// The open file, and what the user keeps of it.
package struct Clip: Sendable {
  package let source: FilePath
  package internal(set) var info: ClipInfo
  package internal(set) var timeline: TrimTimeline
  /// Where the files lie on the timeline's clock.
  package internal(set) var join: Join
  package internal(set) var files: [ClipFile]
  package internal(set) var soundTrack: Int
  /// How far the scan is, while the timeline still rests on an estimate.
  package internal(set) var indexing: Double?
  let opening: Opening
  var shownFrame: Int?
  /// Whether the ranges are the user's own work.
  var isEdited: Bool = false
  /// Counts the changes of the ranges since the file opened.
  var revision: Int = 0
  var hasPlayheadMoved: Bool = false
  /// The time of the last split, until another edit follows it.
  var openSplit: Time?

  init(source: FilePath, info: ClipInfo, index: FrameIndex, isEstimate: Bool, opening: Opening) {
    self.source = source
    self.info = info
    timeline = TrimTimeline(index: index)
    join = Join(index)
    files = [ClipFile(path: source, info: info, fingerprint: nil)]
    soundTrack = info.defaultSoundTrack
    indexing = isEstimate ? 0 : nil
    self.opening = opening
  }

  /// The edit. Playing, estimating, exporting and saving all read this.
  package var composition: Composition { Composition(keeping: timeline.ranges) }

  /// Until then, frame numbers and keyframes are guesses.
  var isIndexed: Bool { indexing == nil }
  var keepsEverything: Bool { timeline.ranges.count == 1 && timeline.selection == timeline.index.everything }
}

/// The ranges, playhead and limits that a file opens with. They are kept, to be looked up again in the exact index.
struct Opening: Equatable, Sendable {
  let ranges: [RangeSketch]
  let playhead: Position?
  /// Whether the playhead is where the user left it. The range there then gets the handles.
  let isReturn: Bool
  let minimumLength: Position?
  let maximumLength: Position?

  func timeline(with index: FrameIndex, sized sizes: TimelineConfiguration = .init()) -> TrimTimeline {
    func length(of limit: Position) -> Time {
      switch limit {
      case .time(let time): time
      case .frame(let count): index.start(of: count)
      }
    }
    var configuration = sizes
    configuration.minimumLength = minimumLength.map(length)
    configuration.maximumLength = maximumLength.map(length)
    var timeline = TrimTimeline(
      index: index, ranges: ranges.compactMap { $0.range(in: index) }, configuration: configuration)
    if let playhead { timeline.seek(to: playhead) }
    if isReturn, let range = timeline.ranges.lastIndex(where: { $0.selection.start <= timeline.time }) {
      timeline.activateRange(range)
    }
    return timeline
  }
}
