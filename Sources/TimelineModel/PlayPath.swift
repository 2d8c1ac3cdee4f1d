/// The route that playback takes through a clip: from `origin` through the spans that lie ahead, skipping the gaps
/// between them, and then round all of them if it loops.
///
/// The picture and the sound both follow it, so they jump at the same moments.
package struct PlayPath: Equatable, Sendable {
  /// A stretch that is played without a jump.
  private struct Leg: Equatable {
    let from: Time
    let to: Time

    var span: Range<Time> { min(from, to)..<max(from, to) }
    var length: Time { span.upperBound - span.lowerBound }
  }

  package struct Place {
    package let time: Time
    /// Where it next jumps or ends.
    package let turn: Time
    /// The stretch that it is on, and the one after the jump.
    package let span: Range<Time>
    package let next: Range<Time>?
  }

  package let origin: Time
  /// Negative for backwards.
  package let rate: Double
  private let firstPass: [Leg]
  private let lap: [Leg]

  /// `spans` are in order and do not overlap. From outside them it plays on to the far edge of the next one or,
  /// with none ahead, to the end of the clip.
  package init(origin: Time, rate: Double, spans: [Range<Time>], duration: Time, loops: Bool) {
    var joined: [Range<Time>] = []
    for span in spans where !span.isEmpty {
      let touching = joined.last?.upperBound == span.lowerBound ? joined.popLast() : nil
      joined.append((touching ?? span).lowerBound..<span.upperBound)
    }
    let legs =
      rate > 0
      ? joined.map { Leg(from: $0.lowerBound, to: $0.upperBound) }
      : joined.reversed().map { Leg(from: $0.upperBound, to: $0.lowerBound) }
    let ahead = legs.drop { rate > 0 ? $0.to <= origin : $0.to > origin }
    firstPass = [Leg(from: origin, to: ahead.first?.to ?? (rate > 0 ? duration : .zero))] + ahead.dropFirst()
    (self.origin, self.rate, lap) = (origin, rate, loops ? legs : [])
  }

  /// Where the first pass ends.
  package var end: Time { firstPass.last?.to ?? origin }

  /// Where playback is after `elapsed` of real time. Nil once it is over.
  package func place(after elapsed: Time) -> Place? {
    var rest = max(.zero, elapsed) * abs(rate)
    let (passLength, lapLength) = (firstPass.map(\.length).reduce(.zero, +), lap.map(\.length).reduce(.zero, +))
    let legs = rest < passLength ? firstPass : lap
    if rest >= passLength, lapLength > .zero { rest = Time(ticks: (rest - passLength).ticks % lapLength.ticks) }
    for (number, leg) in legs.enumerated() {
      guard rest >= leg.length else {
        let next = number + 1 < legs.count ? legs[number + 1] : lap.first
        return Place(time: rate > 0 ? leg.from + rest : leg.from - rest, turn: leg.to, span: leg.span, next: next?.span)
      }
      rest -= leg.length
    }
    return nil
  }
}
