import TimelineModel

/// The route that playback takes through a composition: from `origin` through the stretches that lie ahead, and then
/// round all of them if it loops.
///
/// The picture and the sound both follow it, so they jump at the same moments.
package struct PlayPath: Equatable, Sendable {
  /// Where playback is at one moment.
  package struct Point {
    package let source: SourceID
    package let time: Time
    /// Where it next jumps or ends.
    package let turn: Time
    /// The span that it is on, and the one after the jump.
    package let span: Range<Time>
    package let next: Range<Time>?
  }

  /// A span that is played without a jump, in either direction.
  private struct Leg: Equatable {
    let source: SourceID
    let from: Time
    let to: Time

    var span: Range<Time> { min(from, to)..<max(from, to) }
    var length: Time { span.upperBound - span.lowerBound }
  }

  /// Legs one after the other.
  private struct Pass: Equatable {
    let legs: [Leg]
    /// How much has been played when each leg ends.
    let ends: [Time]

    init(_ legs: [Leg]) {
      var played = Time.zero
      self.legs = legs
      ends = legs.map { leg in
        played += leg.length
        return played
      }
    }

    var length: Time { ends.last ?? .zero }
  }

  package let origin: Time
  /// Negative for backwards.
  package let rate: Double
  private let firstPass: Pass
  private let lap: Pass

  /// `origin` is a time of `source`. From outside the composition it plays on to the far edge of that source's next
  /// stretch or, with none ahead, to the end of the source, which lasts for `duration`.
  package init(
    through composition: Composition, from origin: Time, of source: SourceID = .first, duration: Time, rate: Double,
    loops: Bool
  ) {
    let stretches = composition.stretches.filter { !$0.sourceSpan.isEmpty }
    let legs =
      rate > 0
      ? stretches.map { Leg(source: $0.source, from: $0.sourceSpan.lowerBound, to: $0.sourceSpan.upperBound) }
      : stretches.reversed().map {
        Leg(source: $0.source, from: $0.sourceSpan.upperBound, to: $0.sourceSpan.lowerBound)
      }
    let ahead = legs.indices.filter {
      legs[$0].source == source && (rate > 0 ? legs[$0].to > origin : legs[$0].to <= origin)
    }
    if let nearest = ahead.min(by: { rate > 0 ? legs[$0].to < legs[$1].to : legs[$0].to > legs[$1].to }) {
      firstPass = Pass([Leg(source: source, from: origin, to: legs[nearest].to)] + legs[(nearest + 1)...])
    } else {
      firstPass = Pass([Leg(source: source, from: origin, to: rate > 0 ? duration : .zero)])
    }
    lap = Pass(loops ? legs : [])
    self.origin = origin
    self.rate = rate
  }

  /// All of the composition, once, at its own speed.
  package init(through composition: Composition) {
    let legs = composition.stretches.map {
      Leg(source: $0.source, from: $0.sourceSpan.lowerBound, to: $0.sourceSpan.upperBound)
    }
    origin = legs.first?.from ?? .zero
    rate = 1
    firstPass = Pass(legs)
    lap = Pass([])
  }

  /// Where the first pass ends.
  package var end: Time { firstPass.legs.last?.to ?? origin }

  /// Where playback is after `elapsed` of real time. Nil once it is over.
  package func point(after elapsed: Time) -> Point? {
    var played = max(.zero, elapsed) * abs(rate)
    var pass = firstPass
    if played >= firstPass.length {
      guard lap.length > .zero else { return nil }
      played = Time(ticks: (played - firstPass.length).ticks % lap.length.ticks)
      pass = lap
    }
    let number = pass.ends.countLeading { $0 <= played }
    let leg = pass.legs[number]
    let left = pass.ends[number] - played
    let next = number + 1 < pass.legs.count ? pass.legs[number + 1] : lap.legs.first
    return Point(
      source: leg.source, time: rate > 0 ? leg.to - left : leg.to + left, turn: leg.to, span: leg.span, next: next?.span
    )
  }
}
