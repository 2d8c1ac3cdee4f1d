import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// The packets of a sound track over a whole composition: copied spans, and encoded patches at their cuts. Owned by
/// one thread.
///
/// A packet holds sound from beyond its own time, and a decoder needs some before it. So the packets at a cut cannot
/// be copied without what was cut away. Without a splicer they are left out, or sliced if they are uncompressed.
final class SplicedAudio: SideTrack {
  /// The most pre-roll that is worth having where it delays the picture.
  private static let audiblePreRoll: Time = Time(seconds: 0.1)
  /// How many packets `weight` looks at.
  private static let weighedPackets: Int = 500

  let format: StreamFormat
  let origin: TrackOrigin?
  private let audio: KeptAudio
  private let sources: SideSources
  private let path: FilePath
  private let spans: [CopiedSpan]
  private let patching: (splicer: AudioSplicer, audio: TrackDecoders)?
  private var mixer: Mixer
  private let peaks: PeakWatch?
  private var levelFaults: [String] = []
  private let length: Time
  private let keepsAllPreRoll: Bool
  /// Of the span that is being copied, or that the patch leads to.
  private var number: Int = 0
  private var reader: (source: SourceID, reader: TrackReader)?
  private var copier: AudioCopier?
  /// The last one that was begun.
  private var patch: AudioPatch?
  /// The last packets that were copied ahead of a patch.
  private var settling: [[UInt8]] = []
  /// When the last packet started. Nil before the first.
  private var latest: Time?

  init(
    _ audio: KeptAudio, format: StreamFormat, spans: [CopiedSpan], splicer: AudioSplicer?, composition: Composition,
    job: CutJob
  ) throws {
    format.forgetTotals()
    self.format = format
    origin = TrackOrigin(track: audio.track, isCopiedAudio: true, audioLength: audio.length)
    self.audio = audio
    sources = job.sideSources
    path = job.path
    self.spans = spans
    patching = try splicer.map {
      (
        $0,
        try TrackDecoders(
          audio, composition: composition, sources: job.sideSources, sampleRate: format.sampleRate, layout: $0.layout)
      )
    }
    peaks = splicer.flatMap {
      PeakWatch(format, layout: $0.layout, of: TrackOrigin(track: audio.track), in: composition, job: job)
    }
    mixer = Mixer(PlayPath(through: composition), sampleRate: format.sampleRate, channels: splicer?.layout.count ?? 0)
    mixer.ceiling = peaks?.aim.ceiling
    length = composition.length
    keepsAllPreRoll = job.container.hidesPreRoll(of: format.codec) || format.isWMA
    try audio.track.expectReaders(in: sources)
  }

  var losses: [String] { (patching?.audio.losses(channels: format.channels) ?? []) + levelFaults }

  /// See `AudioCopier`. Call it before `next`.
  func startWithoutPreRoll() throws -> Bool { try !startsWithPatch && openCopier()?.startWithoutPreRoll() == true }

  /// Throws `AudioLevels.Miss` at the end, if the encoder has lifted a peak too high.
  func next() throws -> TimedPacket? {
    if startsWithPatch, patch == nil { try beginPatch(after: []) }
    while let item = try nextPacket() {
      latest = item.time
      peaks?.add(item)
      if keepsAllPreRoll || item.time >= .zero - Self.audiblePreRoll || item.time + item.duration > .zero {
        return item
      }
    }
    levelFaults = try peaks?.judge() ?? []
    return nil
  }

  /// Encodes nothing.
  func weight(over length: Time) throws -> Weight {
    var sample: [TimedPacket] = []
    while sample.count < Self.weighedPackets, number < spans.count {
      if let item = try openCopier()?.next() { sample.append(item) } else { endSpan() }
    }
    let sampled = sample.reduce(Time.zero) { $0 + $1.duration }
    let bytes = Double(sample.reduce(0) { $0 + $1.packet.bytes.count })
    let copied = spans.reduce(Time.zero) { $0 + $1.span.length }
    // A sample that holds all packets is exact. A header that states a rate knows more than any other.
    let isAll = number == spans.count
    let scale = isAll ? 1 : copied / sampled
    let stated = isAll ? nil : format.bitRate.map { Double($0) / 8 * copied.seconds }
    let weight = Weight(bytes: stated ?? bytes * scale, packets: Double(sample.count) * scale)
    guard let splicer = patching?.splicer else { return weight }
    let patched = length - copied
    return weight
      + Weight(bytes: Double(splicer.bitRate) / 8 * patched.seconds, packets: patched / splicer.packetLength)
  }

  private var startsWithPatch: Bool { patching != nil && spans.first?.isCutAtStart != false }

  private func nextPacket() throws -> TimedPacket? {
    while true {
      if let patch, let item = try naming(path, patch.next) { return item }
      guard number < spans.count else { return nil }
      let item = try openCopier()?.next()
      if spans[number].isCutAtEnd, let splicer = patching?.splicer {
        let seamStart = spans[number].span.upperBound - splicer.packetLength * Double(splicer.seamChoices.before + 1)
        if let item, item.time <= seamStart {
          settling = settling.suffix(AudioPatch.warmUp - 1) + [Array(item.packet.bytes)]
          return item
        }
        let last = try item.map { [$0] + (try take(splicer.seamChoices.before - 1)) } ?? []
        endSpan()
        try beginPatch(after: last)
      } else if let item {
        return item
      } else {
        endSpan()
      }
    }
  }

  /// The next packets of the span.
  private func take(_ count: Int) throws -> [TimedPacket] {
    var items: [TimedPacket] = []
    while items.count < count, let item = try openCopier()?.next() { items.append(item) }
    return items
  }

  private func endSpan() {
    number += 1
    copier = nil
  }

  /// The patch leads to the current span. `last` are the packets of the span before that have not been given out.
  private func beginPatch(after last: [TimedPacket]) throws {
    guard let (splicer, decoders) = patching else { return }
    var first: [TimedPacket] = []
    while number < spans.count {
      first = try take(splicer.seamChoices.after)
      // A span that cannot be read is left to the decoder, which makes silence of it.
      guard first.isEmpty else { break }
      endSpan()
    }
    let start = last.first?.time ?? latest.map { $0 + splicer.packetLength }
    let resumed = start.map { (time: $0, lag: patch?.lag ?? .zero) }
    patch = try naming(path) {
      try AudioPatch(
        splicer, audio: decoders, mixer: mixer, span: .zero..<length, resumed: resumed, settling: settling,
        before: last, after: first
      )
    }
  }

  /// Nil if the span's source has no such track.
  private func openCopier() throws -> AudioCopier? {
    let source = spans[number].source
    guard copier == nil, let member = audio.track.members[source] else { return copier }
    let open = reader.flatMap { $0.source == source ? $0.reader : nil }
    let reader = try open ?? sources.open(source).tracks.reader(for: member)
    self.reader = (source, reader)
    copier = try AudioCopier(reader, format: format, setup: audio.shares[source]?.setup, copying: spans[number])
    return copier
  }
}
