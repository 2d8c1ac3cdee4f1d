import AudioRendering
import Media
import TimelineModel

/// The packets that are encoded between two copied spans, with the last of the one and the first of the other.
///
/// They are timed like the copied ones, so that at both seams two encodings of the same samples overlap. If the second
/// span's packets are out of step with the first's, the sound slips by that much shortly before it. Owned by one thread.
final class AudioPatch {
  /// Packets of untouched sound around what is touched. Those before cover the codec's overlap; those after, the slip.
  static let margins: (before: Int, after: Int) = (2, 4)
  /// Packets that a new encoder gets to settle.
  static let warmUp: Int = 4

  /// How much later than its time the second span is heard by a player that counts samples.
  let lag: Time
  private let splicer: AudioSplicer
  private let encoder: AudioEncoder
  private let reader: any SampleReader
  /// The time of packet zero, which is the first of `before`.
  private let origin: Time
  /// The number of the first packet of `after`, or else the number after the last.
  private let count: Int
  private let end: Time
  private let settling: [[UInt8]]
  private var before: [TimedPacket]
  private var after: [TimedPacket]
  /// Of the next packet that the encoder gives.
  private var number: Int
  private var ready: ArraySlice<TimedPacket> = []
  /// What the next packets state, if they state any. The last goes for all further ones.
  private var gains: ArraySlice<Float> = []
  /// The last packets that were encoded, which settle a decoder.
  private var recent: [[UInt8]] = []

  /// The first span's packets end with `before`, which starts at `resumed.time` and may be empty; at the start of the
  /// sound there is no first span. The second's begin with `after`; without any, the patch lasts until the end of `span`,
  /// which is the whole sound's. `settling` are the last packets that were copied ahead of `before`.
  init(
    _ splicer: AudioSplicer, audio: TrackDecoders, mixer: Mixer, span: Range<Time>, resumed: (time: Time, lag: Time)?,
    settling: [[UInt8]], before: [TimedPacket], after: [TimedPacket]
  ) throws {
    let length = splicer.packetLength
    let statesGains = try splicer.needsGains(beside: before + after)
    encoder = try splicer.openEncoder(beside: (before.last ?? after.first)?.packet, statingGains: statesGains)
    let sample = encoder.format.timeBase
    let earliest = span.lowerBound - encoder.delay
    let origin =
      resumed?.time ?? after.first.map { $0.time - length * (($0.time - earliest) / length).rounded(.up) } ?? earliest
    let distance = (after.first?.time ?? span.upperBound) - origin
    let inStep = (distance / length).rounded()
    let isInStep = abs(sample.timestamp(distance - length * inStep)) <= 1
    let oldLag = resumed?.lag ?? .zero
    // The count that keeps a player nearest to the clock, so that slips never add up. Of two that are equally near it
    // is the lower, as the last packet can make the sound too long by itself.
    let nearest = ((distance - oldLag - sample.time(1)) / length).rounded()
    let packets = after.isEmpty ? (distance / length).rounded(.up) : isInStep ? inStep : nearest
    let slip = after.isEmpty ? .zero : distance - length * packets
    count = Int(packets)
    number = resumed == nil ? 0 : -Self.warmUp
    let start = origin + length * Double(number) + encoder.delay
    let slipEnd = Int(clamping: sample.timestamp(origin + length * packets - start))
    if statesGains {
      gains = try Self.gains(of: audio, from: start, blocks: count + after.count - number, length: encoder.blockLength)[
        ...]
    }
    audio.compresses = !statesGains
    reader = SlipReader(
      mixer.mix([audio.render(from: start)], from: start), by: Int(clamping: sample.timestamp(slip)),
      during: slipEnd - (Self.margins.after - 1) * encoder.blockLength..<slipEnd, channels: splicer.layout.count)
    lag = oldLag - slip
    end = after.first?.time ?? span.upperBound
    self.splicer = splicer
    self.origin = origin
    self.settling = settling
    self.before = before
    self.after = after
  }

  /// In order of time; nil at the end.
  func next() throws -> TimedPacket? {
    while number < 0 { _ = try encode() }
    if !before.isEmpty {
      let (kept, encoded) = try seam(among: before.prefix(max(1, count)), preferringLate: true)
      ready = before.prefix(kept) + encoded.dropFirst(kept)
      before = []
    }
    if let item = ready.popFirst() { return item }
    if number < count { return try encode() }
    guard !after.isEmpty else { return nil }
    let (replaced, encoded) = try seam(among: after[...], preferringLate: false)
    ready = encoded.prefix(replaced) + after.dropFirst(replaced)
    after = []
    return ready.popFirst()
  }

