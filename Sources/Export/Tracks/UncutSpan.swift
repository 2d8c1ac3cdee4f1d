import EditModel
import TimelineModel

/// A part of one source that plays without a join, at whatever speeds.
struct UncutSpan {
  /// Never empty.
  fileprivate var stretches: [Composition.Stretch]

  var source: SourceID { stretches[0].source }
  /// In the result.
  var start: Time { stretches[0].start }
  var sourceSpan: Range<Time> {
    stretches[0].sourceSpan.lowerBound..<stretches[stretches.count - 1].sourceSpan.upperBound
  }

  /// Where as much of a span of the source as lies inside it plays.
  func resultSpan(of span: Range<Time>) -> Range<Time> {
    func resultTime(of time: Time) -> Time {
      let stretch = stretches[max(0, stretches.countLeading { $0.sourceSpan.lowerBound <= time } - 1)]
      return stretch.resultSpan(of: time..<time).lowerBound
    }
    return resultTime(of: span.lowerBound)..<resultTime(of: span.upperBound)
  }
}

extension [Composition.Stretch] {
  var uncutSpans: [UncutSpan] {
    reduce(into: []) { uncutSpans, stretch in
      if let last = uncutSpans.last?.stretches.last, last.source == stretch.source,
        last.sourceSpan.upperBound == stretch.sourceSpan.lowerBound, last.resultSpan.upperBound == stretch.start
      {
        uncutSpans[uncutSpans.count - 1].stretches.append(stretch)
      } else {
        uncutSpans.append(UncutSpan(stretches: [stretch]))
      }
    }
  }
}

extension Composition.Stretch {
  /// Where as much of a span of the source as lies inside it plays. For one outside, that is empty and at an edge.
  func resultSpan(of span: Range<Time>) -> Range<Time> {
    func place(_ time: Time) -> Time {
      // The arithmetic of a speed could miss the end by a tick.
      time >= sourceSpan.upperBound
        ? resultSpan.upperBound : resultTime(of: time).clamped(to: start...resultSpan.upperBound)
    }
    return place(span.lowerBound)..<place(span.upperBound)
  }
}
