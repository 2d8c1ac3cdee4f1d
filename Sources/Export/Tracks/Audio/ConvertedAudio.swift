import EditModel
import Media
import Support
import TimelineModel

/// The sound of a composition, decoded and encoded again. Several tracks are mixed into one.
final class ConvertedAudio: SideTrack {
  let origin: TrackOrigin?
  /// What differs from the source beside the codec, as a phrase that follows the codec's name. It may be empty.
  let changes: String
  private let job: CutJob
  private let track: JoinedTrack
  /// Makes the tracks' sound anew, so that measuring it does not count its damage twice.
  private let makeDecoders: () throws -> [TrackDecoders]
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
  private var levelFaults: [String] = []
  /// Sample frames still to encode; nil once the encoder has been told of the end.
  private var remaining: Int?

  /// `start` is zero, or earlier where the container shows its first picture late. `loudness` is in LUFS. Nil if no
  /// codec can do it.
  init?(_ audioTracks: [KeptAudio], composition: Composition, start: Time, loudness: Double?, job: CutJob) throws {
    let recipes = AudioRecipes(
      container: job.container, originals: audioTracks.map(\.allFormats), limitedRate: job.compression?.audioRate)
    guard let first = audioTracks.first, let (encoder, bitRate) = recipes.openEncoder() else { return nil }
    let format = encoder.format
    let makeDecoders = {
      try audioTracks.map {
        try TrackDecoders(
          $0, composition: composition, sources: job.sideSources, sampleRate: format.sampleRate, layout: encoder.layout)
      }
    }
    let decoders = try makeDecoders()
    guard try decoders.allSatisfy({ try $0.isDecodable() }) else { return nil }
    // AVI plays the silence that an encoder begins with, so that stands in for the first sound.
    var start = job.container.family == .avi ? start + encoder.delay : start
    // A WMA decoder drops twice what the encoder puts in front.
    if format.isWMA { start -= encoder.delay }
    origin = TrackOrigin(track: first.track, audioLength: audioTracks.map(\.length).max() ?? .zero)
    changes = recipes.changes(madeBy: encoder)
    wantedLayout = recipes.wantedLayout
    track = first.track
    self.job = job
    self.makeDecoders = makeDecoders
    self.decoders = decoders
    self.encoder = encoder
    self.bitRate = bitRate
    self.start = start
    aim = loudness.map {
      job.sideSource.levels.aim(at: $0, for: first.track.id, encoding: format, isCompressed: recipes.limitedRate != nil)
    }
    let requiredEnd =
      job.requiredAudioEnd(in: composition) ?? (composition.sources.count > 1 ? composition.length : nil)
    let end = requiredEnd ?? composition.length
    optionalTail = Int(
      clamping: format.timeBase.timestamp(end - (requiredEnd ?? audioTracks.map(\.end).max() ?? .zero)))
    remaining = max(0, Int(clamping: format.timeBase.timestamp(end - start)))
  }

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
        return TimedPacket(packet: packet, time: time, duration: format.timeBase.time(packet.duration))
      }
      guard let left = remaining else { break }
      let count = left <= optionalTail && reader.isExhausted ? 0 : min(left, encoder.blockLength)
      let samples = try reader.read(count: count)
      try naming(job.path) { try count > 0 ? encoder.send(samples) : encoder.finish() }
      remaining = count > 0 ? left - count : nil
    }
    if let aim, let encoded {
      levelFaults = try job.sideSource.levels.judge(
        encoded.meter, of: track, aim: aim, isCompressed: job.compression?.audioRate != nil)
    }
    return nil
  }

  func weight(over length: Time) -> Weight {
    let blocks = length.seconds * Double(format.sampleRate) / Double(encoder.blockLength)
    return Weight(bytes: length.seconds * Double(bitRate) / 8, packets: blocks)
  }

  private func openReader() throws -> any SampleReader {
    let levelling = try aim.flatMap { aim in
      try job.sideSource.levels.levelling(aim, of: track.id, for: encoder, cancellation: job.cancellation) {
        try makeDecoders().render(from: .zero)
      }
    }
    let reader = decoders.render(from: start)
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
