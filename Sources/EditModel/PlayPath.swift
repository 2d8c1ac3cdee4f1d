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
    /// On the result's clock. Nil outside the composition.
    package let resultTime: Time?
    /// What the fades leave of light and sound, from 0 to 1.
    package let level: Double
  }

  /// A span that is played without a jump, in either direction.
  private struct Section: Equatable {
    let source: SourceID
    let from: Time
    let to: Time
    var speed: Double = 1
    var stretch: Int?

    var span: Range<Time> { min(from, to)..<max(from, to) }
    /// How long it plays at a rate of 1.
    var length: Time { span.length * (1 / speed) }

    var reversed: Section { Section(source: source, from: to, to: from, speed: speed, stretch: stretch) }
  }

  /// Sections one after the other.
  private struct Pass: Equatable {
    let sections: [Section]
    /// How much has been played when each section ends.
    let ends: [Time]

    init(_ sections: [Section]) {
      var played = Time.zero
      self.sections = sections
      ends = sections.map { section in
        played += section.length
        return played
      }
    }

    var length: Time { ends.last ?? .zero }
  }

  package let origin: Time
  /// Negative for backwards.
  package let rate: Double
  /// What it plays through, with the effects that picture and sound must show.
  /// While it plays, only its levels and its music may change.
  package var composition: Composition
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
    let forwards = Self.sections(of: composition)
    let sections = rate > 0 ? forwards : forwards.reversed().map(\.reversed)
    let ahead = sections.indices.filter {
      sections[$0].source == source && (rate > 0 ? sections[$0].to > origin : sections[$0].to <= origin)
    }
    let holding = ahead.filter { sections[$0].span.contains(origin) && (sections[$0].stretch ?? 0) >= likelyStretch }
    let chosen =
      (rate > 0 ? holding.first : holding.last)
      ?? ahead.min { rate > 0 ? sections[$0].to < sections[$1].to : sections[$0].to > sections[$1].to }
    if let chosen {
      let section = sections[chosen]
      var lead = [Section(source: source, from: origin, to: section.to, speed: section.speed, stretch: section.stretch)]
      if section.speed != 1, !section.span.contains(origin) {
        lead = [Section(source: source, from: origin, to: section.from), section]
      }
      firstPass = Pass(lead + sections[(chosen + 1)...])
    } else {
      firstPass = Pass([Section(source: source, from: origin, to: rate > 0 ? duration : .zero)])
    }
    lap = Pass(loops ? sections : [])
    self.composition = composition
    self.origin = origin
    self.rate = rate
  }

  /// All of the composition, once, at its own speed.
  package init(through composition: Composition) {
    let sections = Self.sections(of: composition)
    self.composition = composition
    origin = sections.first?.from ?? .zero
    rate = 1
    firstPass = Pass(sections)
    lap = Pass([])
  }

  private static func sections(of composition: Composition) -> [Section] {
    composition.stretches.enumerated().filter { !$0.element.sourceSpan.isEmpty }.map { number, stretch in
      Section(
        source: stretch.source, from: stretch.sourceSpan.lowerBound, to: stretch.sourceSpan.upperBound,
        speed: stretch.speed, stretch: number)
    }
  }

  /// Where the first pass ends.
  package var end: Time { firstPass.sections.last?.to ?? origin }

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
    let section = pass.sections[number]
    let left = (pass.ends[number] - played) * section.speed
    let next = number + 1 < pass.sections.count ? pass.sections[number + 1] : lap.sections.first
    let time = rate > 0 ? section.to - left : section.to + left
    let resultTime = section.stretch.map { composition.stretches[$0] }.flatMap { stretch in
      (stretch.sourceSpan.lowerBound...stretch.sourceSpan.upperBound).contains(time)
        ? stretch.resultTime(of: time) : nil
    }
    return Point(
      source: section.source, time: time, turn: section.to, span: section.span, next: next?.span, speed: section.speed,
      stretch: section.stretch, resultTime: resultTime, level: resultTime.map(composition.level(at:)) ?? 1)
  }
}
