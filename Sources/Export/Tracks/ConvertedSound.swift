import EditModel
import Media
import Support
import TimelineModel

/// The sound of a composition, decoded and encoded again. Several tracks are mixed into one.
final class ConvertedSound: SideTrack {
  var format: StreamFormat { encoder.format }
  private let feed: any SoundFeed
  private let encoder: SoundEncoder
  private let bitRate: Int
  private let start: Time
  private let path: FilePath
  /// Samples still to encode; nil once the encoder has been told of the end.
  private var remaining: Int?

  /// `start` is zero, or earlier where the container shows its first picture late. Nil if no codec can do it.
  init?(_ tracks: [(track: Track, format: StreamFormat)], composition: Composition, start: Time, job: CutJob) {
    let recipes = SoundRecipes(
      container: job.container, originals: tracks.map(\.format), limitedRate: job.squeeze?.soundRate)
    guard let (encoder, bitRate) = recipes.openEncoder() else { return nil }
    let (rate, channels) = (encoder.format.sampleRate, encoder.format.channels)
    // AVI plays the silence that an encoder begins with, so that takes the place of the first sound.
    let start = job.container.family == .avi ? start + encoder.delay : start
    let feeds = tracks.compactMap {
      try? JoinedFeed(
        SoundDecoder(job.file, index: job.index, track: $0.track, sampleRate: rate, channels: channels),
        composition: composition,
        start: start)
    }
    guard feeds.count == tracks.count else { return nil }
    feed = feeds.count == 1 ? feeds[0] : SoundMixer(feeds, sampleRate: rate, channels: channels)
    (self.encoder, self.bitRate, self.start, path) = (encoder, bitRate, start, job.path)
    remaining = max(0, Int(clamping: encoder.format.timeBase.timestamp(composition.length - start)))
  }

  func next() throws -> TimedPacket? {
    while true {
      if let packet = try naming(path, encoder.receive) {
        let time = start + format.timeBase.time(packet.pts ?? 0)
        return TimedPacket(packet: packet, time: time, duration: format.timeBase.time(packet.duration))
      }
      guard let count = remaining.map({ feed.isExhausted ? 0 : min($0, encoder.blockLength) }) else { return nil }
      let samples = try feed.read(count: count)
      try naming(path) { try count > 0 ? encoder.send(samples) : encoder.finish() }
      remaining = count > 0 ? remaining.map { $0 - count } : nil
    }
  }

  func weight(over length: Time) -> Weight {
    let blocks = length.seconds * Double(format.sampleRate) / Double(encoder.blockLength)
    return Weight(bytes: length.seconds * Double(bitRate) / 8, packets: blocks)
  }
}
