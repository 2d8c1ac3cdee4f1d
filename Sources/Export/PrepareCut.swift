internal import CLinux
import EditModel
import Glibc
import Media
import Support
import TimelineModel

/// Encodes and checks the edges that exporting `request` would need, so that the export itself only copies. Blocks.
///
/// Each edge is written with the copied frames around it as a small cut of its own, in memory; one that is faded or
/// retimed is only encoded. Nothing is done for an export that is not spliced, and the work stops once the edges fill their
/// budget.
package func prepareCut(
  of sources: [IndexedFile], request: ExportRequest, into prepared: PreparedEdges,
  cancellation: Cancellation
) throws {
  guard request.options.byteLimit == nil else { return }
  var silent = request
  silent.options.audio = .drop
  let shared = try CutJob(sources, request: silent, prepared: prepared, cancellation: cancellation)
  var bytes = 0
  for output in silent.files {
    let job = try shared.writing(output)
    let plan = try job.plan(output.composition)
    guard plan.isSpliced else { continue }
    var encoding: Encoding?
    for (number, part) in plan.parts.enumerated() {
      guard case .encode(let positions) = part, job.keepsEdge(ofFrames: positions.count) else { continue }
      if let excerpt = plan.schedule.excerpt(plan.surroundings(ofPart: number, in: job.sources)) {
        var rehearsal = try job.plan(excerpt, partOf: plan.composition)
        // This chooses the encoder's settings.
        rehearsal.touchedFrames = plan.touchedFrames
        guard rehearsal.isSpliced, rehearsal.copiedBytes(in: job.sources) < prepared.byteBudget else { continue }
        bytes += try job.rehearse(rehearsal)
      } else {
        encoding = try encoding ?? PictureSetup(job, plan: plan, frame: job.model).encoding
        guard let order = try job.edgeOrder(for: part, of: plan, encoding: encoding) else { continue }
        let edge = try prepared.edge(for: order) ?? job.encodeAhead(order)
        bytes += edge.byteCount
      }
      guard bytes < prepared.byteBudget * 2 / 3 else { return }
    }
  }
}

extension CutJob {
  /// Writes and checks a plan without keeping the file. Returns the bytes of its edges.
  fileprivate func rehearse(_ plan: CutPlan) throws -> Int {
    let descriptor = linux_memory_file("trimline-edge")
    guard descriptor >= 0 else { throw Failure(path, "cannot prepare", errno: errno) }
    defer { close(descriptor) }
    let writer = try CutWriter(self, plan: plan, descriptor: descriptor)
    try writer.write { _ in }
    let written = try SourceFile(duplicating: descriptor, named: path)
    try Verification(written, job: self).check(plan, writtenBy: writer)
    return writer.picture.encodedBytes
  }

  fileprivate func encodeAhead(_ order: EdgeOrder) throws -> Edge {
    let edge = try order.encode(path: path, cancellation: cancellation, decode: frame(for:))
    prepared?.keep(edge, for: order)
    return edge
  }
}

extension CutPlan {
  /// An encoded part, with as much of the copies on both sides as the check of its joins looks at.
  fileprivate func surroundings(ofPart number: Int, in sources: CutSources) -> Range<Int> {
    var first = parts[number].positions.lowerBound
    var limit = parts[number].positions.upperBound
    if number > 0, case .copy(let run, let position) = parts[number - 1] {
      // A copy changes the keyframe that it starts at, so the one that the check starts at must not be that.
      let index = sources[run.source].index
      let last = index.frames.keyframe(atOrBefore: run.frames.upperBound - 1)
      first = position + max(0, index.frames.keyframe(atOrBefore: last - 1) - run.frames.lowerBound)
    }
    if number + 1 < parts.count, case .copy(let run, let position) = parts[number + 1] {
      let next = sources[run.source].index.frames.keyframe(
        after: run.frames.lowerBound + 2 * Verification.framesAfterJoin)
      limit = position + min(next ?? .max, run.frames.upperBound) - run.frames.lowerBound
    }
    return first..<limit
  }
}
