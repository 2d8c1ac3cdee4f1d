import Support
import TimelineModel

/// The latest export.
package enum ExportState: Equatable, Sendable {
  /// Only the exact index can say which frames the selection holds.
  case waitingForIndex(to: FilePath?)
  case running(progress: Double, to: FilePath?)
  case done(FilePath)
  case failed(String)

  package var isUnderWay: Bool { progress != nil }

  package var progress: Double? {
    switch self {
    case .waitingForIndex: 0
    case .running(let progress, _): progress
    case .done, .failed: nil
    }
  }

  var isWaitingForIndex: Bool {
    if case .waitingForIndex = self { true } else { false }
  }
}

extension Editor {
  mutating func beginExport(to path: FilePath?) {
    guard clip != nil else { return }
    guard export?.isUnderWay != true else {
      return show(Notice("An export is already running", details: ["Esc cancels it"]))
    }
    export = .waitingForIndex(to: path)
    chrome.notice = nil
    if clip?.indexing != nil { effects.append(.requireIndex) }
    startWaitingExport()
  }

  mutating func startWaitingExport() {
    guard case .waitingForIndex(let path) = export, let clip, clip.indexing == nil else { return }
    export = .running(progress: 0, to: path)
    effects.append(.export(clip.timeline.selection, to: path))
  }

  mutating func cancelExport() {
    if export?.isWaitingForIndex == true { exportEnded(.failure(.cancelled)) }
    if export?.isUnderWay == true { effects.append(.cancelExport) }
  }

  mutating func exportProgressed(_ progress: Double) {
    if case .running(_, let path) = export { export = .running(progress: progress.clamped(to: 0...1), to: path) }
  }

  mutating func exportEnded(_ result: Result<ExportReport, Failure>) {
    if sheet == .quitting { sheet = nil }
    switch result {
    case .success(let report):
      export = .done(report.path)
      show(Notice("Saved \(report.path.name)", details: ["in \(report.path.folder)"] + report.notices))
      effects += report.notices.map(Effect.report) + [.announce(.exported(report.path))]
    case .failure(.cancelled):
      export = .failed(Failure.cancelled.description)
      show(Notice("Export cancelled"))
    case .failure(let failure):
      export = .failed(failure.description)
      report(Notice("Export failed", details: [failure.description], isProblem: true), as: failure.description)
    }
  }
}
