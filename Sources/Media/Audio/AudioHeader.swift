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
      .pcmBluRay: { AudioHeader(signature: bits($0, 16..<26)) }, .pcmDVD: { AudioHeader(signature: bits($0, 8..<16)) },
    ]
    return parsers[codec].map { parse in { $0.count >= longest ? parse($0) : nil } }
  }

  /// DVD's PCM is made of blocks, which hold whole samples of all channels. This is what a packet has beyond whole
  /// blocks, in bytes, when the packets before it left `carried` over.
  static func dvdPCMRemainder(of bytes: Bytes, carried: Int) -> Int {
    let headerLength = 3
    guard bytes.count >= headerLength else { return carried }
    let sampleBits = 16 + 4 * bits(bytes, 8..<10)
    let channels = 1 + bits(bytes, 13..<16)
    // Deeper samples come in groups of four.
    let samples = sampleBits == 16 ? channels : channels.nonzeroBitCount == 1 ? max(4, channels) : 4 * channels
    return (carried + bytes.count - headerLength) % (samples * sampleBits / 8)
  }

  private static func adts(_ bytes: Bytes) -> AudioHeader? {
    guard bits(bytes, 0..<12) == 0xFFF else { return nil }
    return AudioHeader(
      signature: bits(bytes, 16..<22) << 3 | bits(bytes, 23..<26),
      length: aacLength(rateCode: bits(bytes, 18..<22), blocks: bits(bytes, 54..<56) + 1))
  }

  private static func latm(_ bytes: Bytes) -> AudioHeader? {
    // Only some packets repeat the configuration, and only its first version is read here.
    guard bits(bytes, 0..<11) == 0x2B7, bits(bytes, 24..<26) == 0 else { return nil }
    return AudioHeader(
      signature: bits(bytes, 40..<53),
      length: aacLength(rateCode: bits(bytes, 45..<49), blocks: bits(bytes, 27..<33) + 1))
  }

  private static func dolby(_ bytes: Bytes) -> AudioHeader? {
    guard bits(bytes, 0..<16) == 0x0B77 else { return nil }
    let rateCode = bits(bytes, 32..<34)
    let isEnhanced = bits(bytes, 40..<45) > 10
    if isEnhanced { return AudioHeader(signature: rateCode << 4 | bits(bytes, 36..<40)) }
    let mode = bits(bytes, 48..<51)
    // Two bits each come before the low-frequency flag: a centre level, a surround level and a stereo mode.
    let fields = [mode & 1 != 0 && mode != 1, mode & 4 != 0, mode == 2].count { $0 }
    let flag = 51 + 2 * fields
    return AudioHeader(signature: rateCode << 4 | mode << 1 | bits(bytes, flag..<flag + 1))
  }

  private static func mpeg(_ bytes: Bytes) -> AudioHeader? {
    guard bits(bytes, 0..<11) == 0x7FF else { return nil }
    let isMono = bits(bytes, 24..<26) == 3
    return AudioHeader(signature: bits(bytes, 11..<15) << 3 | bits(bytes, 20..<22) << 1 | (isMono ? 1 : 0))
  }

  private static func dts(_ bytes: Bytes) -> AudioHeader? {
    guard bits(bytes, 0..<32) == 0x7FFE_8001 else { return nil }
    return AudioHeader(signature: bits(bytes, 60..<70) << 2 | bits(bytes, 85..<87))
  }

  private static func flac(_ bytes: Bytes) -> AudioHeader? {
    guard bits(bytes, 0..<15) == 0x7FFC else { return nil }
    // The codes from 8 up are ways of coding stereo, which change from packet to packet.
    let channels = bits(bytes, 24..<28) >= 8 ? 1 : bits(bytes, 24..<28)
    return AudioHeader(signature: bits(bytes, 20..<24) << 7 | channels << 3 | bits(bytes, 28..<31))
  }

  private static func aacLength(rateCode: Int, blocks: Int) -> Time? {
    rateCode < aacRates.count ? TimeBase(perSecond: aacRates[rateCode]).time(Int64(1024 * blocks)) : nil
  }

  /// At most 32 bits, counted from the first byte's highest.
  private static func bits(_ bytes: Bytes, _ range: Range<Int>) -> Int {
    let limit = (range.upperBound + 7) / 8
    var value = 0
    for offset in range.lowerBound / 8..<limit { value = value << 8 | Int(bytes[offset]) }
    return value >> (limit * 8 - range.upperBound) & (1 << range.count - 1)
  }
}
