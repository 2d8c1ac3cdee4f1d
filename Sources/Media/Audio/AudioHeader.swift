import TimelineModel

/// What a packet of sound says about itself, in the codecs whose packets have headers.
struct AudioHeader {
  typealias Bytes = UnsafeBufferPointer<UInt8>
  typealias Parser = (Bytes) -> AudioHeader?

  /// Enough for every header here.
  private static let longest: Int = 11
  private static let aacRates: [Int] = [
    96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000, 7350,
  ]

  /// The bits that state the rate, the channels and the profile. They are only ever compared.
  let signature: Int
  /// How long the packet sounds. Only for AAC, where FFmpeg goes on using the rate that the track began with.
  var length: Time?

  /// Nil for a codec without such headers. The parser gives nil for a packet that lacks one.
  static func parser(for codec: Codec) -> Parser? {
    let parsers: [Codec: Parser] = [
      .aac: adts, .aacLATM: latm, .ac3: dolby, .eac3: dolby, .mp2: mpeg, .mp3: mpeg, .dts: dts, .flac: flac,
      .pcmBluRay: { AudioHeader(signature: $0.bits(16..<26)) }, .pcmDVD: { AudioHeader(signature: $0.bits(8..<16)) },
    ]
    return parsers[codec].map { parse in { $0.count >= longest ? parse($0) : nil } }
  }

  /// DVD's PCM is made of blocks, which hold whole samples of all channels. This is what a packet has beyond whole
  /// blocks, in bytes, when the packets before it left `carried` over.
  static func dvdPCMRemainder(of bytes: Bytes, carried: Int) -> Int {
    let headerLength = 3
    guard bytes.count >= headerLength else { return carried }
    let sampleBits = 16 + 4 * bytes.bits(8..<10)
    let channels = 1 + bytes.bits(13..<16)
    // Deeper samples come in groups of four.
    let samples = sampleBits == 16 ? channels : channels.nonzeroBitCount == 1 ? max(4, channels) : 4 * channels
    return (carried + bytes.count - headerLength) % (samples * sampleBits / 8)
  }

  private static func adts(_ bytes: Bytes) -> AudioHeader? {
    guard bytes.bits(0..<12) == 0xFFF else { return nil }
    return AudioHeader(
      signature: bytes.bits(16..<22) << 3 | bytes.bits(23..<26),
      length: aacLength(rateCode: bytes.bits(18..<22), blocks: bytes.bits(54..<56) + 1))
  }

  private static func latm(_ bytes: Bytes) -> AudioHeader? {
    // Only some packets repeat the configuration, and only its first version is read here.
    guard bytes.bits(0..<11) == 0x2B7, bytes.bits(24..<26) == 0 else { return nil }
    return AudioHeader(
      signature: bytes.bits(40..<53),
      length: aacLength(rateCode: bytes.bits(45..<49), blocks: bytes.bits(27..<33) + 1))
  }

  private static func dolby(_ bytes: Bytes) -> AudioHeader? {
    bytes.bits(0..<16) == 0x0B77 ? AudioHeader(signature: DolbyFrame.signature(of: bytes)) : nil
  }

  private static func mpeg(_ bytes: Bytes) -> AudioHeader? {
    guard bytes.bits(0..<11) == 0x7FF else { return nil }
    let isMono = bytes.bits(24..<26) == 3
    return AudioHeader(signature: bytes.bits(11..<15) << 3 | bytes.bits(20..<22) << 1 | (isMono ? 1 : 0))
  }

  private static func dts(_ bytes: Bytes) -> AudioHeader? {
    guard bytes.bits(0..<32) == 0x7FFE_8001 else { return nil }
    return AudioHeader(signature: bytes.bits(60..<70) << 2 | bytes.bits(85..<87))
  }

  private static func flac(_ bytes: Bytes) -> AudioHeader? {
    guard bytes.bits(0..<15) == 0x7FFC else { return nil }
    // The codes from 8 up are ways of coding stereo, which change from packet to packet.
    let channels = bytes.bits(24..<28) >= 8 ? 1 : bytes.bits(24..<28)
    return AudioHeader(signature: bytes.bits(20..<24) << 7 | channels << 3 | bytes.bits(28..<31))
  }

  private static func aacLength(rateCode: Int, blocks: Int) -> Time? {
    rateCode < aacRates.count ? TimeBase(perSecond: aacRates[rateCode]).time(Int64(1024 * blocks)) : nil
  }
}
