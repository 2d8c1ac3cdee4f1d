import Drawing
import EditModel
import Editor
import Media
import Playback
import Support
import TimelineModel

/// Loads the file of the trim screen, and keeps its pictures and sound in step with the editor. Owned by the UI thread.
final class ClipWorkers {
  /// Numbers tell the results of an earlier file or index from the current ones.
  enum Message: Sendable {
    case load(LoadEvent, stored: [RangeSketch], file: Int)
    case playhead(Time, file: Int)
    case list(EditorEvent, file: Int)
    case waveform(Waveform, track: Int, file: Int)
    case picture(PictureEvent, engine: Int)
    case sound(SoundEvent)
  }

  /// Nil until the file has opened.
  private(set) var source: IndexedFile?
  private var open: OpenFile?
  private let inbox: Inbox<Session.Message>
  private let store: RangeStore?
  private let options: PlaybackOptions
  private let cache: PreviewCache?
  private let playheads: PlayheadStore?
  private let isAudible: Bool
  private var loader: FileLoader?
  private var previews: PreviewFolder?
  /// Whether the next `update` must start the picture and the sound on `source`.
  private var needsStart: Bool = false
  private var fileNumber: Int = 0
  private var engineNumber: Int = 0
  private var hasSoundFailed: Bool = false
  /// The frame whose picture came last, and whether that was the best there can be.
  private var shown: (frame: Int, isFinal: Bool)?

  init(
    inbox: Inbox<Session.Message>, store: RangeStore?, playheads: PlayheadStore?, options: PlaybackOptions,
    cache: PreviewCache?, isAudible: Bool
  ) {
    self.store = store
    self.playheads = playheads
    self.inbox = inbox
    self.options = options
    self.cache = cache
    self.isAudible = isAudible
  }

  /// Whether the picture has yet to catch up with the playhead.
  var isAwaitingPicture: Bool { open.map { $0.demand.frame != shown?.frame } ?? false }

  /// Whether the pictures are as good as they will get.
  func haveSettled(_ pictures: Pictures) -> Bool {
    guard let open, !isAwaitingPicture, !open.index.isEstimate || open.file.path.isURL else { return false }
    if open.waveform != nil, pictures.waveform?.end ?? .zero < open.index.frames.duration { return false }
    // Playing backwards shows only small copies, and a file on a server may never get all its thumbnails.
    return (shown?.isFinal == true || open.demand.rate < 0) && (open.demand.thumbnails.isEmpty || open.file.path.isURL)
  }

  /// Nil only closes the current file.
  func load(_ path: FilePath?, pictures: inout Pictures) {
    source = nil
    open = nil
    previews = nil
    shown = nil
    pictures.main = nil
    pictures.waveform = nil
    pictures.skim = nil
    pictures.prepared = []
    pictures.thumbnails = Thumbnails()
    fileNumber += 1
    engineNumber += 1
    loader = path.map { path in
      FileLoader(path, cache: cache) { [inbox, store, playheads, fileNumber] event in
        if case .opened(let file, _, _) = event, let time = playheads?.load(for: file.source) {
          inbox.post(.clip(.playhead(time, file: fileNumber)))
        }
        let stored =
          if case .opened(let file, _, _) = event { store?.load(for: file.source) ?? [] } else { [RangeSketch]() }
        inbox.post(.clip(.load(event, stored: stored, file: fileNumber)))
        if case .folder(_, let cause?) = event { inbox.post(.problem(.folderTooLarge(cause))) }
      }
    }
  }

  func requireIndex() { loader?.requireIndex() }

  func readRangeList(_ path: FilePath) {
    startThread(named: "list") { [inbox, fileNumber] in inbox.post(.clip(.list(.readingList(path), file: fileNumber))) }
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    let trim = editor.trim
    guard let demand = PictureDemand(trim, thumbnails: pictures.thumbnails) else { return }
    if needsStart, let source { start(source.file, index: source.index, demand: demand) }
    if demand.skim == nil { pictures.skim = nil }
    if demand.size != open?.demand.size { shown = nil }
    open?.want(demand, sound: SoundDemand(trim, in: editor.context))
    if pictures.main != nil, let track = trim.clip?.soundTrack { readWaveform(of: track) }
  }

