import Media

/// Chooses the encoder for sound that cannot be copied.
struct SoundRecipes {
  private static let encoders: [Codec: String] = [
    .aac: "aac", .ac3: "ac3", .eac3: "eac3", .mp2: "mp2", .mp3: "libmp3lame", .opus: "libopus", .vorbis: "libvorbis",
    .flac: "flac", .alac: "alac", .wma1: "wmav1", .wma2: "wmav2",
  ]

  /// FFmpeg's encoder for a codec; nil for one that trimline does not write.
  static func encoder(for codec: Codec) -> String? { codec.isPCM ? codec.name : encoders[codec] }

  let container: Container
  /// The tracks that become one. The first lends it its codec and its tags.
  let originals: [StreamFormat]
  /// Bits a second, to fit a limit. Nil asks for no audible loss.
  let limitedRate: Int?

  /// Keeps the codec, the rate and the channels as far as the container and the limit allow.
  func openEncoder() -> (encoder: SoundEncoder, bitRate: Int)? {
    guard let original = originals.first else { return nil }
    var rate = (originals.map(\.sampleRate).max() ?? 0).clamped(to: 8000...192_000)
    var channels = (originals.map(\.channels).max() ?? 0).clamped(to: 1...8)
    if let limitedRate {
      if limitedRate < 40_000 * channels { channels = min(channels, limitedRate < 40_000 ? 1 : 2) }
      rate = min(rate, limitedRate < 24_000 ? 16_000 : limitedRate < 32_000 ? 24_000 : 48_000)
    }
    for name in codecs(for: original).compactMap(Self.encoder(for:)) {
      for (rate, channels) in [(rate, channels), (48_000, channels), (48_000, min(2, channels))] {
        let bitRate =
          limitedRate.map { min($0, 250_000 * channels) } ?? generousRate(name, rate: rate, channels: channels)
        var options = ["b": "\(bitRate)"]
        if name == "libvorbis" { options = ["flags": "+qscale", "global_quality": "826"] }
        if name == "libopus", limitedRate != nil { options["vbr"] = "constrained" }
        let encoder = try? SoundEncoder(
          EncoderRecipe(name, options), sampleRate: rate, channels: channels, replacing: original)
        if let encoder, container.holds(encoder.format) {
          return (encoder, encoder.format.sampleSize.map { $0 * 8 * rate } ?? bitRate)
        }
      }
    }
    return nil
  }

  private func codecs(for original: StreamFormat) -> [Codec] {
    let usual = container.sound.conversions
    if limitedRate != nil, let compact = container.compactSound { return [compact] + usual }
    if container.family == .wave, original.hasDeepSamples { return [.pcm24] }
    // AVI cannot hide an encoder's delay.
    guard container.family != .avi, container.holds(original) else { return usual }
    return [original.codec] + usual
  }

  /// What is asked of a lossy encoder, and what to expect of a lossless one.
  private func generousRate(_ name: String, rate: Int, channels: Int) -> Int {
    let usual = min(name == "libopus" ? 80_000 : 112_000, 4 * rate) * channels
    switch name {
    case "flac", "alac": return 9 * rate * channels
    case "aac", "libopus":
      // Sound that was compressed hard has lost the detail that more bits would keep.
      let stated = originals.compactMap(\.bitRate)
      return stated.count < originals.count ? usual : min(usual, max(48_000 * channels, 2 * stated.reduce(0, +)))
    default: return usual
    }
  }
}
