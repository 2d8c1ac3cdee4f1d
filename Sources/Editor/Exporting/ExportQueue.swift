import EditModel
import GestureModel
import Support
import TimelineModel

package struct ExportReport: Equatable, Sendable {
  package let paths: [FilePath]
  /// Of all the files together.
  package let bytes: Int
  package let notices: [String]
  /// The files that did not have to be written again.
  package var upToDate: [FilePath] = []
  /// Where the first file's frames come from. Nil for sound alone, and for a board.
  package var lineup: Lineup?

  package init(paths: [FilePath], bytes: Int, notices: [String]) {
    self.paths = paths
    self.bytes = bytes
    self.notices = notices
  }

  /// Those that the notice offers.
  var files: [FilePath] { paths.isEmpty ? upToDate : paths }
}

/// The exports that are under way, and how the last one ended.
package struct ExportQueue: Sendable {
  package enum Status: Equatable, Sendable {
    case running(progress: Double, to: FilePath)
    case done(FilePath)
    case failed(Failure)
  }

  private static let capacity: Int = 32

  package private(set) var status: Status?
  /// The notice of the export that ended last, unless that failed.
  var card: ExportCard?
  private var lastWritten: [FilePath] = []
  private var lastLineup: Lineup?
  private var lastCancelled: ExportOrder?
  /// The first is running.
  private var orders: [ExportOrder] = []
  /// Since the queue was last empty. Cancellations do not count.
  private var failures: [Failure] = []
  private var busySince: Duration = .zero

  package var isUnderWay: Bool { !orders.isEmpty }
  package var waitingCount: Int { max(0, orders.count - 1) }

  var button: ExportButton {
    guard case .running(let progress, _) = status else { return ExportButton() }
    return ExportButton(progress: progress, waiting: waitingCount, busySince: busySince)
  }

  func admitting(_ order: ExportOrder) -> Result<ExportOrder, Failure> {
    // A double click must not fill the queue with copies.
    if orders.contains(order) { return .failure(Failure("already exporting this")) }
    return orders.count < Self.capacity ? .success(order) : .failure(Failure("too many exports are waiting"))
  }

  /// A refusal is only shown.
  mutating func add(_ admitted: Result<ExportOrder, Failure>, in context: inout Context) {
    switch admitted {
    case .failure(let refusal): context.flash(refusal.description.sentenceCased)
    case .success(let order): start(order, by: .export(order), in: &context)
    }
  }

  mutating func restart(in context: inout Context) {
    guard let order = lastCancelled else { return context.flash("No export has been cancelled") }
    guard case .success = admitting(order) else { return add(admitting(order), in: &context) }
    lastCancelled = nil
    start(order, by: .restartExport, in: &context)
  }

  /// Plays, shows or copies what was written last.
  func handOver(_ command: Command, in context: inout Context) {
    guard let first = lastWritten.first else { return context.flash("Nothing has been exported yet") }
    switch command {
    case .playExport: context.run(.openOutside(first))
    case .showExport: context.run(.showInFolder(first))
    default:
      context.run(.copyFiles(lastWritten))
      context.flash(lastWritten.count == 1 ? "File copied" : "Files copied")
    }
  }

  /// Shows what was written last beside its source.
  mutating func compareLast(isOnBoard: Bool, in context: inout Context) {
    guard let path = lastWritten.first, let lastLineup else {
      return context.flash("There is no exported video to compare")
    }
    guard !isOnBoard else { return context.flash("Leave the board first") }
    card?.dismiss(in: context)
    context.request(.perform(.compare(.export(path, lastLineup))))
  }

  private mutating func start(_ order: ExportOrder, by effect: WorkerEffect, in context: inout Context) {
    orders.append(order)
    context.run(effect)
    card?.dismiss(in: context)
    guard orders.count == 1 else { return context.flash("Export queued") }
    context.messages.removeNotice()
    busySince = context.now
    failures = []
    advance(to: 0)
  }

  func cancelRunning(in context: inout Context) {
    if isUnderWay { context.run(.cancelExport) }
  }

  mutating func advance(to progress: Double) {
    if let order = orders.first { status = .running(progress: progress.clamped(to: 0...1), to: order.path) }
  }

  mutating func finish(with result: Result<ExportReport, Failure>, in context: inout Context) {
    let hadFailures = !failures.isEmpty
    status = announce(result, in: &context)
    if case .failed(let failure) = status, failure != .cancelled {
      failures = failures.suffix(Self.capacity) + [failure]
    }
    orders = Array(orders.dropFirst())
    advance(to: 0)
    guard hadFailures, !isUnderWay else { return }
    context.show(
      Notice("\(counted(failures.count, "export")) failed", details: failures.map(\.description), isProblem: true))
    // Whoever queued several may have looked away, so this stays until Esc or the next notice.
    context.messages.endNotice(at: context.now + .seconds(86_400))
  }

  private mutating func announce(_ result: Result<ExportReport, Failure>, in context: inout Context) -> Status {
    switch result {
    case .success(let report):
      lastWritten = report.files
      guard let first = lastWritten.first else { return .failed(Failure("nothing was written")) }
      lastLineup = report.lineup
      card = ExportCard(saved: report, in: context)
      context.report(lines: report.notices)
      for path in report.paths { context.run(.announce(.exported(path))) }
      return .done(first)
    case .failure(.cancelled):
      lastCancelled = orders.first
      card = lastCancelled.map { ExportCard(cancelled: $0, in: context) }
      return .failed(.cancelled)
    case .failure(let failure):
      context.run(.announce(.exportFailed(failure)))
      context.report(failure, as: "Export failed")
      return .failed(failure)
    }
  }
}

/// The Export button, which shows the progress of a running export and a cross that cancels it.
package struct ExportButton: Equatable, Sendable {
  /// Nil while no export runs.
  package var progress: Double?
  package var waiting: Int = 0
  var busySince: Duration = .zero

  var isUnderWay: Bool { progress != nil }

  /// Only the cross cancels, and not as the second half of the double click that started the export.
  func isAimedAtCancel(drawnIn rect: Rect?, in context: Context) -> Bool {
    guard isUnderWay, let x = context.pointer.position?.x, let rect else { return false }
    return x >= rect.maxX - context.theme.px(28) && context.now - busySince > PointerState.doubleClickTime
  }
}
