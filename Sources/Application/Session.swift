import Drawing
import EditModel
import Editor
import Export
import GestureModel
import Media
import Support
import TimelineModel

/// The editor with its workers: it performs the workers' effects and feeds their results back as events.
///
/// It has no window, so that the same code can draw the demo without one. Owned by the UI thread.
final class Session {
  /// What workers send.
  enum Message: Sendable {
    case clip(ClipWorkers.Message)
    case comparison(ComparisonWorkers.Message)
    case board(BoardWorkers.Message)
    case browser(BrowserWorkers.Message)
    case writer(FileWriter.Message)
    case forecast(Forecaster.Message)
    case find(FindWorkers.Message)
    case follow(FollowWorker.Message)
    case sound(SoundWorkers.Message)
    case desktop(DesktopWorkers.Message)
    case artwork(FontsInTransit, handles: [SelectionEdge: Bitmap], scale: Double)
    /// For the editor, as it is.
    case event(EditorEvent)
    /// Another program wants these files opened.
    case locate([Location])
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
  private let comparison: ComparisonWorkers
  private let board: BoardWorkers
  private let browser: BrowserWorkers
  private let finder: FindWorkers
  private let follower: FollowWorker
  private let sound: SoundWorkers
  let forecaster: Forecaster
  let preparer: EdgePreparer = EdgePreparer()
  private let desktop: DesktopWorkers
  private let lookups: EditLookups
  private let store: EditStore
  private let playheads: PlayheadStore?
  private var pictures: Pictures = Pictures()
  private var fonts: Fonts?
  /// The scale at which the fonts and the handles were last asked for.
  private var artworkScale: Double?
  private let clock: () -> Duration

  /// A session with its own `clock` runs in virtual time, and so is silent.
  init(options: ApplicationOptions, size: PixelSize, clock: (() -> Duration)? = nil) {
    self.clock = clock ?? { .now }
    var editorOptions = options.editor
    editorOptions.formats = OutputFormat.all
    editor = Editor(options: editorOptions, size: size)
    store = EditStore(in: options.stateFolder) { [inbox] in inbox.post(.problem($0)) }
    playheads = options.stateFolder.map { [inbox] in PlayheadStore(in: $0) { inbox.post(.warning($0)) } }
    clip = ClipWorkers(
      inbox: inbox, store: store, playheads: playheads, options: options.playback, cache: options.previewCache,
      isAudible: clock == nil)
    comparison = ComparisonWorkers(inbox: inbox, store: store, options: options.playback, cache: options.previewCache)
    board = BoardWorkers(
      inbox: inbox, store: store, cache: options.previewCache, takeFolder: options.takeFolder,
      hidesScreen: options.hidesScreen)
    browser = BrowserWorkers(inbox: inbox, store: store, stateFolder: options.stateFolder, cache: options.previewCache)
    desktop = DesktopWorkers(inbox: inbox, options: options)
    writer = FileWriter(inbox: inbox, store: store, cache: options.previewCache)
    lookups = EditLookups(inbox: inbox, store: store)
    finder = FindWorkers(inbox: inbox)
    follower = FollowWorker(inbox: inbox)
    sound = SoundWorkers(inbox: inbox)
    forecaster = Forecaster(inbox: inbox)
    handle(.commanded(.open(options.editor.files)))
    if options.editor.compares, let second = options.editor.files.last { handle(.commanded(.compare(.file(second)))) }
  }

  var frame: Frame { Frame(scene: editor.scene, pictures: comparison.paired(pictures), fonts: fonts) }
  var isAwaitingPicture: Bool { clip.isAwaitingPicture || comparison.isAwaitingPicture }
  var decoderName: String { clip.decoderName }
  var isChangingFile: Bool { clip.isChangingFile }
  /// The video that is open behind the clip.
  var readyNext: FilePath? { clip.readyNext }
  var isAwaitingSkim: Bool { editor.trim.skim.map { $0.frame != clip.skimmedFrame } ?? false }
  /// Whether the first frame is out of the way, so that what it does not need may begin.
  var hasStarted: Bool { fonts != nil }
  /// Whether everything on screen is as good as it will get.
  var isSettled: Bool {
    fonts != nil && clip.haveSettled(pictures) && editor.trim.clip?.followingShare == nil && !sound.isBusy
  }

