import EditModel
import Media
import Support

/// Makes one file: as it was asked for if that fits its limit, and else compressed. Owned by one thread.
final class Exporter {
  private struct Overflow: Error {}

  /// Gets each finished file before it is checked. Tests damage it here.
  var willVerify: (_ descriptor: Int32, CutPlan) throws -> Void = { _, _ in }
  private var job: CutJob
  private let plan: CutPlan
  private let destination: Destination
  private var bar: PassProgress = PassProgress()

  /// `request` is for one file.
  init(_ job: CutJob, request: ExportRequest) throws {
    self.job = try job.writing(request)
    destination = request.destination
    plan = try self.job.plan(request.composition)
  }

  /// Throws `SizeRefusal` for a limit that cannot be met.
  func forecast(encodingSamples: Bool = false) throws -> Forecast {
    let plain = try Forecast(job, plan: plan, encodesSamples: encodingSamples)
    guard let limit = job.options.byteLimit, plain.bytes > limit else { return plain }
    let budget = try SizeBudget(job, composition: plan.composition, plain: plain, limit: limit)
    guard limit >= budget.smallest else { throw budget.refusal(smallest: budget.smallest) }
    let compressed = job.compressed(budget.firstGuess)
    var forecast = try Forecast(compressed, plan: CutPlan(encoding: plan.schedule))
    forecast.bytes = budget.aim
    forecast.notices = budget.notices(size: forecast.size) + forecast.notices
    return forecast
  }

  /// Throws `SizeRefusal` for a limit that cannot be met.
  func draft(progress: (Double) -> Void) throws -> Draft {
    guard let limit = job.options.byteLimit else { return try writeAsAsked(plan, ceiling: nil, progress: progress) }
    let plain = try Forecast(job, plan: plan)
    let budget = try SizeBudget(job, composition: plan.composition, plain: plain, limit: limit)
    // A file that is smaller than compression could promise is written too, to name its size in the refusal.
    let ceiling = max(limit, budget.smallest)
    var smallest = budget.smallest
    if plain.leastBytes <= ceiling {
      do {
        let draft = try writeAsAsked(plan, ceiling: ceiling, progress: progress)
        if draft.bytes <= limit { return draft }
        smallest = min(smallest, draft.bytes)
      } catch is Overflow {}
    }
    guard limit >= budget.smallest else { throw budget.refusal(smallest: smallest) }
    return try compress(budget, progress: progress)
  }

  private func compress(_ budget: SizeBudget, progress: (Double) -> Void) throws -> Draft {
    var search = SizeSearch(budget)
    while let compression = search.nextSample(), let payload = try sample(compression, progress: progress) {
      search.learn(sampledPayload: payload)
    }
    var best: Draft?
    var smallest = Int.max
    while let compression = search.nextPass() {
      bar.beginPass(filling: 0.7)
      let draft = try write(
        job.compressed(compression), plan: CutPlan(encoding: plan.schedule), ceiling: nil, progress: progress)
      smallest = min(smallest, draft.bytes)
      if search.learn(bytes: draft.bytes, payload: draft.written.payload) { best = draft }
    }
    guard var best else { throw budget.refusal(smallest: smallest) }
    best.written.notices = budget.notices(size: best.written.size) + best.written.notices
    return best
  }

  /// What the picture of a long film would take, judged by a few seconds of it. Nil for anything else.
  private func sample(_ compression: Compression, progress: (Double) -> Void) throws -> Int? {
    let frameCount = plan.schedule.frameCount
    let sampleCount = 4
    let length = 60
    guard job.container.content == .film, frameCount > 4 * sampleCount * length else { return nil }
    let samples = (0..<sampleCount).map { number in
      let middle = plan.schedule.sourceFrame(at: frameCount * (2 * number + 1) / (2 * sampleCount) - length / 2)
      let frames = job.sources[middle.source].index.frames
      return Segment(
        source: middle.source,
        selection: frames.selection(of: middle.frame..<min(frames.frameCount, middle.frame + length)))
    }
    var sample = CutPlan(encoding: job.schedule(of: Composition(samples)))
    sample.survey = .abandoned
    let picture = try PictureTrack(job.compressed(compression), plan: sample)
    bar.beginPass(filling: Double(sample.composition.frameCount) / Double(frameCount) / 2)
    // Each sample starts with a whole picture, which the real film needs only once in a while.
    let openings = Set(sample.composition.stretches.map(\.position))
    var whole = 0.0
    var between = 0.0
    try picture.write { packet, position in
      if openings.contains(position ?? -1) {
        whole += Double(packet.bytes.count)
      } else {
        between += Double(packet.bytes.count)
      }
      bar.advance(to: picture.shareDone).map(progress)
    }
    let perFrame =
      whole / Double(openings.count * VideoRecipes.compressedKeyframeDistance) + between
      / Double(max(1, sample.composition.frameCount - openings.count))
    return Int(perFrame * Double(frameCount))
  }

