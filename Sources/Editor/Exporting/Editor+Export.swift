import Support
import TimelineModel

extension Editor {
  /// With the options of the command line. Nil is the usual place.
  mutating func beginExport(to path: FilePath?) {
    guard let clip, let source = queue.currentFile else { return }
    place(ExportOrder(clip, source: source, to: path ?? clip.info.output, options: options.export))
  }

  mutating func place(_ order: ExportOrder) {
    // A held key must not fill the queue with copies.
    guard !exports.orders.contains(order) else { return flash("Already exporting this") }
    guard !exports.isFull else { return show(Notice("Too many exports are waiting", isProblem: true)) }
    chrome.notice = nil
    if exports.isUnderWay { flash("Export queued") }
    exports.add(order)
    effects.append(.export(order))
  }

  mutating func cancelExport() {
    if exports.isUnderWay { effects.append(.cancelExport) }
  }

  mutating func exportEnded(_ result: Result<ExportReport, Failure>) {
    switch result {
    case .success(let report):
      guard let first = report.paths.first else { return exports.finish(as: .failed("nothing was written")) }
      exports.finish(as: .done(first))
      let more = report.paths.count > 1 ? " and \(report.paths.count - 1) more" : ""
      show(Notice("Saved \(first.name)\(more)", details: ["in \(first.folder)"] + report.notices))
      effects += report.notices.map(Effect.report) + report.paths.map { .announce(.exported($0)) }
    case .failure(.cancelled):
      exports.finish(as: .failed(Failure.cancelled.description))
      show(Notice("Export cancelled"))
    case .failure(let failure):
      exports.finish(as: .failed(failure.description))
      report(Notice("Export failed", details: [failure.description], isProblem: true), as: failure.description)
    }
    if sheet == .quitting, !exports.isUnderWay { sheet = nil }
  }
}
