import Glibc

/// Amplifies interleaved floats, and turns them down only while their true peak would pass a ceiling. Owned by one
/// thread.
final class Limiter {
  /// The gain falls within one block.
  private static let blocksPerSecond: Int = 200
  /// It comes back by this factor in each block, which is 50 dB a second.
  private static let release: Float = 1.03
  /// The same where it no longer has to work.
  private static let quickRelease: Float = 1.5

  private let gain: Float
  private let ceiling: Float
  private let channels: Int
  private let blockLength: Int
  private let worksDuring: (Range<Int>) -> Bool
  /// How many sample frames have been handed on.
  private var passed: Int = 0
  /// Amplified samples that have not been handed on, after `TruePeak.reach` frames that have.
  private var waiting: [Float]
  /// The share that is left at the start of the next block, and the most that all of that block may keep.
  private var ahead: (share: Float, safe: Float)?

  /// It leaves the peaks alone in sample frames for which `worksDuring` is false.
  init(
    _ levelling: Levelling, sampleRate: Int, channels: Int, worksDuring: @escaping (Range<Int>) -> Bool = { _ in true }
  ) {
    self.worksDuring = worksDuring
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
      let nextShare = min(
        safe, nextSafe, share * (share == 1 || works(onBlockAt: first) ? Self.release : Self.quickRelease))
      let start = (first + TruePeak.reach) * channels
      var block = Array(waiting[start..<start + blockLength * channels])
      block.amplify(from: share, to: nextShare, channels: channels)
      output += block
      ahead = (nextShare, nextSafe)
      first += blockLength
    }
    waiting.removeFirst(first * channels)
    passed += first
    return output
  }

  private func works(onBlockAt frame: Int) -> Bool { worksDuring(passed + frame..<passed + frame + blockLength) }

  private func safeShare(ofBlockAt frame: Int) -> Float {
    guard works(onBlockAt: frame) else { return 1 }
    let block = waiting[frame * channels..<(frame + blockLength + 2 * TruePeak.reach) * channels]
    return ceiling / TruePeak.of(block, channels: channels, floor: ceiling)
  }
}
