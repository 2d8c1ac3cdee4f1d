import EditModel
import Media
import Support
import TimelineModel

/// One filled cell of a board.
package struct BoardCell: Equatable, Sendable {
  package var path: FilePath
  /// Empty for the whole file.
  package var spans: [Range<Time>]
  package var isMuted: Bool
  /// The part of its picture that is kept.
  package var crop: PixelRect?

  package init(path: FilePath, spans: [Range<Time>] = [], isMuted: Bool = false) {
    self.path = path
    self.spans = spans
    self.isMuted = isMuted
  }
}

/// Writes the cells, row by row, as one split-screen video with their sounds mixed. Blocks.
///
/// Nil cells are black, and shorter ones hold their last frame. `progress` gets the share done, on the calling thread.
/// A failure or a cancellation leaves nothing behind.
package func exportBoard(
  _ cells: [BoardCell?], columns: Int, to destination: Destination, cache: PreviewCache? = nil,
  cancellation: Cancellation,
  progress: (Double) -> Void
) throws -> ExportResult {
  let path = destination.path
  let indexingShare = 0.05
  let container = try BoardWriter.container(for: path)
  let filled = try cells.enumerated().compactMap { slot, cell in
    try cell.map { (slot: slot, cell: $0, source: try SourceFile($0.path, cancellation: cancellation)) }
  }
  guard !filled.isEmpty, columns > 0 else { throw Failure(path, "the board is empty") }
  let sources = filled.map(\.source)
  try destination.checkPlace(sources: sources)

  var bar = PassProgress()
  bar.beginPass(filling: indexingShare)
  let tiles = try filled.enumerated().map { number, one in
    let opened = try IndexedFile(opening: one.source, cache: cache) {
      bar.advance(to: (Double(number) + $0) / Double(filled.count)).map(progress)
    }
    return try BoardTile(one.cell, slot: one.slot, file: opened.file, index: opened.index)
  }
  let plan = BoardPlan(tiles, cellCount: cells.count, columns: columns)
  let output = try PendingFile(destination, sources: sources)
  var notices: [String] = []
  do {
    let writer = try BoardWriter(
      tiles, plan: plan, container: container, descriptor: output.descriptor, path: path, cancellation: cancellation)
    notices = tiles.flatMap(\.notices) + writer.notices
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