  func handle(_ event: EditorEvent) {
    let effects = editor.handle(event, at: clock())
    shellEffects += effects.forShell
    for effect in effects.forShell {
      switch effect {
      case .copyText, .copyFiles: desktop.cancelCopy()
      default: break
      }
    }
    effects.forWorkers.forEach(perform)
    if case .pointer(let pointer, _) = event { pointInField(after: pointer) }
  }

  /// Drops the files on the window, now if they need no looking for.
  func drop(_ locations: [Location], at point: Point?) {
    let paths = locations.compactMap(\.directPath)
    if paths.count == locations.count {
      handle(.dropped(paths, at: point))
    } else {
      desktop.locate(locations, at: point)
    }
  }

  /// Takes the workers' results in, and tells them what is wanted now.
  func exchange() {
    for message in inbox.takeAll() {
      if let event = event(for: message) { handle(event) }
    }
    for event in sound.takeEvents(for: editor.trim) {
      if case .musicOpened(let request, .success) = event { browser.note(music: request.path) }
      handle(.trim(.sound(event)))
    }
    if let deadline = editor.deadline, deadline <= clock() { handle(.tick) }
    let demand = editor.sheetDemand
    if !demand.unmeasured.isEmpty, let fonts { handle(.sheet(.wordsMeasured(fonts.widths(of: demand.unmeasured)))) }
    clip.update(&pictures, for: editor)
    comparison.update(&pictures, for: editor)
    if hasStarted { finder.update(&pictures, for: editor.trim, footage: clip.footage) }
    if hasStarted { follower.update(for: editor.trim.clip, footage: clip.footage) }
    if hasStarted { sound.update(for: editor.trim.clip, footage: clip.footage) }
    board.update(&pictures, for: editor)
    let welcome = editor.screen == .trim ? editor.trim.welcomePosters : nil
    browser.update(isWelcoming: welcome != nil)
    browser.update(&pictures.posters, showing: demand.posters ?? welcome, theme: editor.context.theme)
    let sources = clip.files
    forecaster.want(demand.draft, of: sources)
    preparer.want(writer.isBusy ? nil : demand.draft ?? editor.likelyExport, of: sources)
    desktop.check(destination: demand.destination, for: sources)
    if hasStarted, let origin = editor.trim.openOrigin { browser.note(opened: origin) }
    loadArtworkIfDue()
  }

  var preparedEdges: PreparedEdges? { preparer.edges(of: clip.files) }

  func takeShellEffects() -> [ShellEffect] { Swift.exchange(&shellEffects, with: []) }

  /// Unlike the Q key, it asks nobody.
  func quit() { shellEffects.append(.quit) }

  /// Blocks, so it is for the last moment before the program ends.
  func finishTakesAndEdits() {
    board.finish()
    if let effect = editor.trim.playheadStoring { perform(effect) }
    browser.finish()
    store.finish()
    playheads?.waitUntilSaved()
  }

  private func perform(_ effect: WorkerEffect) {
    switch effect {
    case .load(let path): clip.load(path, pictures: &pictures)
    case .join(let paths): clip.join(paths)
    case .requireIndex: clip.requireIndex()
    case .export(let order): writer.export(order, among: clip.files, prepared: preparedEdges)
    case .cancelExport: writer.cancelRunningExport()
    case .restartExport: writer.restartCancelledExport()
    case .saveStill(let still, let path, let folder):
      if let source = clip.file(at: path) { writer.saveStill(still, of: source, in: folder) }
    case .copyFrame(let still, let path): if let source = clip.file(at: path) { desktop.copyFrame(still, of: source) }
    case .openOutside(let path): desktop.open(path)
    case .showInFolder(let path): desktop.showInFolder(path)
    case .saveRangeList(let composition, let folder):
      let frames = editor.trim.clip.flatMap { $0.indexing == nil ? $0.timeline.index : nil }
      writer.saveList(composition, of: clip.files, frames: frames, in: folder)
    case .saveEdit(let edit, let origin, let path, let replacing):
      writer.saveEdit(edit, from: origin, to: path, replacing: replacing)
    case .saveOpenTimeline(let order): writer.save(order, among: clip.files)
    case .readRangeList(let path): clip.readRangeList(path, for: editor.trim.clip?.timeline.index)
    case .storeEdit(let edit, let known, let origin):
      store.store(edit, replacing: known, as: origin)
      browser.note(edited: origin)
    case .recallEdit(let origin): lookups.recall(origin)
    case .lookForJoin(let paths): lookups.lookForJoin(of: paths)
    case .lookUpEdits(let paths): lookups.lookUpEdits(of: paths)
    case .lookUpVerdicts(let paths): lookups.lookUpVerdicts(of: paths)
    case .storeVerdict(let verdict, let path): store.store(verdict, of: path)
    case .storePlayhead(let time, let path): playheads?.save(time, of: path)
    case .storeExportChoices(let choices, let path): store.store(choices, of: path)
    case .examineCell(let cell, let path): board.examine(path, inCell: cell)
    case .take(let action): board.perform(action, for: editor.board)
    case .listFolder(let folder, let kind): browser.list(kind, in: folder)
    case .listRecentFiles: browser.listRecentFiles()
    case .findNeighbour(let file, let direction): browser.findNeighbour(of: file, direction: direction)
    case .findSiblings(let file): browser.listVideos(beside: file) { .foundSiblings($0, of: file) }
    case .locate(let locations, let point): drop(locations, at: point)
    }
  }

