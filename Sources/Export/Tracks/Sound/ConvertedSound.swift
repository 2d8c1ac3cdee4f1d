import EditModel
import Media
import Support
import TimelineModel

/// The sound of a composition, decoded and encoded again. Several tracks are mixed into one.
final class ConvertedSound: SideTrack {
  /// The first packet of a recorded stream is often incomplete.
  private static let negligibleDamage: Time = Time(seconds: 0.05)

  let origin: TrackOrigin?
  /// What differs from the source beside the codec, as a phrase that follows the codec's name. It may be empty.
  let changes: String
  private let feed: any SoundFeed
  private let tracks: [Track]
  private let decoders: [SoundDecoder]
  private let encoder: SoundEncoder
  /// The layout that would keep all the channels that the source's headers tell of.
  private let wantedLayout: ChannelLayout
  private let bitRate: Int
  private let start: Time
  /// The sound may end this many sample frames before the picture does, if the source has no more.
  private let optionalTail: Int
  private let path: FilePath
  /// Sample frames still to encode; nil once the encoder has been told of the end.
  private var remaining: Int?

  /// `start` is zero, or earlier where the container shows its first picture late. Nil if no codec can do it.
  init?(_ sounds: [KeptSound], composition: Composition, start: Time, job: CutJob) throws {
    let recipes = SoundRecipes(
      container: job.container, originals: sounds.map(\.formats), limitedRate: job.squeeze?.soundRate)
    guard let first = sounds.first, let (encoder, bitRate) = recipes.openEncoder() else { return nil }
    let format = encoder.format
    let source = job.sideSource.tracks
    // Throws if the source cannot be read, which is not a fault of the codec.
    _ = try source.format(of: first.track)
    decoders = sounds.compactMap {
      try? SoundDecoder(source.reader(for: $0.track), sampleRate: format.sampleRate, layout: encoder.layout)
    }
    guard decoders.count == sounds.count else { return nil }
    // AVI plays the silence that an encoder begins with, so that stands in for the first sound.
    var start = job.container.family == .avi ? start + encoder.delay : start
    // A WMA decoder drops twice what the encoder puts in front.
    if format.isWMA { start -= encoder.delay }
    let feeds = decoders.map { JoinedFeed($0, composition: composition, start: start) }
    feed = feeds.count == 1 ? feeds[0] : SoundMixer(feeds, sampleRate: format.sampleRate, channels: format.channels)
    origin = TrackOrigin(track: first.track, soundLength: sounds.map(\.length).max() ?? .zero)
    changes = recipes.changes(madeBy: encoder)
    wantedLayout = recipes.wantedLayout
    self.encoder = encoder
    self.bitRate = bitRate
    self.start = start
    tracks = sounds.map(\.track)
    let requiredEnd = job.requiredSoundEnd(in: composition)
    let end = requiredEnd ?? composition.length
    optionalTail = Int(clamping: format.timeBase.timestamp(end - (requiredEnd ?? sounds.map(\.end).max() ?? .zero)))
    path = job.path
    remaining = max(0, Int(clamping: format.timeBase.timestamp(end - start)))
  }

  var format: StreamFormat { encoder.format }

  var losses: [String] {
    var lost: [String] = []
    for (track, decoder) in zip(tracks, decoders) {
      if decoder.layoutsMet.contains(where: { $0.count > wantedLayout.count }) {
        lost.append("the channels that \(track.label) gains on the way, which are mixed into the others")
      }
      if decoder.damagedLength > Self.negligibleDamage {
        lost.append("\(decoder.damagedLength.lengthText) of \(track.label), which is damaged and becomes silence")
      }
    }
    return lost
  }

  func next() throws -> TimedPacket? {
    while true {
      if let packet = try naming(path, encoder.receive) {
        let time = start + format.timeBase.time(packet.pts ?? 0)
        return TimedPacket(packet: packet, time: time, duration: format.timeBase.time(packet.duration))
      }
      guard let left = remaining else { return nil }
      let count = left <= optionalTail && feed.isExhausted ? 0 : min(left, encoder.blockLength)
      let samples = try feed.read(count: count)
      try naming(path) { try count > 0 ? encoder.send(samples) : encoder.finish() }
      remaining = count > 0 ? left - count : nil
    }
  }

  func weight(over length: Time) -> Weight {
    let blocks = length.seconds * Double(format.sampleRate) / Double(encoder.blockLength)
    return Weight(bytes: length.seconds * Double(bitRate) / 8, packets: blocks)
  }
}
