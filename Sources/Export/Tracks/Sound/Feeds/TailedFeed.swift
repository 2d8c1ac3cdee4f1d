import Media

/// A feed whose wave glides to zero where it runs out, instead of dropping with a click. Only a decoder can tell where
/// that is, since the last packet is padded. Owned by one thread.
final class TailedFeed: SoundFeed {
  private let feed: any SoundFeed
  private let channels: Int
  /// Of the glide, in sample frames.
  private let length: Int
  private var lastFrame: [Float]
  /// How many sample frames have followed the last real one.
  private var glided: Int = 0

  init(_ feed: any SoundFeed, sampleRate: Int, channels: Int) {
    self.feed = feed
    self.channels = channels
    length = sampleRate / 500
    lastFrame = [Float](repeating: 0, count: channels)
  }

  var isExhausted: Bool { feed.isExhausted }

  func read(count: Int) throws -> [Float] {
    var samples = try feed.read(count: count)
    guard glided < length else { return samples }
    let sounding = feed.isExhausted ? samples.lastIndex { $0 != 0 }.map { $0 / channels + 1 } ?? 0 : count
    if sounding > 0 { lastFrame = Array(samples[(sounding - 1) * channels..<sounding * channels]) }
    for frame in (sounding..<count).prefix(length - glided) {
      glided += 1
      for channel in 0..<channels {
        samples[frame * channels + channel] = lastFrame[channel] * (1 - Float(glided) / Float(length))
      }
    }
    return samples
  }
}
