import TimelineModel

/// Between a composition's ranges, which the user knows, and its stretches, which play. Both count from zero.
extension Composition {
  /// When each range begins in the result.
  package var rangeStarts: [Time] {
    var start = Time.zero
    return segments.enumerated().compactMap { number, segment in
      defer { if !segment.isTail { start += segment.length } }
      return number == 0 || !segment.continuesRange ? start : nil
    }
  }

  /// With what crossfades overlap.
  package var rangeLengths: [Time] { ranges.map(\.length) }

  /// The stretch in which a range begins.
  package func stretch(ofRange range: Int) -> Int {
    guard range > 0, let start = rangeStarts.dropFirst(range).first else { return 0 }
    return max(0, stretches.countLeading { $0.start <= start } - 1)
  }

  /// The range that plays at a time of a stretch's source.
  package func range(ofStretch stretch: Int, at sourceTime: Time) -> Int {
    let time = stretches[stretch].resultTime(of: sourceTime)
    return max(0, rangeStarts.countLeading { $0 <= time } - 1)
  }

  /// What plays during a span of the result, with the effects that do not depend on the result's ends. The span is
  /// widened to whole crossfades.
  package func excerpt(_ wanted: Range<Time>, index: (SourceID) -> FrameIndex) -> Composition {
    let start = crossfade(at: wanted.lowerBound)?.resultSpan.lowerBound ?? wanted.lowerBound
    let span = start..<(crossfade(at: wanted.upperBound)?.resultSpan.upperBound ?? wanted.upperBound)
    let tails = Dictionary(crossfades.map { ($0.stretch, $0.tail.segments) }) { first, _ in first }
    let parts = stretches.enumerated().flatMap { number, stretch -> [Segment] in
      let part = stretch.resultSpan.clamped(to: span)
      guard part.length > .tolerance else { return [] }
      let frames = index(stretch.source)
      let selection = frames.selection(
        start: stretch.sourceTime(at: part.lowerBound), end: stretch.sourceTime(at: part.upperBound))
      let retiming = stretch.retiming.map { Retiming(selection, of: frames, speed: $0.speed) }
      let tail = span.contains(stretch.start) ? tails[number] ?? [] : []
      return tail + [Segment(source: stretch.source, selection: selection, retiming: retiming)]
    }
    var kept = effects
    if effects.music != nil { kept.wholeSpan = (.zero..<length).moved(by: .zero - span.lowerBound) }
    if span.lowerBound > .zero { kept.fadeIn = .zero }
    if span.upperBound < length { kept.fadeOut = .zero }
    return Composition(parts, effects: kept)
  }
}
