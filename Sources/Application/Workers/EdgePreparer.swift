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
    let cancellation: Cancellation
  }

  private struct Mailbox {
    var task: Task?
    var isBusy: Bool = false
    var isClosed: Bool = false
  }

  private static let delay: Duration = .milliseconds(1200)

  private var current: (file: MediaFile, prepared: PreparedEdges)?
  private var asked: (order: ExportOrder, cancellation: Cancellation)?
  private var hasThread: Bool = false
  private let mailbox: Monitor<Mailbox> = Monitor(Mailbox())

  deinit { close() }

  /// What has been prepared for exports of the clip with these files.
  func edges(of sources: [IndexedFile]) -> PreparedEdges? {
    sources.first?.file === current?.file ? current?.prepared : nil
  }

  /// Nil stops the work. The edges are kept for as long as the clip begins with the same file.
  func want(_ order: ExportOrder?, of sources: [IndexedFile]) {
    if sources.first?.file !== current?.file {
      current = sources.first.map { ($0.file, PreparedEdges()) }
      withdraw()
    }
    // From a server, the edges would be a download that nobody asked for.
    guard let order, let current, !sources.contains(where: { $0.index.isEstimate || $0.file.path.isURL }) else {
      return withdraw()
    }
    guard order != asked?.order else { return }
    withdraw()
    let cancellation = Cancellation()
    asked = (order, cancellation)
    let task = Task(
      order: order, sources: sources, prepared: current.prepared, due: .now + Self.delay, cancellation: cancellation)
    mailbox.update { $0.task = task }
    if !hasThread { startThread(named: "edge-plan") { [mailbox] in Self.serve(mailbox) } }
    hasThread = true
  }

  func close() {
    withdraw()
    mailbox.update { $0.isClosed = true }
  }

  /// An encoder must not be at work while the program ends. Call `close` first.
  func waitUntilIdle() { _ = mailbox.wait { $0.isBusy ? nil : true } }

  private func withdraw() {
    guard let asked = asked.take() else { return }
    asked.cancellation.cancel()
    mailbox.update { $0.task = nil }
  }

  /// This thread keeps its priority, because the UI thread shares its lock. The work is done on another.
  private static func serve(_ mailbox: Monitor<Mailbox>) {
    while let task = nextDueTask(in: mailbox) {
      let isDone = Monitor(false)
      startThread(named: "edge", priority: .low) {
        prepare(task)
        releaseFreedMemory()
        isDone.update { $0 = true }
      }
      _ = isDone.wait { $0 ? true : nil }
      mailbox.update { $0.isBusy = false }
    }
  }

  /// Nil once the mailbox is closed.
  private static func nextDueTask(in mailbox: Monitor<Mailbox>) -> Task? {
    while true {
      let due = mailbox.wait { $0.isClosed ? .some(nil) : $0.task.map(\.due) }
      guard let due = due ?? nil else { return nil }
      _ = mailbox.wait(until: due) { $0.task?.due != due ? true : nil }
      let task: Task? = mailbox.withLock { mailbox in
        guard mailbox.task?.due == due else { return nil }
        mailbox.isBusy = true
        return mailbox.task.take()
      }
      if let task { return task }
    }
  }

  private static func prepare(_ task: Task) {
    guard case .clip(let edit) = task.order.subject, let request = task.order.request(for: edit, of: task.sources)
    else { return }
    let composition = request.composition
    // Most files are only watched, and the whole of one has no edges.
    let isWhole = composition.frameCount == task.sources[0].index.frames.frameCount && !composition.hasJoins
    guard !isWhole || composition.hasPictureEffects else { return }
    // Whatever fails here fails again in the export, which reports it.
    try? prepareCut(of: task.sources, request: request, into: task.prepared, cancellation: task.cancellation)
  }
}
