import Media
import Support

/// Writes the selected frames with their sound and all else that belongs to them. Blocks; `index` must be exact.
///
/// `progress` gets the share done, on the calling thread. A failure or a cancellation leaves nothing behind.
package func exportCut(
  of file: MediaFile, index: VideoIndex, request: ExportRequest, cancellation: Cancellation, progress: (Double) -> Void
) throws -> [ExportResult] {
  let files = request.files
  for one in files { try one.destination.checkForCut(of: file.source) }
  return try files.enumerated().map { place, one in
    try Exporter(file, index: index, request: one, cancellation: cancellation).run {
      progress((Double(place) + $0) / Double(files.count))
    }
  }
}

/// Tells what `exportCut` would write, without encoding it and without looking at the destination. Blocks briefly.
package func estimateCut(of file: MediaFile, index: VideoIndex, request: ExportRequest, cancellation: Cancellation)
  throws -> ExportEstimate
{
  let path = request.destination.path
  let job = CutJob(
    file: file, index: index, contents: try FileContents(file, index: index), container: try Container(for: path),
    path: path, cancellation: cancellation)
  let plans = try request.ranges.map { try job.plan($0, mode: request.options.mode) }
  let frames = plans.lazy.flatMap(\.plan.selection.frames)
  return ExportEstimate(
    bytes: frames.reduce(0) { $0 + Int(index.packets[index.packet(ofFrame: $1)].size) },
    copiedFrames: plans.reduce(0) { $0 + $1.plan.copiedFrames },
    encodedFrames: plans.reduce(0) { $0 + $1.plan.encodedFrames }, size: file.firstFrame.displaySize,
    notices: plans.compactMap(\.notice))
}

/// Plans a cut, writes it and checks it; if a splice fails, encodes the range instead.
struct Exporter {
  /// The rest is the container's index and the check.
  private static let writingShare: Double = 0.92

  /// Gets each finished file before it is checked. Tests damage it here.
  var willVerify: (_ descriptor: Int32, CutPlan) throws -> Void = { _, _ in }
  private let job: CutJob
  private let request: ExportRequest

  init(_ file: MediaFile, index: VideoIndex, request: ExportRequest, cancellation: Cancellation) throws {
    try request.destination.checkForCut(of: file.source)
    guard request.ranges.count == 1 else { throw Failure(file.path, "ranges cannot be joined yet") }
    guard !index.isEstimate, request.ranges[0].frames.upperBound <= index.frames.frameCount else {
      throw Failure(file.path, "the selection is not of this file's frames")
    }
    let path = request.destination.path
    job = CutJob(
      file: file, index: index, contents: try FileContents(file, index: index), container: try Container(for: path),
      path: path, cancellation: cancellation)
    self.request = request
  }

  func run(progress: (Double) -> Void) throws -> ExportResult {
    var (plan, notice) = try job.plan(request.ranges[0], mode: request.options.mode)
    // A second attempt fills what the first left of the bar, so that it never runs backwards.
    var (base, shown) = (0.0, 0.0)
    while true {
      let reason: String
      do {
        let result = try attempt(plan, notice: notice) { share in
          let reached = base + (Self.writingShare - base) * share
          guard reached >= shown + 0.002 else { return }
          shown = reached
          progress(shown)
        }
        progress(1)
        return result
      } catch let refusal as SpliceRefusal {
        reason = refusal.reason
      } catch let rejection as Muxer.Rejection {
        reason = "the \(job.container.name) muxer refused it (\(rejection.reason))"
      }
      guard plan.copiedFrames > 0 else { throw Failure(job.path, "cannot be written: \(reason)") }
      (plan, notice, base) = (
        CutPlan(encoding: plan.selection), CutJob.notice(of: SpliceRefusal(reason: reason)), shown
      )
    }
  }

  private func attempt(_ plan: CutPlan, notice: String?, progress: (Double) -> Void) throws -> ExportResult {
    let output = try PendingFile(request.destination, source: job.file.source)
    let writer = try CutWriter(job, plan: plan, descriptor: output.descriptor)
    try writer.write(progress: progress)
    try willVerify(output.descriptor, plan)
    let verification = try Verification(output.reopen(), job: job)
    try verification.check(plan, stamps: writer.stamps)
    let losses = try verification.losses(job: job, writer: writer, plan: plan)
    try job.cancellation.check()
    return ExportResult(
      path: try output.publish(), ranges: [plan.selection], copiedFrames: plan.copiedFrames,
      encodedFrames: plan.encodedFrames, notices: (notice.map { [$0] } ?? []) + writer.notices + losses)
  }
}
