import TimelineModel

/// What an edit is: segments of any sources, end to end in playing order. Segments may repeat and overlap.
///
/// Playing, estimating, exporting and saving all read this. The result has a clock of its own that starts at zero, and
/// its frames are counted from zero as positions.
package struct Composition: Equatable, Sendable {
  /// A part of one source that plays without a join: one segment, or several that touch.
  package struct Stretch: Equatable, Sendable {
    package let source: SourceID
    package let frames: Range<Int>
    package let sourceSpan: Range<Time>
    /// The position of its first frame.
    package let position: Int
    /// When it begins in the result.
    package let start: Time

    package var positions: Range<Int> { position..<position + frames.count }
    package var resultSpan: Range<Time> { start..<(sourceSpan.upperBound - origin) }
    /// The source's time of the result's zero, for as long as this stretch plays.
    package var origin: Time { sourceSpan.lowerBound - start }
  }

  package let segments: [Segment]
  package let stretches: [Stretch]

  package init(_ segments: [Segment]) {
    var stretches: [Stretch] = []
    for segment in segments {
      var firstFrame = segment.selection.frames.lowerBound
      var sourceStart = segment.span.lowerBound
      if let last = stretches.last, Self.continues(last, with: segment) {
        stretches.removeLast()
        firstFrame = last.frames.lowerBound
        sourceStart = last.sourceSpan.lowerBound
      }
      stretches.append(
        Stretch(
          source: segment.source, frames: firstFrame..<segment.selection.frames.upperBound,
          sourceSpan: sourceStart..<segment.span.upperBound, position: stretches.last?.positions.upperBound ?? 0,
          start: stretches.last?.resultSpan.upperBound ?? .zero))
    }
    self.segments = segments
    self.stretches = stretches
  }

  package init(_ selections: [Selection], of source: SourceID = .first) {
    self.init(selections.map { Segment(source: source, selection: $0) })
  }

  package init(keeping ranges: [KeptRange], of source: SourceID = .first) {
    self.init(ranges.map { Segment(source: source, selection: $0.selection, name: $0.name) })
  }

  package var selections: [Selection] { segments.map(\.selection) }
  package var frameCount: Int { stretches.last?.positions.upperBound ?? 0 }
  package var length: Time { stretches.last?.resultSpan.upperBound ?? .zero }
  package var hasJoins: Bool { stretches.count > 1 }

  /// Each source once, in the order in which they first play.
  package var sources: [SourceID] {
    var seen: Set<SourceID> = []
    return segments.map(\.source).filter { seen.insert($0).inserted }
  }

  /// The stretch that holds a position, or the nearest one. Nil only if there are no segments.
  package func stretch(atPosition position: Int) -> Stretch? {
    stretches.isEmpty ? nil : stretches[max(0, stretches.countLeading { $0.position <= position } - 1)]
  }

  /// The stretch that plays at a time of the result, or the nearest one. Nil only if there are no segments.
  package func stretch(at time: Time) -> Stretch? {
    stretches.isEmpty ? nil : stretches[max(0, stretches.countLeading { $0.start <= time } - 1)]
  }

  /// The number, in its own source, of the frame at a position.
  package func frame(atPosition position: Int) -> Int {
    stretch(atPosition: position).map { $0.frames.lowerBound + position - $0.position } ?? 0
  }

  /// When each frame of the result appears.
  package func frameStarts(index: (SourceID) -> FrameIndex) -> [Time] {
    stretches.flatMap { stretch in
      let frames = index(stretch.source)
      return stretch.frames.map { max(stretch.start, frames.start(of: $0) - stretch.origin) }
    }
  }

  private static func continues(_ stretch: Stretch, with segment: Segment) -> Bool {
    // A typed time can split a frame, which then belongs to both.
    let sharedFrames = stretch.frames.upperBound - segment.selection.frames.lowerBound
    return stretch.source == segment.source && !stretch.sourceSpan.isEmpty
      && stretch.sourceSpan.upperBound == segment.span.lowerBound && (0...1).contains(sharedFrames)
  }
}