  /// Keeps the pictures that a message brings. Nil if it is stale, or the editor need not hear of it.
  func event(for message: Message, pictures: inout Pictures, editor: Editor) -> EditorEvent? {
    switch message {
    case .load(let event, let stored, let file):
      guard file == fileNumber else { return nil }
      if case .indexed = event, open?.index.isEstimate == true { pictures.thumbnails.markAllProvisional() }
      return .trim(adopt(event, stored: stored, output: editor.context.options.output))
    case .playhead(let time, let file): return file == fileNumber ? .trim(.foundPlayhead(time)) : nil
    case .list(let event, let file): return file == fileNumber ? event : nil
    case .waveform(let waveform, let track, let file):
      if file == fileNumber, track == open?.waveform?.track { pictures.waveform = waveform }
      return nil
    case .picture(let event, let engine):
      return engine == engineNumber ? adopt(event, into: &pictures, for: editor.trim).map(EditorEvent.trim) : nil
    case .sound(.measured(let run, let epoch)):
      hasSoundFailed = false
      return .trim(.soundMeasured(run: run, epoch: epoch))
    case .sound(.failed(let failure)):
      // Said once, however often the sound is tried again.
      if !hasSoundFailed {
        inbox.post(.problem(Notice("Playing without sound", details: [failure.description], isProblem: true)))
      }
      hasSoundFailed = true
      return nil
    }
  }

  private func adopt(_ event: LoadEvent, stored: [RangeSketch], output: FilePath?) -> TrimEvent {
    switch event {
    case .opened(let file, let index, let previews):
      self.previews = previews
      source = IndexedFile(file: file, index: index)
      needsStart = true
      var info = ClipInfo(file, index: index, output: output)
      info.export = store?.loadedChoices(of: file.path) ?? info.export
      return .opened(info, index.frames, isEstimate: index.isEstimate, stored: stored)
    case .indexed(let index):
      if source?.index.isEstimate == true { needsStart = true }
      source = source.map { IndexedFile(file: $0.file, index: index) }
      return .indexed(index.frames, notices: index.notices)
    case .progressed(let progress): return .indexing(progress: progress)
    case .folder(let files, _): return .foundFolder(files)
    case .failed(let failure): return .openFailed(failure)
    }
  }

  private func adopt(_ event: PictureEvent, into pictures: inout Pictures, for trim: TrimEditor) -> TrimEvent? {
    switch event {
    case .picture(let picture):
      pictures.main = picture.bitmap
      guard picture.fidelity > .nearby else { return nil }
      shown = (picture.frame, picture.fidelity >= .quick)
      return picture.isPreview ? nil : .pictureShown(frame: picture.frame, aspect: picture.aspect)
    case .thumbnail(let frame, let bitmap):
      pictures.thumbnails.insert(bitmap, frame: frame, inUse: trim.thumbnailFrames)
      return nil
    case .skim(_, let bitmap):
      if open?.demand.skim != nil { pictures.skim = bitmap }
      return nil
    case .prepared(let frames):
      guard let index = open?.index.frames else { return nil }
      pictures.prepared = frames.map { index.start(of: $0.lowerBound)..<index.start(of: $0.upperBound) }
      return nil
    case .failed(let failure): return .openFailed(failure)
    }
  }

  private func start(_ file: MediaFile, index: VideoIndex, demand: PictureDemand) {
    needsStart = false
    engineNumber += 1
    let engine = PictureEngine(file: file, index: index, demand: demand, options: options, previews: previews) {
      [inbox, engineNumber] in inbox.post(.clip(.picture($0, engine: engineNumber)))
    }
    let sound =
      isAudible && !file.soundTracks.isEmpty
      ? SoundPlayer(file: file, index: index) { [inbox] in inbox.post(.clip(.sound($0))) } : nil
    open = OpenFile(file: file, index: index, engine: engine, sound: sound, demand: demand)
  }

  /// Not where it would mean downloading the whole file.
  private func readWaveform(of track: Int) {
    guard let open, open.waveform?.track != track, open.file.soundTracks.indices.contains(track),
      !open.index.isEstimate, !open.file.path.isURL
    else { return }
    let maker = WaveformMaker(
      file: open.file, index: open.index, track: open.file.soundTracks[track], previews: previews
    ) { [inbox, fileNumber] in
      inbox.post(.clip(.waveform($0, track: track, file: fileNumber)))
    }
    self.open?.waveform = (track, maker)
  }
}
