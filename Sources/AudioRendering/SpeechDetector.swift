import Glibc
import Media
import TimelineModel

/// Tells speech from other sound. A syllable has a pitch, which wind, traffic and clatter lack, and it comes and goes
/// within a moment, which a hum or a held note does not.
enum SpeechDetector {
  /// What is heard at one step.
  struct Step {
    /// In dB, around 700 Hz, where vowels are strongest.
    var level: Float = -120
    var hasPitch: Bool = false
  }

  /// It takes mono at this rate, which holds a voice's pitch and its first formants.
  static let sampleRate: Int = 4000
  static let stepsPerSecond: Int = 50
  /// How many samples after a second are needed to judge it.
  static let overhang: Int = window + periods.upperBound + 3
  /// In dB. Fainter sound is not made out.
  static let faintest: Float = -52
  /// A syllable is shorter than twice this many steps.
  private static let syllableReach: Int = 15
  /// In samples: 40 ms, and pitches from 400 down to 70 Hz.
  private static let window: Int = 160
  private static let periods: ClosedRange<Int> = 10...57
  /// How alike two periods of a voice are at least. Noise stays under it.
  private static let leastCorrelation: Float = 0.52
  /// In dB, on both sides of a syllable.
  private static let leastDip: Float = 4.5
  /// Within the reach of a syllable. Fewer steps are a bird or a creak.
  private static let fewestSteps: Int = 5

  /// `samples` are one second and the `overhang`.
  static func steps(in samples: [Float]) -> [Step] {
    let pairs: [Float] = zip(samples, samples.dropFirst()).map(+)
    let band: [Float] = zip(pairs, pairs.dropFirst(2)).map { ($0 - $1) / 2 }
    return band.withUnsafeBufferPointer { band in
      (0..<stepsPerSecond).map { number in
        guard let first = band.baseAddress?.advanced(by: number * sampleRate / stepsPerSecond) else { return Step() }
        let energy = sumOfProducts(first, first, count: window)
        guard energy.isNormal else { return Step() }
        let level = 10 * log10(energy / Float(window))
        return Step(level: level, hasPitch: level > faintest && hasPitch(first, energy: energy))
      }
    }
  }

  /// The numbers of the steps at which someone speaks. Those within twice a syllable's reach of the ends are unsure.
  static func spoken(among steps: [Step]) -> [Int] {
    let syllables = steps.indices.dropFirst().filter { number in
      guard steps[number].hasPitch, steps[number - 1].hasPitch else { return false }
      let dip = steps[number].level - leastDip
      return steps[..<number].suffix(syllableReach).contains { $0.level <= dip }
        && steps[(number + 1)...].prefix(syllableReach).contains { $0.level <= dip }
    }
    return syllables.filter { number in
      syllables.countLeading { $0 <= number + syllableReach } - syllables.countLeading { $0 < number - syllableReach }
        >= fewestSteps
    }
  }

  private static func hasPitch(_ first: UnsafePointer<Float>, energy: Float) -> Bool {
    var later = sumOfProducts(first + periods.lowerBound, first + periods.lowerBound, count: window)
    for period in periods {
      if sumOfProducts(first, first + period, count: window) > leastCorrelation * (energy * later).squareRoot() {
        return true
      }
      later += first[period + window] * first[period + window] - first[period] * first[period]
    }
    return false
  }
}
