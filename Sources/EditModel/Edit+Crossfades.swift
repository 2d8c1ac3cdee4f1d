import Support
import TimelineModel

/// Where one range gives way to the next in playing order, or one file to the next inside a range.
package struct EditPoint: Equatable, Sendable {
  /// On the joined clock.
  package let outgoing: Selection
  package let incoming: Selection
  /// As it was asked for. The `Composition` has the real overlap.
  package let crossfade: Time
  /// What its two sides have room for, beside the crossfades at their other ends.
  package let longestCrossfade: Time
}

/// A crossfade belongs to the incoming range, so one between two files divides the range that holds both.
extension Edit {
  /// In playing order. `join` must have the durations of the sources.
  package func editPoints(in join: Join) -> [EditPoint] {
    let pieces = keptRanges(in: join.index).divided(at: join.boundaries, in: join.index)
    guard pieces.count > 1 else { return [] }
    let segmenter = Segmenter(effects.spans, in: join)
    let lengths = pieces.map { segmenter.length(of: $0.selection) }
    let crossfades = [.zero] + pieces.dropFirst().map(\.crossfade) + [.zero]
    return pieces.indices.dropFirst().map { next in
      let room = min(lengths[next - 1] - crossfades[next - 1], lengths[next] - crossfades[next + 1])
      return EditPoint(
        outgoing: pieces[next - 1].selection, incoming: pieces[next].selection, crossfade: crossfades[next],
        longestCrossfade: max(.zero, room))
    }
  }

  /// `point` is a number in `editPoints`. A range has one crossfade, however often it plays, but a turn in which it
  /// plays straight on stays as it is.
  package mutating func setCrossfade(_ length: Time, atEditPoint point: Int, in join: Join) {
    let points = editPoints(in: join)
    guard points.indices.contains(point) else { return }
    let first = points[point].incoming.frames.lowerBound
    let boundaries = length > .zero ? join.boundaries.filter { $0 == first } : []
    var ranges = keptRanges(in: join.index).divided(at: boundaries, in: join.index)
    let isJump = points[point].outgoing.end != points[point].incoming.start
    for number in ranges.indices where ranges[number].selection.start == points[point].incoming.start {
      if isJump, ranges.playsOn(into: number), ranges[number].crossfade == .zero { continue }
      ranges[number].crossfade = length.clamped(to: .zero...points[point].longestCrossfade)
    }
    keep(ranges, in: join.index)
  }

  /// At every edit point; zero removes them all. Those that have no room play shorter.
  package mutating func setCrossfades(_ length: Time, in join: Join) {
    var ranges = length > .zero ? rangesToCrossfade(in: join) : keptRanges(in: join.index)
    // The first has one too, for when another is moved before it.
    for number in ranges.indices { ranges[number].crossfade = ranges.count > 1 ? length : .zero }
    keep(ranges, in: join.index)
  }

  /// The longest that `setCrossfades` has room for everywhere. Nil if there is no edit point.
  package func longestCrossfades(in join: Join) -> Time? {
    let ranges = rangesToCrossfade(in: join)
    guard ranges.count > 1 else { return nil }
    let segmenter = Segmenter(effects.spans, in: join)
    return ranges.enumerated().map { number, range in
      segmenter.length(of: range.selection) * (number == 0 || number == ranges.count - 1 ? 1 : 0.5)
    }.min()
  }

  /// The parts of one recording play on without a cut, so they are divided only if nothing else is.
  private func rangesToCrossfade(in join: Join) -> [KeptRange] {
    let ranges = keptRanges(in: join.index)
    let cuts = sources.indices.dropFirst().filter { number in
      let pair = sources[number - 1...number]
      return cameraParts(pair.map(\.path), durations: pair.map(\.duration)) != pair.map(\.path)
    }
    let divided = ranges.divided(at: cuts.map { join.parts[$0].firstFrame }, in: join.index)
    return divided.count > 1 ? divided : ranges.divided(at: join.boundaries, in: join.index)
  }
}

extension [KeptRange] {
  fileprivate func divided(at frames: [Int], in index: FrameIndex) -> [KeptRange] {
    flatMap { $0.divided(at: frames, in: index) }
  }
}
