/// The sum of some readers, each at its own level, after a `Limiter`. Owned by one thread.
///
/// It reads a few milliseconds ahead to see a peak coming. Nothing is delayed.
package final class LevelledReader: SampleReader {
  private let readers: [any SampleReader]
  private let limiter: Limiter
  private let channels: Int
  private var ready: [Float] = []
  /// Sample frames of real sound that have been taken from the readers, but not yet handed on.
  private var unread: Int = 0

  /// Every reader has this rate and these channels. Without a `levelling`, the sum is only kept 1 dB from clipping,
  /// since lossy codecs overshoot. The limiter works on the sample frames for which `limits` is true.
  package init(
    _ readers: [any SampleReader], levelling: Levelling = Levelling(gain: 0, ceiling: -1), sampleRate: Int,
    channels: Int, limits: @escaping (Range<Int>) -> Bool = { _ in true }
  ) {
    self.readers = readers
    self.channels = channels
    limiter = Limiter(levelling, sampleRate: sampleRate, channels: channels, worksDuring: limits)
  }

  package var isExhausted: Bool { unread <= 0 && readers.allSatisfy(\.isExhausted) }

  package func read(count: Int) throws -> [Float] {
    while ready.count < count * channels {
      if !readers.allSatisfy(\.isExhausted) { unread += count }
      ready += limiter.process(try sum(count: count))
    }
    unread -= count
    return ready.takeFirst(count * channels)
  }

  private func sum(count: Int) throws -> [Float] {
    if readers.count == 1 { return try readers[0].read(count: count) }
    var total = [Float](repeating: 0, count: count * channels)
    for reader in readers { total.add(try reader.read(count: count)) }
    return total
  }
}
