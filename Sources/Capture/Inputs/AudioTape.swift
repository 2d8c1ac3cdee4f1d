import Support

/// The last few seconds of a sound input, with its samples numbered by the monotonic clock.
///
/// A sound card's clock runs a little fast or slow, so now and then a sample is left out or repeated.
struct AudioTape {
  static let sampleRate: Int = 48_000
  static let channels: Int = 2
  private static let keptLength: Int = 4 * sampleRate
  /// One measurement of a block's time is too noisy to act on.
  private static let measurements: Int = 9
  /// Smaller errors are left alone.
  private static let slack: Int = sampleRate * 3 / 1000
  /// Larger errors are real gaps, and are mended at once.
  private static let jump: Int = sampleRate * 30 / 1000

  private var samples: [Float] = []
  private var start: Int = 0
  private var errors: [Int] = []

  /// A moment as a count of sample frames.
  static func sampleNumber(of moment: Duration) -> Int { Int((moment.seconds * Double(sampleRate)).rounded()) }

  /// The number of the next sample.
  var end: Int { start + samples.count / Self.channels }

  /// `number` is where the block's first sample was measured to belong.
  mutating func append(_ block: [Float], at number: Int) {
    if samples.isEmpty || abs(number - end) > Self.keptLength {
      samples = []
      start = number
      errors = []
    }
    errors = errors.suffix(Self.measurements - 1) + [number - end]
    let error = errors.count < Self.measurements ? 0 : errors.sorted()[Self.measurements / 2]
    if abs(error) > Self.jump {
      // The gap lies before the blocks that showed it, so those move.
      let moved = samples.suffix(Self.measurements / 2 * block.count)
      samples.removeLast(min(samples.count, moved.count + max(0, -error) * Self.channels))
      samples += repeatElement(0, count: max(0, error) * Self.channels) + moved
      errors = []
    } else if error > Self.slack {
      samples += block.prefix(Self.channels)
    } else if error < -Self.slack {
      samples.removeLast(min(samples.count, Self.channels))
    }
    samples += block
    let excess = end - start - Self.keptLength
    guard excess > Self.sampleRate else { return }
    samples.removeFirst(excess * Self.channels)
    start += excess
  }

  /// Silence where the tape has nothing.
  func read(_ numbers: Range<Int>) -> [Float] {
    let held = (start..<end).clamped(to: numbers)
    var result = [Float](repeating: 0, count: (held.lowerBound - numbers.lowerBound) * Self.channels)
    result += samples.dropFirst(max(0, held.lowerBound - start) * Self.channels).prefix(held.count * Self.channels)
    return result + repeatElement(0, count: (numbers.upperBound - held.upperBound) * Self.channels)
  }
}
