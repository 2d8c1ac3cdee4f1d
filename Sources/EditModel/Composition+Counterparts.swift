import TimelineModel

/// What a crossfade mixes one frame with, seen from either side.
package struct Counterpart: Equatable, Sendable {
  package let frame: Int
  /// Its share of the mixed picture, from 0 to 1.
  package let share: Double
  /// All that its side shows in this crossfade.
  package let frames: Range<Int>
  /// The edit's own speed on its side.
  package let speed: Double
  /// Whether it is the range that is beginning, which playing follows.
  package let isIncoming: Bool
}

/// For a composition of one source, such as the window has on its joined clock. `index` is that source's.
extension Composition {
  /// When the part of a frame that fills `span` of the source plays. Of several times, the first from `earliest` on.
  package func resultSpan(ofFrame frame: Int, during span: Range<Time>, from earliest: Time) -> Range<Time>? {
    let spans = keptStretches.filter { $0.frames.contains(frame) }.map { stretch in
      let inside = span.clamped(to: stretch.sourceSpan)
      return stretch.resultTime(of: inside.lowerBound)..<stretch.resultTime(of: inside.upperBound)
    }
    return spans.first { $0.lowerBound + .tolerance >= earliest } ?? spans.first
  }

  /// Of the frame that plays during this span of the result. Nil outside crossfades.
  package func counterpart(ofFrame frame: Int, during span: Range<Time>, in index: FrameIndex) -> Counterpart? {
    guard let crossfade = crossfade(at: span.lowerBound + .tolerance),
      let dissolve = dissolve(during: span, index: { _ in index })
    else { return nil }
    let middle = min(span.lowerBound + span.length * 0.5, crossfade.resultSpan.upperBound - .tolerance)
    let sides = sides(of: crossfade, in: index)
    guard sides.tail.contains(frame), !sides.head.contains(frame) else {
      let speed = crossfade.tail.stretch(at: middle - crossfade.resultSpan.lowerBound)?.speed ?? 1
      return Counterpart(
        frame: dissolve.frame, share: dissolve.share, frames: sides.tail, speed: speed, isIncoming: false)
    }
    return Counterpart(
      frame: self.frame(atPosition: position(at: middle, in: index)), share: 1 - dissolve.share, frames: sides.head,
      speed: stretch(at: middle)?.speed ?? 1, isIncoming: true)
  }

  /// The frames of the outgoing and of the incoming range that a crossfade shows.
  package func sides(of crossfade: Crossfade, in index: FrameIndex) -> (tail: Range<Int>, head: Range<Int>) {
    let first = stretches[crossfade.stretch].frames.lowerBound
    let last = frame(atPosition: position(at: crossfade.resultSpan.upperBound - .tolerance * 2, in: index))
    let tail = crossfade.tail.stretches.map(\.frames)
    return ((tail.first?.lowerBound ?? 0)..<(tail.last?.upperBound ?? 0), first..<max(first, last) + 1)
  }
}
