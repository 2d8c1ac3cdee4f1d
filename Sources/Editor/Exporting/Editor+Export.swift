import Support
import TimelineModel

extension Editor {
  /// What a plain export would make: the ranges with the options of the command line, or the board. Nil is the usual
  /// place. The failure says why there can be none now.
  package func exportOrder(to path: FilePath?) -> Result<ExportOrder, Failure> {
    if let clip, let source = queue.currentFile {
      return admitting(ExportOrder(clip, source: source, to: path ?? clip.info.output, options: options.export))
    }
    guard showsBoard else { return .failure(Failure("no video is ready")) }
    guard board.take == nil else { return .failure(Failure("stop the take first")) }
    guard let first = board.cells.compactMap(\.self).first else { return .failure(Failure("the board is empty")) }
    let usual = options.output ?? first.path.local.addingToStem("-board", extension: "mp4")
    return admitting(ExportOrder(board, to: path ?? usual, options: options.export))
  }

  func admitting(_ order: ExportOrder) -> Result<ExportOrder, Failure> {
    // A held key must not fill the queue with copies.
    if exports.orders.contains(order) { return .failure(Failure("already exporting this")) }
    return exports.isFull ? .failure(Failure("too many exports are waiting")) : .success(order)
  }

  mutating func place(_ admitted: Result<ExportOrder, Failure>) {
    switch admitted {
    case .failure(let refusal): flash(refusal.description.sentenceCased)
    case .success(let order):
      if exports.isUnderWay { flash("Export queued") } else { (chrome.notice, chrome.exportBegan) = (nil, now) }
      exports.add(order)
      effects.append(.export(order))
    }
  }

  mutating func cancelExport() {
    if exports.isUnderWay { effects.append(.cancelExport) }
  }

  mutating func exportEnded(_ result: Result<ExportReport, Failure>) {
    let earlier = exports.failures
    switch result {
    case .success(let report):
      guard let first = report.paths.first else { return exports.finish(as: .failed(Failure("nothing was written"))) }
      exports.finish(as: .done(first))
      let more = report.paths.count > 1 ? " and \(report.paths.count - 1) more" : ""
      show(Notice("Saved \(first.name)\(more)", details: ["in \(first.folder)"] + report.notices))
      effects += report.notices.map(Effect.report) + report.paths.map { .announce(.exported($0)) }
    case .failure(.cancelled):
      exports.finish(as: .failed(.cancelled))
      show(Notice("Export cancelled"))
    case .failure(let failure):
      exports.finish(as: .failed(failure))
      effects.append(.announce(.exportFailed(failure)))
      report(Notice("Export failed", details: [failure.description], isProblem: true), as: failure.description)
    }
    guard !exports.isUnderWay else { return }
    if sheet == .quitting { sheet = nil }
    // Whoever queued several may have looked away, so this stays until Esc or the next notice.
    guard !earlier.isEmpty else { return }
    let failures = exports.failures.map(\.description)
    show(Notice("\(counted(failures.count, "export")) failed", details: failures, isProblem: true))
    chrome.notice?.until = now + .seconds(86_400)
  }
}
