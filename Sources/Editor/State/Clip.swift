import TimelineModel

/// The open file.
package struct Clip: Sendable {
  package internal(set) var info: ClipInfo
  package internal(set) var timeline: TrimTimeline
  package internal(set) var soundTrack: Int
  /// How far the scan is, while the timeline still rests on an estimate.
  package internal(set) var indexing: Double?
  let opening: Opening
  var shownFrame: Int?
  var isEdited: Bool = false
  var hasUnstoredEdit: Bool = false
  var hasMoved: Bool = false

  var keepsEverything: Bool { timeline.ranges.map(\.selection) == [timeline.index.everything] }

  /// The ranges as they are remembered; none for the whole clip.
  var sketches: [RangeSketch] {
    keepsEverything && timeline.ranges[0].name.isEmpty ? [] : timeline.ranges.map(RangeSketch.init)
  }
}

/// The positions that a file opens with. They are kept, to be looked up again in the exact index.
struct Opening: Equatable, Sendable {
  var ranges: [RangeSketch] = []
  var at: Position?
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
    if let at { timeline.seek(to: at) }
    return timeline
  }
}
