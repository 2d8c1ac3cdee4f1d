import Drawing
import EditModel
import Media
import Support
import TimelineModel

/// Draws subtitles for the latest moment that was asked for, on a thread that ends when this is released.
final class SubtitlePainter: Sendable {
  struct Demand: Equatable, Sendable {
    let source: SourceID
    /// On the source's clock.
    let time: Time
    let size: PixelSize
    /// Where the whole picture lies, seen from that area.
    let picture: PixelRect?
  }

  /// Each has fonts and a cache of its own. Two play across a join without a delay.
  private static let mostRenderers: Int = 2

  private let worker: LatestWorker<Demand>
  /// Ends the reading of the scripts, which goes on from one demand to the next.
  private let reading: Cancellation = Cancellation()

  /// `report` is called from the painter's thread, when what is shown changes. A failure is the last report.
  init(_ scripts: [SourceID: SubtitleScript], report: @escaping @Sendable (Result<SubtitlePicture?, Failure>) -> Void) {
    var renderers: [(source: SourceID, renderer: SubtitleRenderer)] = []
    var shown: SubtitlePicture?
    worker = LatestWorker(named: "subtitles") { [reading] demand, overtaken in
      do {
        try reading.check()
        if let script = scripts[demand.source], !renderers.contains(where: { $0.source == demand.source }) {
          renderers = renderers.suffix(Self.mostRenderers - 1)
          renderers.append((demand.source, try SubtitleRenderer(script, cancellation: reading)))
        }
        let renderer = renderers.first { $0.source == demand.source }?.renderer
        let picture = try renderer?.overlay(at: demand.time, size: demand.size, picture: demand.picture).map {
          SubtitlePicture($0.bitmap, x: $0.x, y: $0.y, in: demand.size)
        }
        if exchange(&shown, with: picture) != picture { report(.success(picture)) }
        if !overtaken.isCancelled { try renderer?.readAhead(of: demand.time) }
      } catch {
        if !reading.isCancelled { report(.failure(Failure(error))) }
        reading.cancel()
        renderers = []
      }
    }
  }

  deinit { reading.cancel() }

  func want(_ demand: Demand) { worker.want(demand) }
}
