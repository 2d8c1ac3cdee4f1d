import Editor
import Export
import Media
import Support

/// Encodes the edges of the export that the user is likely to ask for, once it has stood for a moment.
///
/// Owned by the UI thread.
final class EdgePreparer {
  private struct Task {
    let order: ExportOrder
    let sources: [IndexedFile]
    let prepared: PreparedEdges
    let due: Duration
  }

  private static let delay: Duration = .milliseconds(1200)
  private static let patience: Duration = .milliseconds(300)

  private var current: (path: FilePath, prepared: PreparedEdges)?
  private(set) var asked: ExportOrder?
  private var isStopped: Bool = false
  private let worker: LatestWorker<Task> = LatestWorker(named: "edge-plan") { task, cancellation in
    guard (try? cancellation.sleep(until: task.due)) != nil else { return }
    // Whatever fails here fails again in the export, which reports it.
    try? BackgroundThread(named: "edge", priority: .low).run {
      defer { releaseFreedMemory() }
      try EdgePreparer.prepare(task, cancellation: cancellation)
    }
  }

  /// What has been prepared for exports of the clip with these files.
  func edges(of sources: [IndexedFile]) -> PreparedEdges? {
    sources.first?.file.path == current?.path ? current?.prepared : nil
  }

  /// Nil stops the work. The edges are kept for as long as the clip begins with the same file.
  func want(_ order: ExportOrder?, of sources: [IndexedFile]) {
    if sources.first?.file.path != current?.path {
      current = sources.first.map { ($0.file.path, PreparedEdges()) }
      withdraw()
    }
    // From a server, the edges would be a download that nobody asked for.
    guard !isStopped, let order, let current, !sources.contains(where: { $0.index.isEstimate || $0.file.path.isURL })
    else {
      return withdraw()
    }
    guard exchange(&asked, with: order) != order else { return }
    worker.replace(with: Task(order: order, sources: sources, prepared: current.prepared, due: .now + Self.delay))
  }

  /// For good, as the program ends. It writes no file, so a busy machine need not wait for its encoder for long.
  func stop() {
    isStopped = true
    withdraw()
    worker.waitUntilIdle(until: .now + Self.patience)
  }

  private func withdraw() { if asked.take() != nil { worker.replace(with: nil) } }

  private static func prepare(_ task: Task, cancellation: Cancellation) throws {
    let (files, request) = try task.order.request(among: task.sources)
    let composition = request.composition
    try composition.effects.checkSearches(writing: request.destination.path)
    // Most files are only watched, and the whole of one has no edges.
    let isWhole = composition.frameCount == files[0].index.frames.frameCount && !composition.hasJoins
    guard !isWhole || composition.hasPictureEffects else { return }
    try prepareCut(of: files, request: request, into: task.prepared, cancellation: cancellation)
  }
}
