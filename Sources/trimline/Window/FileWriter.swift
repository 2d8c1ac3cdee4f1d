import EditModel
import Editor
import Export
import Formats
import Media
import Support
import TimelineModel

/// Writes the window's files in the background. A taken name is numbered, never overwritten. Owned by the UI thread.
final class FileWriter {
  private typealias Export = @Sendable (Cancellation, _ progress: (Double) -> Void) throws -> [ExportResult]

  /// A held key must not start a thread for every repeat.
  private static let mostSmallJobs: Int = 3

  private let inbox: Inbox<Session.Message>
  /// One runs at a time, as each uses every core. The editor bounds their number.
  private var exports: [(work: Export, cancellation: Cancellation)] = []
  private var smallJobs: Int = 0

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  var isBusy: Bool { smallJobs > 0 || !exports.isEmpty }

  func finishedSmallJob() { smallJobs -= 1 }

  func finishedExport() {
    exports.removeFirst()
    startFirstExport()
  }

  func cancelExports(includingWaiting: Bool) {
    for export in exports.prefix(includingWaiting ? exports.count : 1) { export.cancellation.cancel() }
  }

  private func enqueue(_ work: @escaping Export) {
    exports.append((work, Cancellation()))
    if exports.count == 1 { startFirstExport() }
  }

  func export(_ order: ExportOrder, of open: OpenFile?) {
    if case .board(let clips, let columns) = order.subject {
      let cells = clips.map { $0.map { BoardCell(path: $0.path, spans: $0.spans ?? [], isMuted: $0.isMuted) } }
      return enqueue {
        var result = try exportBoard(
          cells, columns: columns, to: Destination(order.path, ifTaken: .number), cancellation: $0, progress: $1)
        if order.options != ExportOptions() {
          result.notices.insert("the export options do not apply to a board", at: 0)
        }
        return [result]
      }
    }
    guard let (file, known) = open.map({ ($0.file, $0.index) }) else {
      return enqueue { _, _ in throw Failure.cancelled }
    }
    enqueue { cancellation, progress in
      // The window may have gone on to another file, and dropped its own scan of this one.
      let index = known.isEstimate ? try VideoIndex(scanning: file, cancellation: cancellation) { _ in } : known
      return try exportCut(
        of: file, index: index, request: order.request(for: index), cancellation: cancellation, progress: progress)
    }
  }

  func saveStill(_ frame: Int, of file: MediaFile, index: VideoIndex, in folder: FilePath) {
    save("The frame", as: file.path.local.name.addingToStem("-frame-\(frame)", extension: "png"), in: folder) {
      try exportStill(of: file, index: index, frame: frame, to: $0, cancellation: Cancellation())
    }
  }

  func saveList(_ ranges: [KeptRange], of file: MediaFile, index: VideoIndex, in folder: FilePath) {
    save("The list", as: file.path.local.name.addingToStem("-ranges", extension: "csv"), in: folder) {
      let list = RangeList.csv(of: ranges.map { ($0.selection, $0.name) }, in: index.isEstimate ? nil : index.frames)
      return try exportBytes(list, to: $0, protecting: file.source)
    }
  }

  private func save(
    _ what: String, as name: FilePath, in folder: FilePath, write: @escaping @Sendable (Destination) throws -> FilePath
  ) {
    guard smallJobs < Self.mostSmallJobs else { return }
    smallJobs += 1
    startThread(named: "save", inBackground: true) { [inbox] in
      do {
        let written = try write(Destination(folder.appending(name), ifTaken: .number))
        inbox.post(.saved(Notice("Saved \(written.name)", details: ["in \(written.absolute.folder)"])))
      } catch {
        inbox.post(.saved(Notice("\(what) was not saved", details: ["\(error)"], isProblem: true)))
      }
    }
  }

  private func startFirstExport() {
    guard let (work, cancellation) = exports.first else { return }
    // In the background, so that the picture keeps up with the pointer meanwhile.
    startThread(named: "export", inBackground: true) { [inbox] in
      var reported = 0.0
      let result = Result {
        try cancellation.check()
        let results = try work(cancellation) { progress in
          guard abs(progress - reported) >= 0.01 else { return }
          reported = progress
          inbox.post(.editor(.exportProgressed(progress)))
        }
        var seen: Set<String> = []
        return ExportReport(
          paths: results.map(\.path.absolute), notices: results.flatMap(\.notices).filter { seen.insert($0).inserted })
      }
      inbox.post(.exported(result.mapError { Failure($0) }))
    }
  }
}

extension ExportOrder {
  func request(for exact: VideoIndex) -> ExportRequest {
    ExportRequest(ranges: ranges(in: exact.frames), destination: Destination(path, ifTaken: .number), options: options)
  }
}

extension FilePath {
  fileprivate var absolute: FilePath { isAbsolute ? self : folder.resolved?.appending(name) ?? self }
}
