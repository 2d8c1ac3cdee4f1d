import Glibc
import TimelineModel

/// How loud one source is, in steps of 10 ms, and what counts as quiet in it.
package struct LevelTrack: Sendable {
  package static let stepsPerSecond: Int = 100
  /// In dB below full scale, of the level 0. That stands for no sound at all.
  private static let lowest: Double = -120
  private static let levelsPerDecibel: Double = 2
  /// Sound that is no longer than this between quiet steps is a click, which does not end a pause.
  private static let clickSteps: Int = 3
  private static let stepsAroundClick: Int = 10

  /// See `level(ofPower:)`.
  package let levels: [UInt8]
  /// In dB. What is no louder counts as quiet, unless a rule says otherwise.
  package let usualThreshold: Double

  package init(levels: [UInt8]) {
    self.levels = levels
    usualThreshold = NoiseFloor(levels).threshold
  }

  /// `power` is the mean square of a step's samples, where full scale is 1.
  package static func level(ofPower power: Double) -> UInt8 {
    guard power > 0 else { return 0 }
    return level(ofDecibels: 10 * log10(min(power, 1)))
  }

  static func level(ofDecibels decibels: Double) -> UInt8 {
    UInt8(((decibels - lowest) * levelsPerDecibel).rounded().clamped(to: 0...255))
  }

  static func decibels(ofLevel level: UInt8) -> Double { lowest + Double(level) / levelsPerDecibel }

  static func time(ofStep step: Int) -> Time { Time(ticks: Int64(step) * (Time.ticksPerSecond / 100)) }

  static func step(at time: Time) -> Int { Int(time.ticks / (Time.ticksPerSecond / 100)) }

  /// The pauses that `rule` counts, less what it keeps of them.
  func silences(_ rule: SilenceRule) -> [Range<Time>] {
    let kept = Self.step(at: SilenceRule.keptEdge)
    return quietRuns(upTo: Self.level(ofDecibels: usualThreshold + rule.thresholdShift)).compactMap { run in
      let start = run.lowerBound == 0 ? 0 : run.lowerBound + kept
      let end = run.upperBound == levels.count ? levels.count : run.upperBound - kept
      guard Self.time(ofStep: run.count) >= rule.leastLength, start < end else { return nil }
      return Self.time(ofStep: start)..<Self.time(ofStep: end)
    }
  }

  /// The nearest moment inside `bounds` with quiet around it or, if there is none, the quietest.
  func quietMoment(near time: Time, within bounds: ClosedRange<Time>) -> Time {
    // An edge still has to move to a frame's boundary, so the quiet must reach that far.
    let halfWidth = 4
    let quiet = Self.level(ofDecibels: usualThreshold)
    let wanted = Self.step(at: time)
    func cost(_ step: Int) -> Double {
      let loudest = levels[(step - halfWidth..<step + halfWidth).clamped(to: levels.indices)].max() ?? 0
      // A tenth of a second further away is worth it for one decibel less.
      return Self.decibels(ofLevel: max(loudest, quiet)) + Double(abs(step - wanted)) / 10
    }
    let best = (Self.step(at: bounds.lowerBound)...Self.step(at: bounds.upperBound)).min { cost($0) < cost($1) }
    guard let best, best != wanted else { return time }
    return Self.time(ofStep: best).clamped(to: bounds)
  }

  private func quietRuns(upTo threshold: UInt8) -> [Range<Int>] {
    var runs: [Range<Int>] = []
    var step = 0
    while step < levels.count {
      let start = step
      while step < levels.count, levels[step] <= threshold { step += 1 }
      if step - start >= Self.stepsAroundClick {
        let followsClick = runs.last.map { start - $0.upperBound <= Self.clickSteps } ?? false
        runs.append((followsClick ? runs.removeLast().lowerBound : start)..<step)
      }
      step += 1
    }
    return runs
  }
}
