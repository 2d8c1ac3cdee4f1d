import Glibc

/// Amplifies interleaved floats, and turns them down only while their true peak would pass a ceiling. Owned by one
/// thread.
package final class Limiter {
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

  package init(_ levelling: Levelling, sampleRate: Int, channels: Int) {
    gain = Float(pow(10, levelling.gain / 20))
    ceiling = Float(pow(10, levelling.ceiling / 20))
    self.channels = channels
    blockLength = max(1, sampleRate / Self.blocksPerSecond)
    waiting = [Float](repeating: 0, count: TruePeak.reach * channels)
  }

  /// Returns what is ready. It holds about 10 ms back to see a peak coming, but moves nothing in time.
  package func process(_ samples: [Float]) -> [Float] {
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

/// A feed that has passed through a `Limiter`. Owned by one thread.
package final class LevelledFeed: SoundFeed {
  private static let blockLength: Int = 2048

  private let feed: any SoundFeed
  private let limiter: Limiter
  private let channels: Int
  private var ready: [Float] = []
  /// Sample frames of real sound that have been taken from the feed, but not yet handed on.
  private var unread: Int = 0

  package init(_ feed: any SoundFeed, levelling: Levelling, sampleRate: Int, channels: Int) {
    self.feed = feed
    self.channels = channels
    limiter = Limiter(levelling, sampleRate: sampleRate, channels: channels)
  }

  package var isExhausted: Bool { unread <= 0 && feed.isExhausted }

  package func read(count: Int) throws -> [Float] {
    while ready.count < count * channels {
      if !feed.isExhausted { unread += Self.blockLength }
      ready += limiter.process(try feed.read(count: Self.blockLength))
    }
    defer { ready.removeFirst(count * channels) }
    unread -= count
    return Array(ready.prefix(count * channels))
  }
}
