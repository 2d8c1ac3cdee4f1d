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
    let generous = AudioRecipes(container: container, originals: [audio.allFormats], limitedRate: nil)
      .generousRate(format.codec, rate: format.sampleRate, channels: format.channels)
    // The others have one bit rate throughout.
    bitRate = [.aac, .opus].contains(format.codec) ? generous : format.bitRate ?? generous
    var options = ["b": "\(bitRate)"]
    if format.codec == .aac { options.merge(AudioRecipes.repeatableAAC) { $1 } }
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

  /// How many packets of the copied spans before and after a patch are encoded as well, to choose the seams among them.
  /// Opus predicts its levels from the packet before, so few of its packets can be followed by another encoder's.
  var seamChoices: (before: Int, after: Int) { (format.codec == .opus ? 10 : 4, seeksBestSeam ? 10 : 4) }

  /// How many times the best seam's error another may have that copies more.
  var seamTolerance: Float { seeksBestSeam ? 1 : 2 }

  /// Two encoders of Opus can keep to different pitch filters for many packets, which makes every seam there a poor one.
  /// With long packets, looking further would encode too much.
  private var seeksBestSeam: Bool { format.codec == .opus && packetLength < Time(seconds: 0.03) }

  /// Of a copied span with a patch at each end.
  var shortestCopy: Time {
    let margins = AudioPatch.margins.before + AudioPatch.margins.after
    return packetLength * Double(margins + seamChoices.before + seamChoices.after + AudioPatch.warmUp + 2)
  }

  /// Whether any of these packets states a gain that players may apply, and the new ones can. See `DolbyFrame`.
  func needsGains(beside packets: [TimedPacket]) throws -> Bool {
    let sixBlocks = TimeBase(perSecond: format.sampleRate).time(1536)
    guard [.ac3, .eac3].contains(format.codec), format.sampleRate >= 32_000, packetLength == sixBlocks else {
      return false
    }
    let heard = try [true, false].map { compresses in
      let decoder = try SampleDecoder(format, layout: layout, compresses: compresses)
      return packets.flatMap { decoder.samples(of: Array($0.packet.bytes)) }
    }
    return heard[0] != heard[1]
  }

  /// `neighbour` is a copied packet that the new ones will lie beside.
  func openEncoder(beside neighbour: Packet?, statingGains: Bool) throws -> AudioEncoder {
    var recipe = recipe
    if statingGains { recipe.options.merge(DolbyFrame.optionsForStatingGains(format.codec, bitRate: bitRate)) { $1 } }
    // Receivers turn Dolby's sound down by the level of dialogue that each packet states.
    if [.ac3, .eac3].contains(format.codec), let level = neighbour.map(DolbyFrame.dialogueLevel), level > 0 {
      recipe.options["dialnorm"] = "-\(level)"
    }
    // At a generous rate Opus would code speech as music, and a change between the two is heard. The first five bits
    // of a packet tell which it is.
    if format.codec == .opus, let neighbour, neighbour.bytes.bits(0..<5) < 16 {
      recipe.options["b"] = "\(min(bitRate, Self.speechRate * format.channels))"
    }
    return try AudioEncoder(recipe, sampleRate: format.sampleRate, layout: layout, isDeep: false, replacing: format)
  }

  /// An encoder's packet in the form that the copied ones have.
  func framed(_ packet: Packet, gain: Float?) -> Packet {
    if let gain {
      return Packet(bytes: DolbyFrame.stating(gain, in: Array(packet.bytes), sampleRate: format.sampleRate))
    }
    guard let configuration = adtsConfiguration else { return Packet(bytes: Array(packet.bytes)) }
    let fields: [(value: Int, bits: Int)] = [
      (0xFFF1, 16), (configuration.bits(0..<5) - 1, 2), (configuration.bits(5..<9), 4), (configuration.bits(9..<13), 4),
      (0, 4), (packet.bytes.count + Self.adtsHeaderLength, 13), (0x7FF, 11), (0, 2),
    ]
    let header = fields.reduce(0) { $0 << $1.bits | $1.value }
    return Packet(bytes: withUnsafeBytes(of: header.bigEndian) { $0.suffix(Self.adtsHeaderLength) } + packet.bytes)
  }
}
