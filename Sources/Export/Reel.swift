import TimelineModel

/// The ranges of one output, end to end. Its frames are counted from zero, as positions, and so is its time.
struct Reel {
  /// A part of the source that plays without a join.
  struct Stretch {
    let frames: Range<Int>
    /// In the source's time.
    let times: Range<Time>
    /// Where it begins in the reel.
    let position: Int
    let offset: Time

    var positions: Range<Int> { position..<position + frames.count }
    /// In the reel's time.
    var span: Range<Time> { offset..<(times.upperBound - origin) }
    /// The source's time of the reel's zero, as long as this stretch plays.
    var origin: Time { times.lowerBound - offset }
  }

  let ranges: [Selection]
  /// Never empty. Ranges that touch make one stretch.
  let stretches: [Stretch]

  /// `ranges` is not empty.
  init(_ ranges: [Selection]) {
    var stretches: [Stretch] = []
    for range in ranges {
      var (first, start) = (range.frames.lowerBound, range.start)
      // A typed time can split a frame, which then belongs to both ranges.
      if let last = stretches.last, last.times.upperBound == start, (0...1).contains(last.frames.upperBound - first),
        last.times.lowerBound < start
      {
        (first, start) = (last.frames.lowerBound, stretches.removeLast().times.lowerBound)
      }
      stretches.append(
        Stretch(
          frames: first..<range.frames.upperBound, times: start..<max(start, range.end),
          position: stretches.last?.positions.upperBound ?? 0, offset: stretches.last?.span.upperBound ?? .zero))
    }
    (self.ranges, self.stretches) = (ranges, stretches)
  }

  var count: Int { stretches.last?.positions.upperBound ?? 0 }
  var length: Time { stretches.last?.span.upperBound ?? .zero }
  var isJoined: Bool { stretches.count > 1 }

  /// The source's frame that is shown at `position`.
  func frame(at position: Int) -> Int {
    let stretch = stretches[max(0, stretches.countLeading { $0.position <= position } - 1)]
    return stretch.frames.lowerBound + position - stretch.position
  }

  /// When each frame appears.
  func starts(in index: FrameIndex) -> [Time] {
    stretches.flatMap { stretch in stretch.frames.map { max(stretch.offset, index.start(of: $0) - stretch.origin) } }
  }
}
