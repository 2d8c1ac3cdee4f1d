import EditModel
import TimelineModel

/// What counts as a silence.
package struct SilenceRule: Hashable, Sendable {
  /// What stays of a pause next to sound, so that words keep their ends and speech its breath.
  package static let keptEdge: Time = Time(seconds: 0.15)

  /// In dB, from the threshold that each source's own noise floor suggests.
  package var thresholdShift: Double = 0
  /// Of the whole pause, with the edges that are kept.
  package var leastLength: Time = Time(seconds: 0.6)

  package init() {}
}

/// The level tracks of an edit's sources, on the joined clock. Two are equal only if they are the same one.
package final class Levels: Sendable, Equatable {
  package typealias Part = (track: LevelTrack, span: Range<Time>)

  /// How far an edge moves to find quiet. Subtitles are seldom further from their words.
  private static let reach: Time = Time(seconds: 0.4)

  private let parts: [Part]

  /// In order. A source without sound has no part, and so no silences.
  package init(_ parts: [Part]) { self.parts = parts }

  package var hasAudio: Bool { !parts.isEmpty }

  /// In order, and without overlaps.
  package func silences(_ rule: SilenceRule) -> [Range<Time>] {
    parts.flatMap { part in
      part.track.silences(rule).map { $0.moved(by: part.span.lowerBound).clamped(to: part.span) }
    }.merged
  }

  /// In dB, for the source that plays at `time`.
  package func threshold(of rule: SilenceRule, at time: Time) -> Double? {
    (part(at: time) ?? parts.first).map { $0.track.usualThreshold + rule.thresholdShift }
  }

  /// The span with each edge at the nearest quiet moment. An edge moves only a little into the span's first or last
  /// line of `transcript`, so that cutting the span out leaves no more than a sliver of either.
  package func withQuietEdges(_ span: Range<Time>, of transcript: Transcript? = nil) -> Range<Time> {
    func inward(_ isAtEdge: (Range<Time>) -> Bool) -> Time {
      let lines = transcript?.lines.map(\.span).filter(isAtEdge) ?? []
      return lines.reduce(min(Self.reach, span.length * 0.2)) { min($0, $1.length * 0.2) }
    }
    let first = inward { $0.overlaps(span) && $0.lowerBound < span.lowerBound + Self.reach }
    let last = inward { $0.overlaps(span) && $0.upperBound > span.upperBound - Self.reach }
    let start = quietMoment(near: span.lowerBound, from: Self.reach, to: first)
    return start..<quietMoment(near: span.upperBound, from: last, to: Self.reach)
  }

  private func quietMoment(near time: Time, from before: Time, to after: Time) -> Time {
    guard let part = part(at: time) else { return time }
    let own = time - part.span.lowerBound
    let bounds = max(.zero, own - before)...min(part.span.length, own + after)
    return part.span.lowerBound + part.track.quietMoment(near: own, within: bounds)
  }

  private func part(at time: Time) -> Part? { parts.first { $0.span.contains(time) } }

  package static func == (left: Levels, right: Levels) -> Bool { left === right }
}
