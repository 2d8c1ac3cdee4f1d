import Support

/// What brings a sound to a loudness: a gain, and a ceiling that a `Limiter` holds its true peak under.
package struct Levelling: Hashable, Sendable {
  /// In dB of full scale. It leaves a lossy codec 1 dB to overshoot.
  package static let usualCeiling: Double = -2
  /// In LU.
  private static let nearEnough: Double = 0.3
  /// In dB. To press the peaks down any further would ruin the sound.
  private static let mostAddedGain: Double = 18
  private static let mostTries: Int = 4

  /// In dB.
  package let gain: Double
  /// In dB of full scale.
  package let ceiling: Double

  package init(gain: Double, ceiling: Double = usualCeiling) {
    self.gain = gain
    self.ceiling = ceiling
  }

  /// Listens to `frames` sample frames of a sound, which `open` gives from its start each time. Once is enough unless
  /// the limiter takes loudness away, which more gain must make up for. Nil for silence.
  package init?(
    toReach target: Double, ceiling: Double = usualCeiling, sampleRate: Int, layout: ChannelLayout, frames: Int,
    cancellation: Cancellation, open: () throws -> any SampleReader
  ) throws {
    func measure(_ reader: any SampleReader) throws -> LoudnessMeter {
      let meter = try LoudnessMeter(sampleRate: sampleRate, layout: layout)
      try meter.add(reader, frames: frames) {
        try cancellation.check()
        return false
      }
      return meter
    }
    let plain = try measure(open())
    guard let loudness = plain.loudness else { return nil }
    let plainGain = target - loudness
    var gain = plainGain
    var last: (gain: Double, loudness: Double)?
    // The limiter cannot take more loudness away than it takes off the highest peak.
    for _ in 0..<(plain.truePeak + gain - ceiling > Self.nearEnough ? Self.mostTries : 0) {
      let reader = LevelledReader(
        [try open()], levelling: Levelling(gain: gain, ceiling: ceiling), sampleRate: sampleRate, channels: layout.count
      )
      guard let reached = try measure(reader).loudness, abs(target - reached) > Self.nearEnough else { break }
      let slope = last.map { (reached - $0.loudness) / (gain - $0.gain) } ?? 0.8
      last = (gain, reached)
      gain = min(gain + (target - reached) / min(max(slope, 0.1), 1), plainGain + Self.mostAddedGain)
      if gain == last?.gain { break }
    }
    self.init(gain: gain, ceiling: ceiling)
  }
}
