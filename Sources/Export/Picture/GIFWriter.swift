import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

/// Writes a composition as a looping GIF, with a palette made from its own frames. Owned by one thread.
struct GIFWriter {
  /// GIF counts hundredths of a second.
  private static let timeBase: TimeBase = TimeBase(perSecond: 100)
  /// Browsers hold a frame for a tenth of a second if it asks for less than this.
  private static let shortestDelay: Int64 = 2
  private static let mostStudiedFrames: Int = 200

  /// The positions that are shown, and when.
  private(set) var frames: [(position: Int, stamp: Int64)]
  let size: PixelSize
  let notices: [String]
  private let job: CutJob
  private let schedule: FrameSchedule
  private let end: Int64
  private let isRedrawn: Bool

  init(_ job: CutJob, schedule: FrameSchedule) {
    let composition = schedule.composition
    var frames: [(position: Int, stamp: Int64)] = []
    let starts = schedule.starts
    let shortest = Self.timeBase.time(Self.shortestDelay) - .tolerance * 0.5
    var due = Time.zero
    for (position, start) in starts.enumerated() {
      // A frame that comes too soon is shown late if it stays long, as the last of a burst in a screen recording does.
      guard start >= due || (position + 1 < starts.count ? starts[position + 1] : composition.length) >= due + shortest
      else {
        continue
      }
      let earliest = frames.last.map { $0.stamp + Self.shortestDelay } ?? 0
      frames.append((position, max(earliest, Self.timeBase.timestamp(start))))
      due = max(start, due) + shortest
    }
    self.job = job
    self.schedule = schedule
    self.frames = frames
    isRedrawn = job.redraws || job.options.rotation != 0
    end = max((frames.last?.stamp ?? 0) + Self.shortestDelay, Self.timeBase.timestamp(composition.length))
    size = isRedrawn ? job.layout.size : job.sourceSize
    let dropped = schedule.frameCount - frames.count
    notices =
      job.foreignNotices(for: composition) + job.markNotices
      + (job.isHDR ? [PictureSetup.toneMappingNotice(holder: "GIF")] : [])
      + (dropped > 0
        ? ["\(dropped) of \(schedule.frameCount) frames are left out: GIF shows at most 50 a second"] : [])
  }

  /// Throws `SpliceRefusal` unless the finished file hides what it should.
  func checkRedactions(in output: SourceFile) throws {
    guard schedule.composition.effects.hasBoxes else { return }
    let cut = try Verification(output, job: job)
    try RedactionCheck(job: job, schedule: schedule, layout: isRedrawn ? job.layout : nil, hasOneShape: true)
      .run(on: cut, positions: frames.map(\.position))
  }

  /// Encodes some of `frames` by themselves, and returns the bytes of each.
  func packetSizes(encoding slots: Range<Int>) throws -> [Int] {
    var part = self
    part.frames = Array(frames[slots])
    var sizes: [Int] = []
    _ = try part.write(to: nil, eachPacket: { sizes.append($0.bytes.count) }, progress: { _ in })
    return sizes
  }

  /// With no descriptor nothing is stored. `progress` gets the share done.
  func write(to descriptor: Int32?, eachPacket: (Packet) -> Void = { _ in }, progress: (Double) throws -> Void) throws
    -> Written
  {
    // FFmpeg decodes every GIF with alpha, though few use it.
    let losesAlpha = job.file.format != "gif" && job.model.hasAlpha
    let painter = FramePainter(schedule.composition.effects)
    let target = job.target(for: schedule.composition.sources)
    let burner = SubtitleBurner(job, schedule: schedule)
    let letterboxer = Letterboxer(like: job.model)
    let reframer = isRedrawn ? job.reframer(samples: .full, toneMaps: true) : nil
    let retoucher = Retoucher()
    let converter = PictureConverter(quality: .best)
    func picture(_ slot: Int) throws -> Bitmap {
      try job.cancellation.check()
      let position = frames[slot].position
      let recipe = schedule.recipe(at: position)
      let decoded = try DecodedSides(of: recipe) { side in
        let frame = try job.frame(for: side)
        return try naming(job.path) { try retoucher.flatten(frame, keepingAlpha: job.file.format == "gif") }
      }
      return try naming(job.path) {
        let frame = try painter.paint(recipe, from: decoded, into: target) { frame, side in
          let fitted = try letterboxer.fit(frame)
          return try burner.burn(into: reframer?.redraw(fitted) ?? fitted, of: side, at: position)
        }
        return try converter.bitmap(of: frame, size: size)
      }
    }

    let studyShare = 0.3
    let palette = try naming(job.path) { try Palette(size: size) }
    // The frames that are black, or have a box or a mark, need not be among those studied.
    let effects = schedule.composition.effects
    let hasMarks = effects.pointings.contains { $0.effect.kind.mark != nil }
    let hasBlack = schedule.composition.hasFades || effects.hasBoxes || hasMarks
    for colour in (hasBlack ? [0xFF00_0000] : []) + (hasMarks ? [MarkPainter.accent] : []) {
      let plain = Bitmap(size: size)
      for y in 0..<size.height { plain.row(y).update(repeating: colour, count: size.width) }
      try naming(job.path) { try palette.study(plain) }
    }
    for slot in stride(from: 0, to: frames.count, by: (frames.count - 1) / Self.mostStudiedFrames + 1) {
      let bitmap = try picture(slot)
      try naming(job.path) { try palette.study(bitmap) }
      try progress(studyShare * Double(slot) / Double(frames.count))
    }

    let encoder = try naming(job.path) {
      try BitmapEncoder(EncoderRecipe("gif"), size: size, framesPerSecond: 100, palette: palette)
    }
    let muxer = try Muxer(format: "gif", descriptor: descriptor, path: job.path, cancellation: job.cancellation)
    let track = muxer.add(encoder.format)
    let lastDelay = min(end - (frames.last?.stamp ?? 0), Int64(UInt16.max))
    try muxer.start(metadata: Metadata(), chapters: [], options: ["final_delay": "\(lastDelay)"])
    var count = 0
    var payload = 0
    for slot in 0...frames.count {
      let bitmap = slot < frames.count ? try picture(slot) : nil
      for packet in try naming(job.path, { try encoder.encode(bitmap) }).prefix(frames.count - count) {
        packet.pts = frames[count].stamp
        packet.dts = frames[count].stamp
        packet.duration = count + 1 < frames.count ? frames[count + 1].stamp - frames[count].stamp : lastDelay
        count = count + 1
        payload = payload + packet.bytes.count
        eachPacket(packet)
        try muxer.write(packet, to: track)
      }
      try progress(studyShare + (1 - studyShare) * Double(count) / Double(frames.count))
    }
    guard count == frames.count else { throw Failure(job.path, "the GIF encoder lost \(frames.count - count) frames") }
    try muxer.finish()
    let bars = letterboxer.hasAddedBars ? [PictureSetup.barsNotice] : []
    return Written(
      encodedFrames: count, size: size, payload: payload,
      notices: notices + bars + (losesAlpha ? ["not kept: transparency"] : []))
  }
}
