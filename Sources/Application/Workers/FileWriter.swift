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
  private typealias Export = @Sendable (Cancellation, _ progress: (Double) -> Void) throws -> [Written]

  private static let mostRunningSaves: Int = 3
  private static let mostWaitingSaves: Int = 32

  private let inbox: Inbox<Session.Message>
  private let store: RangeStore?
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

  init(inbox: Inbox<Session.Message>, store: RangeStore?, cache: PreviewCache? = nil) {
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

  /// `sources` are the open clip's files, which a board and a reel do not need.
  func export(_ order: ExportOrder, of sources: [IndexedFile?], prepared: PreparedEdges?) {
    switch order.subject {
    case .board(let clips, let columns):
      enqueue { [store, cache] cancellation, progress in
        let cells = try clips.map { try $0.map { try BoardCell($0, store: store, cancellation: cancellation) } }
        var result = try exportBoard(
          cells, columns: columns, to: Destination(order.path, ifTaken: .number), cache: cache,
          cancellation: cancellation,
          progress: progress)
        if order.options != ExportOptions() {
          result.notices.insert("the export options do not apply to a board", at: 0)
        }
        return [(result.path, result.notices)]
      }
    case .reel(let files):
      enqueue { [store, cache] cancellation, progress in
        try Reel(files, store: store, cache: cache, cancellation: cancellation).export(order, progress: progress)
          .map { ($0.path, $0.notices) }
      }
    case .edit(let edit):
      enqueue { cancellation, _ in
        [try writeEdit(edit, files: sources, to: Destination(order.path, ifTaken: .number), cancellation: cancellation)]
      }
    case .clip(let edit):
      enqueue { cancellation, progress in
        // The window may have gone on to another file, and dropped its own scan of this one.
        let files = try sources.filled.map {
          IndexedFile(file: $0.file, index: try $0.exactIndex(cancellation: cancellation))
        }
        guard let request = order.request(for: edit, of: files) else { throw Failure.cancelled }
        return try order.subtitles.exportCut(
          of: files, request: request, prepared: prepared, cancellation: cancellation, progress: progress
        ).map { ($0.path, $0.notices) }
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

  func saveStill(_ still: Still, of source: IndexedFile, in folder: FilePath) {
    let name = source.file.path.local.name.addingToStem("-frame-\(still.frame)", extension: "png")
    let cancellation = source.file.path.isURL ? slowSaves : quickSaves
    save("The frame", to: folder.appending(name)) { destination in
      try cancellation.check()
      return try exportStill(
        of: source.file.interruptible(by: cancellation), index: source.index, frame: still.frame, crop: still.crop,
        boxes: still.boxes, to: destination,
        cancellation: cancellation)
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

  func saveEdit(_ edit: Edit, of sources: [IndexedFile?], to path: FilePath, replacing: Bool) {
    save("The edit", to: path) { [inbox, quickSaves] numbered in
      let destination = replacing ? Destination(path, ifTaken: .replace) : numbered
      let written = try writeEdit(edit, files: sources, to: destination, cancellation: quickSaves)
      if EditFormat(naming: path) == .trimline { inbox.post(.editSaved(written.path, edit)) }
      return (written.path, written.notices)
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
    startThread(named: "save", priority: .low, waitingSaves.removeFirst())
  }
}

extension BoardCell {
  /// What was cropped away from its file stays out of the split screen too. It waits for the disk.
  fileprivate init(_ clip: BoardClip, store: RangeStore?, cancellation: Cancellation) throws {
    self.init(path: clip.path, spans: clip.spans ?? [], isMuted: clip.isMuted)
    guard let store, let source = try? SourceFile(clip.path, cancellation: cancellation) else { return }
    guard store.loadMarks(for: source).effects.spans.allSatisfy({ $0.kind.box == nil }) else {
      throw Failure(clip.path, "has a hidden part, which a split screen would show; export it first, and use that")
    }
    crop = store.loadedChoices(of: clip.path).options.crop
  }
}

extension ExportOrder {
  /// Nil if no file is open. It may wait for the disk.
  func request(for edit: ClipEdit, of files: [IndexedFile]) -> ExportRequest? {
    guard let frames = files.first?.index.frames else { return nil }
    var request = ExportRequest(edit.composition(in: frames), to: Destination(path, ifTaken: .number), options: options)
    request.burnedSubtitles = subtitles.burnedScripts(for: files)
    return request
  }
}

extension FilePath {
  fileprivate var absolute: FilePath { isAbsolute ? self : folder.resolved?.appending(name) ?? self }
}