  /// Tells the editor which character the pointer holds in a field, which takes the fonts to find out.
  private func pointInField(after event: PointerEvent) {
    func report(_ point: Point, isDrag: Bool) {
      guard let box = editor.heldField, let fonts else { return }
      handle(.fieldPointed(character: fonts.character(atX: point.x, of: box.scene, in: box.rect), isDrag: isDrag))
    }
    if case .pressed(.left, let point) = event { report(point, isDrag: false) }
    if case .moved(let point) = event { report(point, isDrag: true) }
  }

  /// Keeps the pictures that a message brings. Nil if the editor need not hear of it.
  private func event(for message: Message) -> EditorEvent? {
    switch message {
    case .clip(let message):
      let old = pictures.main
      let event = clip.event(for: message, pictures: &pictures, editor: editor)
      if case .picture(.picture(let picture), _) = message, let bitmap = pictures.main, bitmap != old {
        comparison.note(first: bitmap, frame: picture.content.frame, in: editor.trim)
      }
      return event
    case .comparison(let message): return comparison.event(for: message, pictures: &pictures, trim: editor.trim)
    case .board(let message): return board.event(for: message)
    case .browser(let message): return browser.event(for: message, posters: &pictures.posters)
    case .writer(let message): return writer.event(for: message)
    case .forecast(let message): return forecaster.event(for: message, watermark: &pictures.watermark)
    case .find(let message):
      return finder.event(for: message, round: editor.trim.findDemand.round, pictures: &pictures)
    case .follow(let message): return follower.event(for: message)
    case .sound(let message):
      sound.receive(message)
      return nil
    case .desktop(let message): return desktop.event(for: message, shellEffects: &shellEffects)
    case .event(let event): return event
    case .locate(let locations):
      drop(locations, at: nil)
      return nil
    case .artwork(let loaded, let handles, let scale):
      guard scale == artworkScale else { return nil }
      fonts = loaded.fonts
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
    guard artworkScale != editor.context.theme.scale, !isFirstFrameImminent else { return }
    artworkScale = editor.context.theme.scale
    WorkerPool.run("artwork") { [inbox, theme = editor.context.theme] in
      let handles = theme.handlePictures.compactMapValues { path in
        do { return try Bitmap.handle(from: path, theme: theme) } catch { inbox.post(.warning("\(error)")) }
        return nil
      }
      inbox.post(.artwork(FontsInTransit(fonts: Fonts(theme: theme)), handles: handles, scale: theme.scale))
    }
  }

  /// Not if a seek comes first, or there are words to show meanwhile.
  private var isFirstFrameImminent: Bool {
    guard pictures.main == nil, editor.screen == .trim else { return false }
    if let clip = editor.trim.clip { return clip.timeline.frame == 0 }
    return if case .trim(let scene) = editor.scene.screen { scene.stage.placard == nil } else { false }
  }
}

/// Carries the fonts from the thread that loaded them to the UI thread, which is then the only one that has them.
struct FontsInTransit: @unchecked Sendable {
  let fonts: Fonts
}
