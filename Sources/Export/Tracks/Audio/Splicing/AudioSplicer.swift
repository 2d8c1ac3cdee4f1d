import Media
import TimelineModel

/// Encodes packets that a decoder takes among those of a copied track. Owned by one thread.
struct AudioSplicer {
  /// Each packet of these stands alone, but for its overlap with the one before.
  private static let codecs: Set<Codec> = [.aac, .ac3, .eac3, .mp2, .opus]
  private static let adtsHeaderLength: Int = 7
  /// Bits a second for each channel.
  private static let speechRate: Int = 32_000

  let format: StreamFormat
  let layout: ChannelLayout
  let packetLength: Time
  let bitRate: Int
  private let recipe: EncoderRecipe
  /// AAC from a broadcast stream has this configuration in front of each packet, instead of in the track's header.
  private let adtsConfiguration: [UInt8]?

  /// Nil if this FFmpeg cannot make such packets.
  init?(_ audio: KeptAudio, container: Container) {
    guard let format = audio.formats.first, audio.setup != nil, Self.codecs.contains(format.codec),
      let name = AudioRecipes.encoder(for: format.codec)
    else { return nil }
    self.format = format
    layout = format.layout.assumed
    let generous = AudioRecipes(container: container, originals: [[format]], limitedRate: nil)
      .generousRate(format.codec, rate: format.sampleRate, channels: format.channels)
    // The others have one bit rate throughout.
    bitRate = [.aac, .opus].contains(format.codec) ? generous : format.bitRate ?? generous
    var options = ["b": "\(bitRate)"]
    // In milliseconds, which Matroska has rounded.
    if format.codec == .opus {
      options["frame_duration"] = "\((audio.longestPacket / .tolerance / 2.5).rounded() * 2.5)"
    }
    recipe = EncoderRecipe(name, options)
    guard
      let encoder = try? AudioEncoder(
        recipe, sampleRate: format.sampleRate, layout: layout, isDeep: false, replacing: format)
    else { return nil }
    packetLength = encoder.format.timeBase.time(Int64(encoder.blockLength))
    let isADTS = format.codec == .aac && format.configuration.isEmpty
    adtsConfiguration = isADTS ? encoder.format.configuration : nil
    let stated = StreamFormat(copying: format)
    if isADTS { stated.configuration = Array(encoder.format.configuration.prefix(2)) }
    let lengths = audio.shares.filter { !audio.unlikeSources.contains($0.key) }.values.map {
      $0.formats[0].packetLength ?? $0.longestPacket
    }
    guard stated.takesPackets(of: encoder.format), lengths.allSatisfy({ abs(($0 - packetLength) / .tolerance) <= 1.5 })
    else { return nil }
  }

  /// `neighbour` is a copied packet that the new ones will lie beside.
  func openEncoder(beside neighbour: Packet?) throws -> AudioEncoder {
    var recipe = recipe
    // Receivers turn Dolby's sound down by the level of dialogue that each packet states.
    if let neighbour, let level = dialogueLevel(of: neighbour) { recipe.options["dialnorm"] = "-\(level)" }
    // At a generous rate Opus would code speech as music, and a change between the two is heard.
    if let neighbour, isSpeech(neighbour) { recipe.options["b"] = "\(min(bitRate, Self.speechRate * format.channels))" }
    return try AudioEncoder(recipe, sampleRate: format.sampleRate, layout: layout, isDeep: false, replacing: format)
  }

  /// An encoder's packet in the form that the copied ones have.
  func framed(_ packet: Packet) -> Packet {
    guard let configuration = adtsConfiguration else { return Packet(bytes: Array(packet.bytes)) }
    let fields: [(value: Int, bits: Int)] = [
      (0xFFF1, 16), (Self.bits(5, at: 0, of: configuration) - 1, 2), (Self.bits(4, at: 5, of: configuration), 4),
      (Self.bits(4, at: 9, of: configuration), 4), (0, 4), (packet.bytes.count + Self.adtsHeaderLength, 13),
      (0x7FF, 11),
      (0, 2),
    ]
    let header = fields.reduce(0) { $0 << $1.bits | $1.value }
    return Packet(bytes: withUnsafeBytes(of: header.bigEndian) { $0.suffix(Self.adtsHeaderLength) } + packet.bytes)
  }

  /// Whether an Opus packet is coded as speech, which its first five bits tell.
  private func isSpeech(_ packet: Packet) -> Bool {
    format.codec == .opus && Self.bits(5, at: 0, of: packet.bytes) < 16
  }

  /// In dB under full scale.
  private func dialogueLevel(of packet: Packet) -> Int? {
    guard format.codec == .ac3 || format.codec == .eac3 else { return nil }
    let mode = Self.bits(3, at: 48, of: packet.bytes)
    // Two bits each for a centre level, a surround level and a stereo mode.
    let fields = [mode & 1 != 0 && mode != 1, mode & 4 != 0, mode == 2].count { $0 }
    let level = Self.bits(5, at: format.codec == .eac3 ? 45 : 52 + 2 * fields, of: packet.bytes)
    return level > 0 ? level : nil
  }

  /// Bits beyond the end are zero.
  private static func bits<Bytes: RandomAccessCollection<UInt8>>(_ count: Int, at first: Int, of bytes: Bytes) -> Int
  where Bytes.Index == Int {
    (first..<first + count).reduce(0) { $0 << 1 | ($1 / 8 < bytes.count ? Int(bytes[$1 / 8]) >> (7 - $1 % 8) & 1 : 0) }
  }
}
