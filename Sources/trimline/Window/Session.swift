import Drawing
import Editor
import Export
import Media
import Playback
import Support
import TimelineModel

/// The editor with its workers: it performs the editor's effects and feeds their results back as events.
///
/// It has no window, so that the same code can render a demo without one. Owned by the UI thread.
final class Session {
  /// What workers send. Numbers tell the results of an earlier file or index from the current ones.
  enum Message: Sendable {
    case load(LoadEvent, number: Int)
    case picture(PictureEvent, number: Int)
    case sound(SoundEvent)
    case artwork(Fonts, handles: [SelectionEdge: Bitmap])
    case cover(FilePath, Bitmap)
    case editor(EditorEvent)
    /// A file has been written or given up.
    case written(EditorEvent)
  }

  let inbox: Inbox<Message> = Inbox()
  private(set) var editor: Editor
  /// The effects that concern the window or the socket, for the owner to take.
  var outerEffects: [Effect] = []
  private let options: WindowOptions
  private let writer: FileWriter
  private let browser: BrowserWorkers
  private var pictures: Pictures = Pictures()
  private var fonts: Fonts?
  private var hasAskedForArtwork: Bool = false
  private var loader: FileLoader?
  private var open: OpenFile?
  private var loadNumber: Int = 0
  private var engineNumber: Int = 0
  private var lastSoundFailure: Failure?
  /// The frame whose picture came last, and whether that was the best there can be.
  private var shown: (frame: Int, isFinal: Bool)?
  private let clock: () -> Duration
  private let isAudible: Bool

  /// A session with its own `clock` runs in virtual time, and so is silent.
  init(options: WindowOptions, size: PixelSize, clock: (() -> Duration)? = nil) {
    (self.options, self.clock, isAudible) = (options, clock ?? { .now }, clock == nil)
    editor = Editor(options: options.editor, size: size)
    writer = FileWriter(inbox: inbox, output: options.output, mode: options.cutMode)
    browser = BrowserWorkers(inbox: inbox)
    handle(.commanded(.open(options.editor.files)))
  }

