import Support
import TimelineModel

/// The latest export.
package enum ExportState: Equatable, Sendable {
  /// Only the exact index can say which frames the selection holds. Nil is the one that the file opened with.
  case waitingForIndex(Selection?, to: FilePath?)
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
    guard let clip else { return }
    guard export?.isUnderWay != true else {
      return show(Notice("An export is already running", details: ["Esc cancels it"]))
    }
    chrome.notice = nil
    guard clip.indexing != nil else { return startExport(of: clip.timeline.selection, to: path) }
    export = .waitingForIndex(clip.isEdited ? clip.timeline.selection : nil, to: path)
    effects.append(.requireIndex)
  }

  /// Exports what was selected when the export was asked for, whatever has been selected since.
  mutating func startWaitingExport(madeOn estimate: FrameIndex) {
    guard case .waitingForIndex(let chosen, let path) = export, let index = clip?.timeline.index else { return }
    startExport(
      of: chosen.map { index.selection(like: $0, of: estimate) } ?? openingTimeline(with: index).selection, to: path)
  }

  private mutating func startExport(of selection: Selection, to path: FilePath?) {
    export = .running(progress: 0, to: path)
    effects.append(.export(selection, to: path))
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
