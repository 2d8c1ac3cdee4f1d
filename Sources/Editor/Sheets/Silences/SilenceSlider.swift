import FindModel
import TimelineModel

/// One setting of a `SilenceRule`, as a slider whose notches are counted from zero.
enum SilenceSlider: String, CaseIterable, Sendable {
  case threshold
  case leastLength

  /// In dB, to either side of the usual threshold.
  private static let mostShift: Int = 20
  /// In seconds. The shortest is just more than what a pause keeps at its edges.
  private static let lengths: [Double] = [0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 7, 10]

  var part: SheetPart { .named(rawValue) }
  var title: String { self == .threshold ? "Quieter than" : "For at least" }
  var lastNotch: Int { self == .threshold ? 2 * Self.mostShift : Self.lengths.count - 1 }

  func notch(of rule: SilenceRule) -> Int {
    switch self {
    case .threshold: Int(rule.thresholdShift) + Self.mostShift
    case .leastLength: Self.lengths.countLeading { Time(seconds: $0) < rule.leastLength }
    }
  }

  func setting(_ rule: SilenceRule, toNotch wanted: Int) -> SilenceRule {
    let notch = wanted.clamped(to: 0...lastNotch)
    var changed = rule
    switch self {
    case .threshold: changed.thresholdShift = Double(notch - Self.mostShift)
    case .leastLength: changed.leastLength = Time(seconds: Self.lengths[notch])
    }
    return changed
  }

  /// The threshold is that of the source which plays at `time`.
  func text(of findings: Findings, at time: Time) -> String {
    guard self == .threshold else { return findings.silenceRule.leastLength.lengthText }
    let decibels = findings.levels.value?.threshold(of: findings.silenceRule, at: time)
    return decibels.map { "−\(Int(max(0, -$0).rounded())) dB" } ?? ""
  }
}
