import EditModel
import Media
import Support
import TimelineModel

/// What writing a plan would give, told without writing it.
///
/// Copied frames are known to the byte. Encoded ones are guessed from what they take in the source, or, with
/// `encodesSamples`, measured on a few of them.
struct Forecast {
  var bytes: Int = 0
  /// The copied frames alone, since all else is a guess.
  private(set) var leastBytes: Int = 0
  private(set) var copiedFrames: Int = 0
  private(set) var encodedFrames: Int = 0
  private(set) var size: PixelSize?
  var notices: [String] = []
  /// Of all sound tracks together.
  private(set) var audio: Weight = Weight()
  private(set) var audioCount: Int = 0
  /// All that is neither picture nor sound.
  private(set) var overhead: Double = 0

  init(_ job: CutJob, plan: CutPlan, encodesSamples: Bool = false) throws {
    let composition = plan.composition
    var copied = 0.0
    var encoded = 0.0
    switch job.container.content {
    case .film: (copied, encoded) = try addPicture(job, plan: plan, encodesSamples: encodesSamples)
    case .animation:
      let writer = GIFWriter(job, schedule: plan.schedule)
      encodedFrames = writer.frames.count
      size = writer.size
      notices = writer.notices
      let samples = SampleEncoding(
        job: job, parts: [writer.frames.indices], keyframeDistance: .max,
        sourceFrame: { plan.schedule.sourceFrame(at: writer.frames[$0].position) }, encode: writer.packetSizes)
      encoded =
        try encodesSamples
        ? samples.bytes() : Complexity(job, composition: composition).gifBytes(at: writer.size, frames: encodedFrames)
    case .audio: break
    }
    var others = Weight()
    if job.container.content != .animation {
      let sides = try SideTracks(job, composition: composition, audioStart: .zero)
      for track in sides.tracks {
        let weight = try track.weight(over: composition.length)
        if track.format.isAudio { audio = audio + weight } else { others = others + weight }
        overhead += Double(track.format.configuration.count + track.format.metadata.byteCount)
      }
      audioCount = sides.audioCount
      notices = notices + sides.notices
      let chapters = try job.chapters(in: composition, lead: .zero)
      overhead += Double(chapters.reduce(job.contents.metadata.byteCount) { $0 + 2 * $1.metadata.byteCount + 60 })
      overhead += job.container.packaging.perTrack * Double(sides.tracks.count)
    }
    // Containers that count frames store something for each empty slot.
    let slots =
      job.container.countsFrames && size != nil ? job.videoTimeBase(for: composition).timestamp(composition.length) : 0
    let frames = max(Double(slots), Double(copiedFrames + encodedFrames))
    overhead +=
      others.bytes
      + job.container.packaging.bytes(
        frames: frames, otherPackets: audio.packets + others.packets, payload: copied + encoded + audio.bytes,
        length: composition.length)
    bytes = Int(copied + encoded + audio.bytes + overhead)
    leastBytes = Int(copied)
  }

  private mutating func addPicture(_ job: CutJob, plan given: CutPlan, encodesSamples: Bool) throws -> (
    copied: Double, encoded: Double
  ) {
    var plan = given
    let setup: PictureSetup
    do {
      setup = try PictureSetup(job, plan: plan, frame: job.model)
    } catch let refusal as SpliceRefusal {
      plan = CutPlan(encoding: plan.schedule, because: refusal.reason)
      setup = try PictureSetup(job, plan: plan, frame: job.model)
    }
    copiedFrames = plan.copiedFrames
    encodedFrames = plan.encodedFrames
    size = setup.size
    notices = setup.notices
    let copied = plan.copiedBytes(in: job.sources)
    guard let encoding = setup.encoding else { return (Double(copied), 0) }
    let parts = plan.parts.compactMap { if case .encode(let positions) = $0 { positions } else { nil } }
    if encodesSamples {
      let samples = SampleEncoding(
        job: job, parts: parts, keyframeDistance: encoding.keyframeDistance, sourceFrame: plan.schedule.sourceFrame,
        encode: try PictureTrack(job, plan: plan).packetSizes)
      return (Double(copied), try samples.bytes())
    }
    let complexity = Complexity(job, composition: plan.composition)
    let pixels = encoding.reframer == nil ? job.model.size : setup.size
    let encoded = parts.reduce(0.0) {
      $0 + complexity.bytes(at: pixels, frames: $1.count, codec: setup.format.codec, isEdge: plan.hasBriefEdges)
    }
    return (Double(copied), encoded)
  }
}

/// What a container adds to its packets, in bytes.
struct Packaging: Sendable {
  var header: Double = 0
  var perTrack: Double = 0
  var perFrame: Double = 0
  var perPacket: Double = 0
  var perSecond: Double = 0
  var perByte: Double = 0

  func bytes(frames: Double, otherPackets: Double, payload: Double, length: Time) -> Double {
    header + perFrame * frames + perPacket * otherPackets + perSecond * length.seconds + perByte * payload
  }
}

extension Container {
  var packaging: Packaging {
    switch family {
    case .quickTime where content == .audio: Packaging(header: 250, perTrack: 550, perPacket: 4)
    case .quickTime: Packaging(header: 1000, perTrack: 550, perFrame: 20, perPacket: 10)
    case .matroska: Packaging(header: 700, perTrack: 200, perFrame: 7, perPacket: 7, perSecond: 20)
    case .flash, .nut: Packaging(header: 500, perTrack: 100, perFrame: 16, perPacket: 14)
    case .asf: Packaging(header: 3000, perFrame: 20, perPacket: 20, perByte: 0.01)
    case .mxf: Packaging(header: 9000, perTrack: 1500, perFrame: 1100)
    case .dv: Packaging()
    case .programStream: Packaging(header: 2048, perSecond: 3000, perByte: 0.015)
    case .transportStream: Packaging(header: 600, perFrame: 125, perPacket: 18, perSecond: 4200, perByte: 0.022)
    case .avi: Packaging(header: 5700, perTrack: 4300, perFrame: 25, perPacket: 25)
    case .ogg:
      Packaging(header: content == .audio ? 100 : 3500, perFrame: 2, perPacket: 1, perSecond: 60, perByte: 0.004)
    case .gif: Packaging(header: 800, perFrame: 20)
    case .wave: Packaging(header: 120)
    }
  }
}
