import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// The sound of a composition, decoded and encoded again. Several tracks are mixed into one, and the music is added.
final class ConvertedAudio: SideTrack {
  /// What differs from the source beside the codec, as a phrase that follows the codec's name. It may be empty.
  let changes: String
  private let job: CutJob
  private let track: TrackOrigin
  private let composition: Composition
  /// None for the music alone.
  private let audioTracks: [KeptAudio]
  private let music: MusicFile?
  private let decoders: [TrackDecoders]
  private let encoder: AudioEncoder
  /// The layout that would keep all the channels that the source's headers tell of.
  private let wantedLayout: ChannelLayout
  private let bitRate: Int
  private let start: Time
  /// The sound may end this many sample frames before the picture does, if the source has no more.
  private let optionalTail: Int
  /// Nil leaves the level alone.
  private let aim: AudioLevels.Aim?
  /// Nil until the first packet is asked for, since a loudness takes long to measure.
  private var reader: (any SampleReader)?
  /// Measures what the packets sound like, while a loudness is aimed at.
  private var encoded: (decoder: SampleDecoder, meter: LoudnessMeter)?
  /// Does that for the peaks alone, where no loudness is aimed at.
  private var peaks: PeakWatch?
  private var levelFaults: [String] = []
  /// Sample frames still to encode; nil once the encoder has been told of the end.
  private var remaining: Int?

  /// `start` is zero, or earlier where the container shows its first picture late. `loudness` is in LUFS. Nil if no
  /// codec can do it.
  init?(_ audioTracks: [KeptAudio], composition: Composition, start: Time, loudness: Double?, job: CutJob) throws {
    let music = try job.music(of: composition)
    let recipes = AudioRecipes(
      container: job.container, originals: audioTracks.map(\.allFormats), limitedRate: job.compression?.audioRate,
      hasMusic: music != nil)
    guard let (encoder, bitRate) = recipes.openEncoder() else { return nil }
    let format = encoder.format
    let decoders = try audioTracks.decoders(
      of: composition, sampleRate: format.sampleRate, layout: encoder.layout, job: job)
    guard try decoders.allSatisfy({ try $0.isDecodable() }) else { return nil }
    // AVI plays the silence that an encoder begins with, so that stands in for the first sound.
    var start = job.container.family == .avi ? start + encoder.delay : start
    // A WMA decoder drops twice what the encoder puts in front.
    if format.isWMA { start -= encoder.delay }
    var track = audioTracks.first.map { TrackOrigin(track: $0.track) } ?? .music
    track.audioLength = music != nil ? composition.length : audioTracks.map(\.length).max() ?? .zero
    track.hasMusic = music != nil
    changes = recipes.changes(madeBy: encoder)
    wantedLayout = recipes.wantedLayout
    self.track = track
    self.job = job
    self.composition = composition
    self.audioTracks = audioTracks
    self.music = music
    self.decoders = decoders
    self.encoder = encoder
    self.bitRate = bitRate
    self.start = start
    aim = loudness.map {
      job.sideSource.levels.aim(at: $0, for: track.id, encoding: format, in: composition, job: job)
    }
    let fillsAll = composition.sources.count > 1 || music != nil || !composition.effects.audioDelays.isEmpty
    let requiredEnd = job.requiredAudioEnd(in: composition) ?? (fillsAll ? composition.length : nil)
    let end = requiredEnd ?? composition.length
    optionalTail = Int(
      clamping: format.timeBase.timestamp(end - (requiredEnd ?? audioTracks.map(\.end).max() ?? .zero)))
    remaining = max(0, Int(clamping: format.timeBase.timestamp(end - start)))
  }

  var origin: TrackOrigin? { track }
  var format: StreamFormat { encoder.format }
  var losses: [String] { decoders.flatMap { $0.losses(channels: wantedLayout.count) } + levelFaults }

  /// Throws `AudioLevels.Miss` at the end, if the encoder has spoilt the level.
  func next() throws -> TimedPacket? {
    let reader = try reader ?? openReader()
    self.reader = reader
    while true {
      if let packet = try naming(job.path, encoder.receive) {
        if let (decoder, meter) = encoded { try meter.add(decoder.samples(of: Array(packet.bytes))) }
        let time = start + format.timeBase.time(packet.pts ?? 0)
        let item = TimedPacket(packet: packet, time: time, duration: format.timeBase.time(packet.duration))
        peaks?.add(item)
        return item
      }
      guard let left = remaining else { break }
      let count = left <= optionalTail && reader.isExhausted ? 0 : min(left, encoder.blockLength)
      let samples = try reader.read(count: count)
      try naming(job.path) { try count > 0 ? encoder.send(samples) : encoder.finish() }
      remaining = count > 0 ? left - count : nil
    }
    if let peaks { levelFaults = try peaks.judge() }
    if let aim, let meter = encoded?.meter, let loudness = meter.loudness {
      levelFaults = try job.sideSource.levels.judge(
        peak: meter.truePeak, loudness: loudness, of: track, aim: aim, isCompressed: job.compression?.audioRate != nil)
    }
    return nil
  }

  func weight(over length: Time) -> Weight {
    let blocks = length.seconds * Double(format.sampleRate) / Double(encoder.blockLength)
    return Weight(bytes: length.seconds * Double(bitRate) / 8, packets: blocks)
  }

  private func openReader() throws -> any SampleReader {
    let levels = job.sideSource.levels
    let (sampleRate, layout) = (format.sampleRate, encoder.layout)
    if aim == nil { peaks = PeakWatch(format, layout: layout, of: track, in: composition, job: job) }
    var mixer = Mixer(PlayPath(through: composition), sampleRate: sampleRate, channels: layout.count)
    mixer.ceiling = peaks?.aim.ceiling
    if let file = music, let music = composition.effects.music {
      let ducker = try levels.ducker(for: audioTracks, in: composition, job: job)
      mixer.music = try MusicBed(music, from: file, ducker: ducker, sampleRate: sampleRate, layout: layout)
    }
    let levelling = try aim.flatMap { aim in
      try levels.levelling(aim, of: track.id, for: encoder, cancellation: job.cancellation) {
        // With decoders of its own, so that measuring does not count the damage twice.
        mixer.mix(
          try audioTracks.decoders(of: composition, sampleRate: sampleRate, layout: layout, job: job), from: .zero)
      }
    }
    let silences = music == nil ? [] : composition.whollySilencedSpans
    let reader = mixer.mix(decoders, from: start) {
      silences.isEmpty ? $0 : SilenceWatch($0, silences: silences, from: start, sampleRate: sampleRate, of: track)
    }
    guard let levelling else { return reader }
    encoded = try naming(job.path) {
      (
        try SampleDecoder(format, layout: encoder.layout),
        try LoudnessMeter(sampleRate: format.sampleRate, layout: encoder.layout)
      )
    }
    return LevelledReader([reader], levelling: levelling, sampleRate: format.sampleRate, channels: format.channels)
  }
}