  /// Encodes the packets that could stand for `copied`, and finds after how many it is best to change between the two.
  ///
  /// Two encoders choose their own windows and predictions, and where those differ a change leaves an echo or a step in
  /// the level. So both packets of each choice are heard after those that would come before them.
  private func seam(among copied: ArraySlice<TimedPacket>, preferringLate: Bool) throws -> (
    count: Int, encoded: [TimedPacket]
  ) {
    let decoder = try SampleDecoder(splicer.format, layout: splicer.layout)
    var encoded: [TimedPacket] = []
    var errors: [Float] = []
    for item in copied {
      // Packets of other lengths, or with wavering times, are no choice.
      guard encoded.isEmpty || abs((item.time - time(of: number)) / .tolerance) < 1 else { break }
      let copiedSoFar = settling + copied.prefix(encoded.count).map { Array($0.packet.bytes) }
      let earlier = preferringLate ? copiedSoFar.suffix(Self.warmUp) : recent
      let own = try encode()
      let heard = [item, own].map { last in
        decoder.flush()
        for bytes in earlier { _ = decoder.samples(of: bytes) }
        return decoder.samples(of: Array(last.packet.bytes))
      }
      errors.append(
        heard[0].isEmpty ? .infinity : zip(heard[0], heard[1]).reduce(0) { $0 + ($1.0 - $1.1) * ($1.0 - $1.1) })
      encoded.append(own)
    }
    // Of those that are about as good as the best, the one that copies most.
    let good = errors.indices.filter { errors[$0] <= splicer.seamTolerance * (errors.min() ?? 0) }
    return ((preferringLate ? good.last : good.first) ?? 0, encoded)
  }

  /// For each block, how much louder it is when the gains that its sources state are applied.
  private static func gains(of audio: TrackDecoders, from start: Time, blocks: Int, length: Int) throws -> [Float] {
    let powers = try [true, false].map { compresses in
      audio.compresses = compresses
      let reader = audio.render(from: start)
      return try (0..<max(1, blocks)).map { _ in try reader.read(count: length).reduce(0) { $0 + $1 * $1 } }
    }
    let measured = zip(powers[0], powers[1]).map { ($0 / $1).squareRoot() }
    // Silence has no gain of its own, and takes that of the sound beside it, which spills into its packets.
    var gain = measured.first(where: \.isNormal) ?? 1
    return measured.map {
      if $0.isNormal { gain = $0 }
      return gain
    }
  }

  private func time(of number: Int) -> Time {
    let hasSlipped = !after.isEmpty && number >= count - 1
    return hasSlipped
      ? end + splicer.packetLength * Double(number - count) : origin + splicer.packetLength * Double(number)
  }

  private func encode() throws -> TimedPacket {
    while true {
      guard let packet = try encoder.receive() else {
        try encoder.send(reader.read(count: encoder.blockLength))
        continue
      }
      var item = TimedPacket(
        packet: splicer.framed(packet, gain: gains.first), time: time(of: number), duration: splicer.packetLength)
      if after.isEmpty { item.endAudio(at: end, codec: splicer.format.codec) }
      recent = recent.suffix(Self.warmUp - 1) + [Array(item.packet.bytes)]
      if gains.count > 1 { gains.removeFirst() }
      number += 1
      return item
    }
  }
}

/// A reader that skips some sample frames, or with a negative number repeats them, under a cross-fade.
private final class SlipReader: SampleReader {
  let isExhausted: Bool = false
  private let reader: any SampleReader
  private let slip: Int
  private let frames: Range<Int>
  private let channels: Int
  private var ready: [Float] = []
  /// Sample frames that have been made.
  private var cursor: Int = 0

  /// The slip happens in these sample frames of its own, which are more than twice as many.
  init(_ reader: any SampleReader, by slip: Int, during frames: Range<Int>, channels: Int) {
    self.reader = reader
    self.slip = slip
    self.frames = frames
    self.channels = channels
  }

  func read(count: Int) throws -> [Float] {
    while ready.count < count * channels {
      let isDue = slip != 0 && cursor == frames.lowerBound
      let plain = cursor < frames.lowerBound ? min(count, frames.lowerBound - cursor) : count
      ready += try isDue ? slipped() : reader.read(count: plain)
      cursor += isDue ? frames.count : plain
    }
    return ready.takeFirst(count * channels)
  }

  private func slipped() throws -> [Float] {
    let samples = try reader.read(count: frames.count + slip)
    let fadeLength = frames.count / 8
    let fadeStart = (frames.count - fadeLength) / 2
    return (0..<frames.count * channels).map { index in
      let share = (Float(index / channels - fadeStart) / Float(fadeLength)).clamped(to: 0...1)
      return (share < 1 ? samples[index] * (1 - share) : 0) + (share > 0 ? samples[index + slip * channels] * share : 0)
    }
  }
}
