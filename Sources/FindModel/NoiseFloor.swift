import TimelineModel

/// Tells the pauses of a recording from its voice. Levels are in dB.
///
/// The floor is measured where the sound is both steady and well below the voice. The digital silence that pads a
/// recording says nothing about its room. But if the pauses themselves are digitally silent, a noise gate has taken
/// the room away, and whatever it let through is meant to be heard.
struct NoiseFloor {
  /// In steps. A window's blocks are compared to see whether it is steady. It is longer than a spoken vowel.
  private static let blockLength: Int = 5
  private static let windowLength: Int = 45
  private static let windowDistance: Int = 15
  private static let steadyWithin: Double = 8
  private static let leastContrast: Double = 10
  /// The floor is taken to lie no further than this below the voice.
  private static let mostContrast: Double = 55
  /// Nobody hears what is below this.
  private static let inaudible: Double = -75
  /// With one silent window for so many steady ones, the recording counts as gated. A rare dropout does not make it so.
  private static let steadyPerSilent: Int = 20

  /// What is no louder counts as quiet.
  let threshold: Double

  init(_ levels: [UInt8]) {
    let windows = stride(from: 0, through: levels.count - Self.windowLength, by: Self.windowDistance).map { start in
      let blocks = stride(from: start, to: start + Self.windowLength, by: Self.blockLength).map {
        LevelTrack.decibels(ofLevel: levels[$0..<$0 + Self.blockLength].max() ?? 0)
      }
      return (low: blocks.min() ?? 0, high: blocks.max() ?? 0)
    }
    let audible = windows.indices.filter { windows[$0].high > Self.inaudible }
    let silentCount = (audible.last ?? -1) + 1 - (audible.first ?? 0) - audible.count
    let voice = Self.percentile(98, of: audible.map { windows[$0].high }) ?? Self.inaudible
    let steady = audible.map { windows[$0] }.filter {
      $0.high - $0.low <= Self.steadyWithin && $0.high <= voice - Self.leastContrast
    }
    let lowest = voice - Self.mostContrast
    let floor = max(lowest, Self.percentile(20, of: steady.map(\.high)) ?? lowest)
    let isGated = silentCount > 0 && silentCount * Self.steadyPerSilent >= steady.count
    // A part of the way from the floor to the voice leaves room for a breath.
    threshold = max(Self.inaudible, isGated ? lowest : floor + (voice - floor) / 4)
  }

  private static func percentile(_ share: Int, of values: [Double]) -> Double? {
    values.isEmpty ? nil : values.sorted()[(values.count - 1) * share / 100]
  }
}
