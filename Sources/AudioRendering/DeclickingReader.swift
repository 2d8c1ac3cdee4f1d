import Media

/// A reader whose wave glides to zero where it runs out, instead of dropping with a click. Only a decoder can tell where
/// that is, since the last packet is padded. Owned by one thread.
final class DeclickingReader: SampleReader {
  private let reader: any SampleReader
  private let channels: Int
  /// Of the glide, in sample frames.
  private let length: Int
  private var lastFrame: [Float]
  /// How many sample frames have followed the last real one.
  private var glided: Int = 0

  init(_ reader: any SampleReader, sampleRate: Int, channels: Int) {
    self.reader = reader
    self.channels = channels
    length = sampleRate / 500
    lastFrame = [Float](repeating: 0, count: channels)
  }

  var isExhausted: Bool { reader.isExhausted }

  func read(count: Int) throws -> [Float] {
    var samples = try reader.read(count: count)
    guard glided < length else { return samples }
    let sounding = reader.isExhausted ? samples.lastIndex { $0 != 0 }.map { $0 / channels + 1 } ?? 0 : count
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
