import Media
import Support

/// Writes the selected frames with their sound and all else that belongs to them. Blocks.
///
/// `SourceID.number` counts in `sources`, whose indexes must be exact.
///
/// `progress` gets the share done, on the calling thread. A failure or a cancellation leaves nothing behind, unless
/// it comes after hundreds of separate files.
package func exportCut(
  of sources: [IndexedFile], request: ExportRequest, prepared: PreparedEdges? = nil,
  cancellation: Cancellation, progress: (Double) -> Void
) throws -> [ExportResult] {
  // Each waiting file holds a descriptor.
  let mostWaiting = 200
  let files = request.files
  try request.composition.effects.checkSearches(writing: request.destination.path)
  let protected = sources.map(\.file.source) + request.composition.musicFiles
  for one in files { try one.destination.checkForCut(of: protected) }
  let job = try CutJob(sources, request: request, prepared: prepared, cancellation: cancellation)
  var results: [ExportResult] = []
  var waiting: [Draft] = []
  for (number, one) in files.enumerated() {
    do {
      waiting.append(try Exporter(job, request: one).draft { progress((Double(number) + $0) / Double(files.count)) })
    } catch let refusal as SizeRefusal {
      throw try refusal.failure(job: job, others: files.dropFirst(number + 1))
    }
    guard waiting.count == mostWaiting || number == files.count - 1 else { continue }
    try cancellation.check()
    for draft in waiting { try draft.file.checkReady() }
    results += try waiting.map { try $0.publish() }
    waiting = []
  }
  progress(1)
  return results
}

/// Tells what `exportCut` would write, without looking at the destination. Blocks briefly.
///
/// `encodingSamples` makes the bytes much surer, but takes as long as exporting a second or two of each of the first files.
package func estimateCut(
  of sources: [IndexedFile], request: ExportRequest, encodingSamples: Bool = false, cancellation: Cancellation
)
  throws -> ExportEstimate
{
  let job = try CutJob(sources, request: request, cancellation: cancellation)
  let files = request.files
  let mostSampled = 8
  let forecasts = try files.enumerated().map { number, one in
    do {
      return try Exporter(job, request: one).forecast(encodingSamples: encodingSamples && number < mostSampled)
    } catch let refusal as SizeRefusal {
      throw try refusal.failure(job: job, others: files.dropFirst(number + 1))
    }
  }
  var seen: Set<String> = []
  return ExportEstimate(
    bytes: forecasts.reduce(0) { $0 + $1.bytes }, copiedFrames: forecasts.reduce(0) { $0 + $1.copiedFrames },
    encodedFrames: forecasts.reduce(0) { $0 + $1.encodedFrames },
    size: forecasts.compactMap(\.size).min { $0.area < $1.area },
    notices: forecasts.flatMap(\.notices).filter { seen.insert($0).inserted })
}
