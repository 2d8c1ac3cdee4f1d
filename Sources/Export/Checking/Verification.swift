import EditModel
import Media
import Support
import TimelineModel

/// Reads a finished cut back, as any file is read, and holds it against its plan.
struct Verification {
  /// How many frames are looked at after each join. A wrong reference or header shows within them.
  static let framesAfterJoin: Int = 8

  let file: MediaFile
  let index: VideoIndex
  private let job: CutJob

  init(_ output: SourceFile, job: CutJob) throws {
    do {
      file = try MediaFile(output)
      index = try VideoIndex(scanning: file, cancellation: job.cancellation)
    } catch {
      try job.cancellation.check()
      throw Self.refusal("it cannot be opened")
    }
    self.job = job
  }

  /// Throws `SpliceRefusal` unless the frames, their times and every join are right, and every cover is in its place.
  func check(_ plan: CutPlan, writtenBy writer: CutWriter) throws {
    let stamps = writer.stamps
    let listsAllSets = writer.picture.listsAllSets
    guard index.frames.frameCount == stamps.count, index.packets.count(where: { !$0.isAuxiliary }) == stamps.count
    else {
      throw Self.refusal("it has \(index.frames.frameCount) frames instead of \(stamps.count)")
    }
    try checkTimes(stamps)
    let reader = try VideoReader(file, index: index)
    try checkKeyframes(plan, reader: reader, listsAllSets: listsAllSets)
    let decoder = try FrameDecoder(file, index: index, purpose: listsAllSets ? .headerCheck : .export)
    for part in plan.parts {
      let positions = max(0, part.positions.lowerBound - 1)..<part.positions.prefix(Self.framesAfterJoin).upperBound
      let digest =
        try job.prepared == nil ? nil : digest(of: positions, in: plan, reader: reader, listsAllSets: listsAllSets)
      if let digest, job.prepared?.hasChecked(join: digest) == true { continue }
      try checkJoin(before: part, at: positions, of: plan, decoder: decoder)
      if let digest { job.prepared?.markChecked(join: digest) }
    }
    let layout = writer.picture.setup.encoding?.reframer == nil ? nil : job.layout
    try CoverCheck(job: job, storyboard: plan.storyboard, layout: layout, hasOneShape: writer.picture.hasOneShape)
      .run(on: file, decoder: decoder, positions: 0..<stamps.count)
  }

  /// Of all that decoding these positions reads from the file, and of the source's frames that they should show. The
  /// same bytes decode in the same way, so a join with a digest that has passed before need not be decoded again.
  private func digest(of positions: Range<Int>, in plan: CutPlan, reader: VideoReader, listsAllSets: Bool) throws -> Int
  {
    var hasher = Hasher()
    hasher.combine(listsAllSets)
    hasher.combine(file.video.configuration)
    for shot in positions.map(plan.storyboard.shot) {
      hasher.combine(try job.sources.identity(of: shot.source))
      hasher.combine(shot.frame)
    }
    let first = index.startingPacket(forFrame: positions.lowerBound)
    try reader.seek(toPacket: first)
    for _ in first...max(first, positions.map(index.packet(ofFrame:)).max() ?? first) {
      guard let item = try reader.next() else { throw Self.refusal("frame \(positions.lowerBound) cannot be read") }
      hasher.combine(item.frame.map { $0 - positions.lowerBound })
      hasher.combine(item.packet.bytes.count)
      hasher.combine(bytes: UnsafeRawBufferPointer(item.packet.bytes))
    }
    return hasher.finalize()
  }

  private func checkJoin(before part: CutPlan.Part, at positions: Range<Int>, of plan: CutPlan, decoder: FrameDecoder)
    throws
  {
    let join = part.positions.lowerBound
    for position in positions {
      let picture = try? decoder.frame(position, cancellation: job.cancellation)
      try job.cancellation.check()
      guard let picture, picture.number == position else { throw Self.refusal("frame \(position) does not decode") }
      guard position >= join else { continue }
      switch part {
      case .copy:
        let original = try job.frame(of: plan.storyboard.shot(at: position))
        // A container that has no room for VP9's alpha still has the same colours.
        let isSame = picture.hasSameSamples(as: original, ignoringAlpha: !picture.hasAlpha)
        guard isSame else { throw Self.refusal("frame \(position) differs from the source") }
      case .encode:
        guard !picture.isDamaged else { throw Self.refusal("frame \(position) decodes with errors") }
      }
    }
  }

  private func checkTimes(_ stamps: FrameStamps) throws {
    var skipped = Time.zero
    for position in 1..<stamps.count {
      let error = stamps.time(of: position) - skipped - index.frames.start(of: position)
      guard abs(error.ticks) > Time.tolerance.ticks else { continue }
      // In a transport stream a long pause reads as a jump of the clock, which the index closes up.
      let pause = stamps.time(of: position) - stamps.time(of: position - 1)
      guard job.container.family == .transportStream, pause >= VideoIndex.longestPause else {
        throw Self.refusal("frame \(position) is at the wrong time")
      }
      skipped += error
    }
  }

  static func refusal(_ fault: String) -> SpliceRefusal {
    SpliceRefusal(reason: "the result failed its check (\(fault))")
  }
}
