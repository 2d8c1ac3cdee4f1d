import TimelineModel

/// Where the tail of one range fades away under the start of the next.
package struct Crossfade: Equatable, Sendable {
  /// The end of the outgoing range, on a clock that starts with the overlap. It has the effects of its sources.
  package let tail: Composition
  /// The number of the incoming range's first stretch.
  package let stretch: Int
  package private(set) var resultSpan: Range<Time>

  init(of segments: [Segment], effects: PlacedEffects, under stretch: Int, from start: Time) {
    var own = effects
    (own.fadeIn, own.fadeOut, own.loudness, own.music) = (.zero, .zero, nil, nil)
    tail = Composition(segments, effects: own)
    self.stretch = stretch
    resultSpan = start..<start + tail.length
  }

  /// A change of speed rounds the tail to whole frames, which can take it just past its room.
  func ending(by end: Time) -> Crossfade {
    var shortened = self
    shortened.resultSpan = resultSpan.lowerBound..<end.clamped(to: resultSpan.lowerBound...resultSpan.upperBound)
    return shortened
  }

  /// How far the incoming range has taken over at a time of the result, from 0 to 1.
  package func progress(at time: Time) -> Double {
    ((time - resultSpan.lowerBound) / max(.tolerance, resultSpan.length)).clamped(to: 0...1)
  }
}

/// The outgoing picture that shows through one frame of a crossfade.
package struct Dissolve: Hashable, Sendable {
  package let source: SourceID
  package let frame: Int
  /// On its source's clock.
  package let time: Time
  /// Its share of the mixed picture, from 0 to 1.
  package let share: Double
}

extension Composition {
  package func crossfade(at time: Time) -> Crossfade? {
    let begun = crossfades.countLeading { $0.resultSpan.lowerBound <= time }
    return begun > 0 && time < crossfades[begun - 1].resultSpan.upperBound ? crossfades[begun - 1] : nil
  }

  /// For the frame that is on screen during a span of the result. `index` gives a source's.
  package func dissolve(during span: Range<Time>, index: (SourceID) -> FrameIndex) -> Dissolve? {
    guard let crossfade = crossfade(at: span.lowerBound + .tolerance) else { return nil }
    let inside = span.clamped(to: crossfade.resultSpan)
    let middle = inside.lowerBound + inside.length * 0.5
    let played = middle - crossfade.resultSpan.lowerBound
    guard let stretch = crossfade.tail.stretch(at: played) else { return nil }
    let position = crossfade.tail.position(at: played, in: index(stretch.source))
    // A frame that outlasts the crossfade gets only its part of the outgoing picture.
    let part = span.length > inside.length ? inside.length / span.length : 1
    return Dissolve(
      source: stretch.source, frame: stretch.frame(atPosition: position),
      time: stretch.sourceTime(at: inside.lowerBound - crossfade.resultSpan.lowerBound),
      share: (1 - crossfade.progress(at: middle)) * part)
  }
}
