import EditModel
import Media
import Support
import TimelineModel

/// The packets of a sound track over a whole composition: copied runs, and between them perhaps encoded patches.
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
  private let sound: KeptSound
  private let sources: SideSources
  private let path: FilePath
  private let runs: [SoundRun]
  /// Nil if no run has a patch beside it.
  private let patching: (splicer: SoundSplicer, sound: ComposedSound)?
  private let length: Time
  private let hidesPreRoll: Bool
  /// Uncompressed sound is cut at the sample, so it has no packets to choose among.
  private let choosesPackets: Bool
  private let packetLength: Time?
  private var runNumber: Int = 0
  private var reader: (source: SourceID, reader: TrackReader)?
  private var current: CopiedSound?
  private var patch: SoundPatch?
  /// How much later than its time a packet is heard by counting samples; nil at a join, until a packet is chosen.
  private var lag: Time? = .zero
  /// Where the packets so far end, by that count. Nil before the first.
  private var heard: Time?

  /// `runs` is not empty.
  init(
    _ sound: KeptSound, format: StreamFormat, runs: [SoundRun], splicer: SoundSplicer?, composition: Composition,
    job: CutJob
  ) throws {
    format.forgetTotals()
    self.format = format
    origin = TrackOrigin(track: sound.track, isCopiedSound: true, soundLength: sound.length)
    self.sound = sound
    sources = job.sideSources
    path = job.path
    self.runs = runs
    patching = try splicer.map {
      (
        $0,
        try ComposedSound(
          sound, composition: composition, sources: job.sideSources, sampleRate: format.sampleRate, layout: $0.layout)
      )
    }
    length = composition.length
    hidesPreRoll = job.container.hidesPreRoll(of: format.codec)
    choosesPackets = format.sampleSize == nil && (composition.hasJoins || splicer != nil)
    packetLength = format.packetLength
    try sound.track.expectReaders(in: sources)
  }

  /// False if copied packets would click or slip at the joins. `countsSamples` is for containers without timestamps.
  static func canJoin(_ sound: KeptSound, format: StreamFormat, countsSamples: Bool) -> Bool {
    guard !sound.hasPauseAtJoin else { return false }
    let length = format.packetLength ?? sound.shares.values.map(\.longestPacket).max() ?? .zero
    let areShort = length > .zero && length <= longestPacket
    return format.sampleSize != nil || (areShort && !countsSamples && joinableCodecs.contains(format.codec))
  }

  /// Whether a copy would start or end noticeably off, in a container that cannot hide a part of a packet.
  static func hasLongPackets(_ sound: KeptSound, format: StreamFormat) -> Bool {
    format.sampleSize == nil && !joinableCodecs.contains(format.codec) && sound.longestPacket > longestAtEdge
  }

  var losses: [String] { patching?.sound.losses(channels: format.channels) ?? [] }

  /// See `CopiedSound`. Call it before `next`.
  func startWithoutPreRoll() throws -> Bool { try currentRun()?.startWithoutPreRoll() ?? false }

  func next() throws -> TimedPacket? {
    if heard == nil, runNumber == 0, runs[0].followsPatch { try beginPatch(after: []) }
    while true {
      if let patch, let item = try naming(path, patch.next) {
        heard = item.time + patch.lag + (packetLength ?? item.duration)
        return item
      }
      patch = nil
      guard runNumber < runs.count else { return nil }
      let run = runs[runNumber]
      let item = try nextOfRun()
      if run.precedesPatch, let splicer = patching?.splicer {
        let seamStart = run.span.upperBound - splicer.packetLength * Double(SoundPatch.seamChoices + 1)
        if let item, item.time <= seamStart { return counting(item) }
        let last = try item.map { [$0] + (try take(SoundPatch.seamChoices - 1)) } ?? []
        endRun()
        try beginPatch(after: last.filter { $0.time + splicer.packetLength <= run.span.upperBound })
      } else if let item, !choosesPackets || isInLastRun || middleHeard(of: item) <= run.span.upperBound {
        return counting(item)
      } else {
        endRun()
        lag = nil
      }
    }
  }

  func weight(over length: Time) throws -> Weight {
    if let splicer = patching?.splicer { return try weight(patchedBy: splicer) }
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

  /// Encodes nothing.
  private func weight(patchedBy splicer: SoundSplicer) throws -> Weight {
    let sample = try take(Int(Self.weighedPackets))
    let sampledRate =
      Double(8 * sample.reduce(0) { $0 + $1.packet.bytes.count }) / Double(max(1, sample.count))
      / splicer.packetLength.seconds
    let bits = runs.reduce(Double(splicer.bitRate) * length.seconds) { bits, run in
      let rate = sound.shares[run.source]?.formats[0].bitRate.map(Double.init) ?? sampledRate
      return bits + (rate - Double(splicer.bitRate)) * run.span.length.seconds
    }
    return Weight(bytes: bits / 8, packets: length / splicer.packetLength)
  }

  private var isInLastRun: Bool { runNumber == runs.count - 1 }

  private func middleHeard(of item: TimedPacket) -> Time {
    item.time + (lag ?? .zero) + (packetLength ?? item.duration) * 0.5
  }

  private func counting(_ item: TimedPacket) -> TimedPacket {
    heard = item.time + (lag ?? .zero) + (packetLength ?? item.duration)
    return item
  }

  /// After a join it begins with the packet that is nearest to the count.
  private func nextOfRun() throws -> TimedPacket? {
    while let item = try currentRun()?.next() {
      guard choosesPackets, lag == nil else { return item }
      let half = (packetLength ?? item.duration) * 0.5
      let early = (heard ?? .zero) - item.time
      guard early < half else { continue }
      // More than half a packet is a real pause, which no choice of packets can fill.
      lag = .zero - early > half ? .zero : early
      return item
    }
    return nil
  }

  /// The next packets of the run, without its pre-roll.
  private func take(_ count: Int) throws -> [TimedPacket] {
    var items: [TimedPacket] = []
    while items.count < count, let item = try currentRun()?.next() {
      if item.time >= runs[runNumber].span.lowerBound { items.append(item) }
    }
    return items
  }

  private func endRun() {
    runNumber += 1
    current = nil
  }

  /// The patch leads to the current run. `last` are the packets of the run before that have not been given out.
  private func beginPatch(after last: [TimedPacket]) throws {
    guard let (splicer, composed) = patching else { return }
    var first: [TimedPacket] = []
    while runNumber < runs.count {
      first = try take(SoundPatch.seamChoices)
      // A run that cannot be read is left to the decoder, which makes silence of it.
      guard first.isEmpty else { break }
      endRun()
    }
    let oldLag = lag ?? .zero
    let resumed = (last.first?.time ?? heard.map { $0 - oldLag }).map { (time: $0, lag: oldLag) }
    let begun = try naming(path) {
      try SoundPatch(splicer, sound: composed, span: .zero..<length, resumed: resumed, before: last, after: first)
    }
    patch = begun
    lag = begun.lag
  }

  /// Nil if its source has no such track.
  private func currentRun() throws -> CopiedSound? {
    let run = runs[runNumber]
    guard current == nil, let member = sound.track.members[run.source] else { return current }
    let open = reader.flatMap { $0.source == run.source ? $0.reader : nil }
    let reader = try open ?? sources.open(run.source).tracks.reader(for: member)
    self.reader = (run.source, reader)
    // At a join the last packet is chosen here, and is not shortened.
    let extra = choosesPackets && (!isInLastRun || run.precedesPatch) ? Self.longestPacket * 2 : .zero
    current = try CopiedSound(
      reader, format: format, setup: sound.shares[run.source]?.setup, origin: run.origin,
      span: run.span.lowerBound..<run.span.upperBound + extra, hidesPreRoll: hidesPreRoll || runNumber > 0)
    return current
  }
}
