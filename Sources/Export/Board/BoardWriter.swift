import Media
import Support
import TimelineModel

/// Composes, encodes and writes a board's video. Owned by one thread.
final class BoardWriter {
  private static let extensions: [String] = ["mp4", "m4v", "mov", "mkv", "webm"]
  private static let sampleRate: Int = 48_000
  private static let channels: Int = 2

  let notices: [String]
  private let tiles: [BoardTile]
  private let plan: BoardPlan
  private let path: FilePath
  private let cancellation: Cancellation
  private let muxer: Muxer
  private let picture: (encoder: BitmapEncoder, track: Int)
  private var audio: (mixer: LevelledReader, encoder: AudioEncoder, track: Int)?
  private var samplesWritten: Int = 0

  static func container(for path: FilePath) throws -> Container {
    guard extensions.contains(path.fileExtension) else {
      throw Failure(path, "a board can be written as .mp4, .m4v, .mov, .mkv or .webm")
    }
    return try Container.named(by: path)
  }

  init(
    _ tiles: [BoardTile], plan: BoardPlan, container: Container, descriptor: Int32, path: FilePath,
    cancellation: Cancellation
  ) throws {
    self.tiles = tiles
    self.plan = plan
    self.path = path
    self.cancellation = cancellation
    muxer = try Muxer(format: container.muxer, descriptor: descriptor, path: path, cancellation: cancellation)
    let rate = Int(plan.rate.rounded())
    let recipes = (container.muxer == "webm" ? FilmFormat.webm : .mp4).recipes.map { $0.withKeyframes(every: 2 * rate) }
    let (encoder, notice) = try naming(path) {
      try EncoderRecipe.openFirst(of: recipes) { try BitmapEncoder($0, size: plan.size, framesPerSecond: rate) }
    }
    notices = notice.map { [$0] } ?? []
    encoder.format.setFrameLength(ticks: plan.ticksPerFrame, perSecond: BoardPlan.ticksPerSecond)
    picture = (encoder, muxer.add(encoder.format))

    let readers = try tiles.compactMap { try $0.makeAudio(sampleRate: Self.sampleRate, channels: Self.channels) }
    if !readers.isEmpty {
      let encoders = container.audio.conversions.compactMap(AudioRecipes.encoder(for:)).lazy.compactMap {
        try? AudioEncoder(
          EncoderRecipe($0, ["b": "192000"]), sampleRate: Self.sampleRate,
          layout: ChannelLayout(usualFor: Self.channels))
      }
      guard let encoder = encoders.first else {
        throw Failure(path, "this FFmpeg has no sound encoder for \(container.name)")
      }
      let mixer = LevelledReader(readers, sampleRate: Self.sampleRate, channels: Self.channels)
      audio = (mixer, encoder, muxer.add(encoder.format))
    }
    try muxer.start(metadata: Metadata(), chapters: [], options: container.muxerOptions(keepsCustomTags: false))
  }

  func write(progress: (Double) -> Void) throws {
    let canvas = Bitmap(size: plan.size)
    for y in 0..<plan.size.height { canvas.row(y).update(repeating: BoardTile.black, count: canvas.stride / 4) }
    for frame in 0..<plan.frameCount {
      try cancellation.check()
      for tile in tiles {
        try tile.draw(
          after: plan.moment(of: frame), in: plan.cell(at: tile.slot), of: canvas)
      }
      try writePicture(canvas)
      progress(Double(frame + 1) / Double(plan.frameCount))
    }
    try writePicture(nil)
    try writeAudio(until: Int64(plan.frameCount))
    try audio?.encoder.finish()
    try writeAudioPackets()
    try muxer.finish()
  }

  /// Nil asks for the pictures that the encoder still holds.
  private func writePicture(_ canvas: Bitmap?) throws {
    for packet in try naming(path, { try picture.encoder.encode(canvas) }) {
      try writeAudio(until: packet.dts ?? 0)
      let ticks = plan.ticksPerFrame
      packet.pts = packet.pts.map { $0 * ticks }
      packet.dts = packet.dts.map { $0 * ticks }
      packet.duration = ticks
      try muxer.write(packet, countedIn: picture.encoder.format.timeBase, to: picture.track)
    }
  }

  private func writeAudio(until frame: Int64) throws {
    guard let (mixer, encoder, _) = audio else { return }
    func samples(before frame: Int64) -> Int { Int((Double(frame) / plan.rate * Double(Self.sampleRate)).rounded()) }
    while samplesWritten < samples(before: frame) {
      let count = min(encoder.blockLength, samples(before: Int64(plan.frameCount)) - samplesWritten)
      let block = try mixer.read(count: count)
      try naming(path) { try encoder.send(block) }
      samplesWritten += count
      try writeAudioPackets()
    }
  }

  private func writeAudioPackets() throws {
    guard let (_, encoder, track) = audio else { return }
    while let packet = try naming(path, encoder.receive) {
      try muxer.write(packet, countedIn: encoder.format.timeBase, to: track)
    }
  }
}
