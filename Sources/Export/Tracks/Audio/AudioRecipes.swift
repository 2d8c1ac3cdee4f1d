import Media
import Support

/// Chooses the encoder for sound that cannot be copied.
struct AudioRecipes {
  /// A decoder invents the noise that AAC substitutes, so each would have other peaks than those that were checked.
  static let repeatableAAC: [String: String] = ["aac_pns": "0"]
  private static let encoders: [Codec: String] = [
    .aac: "aac", .ac3: "ac3", .eac3: "eac3", .mp2: "mp2", .mp3: "libmp3lame", .opus: "libopus", .vorbis: "libvorbis",
    .flac: "flac", .alac: "alac", .wma1: "wmav1", .wma2: "wmav2",
  ]
  /// The usual layouts, from the narrowest. Sound that an encoder does not take as it is goes into one of these.
  private static let usualLayouts: [ChannelLayout] = [
    "mono", "stereo", "3.0", "quad", "4.0", "5.0", "5.0(side)", "5.1", "5.1(side)", "6.1", "6.1(back)", "7.1",
    "7.1(wide)",
  ].map(ChannelLayout.init(named:))
  /// These encoders accept more layouts than their streams can name to a player. All others refuse what they cannot.
  private static let namedLayouts: [Codec: [ChannelLayout]] = [
    .aac: ["mono", "stereo", "3.0", "4.0", "quad", "5.0", "5.1", "7.1"], .opus: xiphLayouts, .vorbis: xiphLayouts,
  ].mapValues { $0.map(ChannelLayout.init(named:)) }
  private static let xiphLayouts: [String] = ["mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1"]

  /// FFmpeg's encoder for a codec; nil for one that trimline does not write.
  static func encoder(for codec: Codec) -> String? { codec.isPCM ? codec.name : encoders[codec] }

  let container: Container
  /// For each of the tracks that become one, the headers of its setups. The very first lends its codec and its tags.
  let originals: [[StreamFormat]]
  /// Bits a second, to fit a limit. Nil asks for no audible loss.
  let limitedRate: Int?
  /// Music needs stereo, all of the treble and enough bits, whatever the originals have. There may then be none.
  var hasMusic: Bool = false

  /// The layout in which no two channels of the originals merge.
  var wantedLayout: ChannelLayout { .covering(formats.map(\.layout.assumed) + (hasMusic ? [.stereo] : [])) }
  private var wantedRate: Int {
    let own = formats.map(\.sampleRate).max() ?? 0
    return hasMusic && own < 44_100 ? 48_000 : own
  }
  private var wantedBits: Int { formats.map(\.sampleBits).max() ?? 0 }
  private var formats: [StreamFormat] { Array(originals.joined()) }

  /// Keeps the channels, then the codec, then the sample rate, as far as the container and the limit allow.
  func openEncoder() -> (encoder: AudioEncoder, bitRate: Int)? {
    guard let original = formats.first ?? (hasMusic ? .blank() : nil) else { return nil }
    for layouts in layoutChoices {
      for codec in codecs(for: original) {
        for layout in layouts where Self.namedLayouts[codec]?.contains(layout) ?? true {
          for rate in sampleRates {
            if let opened = open(codec, rate: rate, layout: layout, replacing: original) { return opened }
          }
        }
      }
    }
    return nil
  }

  /// Such as " with 2 channels at 48000 Hz"; empty if nothing but the codec changes.
  func changes(madeBy encoder: AudioEncoder) -> String {
    let format = encoder.format
    var phrase = ""
    if !encoder.layout.isEquivalent(to: wantedLayout) {
      phrase +=
        " with \(counted(format.channels, "channel"))" + (format.channels > 2 ? " (\(encoder.layout.title))" : "")
    }
    // Opus has one sample rate, so naming the codec says it all.
    if format.sampleRate != wantedRate, format.codec != .opus { phrase += " at \(format.sampleRate) Hz" }
    // Sound passes through floats, which hold 24 bits of an integer.
    let isFloat = format.codec.name.hasPrefix("pcm_f")
    let keptBits = min(format.sampleBits, isFloat ? 32 : 24)
    if keptBits > 0, keptBits < wantedBits { phrase += " in \(keptBits) bits" }
    if format.codec == .aac,
      let profile = formats.filter({ $0.codec == .aac }).compactMap(\.profileName).first(where: { $0 != "LC" })
    {
      phrase += " in the LC profile instead of \(profile)"
    }
    return phrase
  }

