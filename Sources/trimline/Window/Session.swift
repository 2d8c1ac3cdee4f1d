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
    case load(LoadEvent, stored: [RangeSketch], number: Int)
    case aboutFile(EditorEvent, number: Int)
    case waveform(Waveform, track: Int, number: Int)
    case picture(PictureEvent, number: Int)
    case sound(SoundEvent)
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
  private let options: WindowOptions
  private let writer: FileWriter
  private let browser: BrowserWorkers
  private let board: BoardWorkers
  private let forecaster: Forecaster
  private let store: RangeStore?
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
    (writer, forecaster) = (FileWriter(inbox: inbox), Forecaster(inbox: inbox))
    store =
      options.storesRanges
      ? RangeStore { [inbox] in
        Console.warn($0.description)
        inbox.post(.editor(.noticed(Notice("Ranges are not remembered", details: [$0.description], isProblem: true))))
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

  /// Whether the picture has yet to catch up with the playhead.
  var isAwaitingPicture: Bool { open.map { $0.demand.frame != shown?.frame } ?? false }

  /// Whether everything on screen is as good as it will get.
  var isSettled: Bool {
    guard let open, fonts != nil, !isAwaitingPicture, !open.index.isEstimate || open.file.path.isURL else {
      return false
    }
    if open.waveform != nil, pictures.waveform?.end ?? .zero < open.index.frames.duration { return false }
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
    board.update(&pictures, for: editor)
    forecaster.want(editor.exportDraft, of: open)
    readWaveformIfDue()
    guard let demand = PictureDemand(editor, thumbnails: pictures.thumbnails) else { return }
    if demand.isPreview, pictures.preview == nil { pictures.preview = pictures.main }
    if demand.size != open?.demand.size { shown = nil }
    open?.want(demand, sound: SoundRun(editor), gain: editor.sound.gain)
  }

  func cancelExports() { writer.cancelExports(includingWaiting: true) }

  /// Blocks, so it is for the last moment before the program ends.
  func finishTakesAndRanges() {
    board.finish()
    store?.waitUntilSaved()
  }

  /// Not before the first picture, and not where it would mean downloading the whole file.
  private func readWaveformIfDue() {
    guard let open, let track = editor.clip?.soundTrack, open.waveform?.track != track, pictures.main != nil,
      open.file.soundTracks.indices.contains(track), !open.index.isEstimate, !open.file.path.isURL
    else { return }
    let maker = WaveformMaker(file: open.file, index: open.index, track: open.file.soundTracks[track]) {
      [inbox, loadNumber] in inbox.post(.waveform($0, track: track, number: loadNumber))
    }
    self.open?.waveform = (track, maker)
  }

  private func perform(_ effect: Effect) {
    let folder = editor.clip?.info.output.folder
    switch effect {
    case .load(let path):
      (open, shown) = (nil, nil)
      (pictures.main, pictures.preview, pictures.waveform, pictures.thumbnails) = (nil, nil, nil, Thumbnails())
      loadNumber += 1
      engineNumber += 1
      loader = path.map { path in
        FileLoader(path) { [inbox, store, loadNumber] event in
          let stored = if case .opened = event { store?.load(for: path) ?? [] } else { [RangeSketch]() }
          inbox.post(.load(event, stored: stored, number: loadNumber))
        }
      }
    case .export(let order):
      writer.export(order, of: open)
    case .saveStill(let frame):
      if let open, let folder { writer.saveStill(frame, of: open.file, index: open.index, in: folder) }
    case .saveRangeList(let ranges):
      if let open, let folder { writer.saveList(ranges, of: open.file, index: open.index, in: folder) }
    case .storeRanges(let ranges, let path): store?.save(ranges, of: path)
    case .recallRanges(let path, let cell):
      startThread(named: "ranges") { [inbox, store] in
        inbox.post(.editor(.board(.learned(cell, path, .ranges(store?.load(for: path) ?? [])))))
      }
    case .take(let action): board.perform(action, for: editor)
    case .readRangeList(let path):
      startThread(named: "list") { [inbox, loadNumber] in inbox.post(.aboutFile(.readingList(path), number: loadNumber))
      }
    case .requireIndex: loader?.requireIndex()
    case .cancelExport: writer.cancelExports(includingWaiting: false)
    case .listFolder(let folder, let kind): browser.list(kind, in: folder)
    case .report(let message): Console.warn(message)
    default: outerEffects.append(effect)
    }
  }

  private func receive(_ message: Message) {
    switch message {
    case .load(let event, let stored, let number): if number == loadNumber { receive(event, stored: stored) }
    case .aboutFile(let event, let number): if number == loadNumber { handle(event) }
    case .waveform(let waveform, let track, let number):
      if number == loadNumber, track == open?.waveform?.track { pictures.waveform = waveform }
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

  private func receive(_ event: LoadEvent, stored: [RangeSketch]) {
    switch event {
    case .opened(let file, let index):
      let info = ClipInfo(file, index: index, output: options.editor.output)
      handle(.opened(info, index.frames, isEstimate: index.isEstimate, stored: stored))
      start(file, index: index)
    case .indexed(let index):
      handle(.indexed(index.frames, notices: index.notices))
      guard let estimated = open, estimated.index.isEstimate else { return }
      pictures.thumbnails.markAllProvisional()
      start(estimated.file, index: index)
    case .progressed(let progress): handle(.indexing(progress: progress))
    case .folder(let files): handle(.foundFolder(files))
    case .failed(let failure): handle(.openFailed(failure))
    }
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
