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
    /// The edit's own speed here, which multiplies the path's `rate`.
    package let speed: Double
    /// The number of the composition's stretch that plays. Nil outside the composition.
    package let stretch: Int?
    /// What the fades leave of light and sound, from 0 to 1.
    package let level: Double
  }

  /// A span that is played without a jump, in either direction.
  private struct Leg: Equatable {
    let source: SourceID
    let from: Time
    let to: Time
    var speed: Double = 1
    var stretch: Int?

    var span: Range<Time> { min(from, to)..<max(from, to) }
    /// How long it plays at a rate of 1.
    var length: Time { span.length * (1 / speed) }

    var reversed: Leg { Leg(source: source, from: to, to: from, speed: speed, stretch: stretch) }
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
  /// What it plays through, with the effects that picture and sound must show.
  package let composition: Composition
  private let firstPass: Pass
  private let lap: Pass

  /// `origin` is a time of `source`. From outside the composition it plays on to the far edge of that source's next
  /// stretch or, with none ahead, to the end of the source, which lasts for `duration`.
  ///
  /// Where several stretches hold `origin`, it takes the first that is not before the one numbered `likelyStretch`.
  package init(
    through composition: Composition, from origin: Time, of source: SourceID = .first, duration: Time, rate: Double,
    loops: Bool, likelyStretch: Int = 0
  ) {
    let forwards = Self.legs(of: composition)
    let legs = rate > 0 ? forwards : forwards.reversed().map(\.reversed)
    let ahead = legs.indices.filter {
      legs[$0].source == source && (rate > 0 ? legs[$0].to > origin : legs[$0].to <= origin)
    }
    let holding = ahead.filter { legs[$0].span.contains(origin) && (legs[$0].stretch ?? 0) >= likelyStretch }
    let chosen =
      (rate > 0 ? holding.first : holding.last)
      ?? ahead.min { rate > 0 ? legs[$0].to < legs[$1].to : legs[$0].to > legs[$1].to }
    if let chosen {
      let leg = legs[chosen]
      var lead = [Leg(source: source, from: origin, to: leg.to, speed: leg.speed, stretch: leg.stretch)]
      if leg.speed != 1, !leg.span.contains(origin) { lead = [Leg(source: source, from: origin, to: leg.from), leg] }
      firstPass = Pass(lead + legs[(chosen + 1)...])
    } else {
      firstPass = Pass([Leg(source: source, from: origin, to: rate > 0 ? duration : .zero)])
    }
    lap = Pass(loops ? legs : [])
    self.composition = composition
    self.origin = origin
    self.rate = rate
  }

  /// All of the composition, once, at its own speed.
  package init(through composition: Composition) {
    let legs = Self.legs(of: composition)
    self.composition = composition
    origin = legs.first?.from ?? .zero
    rate = 1
    firstPass = Pass(legs)
    lap = Pass([])
  }

  private static func legs(of composition: Composition) -> [Leg] {
    composition.stretches.enumerated().filter { !$0.element.sourceSpan.isEmpty }.map { number, stretch in
      Leg(
        source: stretch.source, from: stretch.sourceSpan.lowerBound, to: stretch.sourceSpan.upperBound,
        speed: stretch.speed, stretch: number)
    }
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
    let left = (pass.ends[number] - played) * leg.speed
    let next = number + 1 < pass.legs.count ? pass.legs[number + 1] : lap.legs.first
    let time = rate > 0 ? leg.to - left : leg.to + left
    let level = leg.stretch.map { composition.level(atSourceTime: time, of: composition.stretches[$0]) }
    return Point(
      source: leg.source, time: time, turn: leg.to, span: leg.span, next: next?.span, speed: leg.speed,
      stretch: leg.stretch, level: level ?? 1)
  }
}