  /// Loads the fonts and the theme's pictures in the background, once that cannot delay the first frame.
  private func loadArtworkIfDue() {
    guard !hasAskedForArtwork,
      pictures.main != nil || editor.clip.map({ $0.timeline.frame > 0 }) ?? (editor.scene.stage.placard != nil)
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

  /// Whether the picture has yet to catch up with the playhead.
  var isAwaitingPicture: Bool { open.map { $0.demand.frame != shown?.frame } ?? false }

  /// Whether everything on screen is as good as it will get.
  var isSettled: Bool {
    guard let open, fonts != nil, !isAwaitingPicture, !open.index.isEstimate || open.file.path.isURL else {
      return false
    }
    // Playing backwards shows only small copies, and a file on a server may never get all its thumbnails.
    return (shown?.isFinal == true || open.demand.rate < 0) && (open.demand.thumbnails.isEmpty || open.file.path.isURL)
  }

  func handle(_ event: EditorEvent) {
    for effect in editor.handle(event, at: clock()) { perform(effect) }
  }

  /// Takes the workers' results in, and tells them what is wanted now.
  func exchange() {
    for message in inbox.takeAll() { receive(message) }
    if let deadline = editor.deadline, deadline <= clock() { handle(.tick) }
    loadArtworkIfDue()
    if !editor.showsRewind { pictures.preview = nil }
    browser.update(covers: &pictures.covers, for: editor)
    guard let demand = PictureDemand(editor, thumbnails: pictures.thumbnails) else { return }
    if demand.isPreview, pictures.preview == nil { pictures.preview = pictures.main }
    if demand.size != open?.demand.size { shown = nil }
    open?.want(demand, sound: SoundRun(editor), gain: editor.sound.gain)
  }

  func cancelWriting() { writer.cancel() }

  private func perform(_ effect: Effect) {
    switch effect {
    case .load(let path):
      (open, shown) = (nil, nil)
      (pictures.main, pictures.preview, pictures.thumbnails) = (nil, nil, Thumbnails())
      loadNumber += 1
      engineNumber += 1
      loader = path.map { FileLoader($0) { [inbox, loadNumber] in inbox.post(.load($0, number: loadNumber)) } }
    case .export(let selection, let path):
      if let open { writer.export(selection, of: open.file, index: open.index, to: path) }
    case .saveStill(let frame):
      if let open { writer.saveStill(frame, of: open.file, index: open.index) }
    case .requireIndex: loader?.requireIndex()
    case .cancelExport: writer.cancel()
    case .listFolder(let folder): browser.list(folder)
    case .report(let message): Console.warn(message)
    default: outerEffects.append(effect)
    }
  }

  private func receive(_ message: Message) {
    switch message {
    case .load(let event, let number): if number == loadNumber { receive(event) }
    case .picture(let event, let number): if number == engineNumber { receive(event) }
    case .sound(.measured(let run, let epoch)):
      lastSoundFailure = nil
      handle(.soundMeasured(run: run, epoch: epoch))
    case .sound(.failed(let failure)):
      // Said once, however often the sound is tried again.
      guard lastSoundFailure == nil else { return }
      lastSoundFailure = failure
      Console.warn(failure.description)
      handle(.noticed(Notice("Playing without sound", details: [failure.description], isProblem: true)))
    case .artwork(let loaded, let handles): (fonts, pictures.handles) = (loaded, handles)
    case .cover(let path, let bitmap): pictures.covers[path] = bitmap
    case .editor(let event): handle(event)
    case .written(let event):
      writer.finishedOne()
      handle(event)
    }
  }

  private func receive(_ event: LoadEvent) {
    switch event {
    case .opened(let file, let index):
      handle(.opened(ClipInfo(file, index: index), index.frames, isEstimate: index.isEstimate))
      start(file, index: index)
    case .indexed(let index):
      handle(.indexed(index.frames, notices: index.notices), afterStarting: index)
    case .progressed(let progress): handle(.indexing(progress: progress))
    case .folder(let files): handle(.foundFolder(files))
    case .failed(let failure): handle(.openFailed(failure))
    }
  }

  /// An export that waited for the index must find it in place.
  private func handle(_ event: EditorEvent, afterStarting index: VideoIndex) {
    let effects = editor.handle(event, at: clock())
    if let estimated = open, estimated.index.isEstimate {
      pictures.thumbnails.markAllProvisional()
      start(estimated.file, index: index)
    }
    for effect in effects { perform(effect) }
  }

  private func receive(_ event: PictureEvent) {
    switch event {
    case .picture(let picture):
      if picture.isPreview { pictures.preview = picture.bitmap } else { pictures.main = picture.bitmap }
      guard picture.fidelity > .nearby else { return }
      shown = (picture.frame, picture.fidelity >= .quick)
      if !picture.isPreview { handle(.pictureShown(frame: picture.frame, aspect: picture.aspect)) }
    case .thumbnail(let frame, let bitmap):
      pictures.thumbnails.insert(bitmap, frame: frame, inUse: editor.thumbnailFrames)
    case .failed(let failure):
      handle(.openFailed(failure))
    }
  }

  private func start(_ file: MediaFile, index: VideoIndex) {
    guard let demand = PictureDemand(editor, thumbnails: pictures.thumbnails) else { return }
    engineNumber += 1
    let engine = PictureEngine(file: file, index: index, demand: demand, cacheBytes: options.cacheBytes) {
      [inbox, engineNumber] in
      inbox.post(.picture($0, number: engineNumber))
    }
    let sound =
      isAudible && !file.soundTracks.isEmpty
      ? SoundPlayer(file: file, index: index) { [inbox] in inbox.post(.sound($0)) } : nil
    open = OpenFile(file: file, index: index, engine: engine, sound: sound, demand: demand)
  }
}
