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
  }

  /// Each has fonts and a cache of its own. Two play across a join without a delay.
  private static let mostRenderers: Int = 2

  private let wanted: Monitor<Demand?> = Monitor(nil)
  private let cancellation: Cancellation = Cancellation()

  /// `report` is called from the painter's thread, when what is shown changes. A failure is the last report.
  init(_ scripts: [SourceID: SubtitleScript], report: @escaping @Sendable (Result<SubtitlePicture?, Failure>) -> Void) {
    startThread(named: "subtitles") { [wanted, cancellation] in
      do {
        try Self.paint(scripts, wanted: wanted, cancellation: cancellation) { report(.success($0)) }
      } catch {
        if !cancellation.isCancelled { report(.failure(Failure(error))) }
      }
    }
  }

  deinit { wanted.update { _ in cancellation.cancel() } }

  func want(_ demand: Demand) {
    if wanted.withLock({ $0 != demand }) { wanted.update { $0 = demand } }
  }

  private static func paint(
    _ scripts: [SourceID: SubtitleScript], wanted: Monitor<Demand?>, cancellation: Cancellation,
    report: (SubtitlePicture?) -> Void
  ) throws {
    var renderers: [(source: SourceID, renderer: SubtitleRenderer)] = []
    var done: Demand?
    var shown: SubtitlePicture?
    while true {
      done = wanted.wait { $0 != done || cancellation.isCancelled ? .some($0) : nil } ?? nil
      try cancellation.check()
      guard let demand = done else { continue }
      if let script = scripts[demand.source], !renderers.contains(where: { $0.source == demand.source }) {
        renderers = renderers.suffix(mostRenderers - 1)
        renderers.append((demand.source, try SubtitleRenderer(script, cancellation: cancellation)))
      }
      let renderer = renderers.first { $0.source == demand.source }?.renderer
      let picture = try renderer?.overlay(at: demand.time, size: demand.size).map {
        SubtitlePicture($0.bitmap, x: $0.x, y: $0.y, in: demand.size)
      }
      if exchange(&shown, with: picture) != picture { report(picture) }
      if wanted.withLock({ $0 == demand }) { try renderer?.readAhead(of: demand.time) }
    }
  }
}
