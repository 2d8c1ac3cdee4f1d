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
  let job: CutJob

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
    try checkStandIns(at: writer.picture.standIns, of: plan.schedule)
    let reader = try VideoReader(file, index: index)
    try checkKeyframes(plan, reader: reader, listsAllSets: listsAllSets)
    try checkJoins(plan, reader: reader, listsAllSets: listsAllSets, doubtfulFrames: writer.picture.doubtfulFrames)
    let layout = writer.picture.setup.encoding?.reframer == nil ? nil : job.layout
    try RedactionCheck(job: job, schedule: plan.schedule, layout: layout, hasOneShape: writer.picture.hasOneShape)
      .run(on: self, positions: 0..<stamps.count)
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
