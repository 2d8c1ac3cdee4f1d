import EditModel
import Editor
import Export
import Formats
import Media
import Support
import TimelineModel

/// Writes the window's files in the background. A taken name is numbered, never overwritten. Owned by the UI thread.
final class FileWriter {
  enum Message: Sendable {
    case exportProgressed(Double)
    case exportEnded(Result<ExportReport, Failure>)
    case saveEnded(Notice?)
  }

  private typealias Written = (path: FilePath, notices: [String])
  private typealias Export = @Sendable (Cancellation, _ progress: (Double) -> Void) throws -> ExportReport

  private static let mostRunningSaves: Int = 3
  private static let mostWaitingSaves: Int = 32

  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  private let cache: PreviewCache?
  /// The first is running; one at a time, as each uses every core. The editor bounds their number.
  private var exports: [(work: Export, cancellation: Cancellation)] = []
  /// It holds its own source, so that it can start again after the window has gone on.
  private var lastCancelled: Export?
  /// Saves are stills and lists.
  private var waitingSaves: [@Sendable () -> Void] = []
  private var runningSaves: Int = 0
  private let quickSaves: Cancellation = Cancellation()
  /// Those that read from a web server.
  private let slowSaves: Cancellation = Cancellation()

  init(inbox: Inbox<Session.Message>, store: EditStore, cache: PreviewCache?) {
    self.cache = cache
    self.inbox = inbox
    self.store = store
  }

  var isBusy: Bool { runningSaves > 0 || !exports.isEmpty }

  /// Starts the next job when one has ended.
  func event(for message: Message) -> EditorEvent? {
    switch message {
    case .exportProgressed(let progress): return .exportProgressed(progress)
    case .exportEnded(let result):
      let ended = exports.removeFirst()
      if result == .failure(.cancelled) { lastCancelled = ended.work }
      startFirstExport()
      return .exportEnded(result)
    case .saveEnded(let notice):
      runningSaves -= 1
      startWaitingSave()
      return notice.map(EditorEvent.noticed)
    }
  }

  func cancelRunningExport() { exports.first?.cancellation.cancel() }

  func restartCancelledExport() { lastCancelled.take().map(enqueue) }

  func cancelExports() {
    for export in exports { export.cancellation.cancel() }
  }

  /// For the end of the program: it holds for later saves too.
  func cancelSlowSaves() { slowSaves.cancel() }

  func cancelEverything() {
    cancelExports()
    cancelSlowSaves()
    quickSaves.cancel()
  }

  // MARK: Exports

  /// `files` are those that the window has open.
  func export(_ order: ExportOrder, among files: [IndexedFile], prepared: PreparedEdges?) {
    enqueue { [store, cache] cancellation, progress in
      try OrderRunner(
        order: order, store: store, cache: cache, openFiles: files, prepared: prepared, cancellation: cancellation
      ).run(progress: progress)
    }
  }

  private func enqueue(_ work: @escaping Export) {
    exports.append((work, Cancellation()))
    if exports.count == 1 { startFirstExport() }
  }

  private func startFirstExport() {
    guard let first = exports.first else { return }
    WorkerPool.run("export", priority: .bulk) { [inbox] in
      var reported = 0.0
      let result = Result {
        try first.cancellation.check()
        return try first.work(first.cancellation) { progress in
          guard abs(progress - reported) >= 0.01 else { return }
          reported = progress
          inbox.post(.writer(.exportProgressed(progress)))
        }
      }
      inbox.post(.writer(.exportEnded(result.mapError { Failure($0) })))
    }
  }

  // MARK: Saves

  func saveStill(_ still: Still, of source: IndexedFile, in folder: FilePath) {
    let name = source.file.path.local.name.addingToStem("-frame-\(still.frame)", extension: "png")
    let cancellation = source.file.path.isURL ? slowSaves : quickSaves
    save("The frame", to: folder.appending(name)) { destination in
      try cancellation.check()
      return try exportStill(still, of: source, to: destination, cancellation: cancellation)
    }
  }

  /// `frames` is the timeline's index, unless that is an estimate.
  func saveList(_ composition: Composition, of sources: [IndexedFile], frames: FrameIndex?, in folder: FilePath) {
    guard let name = sources.first?.file.path.local.name.addingToStem("-ranges", extension: "csv") else { return }
    save("The list", to: folder.appending(name)) { destination in
      let list = RangeList.csv(of: composition.segments.map { ($0.selection, $0.name) }, in: frames)
      return try exportBytes(list, to: destination, protecting: sources.map(\.file.source))
    }
  }

  func saveEdit(_ edit: Edit, from origin: EditOrigin, to path: FilePath, replacing: Bool) {
    save("The edit", to: path) { [inbox, store] _ in
      let written = try store.save(edit, to: path, replacing: replacing)
      inbox.post(.event(.trim(.editSaved(written.path, from: origin))))
      return written
    }
  }

  /// For an order that writes only the edit, and so need not wait for the exports.
  func save(_ order: ExportOrder, among files: [IndexedFile]) {
    let runner = OrderRunner(
      order: order, store: store, cache: cache, openFiles: files, prepared: nil, cancellation: quickSaves)
    save("The edit", to: order.path) { _ in
      let report = try runner.run { _ in }
      return (report.paths[0], report.notices)
    }
  }

  private func save(_ what: String, to path: FilePath, write: @escaping @Sendable (Destination) throws -> FilePath) {
    save(what, to: path) { (try write($0), []) }
  }

  private func save(
    _ what: String, to path: FilePath, write: @escaping @Sendable (Destination) throws -> Written
  ) {
    let refusal = "\(what) was not saved"
    guard waitingSaves.count < Self.mostWaitingSaves else {
      let cause = "\(path): \(Self.mostWaitingSaves) other files are still waiting to be saved"
      return inbox.post(.problem(Notice(refusal, details: [cause], isProblem: true)))
    }
    waitingSaves.append { [inbox] in
      do {
        let (written, notices) = try write(Destination(path, ifTaken: .number))
        let notice = Notice("Saved \(written.name)", details: ["in \(written.absolute.folder)"] + notices)
        inbox.post(.writer(.saveEnded(notice)))
      } catch {
        let cause = Failure(error) == .cancelled ? Failure(path, "cancelled") : Failure(error)
        inbox.post(.problem(Notice(refusal, details: [cause.description], isProblem: true)))
        inbox.post(.writer(.saveEnded(nil)))
      }
    }
    startWaitingSave()
  }

  private func startWaitingSave() {
    guard runningSaves < Self.mostRunningSaves, !waitingSaves.isEmpty else { return }
    runningSaves += 1
    WorkerPool.run("save", priority: .bulk, waitingSaves.removeFirst())
  }
}
