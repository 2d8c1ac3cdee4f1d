import EditModel
import Media
import TimelineModel

/// The packets of a sound track over a whole composition.
///
/// Packets do not end where frames do. Each keeps its exact time, for players that go by timestamps. For those that
/// count samples, each join takes the packets that bring the count closest to the clock, so errors never add up.
final class JoinedSound: SideTrack {
  /// Half of it is the most that sample counting can be off.
  private static let longestPacket: Time = Time(seconds: 0.035)
  /// Longer than FLAC's usual packets.
  private static let longestAtEdge: Time = Time(seconds: 0.15)
  /// The codecs that take a foreign packet without a noise. MP3 and Vorbis need the very packet before.
  private static let joinableCodecs: Set<Codec> = [.aac, .aacLATM, .ac3, .eac3, .mp2, .dts, .opus]
  /// How many packets `weight` looks at.
  private static let weighedPackets: Double = 500

  let format: StreamFormat
  let origin: TrackOrigin?
  private let reader: TrackReader
  private let setup: Int?
  private let stretches: [(origin: Time, span: Range<Time>)]
  private let hidesPreRoll: Bool
  /// Uncompressed sound is cut at the sample, so it has no packets to choose among.
  private let choosesPackets: Bool
  private let packetLength: Time?
  private var stretchNumber: Int = 0
  private var current: CopiedSound?
  /// How much later than its time a packet is heard by counting samples; nil at a join, until a packet is chosen.
  private var lag: Time? = .zero
  /// Where the packets so far end, by that count.
  private var heard: Time = .zero

  /// `start` is zero, or earlier where the container shows its first picture late.
  init(
    _ sound: KeptSound, reader: TrackReader, format: StreamFormat, composition: Composition, start: Time,
    hidesPreRoll: Bool
  ) {
    format.forgetTotals()
    self.format = format
    origin = TrackOrigin(track: sound.track, isCopiedSound: true, soundLength: sound.length)
    self.reader = reader
    setup = sound.setup
    stretches = composition.soundSpans(from: start)
    self.hidesPreRoll = hidesPreRoll
    choosesPackets = format.sampleSize == nil && composition.hasJoins
    packetLength = format.packetLength
  }

  /// False if copied packets would click or slip at the joins. `countsSamples` is for containers without timestamps.
  static func canJoin(_ sound: KeptSound, format: StreamFormat, countsSamples: Bool) -> Bool {
    guard !sound.hasPauseAtJoin else { return false }
    let length = format.packetLength ?? sound.longestPacket
    let areShort = length > .zero && length <= longestPacket
    return format.sampleSize != nil || (areShort && !countsSamples && joinableCodecs.contains(format.codec))
  }

  /// Whether a copy would start or end noticeably off, in a container that cannot hide a part of a packet.
  static func hasLongPackets(_ sound: KeptSound, format: StreamFormat) -> Bool {
    format.sampleSize == nil && !joinableCodecs.contains(format.codec) && sound.longestPacket > longestAtEdge
  }

  /// See `CopiedSound`. Call it before `next`.
  func startWithoutPreRoll() throws -> Bool { try currentStretch().startWithoutPreRoll() }

  func next() throws -> TimedPacket? {
    while stretchNumber < stretches.count {
      if let item = try currentStretch().next() {
        guard choosesPackets else { return item }
        let length = packetLength ?? item.duration
        if lag == nil, item.time + length * 0.5 <= heard { continue }
        // More than half a packet is a real pause, which no choice of packets can fill.
        let delay = lag ?? (item.time - heard > length * 0.5 ? .zero : heard - item.time)
        if isInLastStretch || item.time + delay + length * 0.5 <= stretches[stretchNumber].span.upperBound {
          lag = delay
          heard = item.time + delay + length
          return item
        }
      }
      stretchNumber += 1
      current = nil
      lag = nil
    }
    return nil
  }

  func weight(over length: Time) throws -> Weight {
    var sample = Weight()
    while let item = try next() {
      sample = sample + Weight(bytes: Double(item.packet.bytes.count), packets: 1)
      let end = item.time + item.duration
      guard sample.packets >= Self.weighedPackets, end > .zero else { continue }
      let factor = length / end
      let stated = format.bitRate.map { Double($0) / 8 * length.seconds }
      return Weight(bytes: stated ?? sample.bytes * factor, packets: sample.packets * factor)
    }
    return sample
  }

  private var isInLastStretch: Bool { stretchNumber == stretches.count - 1 }

  private func currentStretch() throws -> CopiedSound {
    if let current { return current }
    let (origin, span) = stretches[stretchNumber]
    // At a join the last packet is chosen here, and is not shortened.
    let extra = choosesPackets && !isInLastStretch ? Self.longestPacket * 2 : .zero
    let opened = try CopiedSound(
      reader, format: format, setup: setup, origin: origin, span: span.lowerBound..<span.upperBound + extra,
      hidesPreRoll: hidesPreRoll || stretchNumber > 0)
    current = opened
    return opened
  }
}

extension Composition {
  /// For each stretch, the sound to keep in the result's time, and the source's time of the result's zero. The first
  /// begins at `start`.
  func soundSpans(from start: Time) -> [(origin: Time, span: Range<Time>)] {
    stretches.map {
      ($0.origin, $0.position == 0 ? min(start, $0.resultSpan.upperBound)..<$0.resultSpan.upperBound : $0.resultSpan)
    }
  }
}
