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
  /// The codecs that take a foreign packet without a noise. MP3 and Vorbis need the very packet before.
  private static let joinableCodecs: Set<Codec> = [.aac, .aacLATM, .ac3, .eac3, .mp2, .dts, .opus]

  let format: StreamFormat
  private let reader: TrackReader
  private let stretches: [(origin: Time, span: Range<Time>)]
  private let hidesPreRoll: Bool
  private var place: Int = 0
  private var current: CopiedSound?
  /// How much later than its time a packet is heard by counting samples; nil at a join, until a packet is chosen.
  private var lag: Time? = .zero
  /// Where the packets so far end, by that count.
  private var heard: Time = .zero

  /// `start` is zero, or earlier where the container shows its first picture late.
  init(_ reader: TrackReader, format: StreamFormat, composition: Composition, start: Time, hidesPreRoll: Bool) {
    (self.reader, self.format, self.hidesPreRoll, stretches) = (
      reader, format, hidesPreRoll, composition.soundSpans(from: start)
    )
  }

  enum Fitness {
    case silent
    case copyable
    /// Copied packets would click or slip at the joins.
    case unjoinable
  }

  /// Looks at both ends of each stretch. Call it before `next`. `countsSamples` is for containers without timestamps.
  func fitness(countsSamples: Bool) throws -> Fitness {
    var (hasSound, hasGap, areShort) = (false, false, true)
    for place in stretches.indices.reversed() {
      // First, as it moves the reader.
      if hasSound, !hasGap { hasGap = try !soundsToTheEnd(of: place) }
      let sound = try open(place)
      current = sound
      guard let first = sound.firstPacket, let start = sound.start else { continue }
      hasGap = hasGap || (place > 0 && start > stretches[place].span.lowerBound + .tolerance * 5)
      let length = format.packetLength ?? first.duration
      (hasSound, areShort) = (true, areShort && length > .zero && length <= Self.longestPacket)
    }
    guard hasSound, stretches.count > 1 else { return hasSound ? .copyable : .silent }
    let joins = format.sampleSize != nil || (areShort && !countsSamples && Self.joinableCodecs.contains(format.codec))
    return joins && !hasGap ? .copyable : .unjoinable
  }

  /// See `CopiedSound`. Call it after `fitness`.
  func startWithoutPreRoll() -> Bool { current?.startWithoutPreRoll() ?? false }

  func next() throws -> TimedPacket? {
    while place < stretches.count {
      let sound = try current ?? open(place)
      current = sound
      if let item = try sound.next() {
        guard format.sampleSize == nil, stretches.count > 1 else { return item }
        let length = format.packetLength ?? item.duration
        if lag == nil, item.time + length * 0.5 <= heard { continue }
        // More than half a packet is a real pause, which no choice of packets can fill.
        let delay = lag ?? (item.time - heard > length * 0.5 ? .zero : heard - item.time)
        if place == stretches.count - 1 || item.time + delay + length * 0.5 <= stretches[place].span.upperBound {
          (lag, heard) = (delay, item.time + delay + length)
          return item
        }
      }
      (place, current, lag) = (place + 1, nil, nil)
    }
    return nil
  }

  func weight(over length: Time) throws -> Weight {
    var (sample, end) = (Weight(), Time.zero)
    while let item = try next() {
      (sample, end) = (sample + Weight(bytes: Double(item.packet.bytes.count), packets: 1), item.time + item.duration)
      guard sample.packets >= 500, end > .zero else { continue }
      let factor = length / end
      let stated = format.bitRate.map { Double($0) / 8 * length.seconds }
      return Weight(bytes: stated ?? sample.bytes * factor, packets: sample.packets * factor)
    }
    return sample
  }

  private func soundsToTheEnd(of place: Int) throws -> Bool {
    let (origin, span) = stretches[place]
    let tail = max(span.lowerBound, span.upperBound - Self.longestPacket)..<span.upperBound
    let sound = try CopiedSound(reader, format: format, origin: origin, span: tail, hidesPreRoll: true)
    while let item = try sound.next() {
      let length = format.sampleSize == nil ? format.packetLength ?? item.duration : item.duration
      if item.time + length >= span.upperBound - .tolerance * 5 { return true }
    }
    return false
  }

  private func open(_ place: Int) throws -> CopiedSound {
    let (origin, span) = stretches[place]
    // At a join the last packet is chosen here, and is not shortened.
    let extra = format.sampleSize == nil && place < stretches.count - 1 ? Self.longestPacket * 2 : .zero
    return try CopiedSound(
      reader, format: format, origin: origin, span: span.lowerBound..<span.upperBound + extra,
      hidesPreRoll: hidesPreRoll || place > 0)
  }
}

extension Composition {
  /// The sound to keep, in the composition's time, with the source's time of the composition's zero. It begins at `start`.
  func soundSpans(from start: Time) -> [(origin: Time, span: Range<Time>)] {
    stretches.map {
      ($0.origin, $0.position == 0 ? min(start, $0.resultSpan.upperBound)..<$0.resultSpan.upperBound : $0.resultSpan)
    }
  }
}
