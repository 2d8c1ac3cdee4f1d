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

  private typealias Export = @Sendable (Cancellation, _ progress: (Double) -> Void) throws -> [ExportResult]

  private static let mostRunningSaves: Int = 3
  private static let mostWaitingSaves: Int = 32

  private let inbox: Inbox<Session.Message>
  private let store: RangeStore?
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

  init(inbox: Inbox<Session.Message>, store: RangeStore?) {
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

  /// `source` is the open file, which a board does not need.
  func export(_ order: ExportOrder, of source: IndexedFile?, prepared: PreparedEdges?) {
    switch order.subject {
    case .board(let clips, let columns):
      enqueue { [store] cancellation, progress in
        let cells = clips.map { $0.map { BoardCell($0, store: store, cancellation: cancellation) } }
        var result = try exportBoard(
          cells, columns: columns, to: Destination(order.path, ifTaken: .number), cancellation: cancellation,
          progress: progress)
        if order.options != ExportOptions() {
          result.notices.insert("the export options do not apply to a board", at: 0)
        }
        return [result]
      }
    case .clip(let edit):
      enqueue { cancellation, progress in
        guard let source else { throw Failure.cancelled }
        // The window may have gone on to another file, and dropped its own scan of this one.
        let index = try source.exactIndex(cancellation: cancellation)
        let request = order.request(for: edit.composition(in: index.frames))
        return try exportCut(
          of: source.file, index: index, request: request, prepared: prepared, cancellation: cancellation,
          progress: progress)
      }
    }
  }

  private func enqueue(_ work: @escaping Export) {
    exports.append((work, Cancellation()))
    if exports.count == 1 { startFirstExport() }
  }

  private func startFirstExport() {
    guard let first = exports.first else { return }
    // At low priority, so that the picture keeps up with the pointer meanwhile.
    startThread(named: "export", priority: .low) { [inbox] in
      var reported = 0.0
      let result = Result {
        try first.cancellation.check()
        let results = try first.work(first.cancellation) { progress in
          guard abs(progress - reported) >= 0.01 else { return }
          reported = progress
          inbox.post(.writer(.exportProgressed(progress)))
        }
        var seen: Set<String> = []
        return ExportReport(
          paths: results.map(\.path.absolute), bytes: results.compactMap(\.path.fileSize).reduce(0, +),
          notices: results.flatMap(\.notices).filter { seen.insert($0).inserted })
      }
      inbox.post(.writer(.exportEnded(result.mapError { Failure($0) })))
    }
  }

  // MARK: Saves

  func saveStill(_ frame: Int, of source: IndexedFile, crop: PixelRect?, in folder: FilePath) {
    let name = source.file.path.local.name.addingToStem("-frame-\(frame)", extension: "png")
    let cancellation = source.file.path.isURL ? slowSaves : quickSaves
    save("The frame", to: folder.appending(name)) { destination in
      try cancellation.check()
      return try exportStill(
        of: source.file.interruptible(by: cancellation), index: source.index, frame: frame, crop: crop, to: destination,
        cancellation: cancellation)
    }
  }

  func saveList(_ composition: Composition, of source: IndexedFile, in folder: FilePath) {
    let name = source.file.path.local.name.addingToStem("-ranges", extension: "csv")
    save("The list", to: folder.appending(name)) { destination in
      let ranges = composition.segments.map { ($0.selection, $0.name) }
      let list = RangeList.csv(of: ranges, in: source.index.isEstimate ? nil : source.index.frames)
      return try exportBytes(list, to: destination, protecting: source.file.source)
    }
  }

  private func save(_ what: String, to path: FilePath, write: @escaping @Sendable (Destination) throws -> FilePath) {
    let refusal = "\(what) was not saved"
    guard waitingSaves.count < Self.mostWaitingSaves else {
      let cause = "\(path): \(Self.mostWaitingSaves) other files are still waiting to be saved"
      return inbox.post(.problem(Notice(refusal, details: [cause], isProblem: true)))
    }
    waitingSaves.append { [inbox] in
      do {
        let written = try write(Destination(path, ifTaken: .number))
        inbox.post(.writer(.saveEnded(Notice("Saved \(written.name)", details: ["in \(written.absolute.folder)"]))))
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
    startThread(named: "save", priority: .low, waitingSaves.removeFirst())
  }
}

extension BoardCell {
  /// What was cropped away from its file stays out of the split screen too. It waits for the disk.
  fileprivate init(_ clip: BoardClip, store: RangeStore?, cancellation: Cancellation) {
    self.init(path: clip.path, spans: clip.spans ?? [], isMuted: clip.isMuted)
    guard let store, let source = try? SourceFile(clip.path, cancellation: cancellation) else { return }
    _ = store.load(for: source)
    crop = store.loadedChoices(of: clip.path).options.crop
  }
}

extension ExportOrder {
  func request(for composition: Composition) -> ExportRequest {
    ExportRequest(composition, to: Destination(path, ifTaken: .number), options: options)
  }
}

extension FilePath {
  fileprivate var absolute: FilePath { isAbsolute ? self : folder.resolved?.appending(name) ?? self }
}
