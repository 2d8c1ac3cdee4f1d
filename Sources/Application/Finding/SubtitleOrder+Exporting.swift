import EditModel
import Editor
import Export
import Finding
import Media
import Support

/// These wait for the disk: the subtitles are read anew, as the window may have gone on to other files.
extension SubtitleOrder {
  /// What is to be drawn into the picture.
  func burnedScripts(for files: [IndexedFile]) -> [SourceID: SubtitleScript] {
    burns ? read(for: files)?.scripts ?? [:] : [:]
  }

  /// Exports, and writes the cut subtitle file beside each result unless that shows them already.
  func exportCut(
    of files: [IndexedFile], request: ExportRequest, prepared: PreparedEdges? = nil, cancellation: Cancellation,
    progress: (Double) -> Void
  ) throws -> [ExportResult] {
    let subtitles = read(for: files)
    var burning = request
    if burns { burning.burnedSubtitles = subtitles?.scripts ?? [:] }
    var results = try Export.exportCut(
      of: files, request: burning, prepared: prepared, cancellation: cancellation, progress: progress)
    for (number, result) in results.enumerated() {
      guard let subtitles else { break }
      results[number].notices += subtitles.notices
      if burns, subtitles.isEmpty { results[number].notices.append("there are no subtitles to burn in") }
      if burns { continue }
      let beside = subtitles.writeFile(
        beside: result.path, along: result.composition, options: request.options, of: files.map(\.file.source),
        given: file, replacing: false)
      let written = beside.path.map { ["its subtitles are in \($0.name)"] } ?? []
      results[number].notices += written + beside.notices
    }
    return results
  }

  private func read(for files: [IndexedFile]) -> EditSubtitles? {
    (join ?? Join(files.map(\.index.frames))).map { EditSubtitles(of: files, join: $0, trying: file).choosing(choice) }
  }
}
