import Application
import Drawing
import Editor
import Support
import TimelineModel

/// The editor with its workers: it performs the editor's effects and feeds their results back as events.
///
/// It has no window, so that the same code can render a demo without one. Owned by the UI thread.
final class Session {
  /// What workers send.
  enum Message: Sendable {
    case clip(ClipWorkers.Message)
    case artwork(Fonts, handles: [SelectionEdge: Bitmap])
    case cover(FilePath, Bitmap)
    case board(BoardWorkers.Message)
    case editor(EditorEvent)
    /// Nil if it was overtaken.
    case forecast(EditorEvent?, watermark: Bitmap?)
    case exported(Result<ExportReport, Failure>)
    case saved(Notice)
  }

  let inbox: Inbox<Message> = Inbox()
  private(set) var editor: Editor
  /// The effects that concern the window or the socket, for the owner to take.
  var outerEffects: [Effect] = []
  private let clip: ClipWorkers
  private let writer: FileWriter
  private let browser: BrowserWorkers
  private let board: BoardWorkers
  private let forecaster: Forecaster
  private let store: RangeStore?
  private var pictures: Pictures = Pictures()
  private var fonts: Fonts?
  private var hasAskedForArtwork: Bool = false
  private let clock: () -> Duration

  /// A session with its own `clock` runs in virtual time, and so is silent.
  init(options: WindowOptions, size: PixelSize, clock: (() -> Duration)? = nil) {
    self.clock = clock ?? { .now }
    clip = ClipWorkers(inbox: inbox, cacheBytes: options.cacheBytes, isAudible: clock == nil)
    editor = Editor(options: options.editor, size: size)
    (writer, forecaster) = (FileWriter(inbox: inbox), Forecaster(inbox: inbox))
    store =
      options.storesRanges
      ? RangeStore { [inbox] notice in
        notice.details.forEach(Console.warn)
        inbox.post(.editor(.noticed(notice)))
      } : nil
    (browser, board) = (BrowserWorkers(inbox: inbox), BoardWorkers(inbox: inbox, takeFolder: options.takeFolder))
    handle(.commanded(.open(options.editor.files)))
  }

  /// Loads the fonts and the theme's pictures in the background, once that cannot delay the first frame.
  private func loadArtworkIfDue() {
    guard !hasAskedForArtwork,
      pictures.main != nil || editor.showsBoard
        || editor.clip.map({ $0.timeline.frame > 0 }) ?? (editor.scene.stage.placard != nil)
    else { return }
    hasAskedForArtwork = true
    startThread(named: "artwork") { [inbox, theme = editor.theme] in
      let handles = theme.handlePictures.compactMapValues { path in
        do { return try Bitmap.handle(from: path, theme: theme) } catch { Console.warn("\(error)") }
        return nil
      }
      inbox.post(.artwork(Fonts(theme: theme), handles: handles))
    }
  }

  var frame: Frame { Frame(scene: editor.scene, pictures: pictures, fonts: fonts) }
  var isWriting: Bool { writer.isBusy }

  var isAwaitingPicture: Bool { clip.isAwaitingPicture }

  /// Whether everything on screen is as good as it will get.
  var isSettled: Bool { fonts != nil && clip.haveSettled(pictures) }

  func handle(_ event: EditorEvent) {
    for effect in editor.handle(event, at: clock()) { perform(effect) }
  }

  /// Takes the workers' results in, and tells them what is wanted now.
  func exchange() {
    for message in inbox.takeAll() { receive(message) }
    if let deadline = editor.deadline, deadline <= clock() { handle(.tick) }
    clip.update(&pictures, for: editor)
    board.update(&pictures, for: editor)
    browser.update(covers: &pictures.covers, for: editor)
    forecaster.want(editor.exportDraft, of: clip.open)
    loadArtworkIfDue()
  }

  func cancelExports() { writer.cancelExports(includingWaiting: true) }

  /// Blocks, so it is for the last moment before the program ends.
  func finishTakesAndRanges() {
    board.finish()
    store?.waitUntilSaved()
  }

  private func perform(_ effect: Effect) {
    let (open, folder) = (clip.open, editor.clip?.info.output.folder)
    switch effect {
    case .load(let path): clip.load(path, store: store, pictures: &pictures)
    case .export(let order):
      writer.export(order, of: open)
    case .saveStill(let frame):
      if let open, let folder { writer.saveStill(frame, of: open.file, index: open.index, in: folder) }
    case .saveRangeList(let ranges):
      if let open, let folder { writer.saveList(ranges, of: open.file, index: open.index, in: folder) }
    case .storeRanges(let ranges, let path): store?.save(ranges, of: path)
    case .examineCell(let cell, let path): board.examine(path, inCell: cell, store: store)
    case .take(let action): board.perform(action, for: editor)
    case .readRangeList(let path): clip.readRangeList(path)
    case .requireIndex: clip.requireIndex()
    case .cancelExport: writer.cancelExports(includingWaiting: false)
    case .listFolder(let folder, let kind): browser.list(kind, in: folder)
    case .report(let message): Console.warn(message)
    default: outerEffects.append(effect)
    }
  }

  private func receive(_ message: Message) {
    switch message {
    case .clip(let message):
      if let event = clip.event(for: message, pictures: &pictures, editor: editor) { handle(event) }
    case .artwork(let loaded, let handles): (fonts, pictures.handles) = (loaded, handles)
    case .cover(let path, let bitmap): pictures.covers[path] = bitmap
    case .board(let message): if let event = board.event(for: message) { handle(event) }
    case .editor(let event): handle(event)
    case .forecast(let event, let watermark):
      forecaster.finished()
      guard let event else { return }
      pictures.watermark = watermark
      handle(event)
    case .exported(let result):
      writer.finishedExport()
      handle(.exportEnded(result))
    case .saved(let notice):
      writer.finishedSmallJob()
      handle(.noticed(notice))
    }
  }
}