  /// If a splice fails, copies only from the keyframes that need no rewriting, and else encodes all.
  private func writeAsAsked(_ plan: CutPlan, ceiling: Int?, progress: (Double) -> Void) throws -> Draft {
    bar.beginPass(filling: ceiling == nil ? 1 : 0.4)
    do {
      return try write(job, plan: plan, ceiling: ceiling, progress: progress)
    } catch let refusal as SpliceRefusal {
      let safer =
        plan.rewritesSlices
        ? try job.plan(plan.composition, mayRewriteSlices: false)
        : CutPlan(encoding: plan.schedule, because: refusal.reason)
      return try writeAsAsked(safer, ceiling: ceiling, progress: progress)
    }
  }

  /// Gives up with `Overflow` once the file is larger than `ceiling`. Only a plan that copies throws `SpliceRefusal`.
  private func write(_ job: CutJob, plan: CutPlan, ceiling: Int?, progress: (Double) -> Void) throws -> Draft {
    try job.convertingFailedCopies { try writeOnce(job, plan: plan, ceiling: ceiling, progress: progress) }
  }

  private func writeOnce(_ job: CutJob, plan: CutPlan, ceiling: Int?, progress: (Double) -> Void) throws -> Draft {
    let output = try PendingFile(
      destination, sources: job.sources.files.map(\.file.source) + plan.composition.musicFiles)
    func advance(_ share: Double) throws {
      if let ceiling, output.size > ceiling { throw Overflow() }
      bar.advance(to: share).map(progress)
    }
    let reason: String
    do {
      let written = try write(job, plan: plan, to: output, progress: advance)
      return Draft(file: output, composition: plan.composition, written: written)
    } catch is NALSplicer.UnlistedSet where plan.survey != .abandoned {
      var again = plan
      again.survey = plan.survey == .firstPacketOfEachRun ? .everyPacket : .abandoned
      bar.beginPass(filling: 1)
      return try write(job, plan: again, ceiling: ceiling, progress: progress)
    } catch is CutWriter.IndexOverflow {
      var again = plan
      again.mayReserveIndex = false
      bar.beginPass(filling: 1)
      return try write(job, plan: again, ceiling: ceiling, progress: progress)
    } catch let refusal as SpliceRefusal {
      reason = refusal.reason
    } catch let rejection as Muxer.Rejection {
      reason = "the \(job.container.name) muxer refused it (\(rejection.reason))"
    }
    guard plan.copiedFrames > 0 else { throw Failure(job.path, "cannot be written: \(reason)") }
    throw SpliceRefusal(reason: reason)
  }

  /// Also reads the file back.
  private func write(_ job: CutJob, plan: CutPlan, to output: PendingFile, progress: (Double) throws -> Void) throws
    -> Written
  {
    func finished() throws -> SourceFile {
      try willVerify(output.descriptor, plan)
      return try output.reopen()
    }
    switch job.container.content {
    case .animation:
      let writer = GIFWriter(job, schedule: plan.schedule)
      let written = try writer.write(to: output.descriptor, progress: progress)
      try writer.checkRedactions(in: finished())
      return written
    case .audio:
      let writer = try AudioWriter(job, composition: plan.composition, descriptor: output.descriptor)
      try writer.write(progress: progress)
      return try writer.check(finished())
    case .film:
      let writer = try CutWriter(job, plan: plan, descriptor: output.descriptor)
      try writer.write(progress: progress)
      return try check(Verification(finished(), job: job), plan: plan, writtenBy: writer)
    }
  }

  private func check(_ verification: Verification, plan: CutPlan, writtenBy writer: CutWriter) throws -> Written {
    let job = verification.job
    try verification.check(plan, writtenBy: writer)
    let contents = try FileContents(verification.file, index: verification.index)
    let leaks = LeakCheck(job: job, composition: plan.composition)
    try leaks.checkHeader(metadata: contents.metadata, formats: contents.formats)
    try leaks.checkInvisiblePictures(in: verification, plan: plan)
    try leaks.checkAlpha(in: verification, writtenBy: writer)
    let losses = try verification.losses(contents: contents, writer: writer, plan: plan)
    try SideTrackCheck(writer.sides, composition: plan.composition, cut: verification, job: job).run()
    return Written(
      copiedFrames: plan.copiedFrames, encodedFrames: plan.encodedFrames, size: writer.picture.setup.size,
      payload: writer.pictureBytes, notices: writer.picture.notices + writer.notices + losses)
  }
}
