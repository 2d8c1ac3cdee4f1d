import TimelineModel

/// How loud a sound track is along the clip, as far as it has been read.
package struct Waveform: Equatable, Sendable {
  /// Keeps a day's recording near a megabyte.
  private static let mostPeaks: Double = 1_000_000
  private static let group: Int = 64

  /// The time that each peak stands for.
  package let step: Time
  /// A level for each step, where 255 is full scale.
  package private(set) var peaks: [UInt8] = []
  /// The largest of each `group` peaks, so that a whole film is drawn as quickly as a second of it.
  private var groups: [UInt8] = []
  /// What fills the height. Quiet tracks are enlarged, but not so far that hiss looks like sound.
  private var loudest: UInt8 = 100

  package init(duration: Time) { step = Time(seconds: max(0.005, duration.seconds / Self.mostPeaks)) }

  /// How far it has been read.
  package var end: Time { step * Double(peaks.count) }

  /// Adds the next step. `peak` is its largest sample, where 1 is full scale.
  package mutating func append(peak: Float) { append(level: Self.level(ofPeak: peak)) }

  /// The square root keeps speech visible beside a door that slams.
  package static func level(ofPeak peak: Float) -> UInt8 {
    UInt8(peak.isNaN ? 0 : (peak.clamped(to: 0...1).squareRoot() * 255).rounded())
  }

  /// Adds one of another waveform's `peaks`.
  package mutating func append(level: UInt8) {
    if peaks.count.isMultiple(of: Self.group) { groups.append(0) }
    peaks.append(level)
    loudest = max(loudest, level)
    groups[groups.count - 1] = max(groups[groups.count - 1], level)
  }

  /// The height to draw for a span, in 0...1. Nil where nothing has been read.
  package func level(from start: Time, to end: Time) -> Double? {
    var peak = Int(max(0, start.ticks) / step.ticks)
    let limit = min(peaks.count, max(peak + 1, Int(end.ticks / step.ticks)))
    guard peak < limit else { return nil }
    var level: UInt8 = 0
    while peak < limit {
      let isWholeGroup = peak.isMultiple(of: Self.group) && peak + Self.group <= limit
      level = max(level, isWholeGroup ? groups[peak / Self.group] : peaks[peak])
      peak += isWholeGroup ? Self.group : 1
    }
    return Double(level) / Double(loudest)
  }
}
