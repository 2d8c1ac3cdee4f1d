import EditModel
import Support
import TimelineModel

/// An edit point, with the spans of the timeline that overlap there. They are empty at a hard cut.
package struct ShownJoin: Equatable, Sendable {
  package let point: EditPoint
  package let outgoing: Range<Time>
  package let incoming: Range<Time>
  /// Of the overlap, in the result.
  package let length: Time

  /// `composition` is on the joined clock.
  static func all(at points: [EditPoint], of composition: Composition) -> [ShownJoin] {
    var crossfades = composition.crossfades[...]
    return points.map { point in
      let (end, start) = (point.outgoing.end, point.incoming.start)
      guard point.crossfade > .zero, let crossfade = crossfades.first,
        composition.stretches[crossfade.stretch].sourceSpan.lowerBound == start,
        let tail = crossfade.tail.segments.first, let last = composition.stretch(at: crossfade.resultSpan.lastMoment)
      else { return ShownJoin(point: point, outgoing: end..<end, incoming: start..<start, length: .zero) }
      crossfades.removeFirst()
      return ShownJoin(
        point: point, outgoing: min(end, tail.span.lowerBound)..<end,
        incoming: start..<max(start, last.sourceTime(at: crossfade.resultSpan.upperBound)),
        length: crossfade.resultSpan.length)
    }
  }

  /// Where the overlap reaches to: at its start in the outgoing range, and at its end in the incoming one.
  func time(of edge: SelectionEdge) -> Time { edge == .start ? outgoing.lowerBound : incoming.upperBound }
}

extension Clip {
  var hasCrossfades: Bool { edit.ranges.contains { $0.crossfade > .zero } && !joins.isEmpty }

  /// The crossfade whose start or end would lie at a time of the timeline, in whole frames.
  func crossfade(at point: EditPoint, reaching time: Time, with edge: SelectionEdge) -> Time {
    let range = edge == .start ? point.outgoing : point.incoming
    let reached = timeline.index.nearestMoment(to: time).clamped(to: range.start...range.end)
    let span = edge == .start ? reached..<range.end : range.start..<reached
    guard span.length > .tolerance, let selection = timeline.index.selection(during: span) else { return .zero }
    let played = Composition([KeptRange(selection)], effects: effects, in: Join(timeline.index))
    return min(played.length, point.longestCrossfade)
  }
}

extension Player {
  /// Nil sets them all. Zero removes.
  mutating func setCrossfade(_ length: Time, at number: Int?, in context: inout Context) {
    guard let before = clip, !before.joins.isEmpty else {
      return context.flash("A crossfade needs two ranges, or two files")
    }
    edit(in: &context) { edit in
      guard let number else { return edit.setCrossfades(length, in: before.join) }
      edit.setCrossfade(length, atEditPoint: number, in: before.join)
    }
    guard let joins = clip?.joins else { return }
    let made = joins.indices.filter { joins[$0].point.crossfade > .zero && (number ?? $0) == $0 }.map { joins[$0] }
    guard length > .zero else { return context.flash(number == nil ? "Every join is a hard cut" : "A hard cut") }
    let short = made.count { $0.length < length * 0.8 }
    let text = "\(counted(made.count, "crossfade")) of \(length.lengthText)"
    if number != nil {
      context.flash(made.first.map { "Crossfade \($0.length.lengthText)" } ?? "There is no room for a crossfade")
    } else if short > 0 {
      context.show(Notice(text, details: ["\(short) had no room for that, and \(short == 1 ? "is" : "are") shorter"]))
    } else {
      context.flash(text)
    }
  }
}
