import EditModel
import Media
import Support
import TimelineModel

/// One filled cell of a board.
package struct BoardCell: Sendable {
  let source: IndexedFile
  let composition: Composition
  let burnedSubtitles: SubtitleScript?
  let isMuted: Bool

  /// The composition has only this source, whose index is exact.
  package init(
    _ composition: Composition, of source: IndexedFile, burning subtitles: SubtitleScript? = nil, isMuted: Bool = false
  ) {
    self.source = source
    self.composition = composition
    burnedSubtitles = subtitles
    self.isMuted = isMuted
  }
}

/// Writes the cells, row by row, as one split-screen video with their sounds mixed. Blocks.
///
/// Nil cells are black, and shorter ones hold their last frame. `progress` gets the share done, on the calling thread.
/// A failure or a cancellation leaves nothing behind.
package func exportBoard(
  _ cells: [BoardCell?], columns: Int, to destination: Destination, cancellation: Cancellation,
  progress: (Double) -> Void
) throws -> ExportResult {
  let path = destination.path
  let container = try BoardWriter.container(for: path)
  let sources = cells.compactMap(\.self).flatMap { [$0.source.file.source] + $0.composition.musicFiles }
  guard !sources.isEmpty, columns > 0 else { throw Failure(path, "the board is empty") }
  try destination.checkPlace(sources: sources)
  for cell in cells { try cell?.composition.effects.checkSearches(writing: path) }

  let tiles = try cells.enumerated().compactMap { slot, cell in
    try cell.map { try BoardTile($0, slot: slot, cancellation: cancellation) }
  }
  let plan = BoardPlan(tiles, cellCount: cells.count, columns: columns)
  let output = try PendingFile(destination, sources: sources)
  var notices: [String] = []
  do {
    let writer = try BoardWriter(
      tiles, plan: plan, container: container, descriptor: output.descriptor, path: path, cancellation: cancellation)
    notices = tiles.flatMap(\.notices) + writer.notices
    var bar = PassProgress()
    bar.beginPass(filling: 1)
    try writer.write { bar.advance(to: $0).map(progress) }
  } catch let rejection as Muxer.Rejection {
    throw Failure(path, "cannot be written: \(rejection.reason)")
  }
  let written = try VideoIndex(scanning: MediaFile(output.reopen()), cancellation: cancellation).frames.frameCount
  guard written == plan.frameCount else {
    throw Failure(path, "cannot be written: \(written) of its \(plan.frameCount) frames can be read back")
  }
  try cancellation.check()
  let published = try output.publish()
  progress(1)
  return ExportResult(
    path: published, composition: Composition([Segment]()), copiedFrames: 0, encodedFrames: plan.frameCount,
    notices: notices)
}
