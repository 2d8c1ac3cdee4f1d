import Drawing
import Editor
import Export
import Support
import Synchronization
import TimelineModel

/// The editor with its workers: it performs the workers' effects and feeds their results back as events.
///
/// It has no window, so that the same code can draw the demo without one. Owned by the UI thread.
final class Session {
  /// What workers send.
  enum Message: Sendable {
    case clip(ClipWorkers.Message)
    case board(BoardWorkers.Message)
    case browser(BrowserWorkers.Message)
    case writer(FileWriter.Message)
    case forecast(Forecaster.Message)
    case artwork(FontsInTransit, handles: [SelectionEdge: Bitmap])
    /// For standard error.
    case warning(String)
    /// For the window. Its details go to standard error too.
    case problem(Notice)
  }

  let inbox: Inbox<Message> = Inbox()
  let writer: FileWriter
  private(set) var editor: Editor
  private var shellEffects: [ShellEffect] = []
  private let clip: ClipWorkers
  private let board: BoardWorkers
  private let browser: BrowserWorkers
  private let forecaster: Forecaster
  let preparer: EdgePreparer = EdgePreparer()
  private let store: RangeStore?
  private let playheads: PlayheadStore?
  private var pictures: Pictures = Pictures()
  private var fonts: Fonts?
  private var hasAskedForArtwork: Bool = false
  private let clock: () -> Duration

  /// A session with its own `clock` runs in virtual time, and so is silent.
  init(options: ApplicationOptions, size: PixelSize, clock: (() -> Duration)? = nil) {
    self.clock = clock ?? { .now }
    editor = Editor(options: options.editor, size: size)
    store = RangeStore(in: options.stateFolder) { [inbox] in inbox.post(.problem($0)) }
    playheads = options.stateFolder.map { [inbox] in PlayheadStore(in: $0) { inbox.post(.warning($0)) } }
    clip = ClipWorkers(
      inbox: inbox, store: store, playheads: playheads, options: options.playback, cache: options.previewCache,
      isAudible: clock == nil)
    board = BoardWorkers(inbox: inbox, store: store, takeFolder: options.takeFolder)
    browser = BrowserWorkers(inbox: inbox)
    writer = FileWriter(inbox: inbox)
    forecaster = Forecaster(inbox: inbox)
    handle(.commanded(.open(options.editor.files)))
  }

  var frame: Frame { Frame(scene: editor.scene, pictures: pictures, fonts: fonts) }
  var isAwaitingPicture: Bool { clip.isAwaitingPicture }
  /// Whether everything on screen is as good as it will get.
  var isSettled: Bool { fonts != nil && clip.haveSettled(pictures) }

  func handle(_ event: EditorEvent) {
    let effects = editor.handle(event, at: clock())
    shellEffects += effects.forShell
    effects.forWorkers.forEach(perform)
  }

  /// Takes the workers' results in, and tells them what is wanted now.
  func exchange() {
    for message in inbox.takeAll() {
      if let event = event(for: message) { handle(event) }
    }
    if let deadline = editor.deadline, deadline <= clock() { handle(.tick) }
    let demand = editor.sheetDemand
    clip.update(&pictures, for: editor)
    board.update(&pictures, for: editor)
    browser.update(&pictures.covers, showing: demand.covers, theme: editor.context.theme)
    forecaster.want(demand.draft, of: clip.source)
    preparer.want(writer.isBusy ? nil : demand.draft ?? editor.likelyExport, of: clip.source)
    loadArtworkIfDue()
  }

  var preparedEdges: PreparedEdges? { preparer.edges(of: clip.source) }

  func takeShellEffects() -> [ShellEffect] { Swift.exchange(&shellEffects, with: []) }

  /// Unlike the Q key, it asks nobody.
  func quit() { shellEffects.append(.quit) }

  /// Blocks, so it is for the last moment before the program ends.
  func finishTakesAndRanges() {
    board.finish()
    if let effect = editor.trim.playheadStoring { perform(effect) }
    store?.waitUntilSaved()
    playheads?.waitUntilSaved()
  }

  private func perform(_ effect: WorkerEffect) {
    switch effect {
    case .load(let path): clip.load(path, pictures: &pictures)
    case .requireIndex: clip.requireIndex()
    case .export(let order): writer.export(order, of: clip.source, prepared: preparedEdges)
    case .cancelExport: writer.cancelRunningExport()
    case .saveStill(let frame, let folder):
      if let source = clip.source { writer.saveStill(frame, of: source, in: folder) }
    case .saveRangeList(let composition, let folder):
      if let source = clip.source { writer.saveList(composition, of: source, in: folder) }
    case .readRangeList(let path): clip.readRangeList(path)
    case .storeRanges(let ranges, let path): store?.save(ranges, of: path)
    case .storePlayhead(let time, let path): playheads?.save(time, of: path)
    case .examineCell(let cell, let path): board.examine(path, inCell: cell)
    case .take(let action): board.perform(action, for: editor.board)
    case .listFolder(let folder, let kind): browser.list(kind, in: folder)
    }
  }

  /// Keeps the pictures that a message brings. Nil if the editor need not hear of it.
  private func event(for message: Message) -> EditorEvent? {
    switch message {
    case .clip(let message): return clip.event(for: message, pictures: &pictures, editor: editor)
    case .board(let message): return board.event(for: message)
    case .browser(let message): return browser.event(for: message, covers: &pictures.covers)
    case .writer(let message): return writer.event(for: message)
    case .forecast(let message): return forecaster.event(for: message, watermark: &pictures.watermark)
    case .artwork(let loaded, let handles):
      fonts = loaded.take()
      pictures.handles = handles
      return nil
    case .warning(let line):
      shellEffects.append(.report(line))
      return nil
    case .problem(let notice):
      shellEffects += notice.details.map(ShellEffect.report)
      return .noticed(notice)
    }
  }

  /// Loads the fonts and the theme's pictures in the background, once that cannot delay the first frame.
  private func loadArtworkIfDue() {
    guard !hasAskedForArtwork, !isFirstFrameImminent else { return }
    hasAskedForArtwork = true
    startThread(named: "artwork") { [inbox, theme = editor.context.theme] in
      let handles = theme.handlePictures.compactMapValues { path in
        do { return try Bitmap.handle(from: path, theme: theme) } catch { inbox.post(.warning("\(error)")) }
        return nil
      }
      inbox.post(.artwork(FontsInTransit(Fonts(theme: theme)), handles: handles))
    }
  }

  /// Not if a seek comes first, or there are words to show meanwhile.
  private var isFirstFrameImminent: Bool {
    guard pictures.main == nil, case .trim(let trim) = editor.screen else { return false }
    if let clip = trim.clip { return clip.timeline.frame == 0 }
    return if case .trim(let scene) = editor.scene.screen { scene.stage.placard == nil } else { false }
  }
}

/// Carries the fonts from the thread that loaded them to the UI thread. Only one thread at a time may use them.
final class FontsInTransit: Sendable {
  private let fonts: Mutex<Fonts?>

  init(_ fonts: sending Fonts) { self.fonts = Mutex(fonts) }

  func take() -> Fonts? {
    fonts.withLock { held in
      let taken = held
      held = nil
      return taken
    }
  }
}
