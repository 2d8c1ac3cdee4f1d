/// Gives decoded sound, as interleaved floats.
package protocol SoundFeed: AnyObject {
  /// Whether only silence can follow.
  var isExhausted: Bool { get }
  /// Exactly `count` sample frames, with silence where there is no sound.
  func read(count: Int) throws -> [Float]
}

extension SoundDecoder: SoundFeed {}

/// Adds sounds up, each at its own level, and turns the sum down only while it would clip. Owned by one thread.
///
/// It reads a few milliseconds ahead to see a peak coming, so seek the feeds before the first `read`. Nothing is
/// delayed.
package final class SoundMixer: SoundFeed {
  /// 1 dB below full scale, since lossy codecs overshoot.
  private static let ceiling: Float = 0.89
  /// The gain falls within one block, and comes back over this many.
  private static let releaseBlocks: Float = 60
  private static let blocksPerSecond: Int = 200

  private let feeds: [any SoundFeed]
  private let channels: Int
  private let blockLength: Int
  private var ready: [Float] = []
  /// The next block's plain sum, and the gain at its start.
  private var ahead: (samples: [Float], gain: Float)?
  /// Sample frames of real sound that have been taken from the feeds, but not yet handed on.
  private var unread: Int = 0

  /// Every feed has this rate and these channels.
  package init(_ feeds: [any SoundFeed], sampleRate: Int, channels: Int) {
    self.feeds = feeds
    self.channels = channels
    blockLength = max(1, sampleRate / Self.blocksPerSecond)
  }

  package var isExhausted: Bool { unread <= 0 && feeds.allSatisfy(\.isExhausted) }

  package func read(count: Int) throws -> [Float] {
    while ready.count < count * channels { try mixBlock() }
    defer { ready.removeFirst(count * channels) }
    unread -= count
    return Array(ready.prefix(count * channels))
  }

  private func mixBlock() throws {
    let block = try ahead ?? sum()
    let next = try sum()
    // Both ends of the ramp are safe for this block, so all of it is.
    let target = min(Self.safeGain(for: block.samples), next.gain, block.gain + 1 / Self.releaseBlocks)
    ahead = (next.samples, target)
    guard block.gain < 1 || target < 1 else {
      ready += block.samples
      return
    }
    let step = (target - block.gain) / Float(blockLength)
    ready += block.samples.indices.map { block.samples[$0] * (block.gain + step * Float($0 / channels)) }
  }

  private func sum() throws -> (samples: [Float], gain: Float) {
    var total = [Float](repeating: 0, count: blockLength * channels)
    if !feeds.allSatisfy(\.isExhausted) { unread += blockLength }
    for feed in feeds {
      let samples = try feed.read(count: blockLength)
      // Files of floats can hold anything.
      for index in 0..<min(total.count, samples.count) where abs(samples[index]) < 1e6 {
        total[index] += samples[index]
      }
    }
    return (total, Self.safeGain(for: total))
  }

  private static func safeGain(for samples: [Float]) -> Float { ceiling / samples.reduce(ceiling) { max($0, abs($1)) } }
}