  /// First the layouts that merge no channels, from the narrowest. Then the others, from the widest.
  private var layoutChoices: [[ChannelLayout]] {
    if let fixed = container.fixedChannels { return [[ChannelLayout(usualFor: fixed)]] }
    let wanted = wantedLayout
    if let limitedRate, limitedRate < 40_000 * wanted.count {
      return [[limitedRate < 40_000 || wanted.count == 1 ? .mono : .stereo], [.stereo]]
    }
    let wider = Self.usualLayouts.filter { $0 != wanted && $0.covers(wanted) }
    let narrower = Self.usualLayouts.filter { !$0.covers(wanted) && $0.count <= wanted.count }
    return [[wanted] + wider, narrower.reversed()]
  }

  private var sampleRates: [Int] {
    if let fixed = container.fixedSampleRate { return [fixed] }
    var rate = wantedRate.clamped(to: 8000...384_000)
    if let limitedRate { rate = min(rate, limitedRate < 24_000 ? 16_000 : limitedRate < 32_000 ? 24_000 : 48_000) }
    return [rate] + [96_000, 48_000, 44_100].filter { $0 != rate && ($0 < rate || $0 <= 48_000) }
  }

  private func codecs(for original: StreamFormat) -> [Codec] {
    var usual = container.audio.conversions
    if limitedRate != nil, let compact = container.compactAudio { return [compact] + usual }
    let pcm: Codec = wantedBits > 16 ? .pcm24 : .pcm16
    if usual.contains(.pcm16) { usual.insert(pcm, at: 0) }
    if original.codec == .trueHD, container.family == .transportStream, container.audio.isPlayed(.pcmBluRay) {
      usual.insert(.pcmBluRay, at: 0)
    }
    // FLAC ends at eight channels.
    if usual.contains(.flac) { usual.append(pcm) }
    let isDeepEnough = !original.codec.isPCM || original.sampleBits >= wantedBits
    // AVI cannot hide an encoder's delay.
    let hasUsableDelay = container.family != .avi || original.codec.isPCM
    guard !formats.isEmpty, isDeepEnough, hasUsableDelay, container.audio.isPlayed(original.codec) else { return usual }
    return [original.codec] + usual
  }

  private func open(_ codec: Codec, rate: Int, layout: ChannelLayout, replacing original: StreamFormat)
    -> (encoder: AudioEncoder, bitRate: Int)?
  {
    guard let name = Self.encoder(for: codec) else { return nil }
    let bitRate =
      limitedRate.map { min($0, 250_000 * layout.count) } ?? generousRate(codec, rate: rate, channels: layout.count)
    var options = ["b": "\(bitRate)"]
    if codec == .vorbis { options = ["flags": "+qscale", "global_quality": "826"] }
    if codec == .aac, limitedRate == nil { options.merge(Self.repeatableAAC) { $1 } }
    if codec == .opus, limitedRate != nil { options["vbr"] = "constrained" }
    guard
      let encoder = try? AudioEncoder(
        EncoderRecipe(name, options), sampleRate: rate, layout: layout, isDeep: wantedBits > 16, replacing: original),
      container.holds(encoder.format)
    else { return nil }
    return (encoder, codec.isPCM ? encoder.format.sampleBits * layout.count * rate : bitRate)
  }

  /// What is asked of a lossy encoder, and what to expect of a lossless one.
  func generousRate(_ codec: Codec, rate: Int, channels: Int) -> Int {
    let usual = min(codec == .opus ? 80_000 : 112_000, 4 * rate) * channels
    switch codec {
    case .flac, .alac: return 9 * rate * channels
    case .aac, .opus:
      // Sound that was compressed hard has lost the detail that more bits would keep.
      let stated = originals.compactMap { $0.compactMap(\.bitRate).max() }
      return hasMusic || stated.count < originals.count
        ? usual : min(usual, max(48_000 * channels, 2 * stated.reduce(0, +)))
    // These two take only certain rates.
    case .ac3: return min(usual, 640_000)
    case .mp2: return rate < 32_000 ? 64_000 * channels : usual
    default: return usual
    }
  }
}
