import TimelineModel

/// How loud a recording is when something is said, and when nothing is. In dB.
///
/// The floor is measured where the sound is both steady and well below the voice. A soft speaker is not steady, and
/// the digital silence that pads a recording says nothing about its room, so neither is taken for the floor.
struct NoiseFloor {
  /// In steps. A window's blocks are compared to see whether it is steady.
  private static let blockLength: Int = 5
  private static let windowLength: Int = 30
  private static let steadyWithin: Double = 8
  private static let leastContrast: Double = 10
  /// The floor is taken to lie no further than this below the voice.
  private static let mostContrast: Double = 55
  /// Nobody hears what is below this.
  private static let inaudible: Double = -75

  let voice: Double
  let floor: Double

  init(_ levels: [UInt8]) {
    let windows = stride(from: 0, through: levels.count - Self.windowLength, by: Self.windowLength).map { start in
      let blocks = stride(from: start, to: start + Self.windowLength, by: Self.blockLength).map {
        LevelTrack.decibels(ofLevel: levels[$0..<$0 + Self.blockLength].max() ?? 0)
      }
      return (low: blocks.min() ?? 0, high: blocks.max() ?? 0)
    }.filter { $0.high > Self.inaudible }
    let voice = Self.percentile(98, of: windows.map(\.high)) ?? Self.inaudible
    let pauses = windows.filter { $0.high - $0.low <= Self.steadyWithin && $0.high <= voice - Self.leastContrast }
    let measured = Self.percentile(20, of: pauses.map(\.high)) ?? -.infinity
    self.voice = voice
    floor = max(measured, voice - Self.mostContrast)
  }

  /// A part of the way from the floor to the voice, which leaves room for a breath.
  var threshold: Double { max(Self.inaudible, floor + (voice - floor) / 4) }

  private static func percentile(_ share: Int, of values: [Double]) -> Double? {
    values.isEmpty ? nil : values.sorted()[(values.count - 1) * share / 100]
  }
}
