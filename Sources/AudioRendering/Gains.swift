import EditModel
import Media
import TimelineModel

/// The gains of one source, added up.
///
/// The level changes at a fixed rate, so that nothing clicks, and always on the louder side of an edge. So no sound is
/// ever louder than was asked, however much its neighbour is raised.
struct Gains: Envelope {
  private typealias Step = (span: Range<Time>, decibels: Double)

  private static let decibelsPerSecond: Double = 500
  private static let sumRange: ClosedRange<Double> = -90...60
  private static let reach: Time = Time(seconds: (sumRange.upperBound - sumRange.lowerBound) / decibelsPerSecond)
  private static let ever: Time = Time(seconds: 1e9)

  /// End to end, over all time.
  private let steps: [Step]

  /// A gain has no edge at the source's own ends, so that one can go on into the next file.
  init(_ gains: [PlacedEffects.Gain], isEnd: (Time) -> Bool = { _ in false }) {
    let never = Time.zero - Self.ever
    let changes = gains.flatMap { gain -> [(time: Time, decibels: Double)] in
      let (start, end) = (gain.span.lowerBound, gain.span.upperBound)
      return [(start > .zero ? start : never, gain.decibels), (isEnd(end) ? Self.ever : end, -gain.decibels)]
    }
    var steps: [Step] = []
    var (start, sum) = (never, 0.0)
    for change in changes.sorted(by: { $0.time < $1.time }) + [(Self.ever, 0)] {
      if change.time > start {
        steps.append((start..<change.time, abs(sum) < 1e-6 ? 0 : sum.clamped(to: Self.sumRange)))
      }
      (start, sum) = (change.time, sum + change.decibels)
    }
    self.steps = steps
  }

  /// Where the level is changed, ramps included. In order, and apart from each other.
  var spans: [Range<Time>] {
    steps.filter { $0.decibels != 0 }.map { span, decibels in
      span.widened(by: Time(seconds: max(0, -decibels) / Self.decibelsPerSecond))
    }.merged
  }

  func levels(during span: Range<Time>) -> ((Time) -> Double)? {
    let reached = span.widened(by: Self.reach)
    let near = steps[steps.countLeading { $0.span.upperBound <= reached.lowerBound }...].prefix {
      $0.span.lowerBound < reached.upperBound
    }
    if near.count < 2 {
      let level = amplitude(ofDecibels: near.first?.decibels ?? 0)
      return level == 1 ? nil : { _ in level }
    }
    return { time in
      let decibels = near.reduce(Self.sumRange.upperBound) { lowest, step in
        let distance = max(.zero, step.span.lowerBound - time, time - step.span.upperBound)
        return min(lowest, step.decibels + distance.seconds * Self.decibelsPerSecond)
      }
      return amplitude(ofDecibels: decibels)
    }
  }
}

extension Composition {
  /// Where a gain or a crossfade changes the level, on the result's clock. In order, and apart from each other.
  package var levelledSpans: [Range<Time>] {
    let changed = Dictionary(grouping: effects.gains, by: \.source).mapValues { Gains($0).spans }
    let gained = stretches.flatMap { stretch in
      changed[stretch.source, default: []].overlapping(stretch.sourceSpan).map { span in
        let inside = span.clamped(to: stretch.sourceSpan)
        return stretch.resultTime(of: inside.lowerBound)..<stretch.resultTime(of: inside.upperBound)
      }
    }
    return (gained + crossfades.map(\.resultSpan)).merged
  }
}

extension Range<Time> {
  /// At both ends.
  package func widened(by margin: Time) -> Range<Time> { lowerBound - margin..<upperBound + margin }
}
