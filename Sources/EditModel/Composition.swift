import TimelineModel

/// An edit on its sources' frames: segments of any sources, end to end in playing order. Segments may repeat and overlap.
///
/// It is derived from the `Edit`, and never stored. Playing, estimating and exporting all read it. The result has
/// a clock of its own that starts at zero, and its frames are counted from zero as positions.
package struct Composition: Equatable, Sendable {
  /// A part of one source that plays without a join and at one speed: one segment, or several that touch.
  package struct Stretch: Equatable, Sendable {
    package let source: SourceID
    /// Of the source. A retimed stretch skips or repeats some.
    package let frames: Range<Int>
    package let sourceSpan: Range<Time>
    /// The position of its first frame.
    package let position: Int
    /// When it begins in the result.
    package let start: Time
    /// Nil at the source's own speed.
    package let retiming: Retiming?

    package var positions: Range<Int> { position..<position + (retiming?.frameCount ?? frames.count) }
    package var resultSpan: Range<Time> { start..<start + (retiming?.length ?? sourceLength) }
    /// The source's time of the result's zero, for as long as this stretch plays. Only at the source's own speed.
    package var origin: Time { sourceSpan.lowerBound - start }
    /// Seconds of the source for each second of the result.
    package var speed: Double { retiming.map { sourceLength / $0.length } ?? 1 }

    private var sourceLength: Time { sourceSpan.length }

    /// The source's frame at one of `positions`.
    package func frame(atPosition wanted: Int) -> Int {
      retiming?.frame(wanted - position) ?? frames.lowerBound + wanted - position
    }

    /// The first position that shows this frame of the source or a later one, or else the end of `positions`.
    package func firstPosition(from frame: Int) -> Int {
      position + positions.countLeading { self.frame(atPosition: $0) < frame }
    }

    /// When the frame at one of `positions` appears in the result. `index` is the source's.
    package func start(ofPosition wanted: Int, in index: FrameIndex) -> Time {
      if let retiming { return start + retiming.start(of: wanted - position) }
      return max(start, index.start(of: frame(atPosition: wanted)) - origin)
    }

    package func resultTime(of sourceTime: Time) -> Time {
      retiming == nil ? sourceTime - origin : start + (sourceTime - sourceSpan.lowerBound) * (1 / speed)
    }

    package func sourceTime(at resultTime: Time) -> Time {
      retiming == nil ? resultTime + origin : sourceSpan.lowerBound + (resultTime - start) * speed
    }
  }

  /// All that is kept, the tails of crossfades included.
  package let segments: [Segment]
  /// End to end. In a crossfade they hold the incoming range.
  package let stretches: [Stretch]
  /// In order, and apart from each other.
  package let crossfades: [Crossfade]
  /// The stretches with their tails, which overlap the next ones. A tail's positions mean nothing.
  package let keptStretches: [Stretch]
  /// Changes of speed are not here, but in the segments.
  package let effects: PlacedEffects

  package init(_ segments: [Segment], effects: PlacedEffects = PlacedEffects()) {
    var stretches: [Stretch] = []
    var kept: [Stretch] = []
    var crossfades: [Crossfade] = []
    var tail: [Segment] = []
    let lastLeading = segments.lastIndex { !$0.isTail } ?? -1
    for (number, segment) in segments.enumerated() {
      if segment.isTail, number < lastLeading {
        Self.add(segment, to: &kept, after: kept.last)
        tail.append(segment)
        continue
      }
      let last = stretches.last
      let endsTail = !tail.isEmpty
      Self.add(segment, to: &kept, after: endsTail ? last : kept.last, mayContinue: !endsTail)
      Self.add(segment, to: &stretches, after: last, mayContinue: !endsTail)
      guard endsTail else { continue }
      let start = last?.resultSpan.upperBound ?? .zero
      if let earlier = crossfades.popLast() { crossfades.append(earlier.ending(by: start)) }
      crossfades.append(Crossfade(of: tail, effects: effects, under: stretches.count - 1, from: start))
      tail = []
    }
    if let last = crossfades.popLast(), let end = stretches.last?.resultSpan.upperBound {
      crossfades.append(last.ending(by: end))
    }
    self.segments = segments
    self.stretches = stretches
    self.crossfades = crossfades
    keptStretches = crossfades.isEmpty ? stretches : kept
    self.effects = effects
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
  package var hasJoins: Bool { keptStretches.count > 1 }

  /// The segments of each range.
  package var ranges: [[Segment]] {
    segments.reduce(into: []) { ranges, segment in
      if !segment.continuesRange || ranges.isEmpty { ranges.append([]) }
      ranges[ranges.count - 1].append(segment)
    }
  }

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
    stretch(atPosition: position)?.frame(atPosition: position) ?? 0
  }

  /// The position that is on screen at a time of the result, or the nearest one. `index` is that of its source.
  package func position(at time: Time, in index: FrameIndex) -> Int {
    guard let stretch = stretch(at: time) else { return 0 }
    let begun = stretch.positions.countLeading { stretch.start(ofPosition: $0, in: index) <= time + .tolerance * 0.5 }
    return stretch.position + max(0, begun - 1)
  }

  /// When the frame at a position appears; `frameCount` gives the end. `index` is that of its source.
  package func start(ofPosition position: Int, in index: FrameIndex) -> Time {
    guard position < frameCount, let stretch = stretch(atPosition: position) else { return length }
    return stretch.start(ofPosition: position, in: index)
  }

  /// When each frame of the result appears.
  package func frameStarts(index: (SourceID) -> FrameIndex) -> [Time] {
    stretches.flatMap { stretch in
      let frames = index(stretch.source)
      return stretch.positions.map { stretch.start(ofPosition: $0, in: frames) }
    }
  }

  /// The segment lengthens the last stretch if it can, and else begins where `before` ends.
  private static func add(
    _ segment: Segment, to stretches: inout [Stretch], after before: Stretch?, mayContinue: Bool = true
  ) {
    let (frames, span) = (segment.selection.frames, segment.span)
    guard mayContinue, let last = stretches.last, continues(last, with: segment) else {
      return stretches.append(
        Stretch(
          source: segment.source, frames: frames, sourceSpan: span, position: before?.positions.upperBound ?? 0,
          start: before?.resultSpan.upperBound ?? .zero, retiming: segment.retiming))
    }
    stretches[stretches.count - 1] = Stretch(
      source: last.source, frames: last.frames.lowerBound..<frames.upperBound,
      sourceSpan: last.sourceSpan.lowerBound..<span.upperBound, position: last.position, start: last.start,
      retiming: nil)
  }

  private static func continues(_ stretch: Stretch, with segment: Segment) -> Bool {
    // A typed time can split a frame, which then belongs to both.
    let sharedFrames = stretch.frames.upperBound - segment.selection.frames.lowerBound
    return stretch.source == segment.source && !stretch.sourceSpan.isEmpty
      && stretch.retiming == nil && segment.retiming == nil
      && stretch.sourceSpan.upperBound == segment.span.lowerBound && (0...1).contains(sharedFrames)
  }
}
