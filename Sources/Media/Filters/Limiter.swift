import Glibc

/// Amplifies interleaved floats, and turns them down only while their true peak would pass a ceiling. Owned by one
/// thread.
final class Limiter {
  /// The gain falls within one block.
  private static let blocksPerSecond: Int = 200
  /// It comes back by this factor in each block, which is 50 dB a second.
  private static let release: Float = 1.03

  private let gain: Float
  private let ceiling: Float
  private let channels: Int
  private let blockLength: Int
  /// Amplified samples that have not been handed on, after `TruePeak.reach` frames that have.
  private var waiting: [Float]
  /// The share that is left at the start of the next block, and the most that all of that block may keep.
  private var ahead: (share: Float, safe: Float)?

  init(_ levelling: Levelling, sampleRate: Int, channels: Int) {
    gain = Float(pow(10, levelling.gain / 20))
    ceiling = Float(pow(10, levelling.ceiling / 20))
    self.channels = channels
    blockLength = max(1, sampleRate / Self.blocksPerSecond)
    waiting = [Float](repeating: 0, count: TruePeak.reach * channels)
  }

  /// Returns what is ready. It holds about 10 ms back to see a peak coming, but moves nothing in time.
  func process(_ samples: [Float]) -> [Float] {
    var amplified = samples
    amplified.amplify(from: gain, to: gain, channels: channels)
    waiting += amplified
    var output: [Float] = []
    var first = 0
    while (first + 2 * blockLength + 2 * TruePeak.reach) * channels <= waiting.count {
      let safe = ahead?.safe ?? safeShare(ofBlockAt: first)
      let share = ahead?.share ?? safe
      let nextSafe = safeShare(ofBlockAt: first + blockLength)
      // Both ends of the ramp are safe for this block, so all of it is.
      let nextShare = min(safe, nextSafe, share * Self.release)
      let start = (first + TruePeak.reach) * channels
      var block = Array(waiting[start..<start + blockLength * channels])
      block.amplify(from: share, to: nextShare, channels: channels)
      output += block
      ahead = (nextShare, nextSafe)
      first += blockLength
    }
    waiting.removeFirst(first * channels)
    return output
  }

  private func safeShare(ofBlockAt frame: Int) -> Float {
    let block = waiting[frame * channels..<(frame + blockLength + 2 * TruePeak.reach) * channels]
    return ceiling / TruePeak.of(block, channels: channels, floor: ceiling)
  }
}
