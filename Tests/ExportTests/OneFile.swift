import Export
import Media
import Support

func exportCut(
  of file: MediaFile, index: VideoIndex, request: ExportRequest, prepared: PreparedEdges? = nil,
  cancellation: Cancellation, progress: (Double) -> Void
) throws -> [ExportResult] {
  try exportCut(
    of: [IndexedFile(file: file, index: index)], request: request, prepared: prepared, cancellation: cancellation,
    progress: progress)
}

func estimateCut(of file: MediaFile, index: VideoIndex, request: ExportRequest, cancellation: Cancellation)
  throws -> ExportEstimate
{
  try estimateCut(of: [IndexedFile(file: file, index: index)], request: request, cancellation: cancellation)
}

func prepareCut(
  of file: MediaFile, index: VideoIndex, request: ExportRequest, into prepared: PreparedEdges,
  cancellation: Cancellation
) throws {
  try prepareCut(
    of: [IndexedFile(file: file, index: index)], request: request, into: prepared, cancellation: cancellation)
}
