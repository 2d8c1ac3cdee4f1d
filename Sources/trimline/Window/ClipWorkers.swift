import Application
import Drawing
import EditModel
import Editor
import Media
import Playback
import Support
import TimelineModel

/// Loads the file of the trim view, and keeps its pictures and sound in step with the editor. Owned by the UI thread.
final class ClipWorkers {
  /// Numbers tell the results of an earlier file or index from the current ones.
  enum Message: Sendable {
    case load(LoadEvent, stored: [RangeSketch], file: Int)
    case list(EditorEvent, file: Int)
    case waveform(Waveform, track: Int, file: Int)
    case picture(PictureEvent, engine: Int)
    case sound(SoundEvent)
  }

  private(set) var open: OpenFile?
  private let inbox: Inbox<Session.Message>
  private let cacheBytes: Int
  private let isAudible: Bool
  private var loader: FileLoader?
  /// What the next `update` starts the picture and the sound on.
  private var loaded: (file: MediaFile, index: VideoIndex)?
  private var fileNumber: Int = 0
  private var engineNumber: Int = 0
  private var hasSoundFailed: Bool = false
  /// The frame whose picture came last, and whether that was the best there can be.
  private var shown: (frame: Int, isFinal: Bool)?

  init(inbox: Inbox<Session.Message>, cacheBytes: Int, isAudible: Bool) {
    (self.inbox, self.cacheBytes, self.isAudible) = (inbox, cacheBytes, isAudible)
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
  func load(_ path: FilePath?, store: RangeStore?, pictures: inout Pictures) {
    (open, loaded, shown) = (nil, nil, nil)
    (pictures.main, pictures.preview, pictures.waveform, pictures.thumbnails) = (nil, nil, nil, Thumbnails())
    (fileNumber, engineNumber) = (fileNumber + 1, engineNumber + 1)
    loader = path.map { path in
      FileLoader(path) { [inbox, fileNumber] event in
        let stored =
          if case .opened(let file, _) = event { store?.load(for: file.source) ?? [] } else { [RangeSketch]() }
        inbox.post(.clip(.load(event, stored: stored, file: fileNumber)))
        if case .folder(_, let notice?) = event { inbox.post(folderNotice: notice) }
      }
    }
  }

  func requireIndex() { loader?.requireIndex() }

  func readRangeList(_ path: FilePath) {
    startThread(named: "list") { [inbox, fileNumber] in inbox.post(.clip(.list(.readingList(path), file: fileNumber))) }
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    if !editor.showsRewind { pictures.preview = nil }
    guard let demand = PictureDemand(editor, thumbnails: pictures.thumbnails) else { return }
    if let (file, index) = loaded.take() { start(file, index: index, demand: demand) }
    if demand.isPreview, pictures.preview == nil { pictures.preview = pictures.main }
    if demand.size != open?.demand.size { shown = nil }
    open?.want(demand, sound: SoundRun(editor), gain: editor.sound.gain)
    if pictures.main != nil, let track = editor.clip?.soundTrack { readWaveform(of: track) }
  }

  /// Keeps the pictures that a message brings. Nil if the editor need not hear of it.
  func event(for message: Message, pictures: inout Pictures, editor: Editor) -> EditorEvent? {
    switch message {
    case .load(let event, let stored, fileNumber):
      if case .indexed = event, open?.index.isEstimate == true { pictures.thumbnails.markAllProvisional() }
      return self.event(for: event, stored: stored, output: editor.options.output)
    case .list(let event, fileNumber): return event
    case .waveform(let waveform, open?.waveform?.track, fileNumber): pictures.waveform = waveform
    case .picture(.picture(let picture), engineNumber):
      if picture.isPreview { pictures.preview = picture.bitmap } else { pictures.main = picture.bitmap }
      guard picture.fidelity > .nearby else { break }
      shown = (picture.frame, picture.fidelity >= .quick)
      if !picture.isPreview { return .pictureShown(frame: picture.frame, aspect: picture.aspect) }
    case .picture(.thumbnail(let frame, let bitmap), engineNumber):
      pictures.thumbnails.insert(bitmap, frame: frame, inUse: editor.thumbnailFrames)
    case .picture(.failed(let failure), engineNumber): return .openFailed(failure)
    case .sound(.measured(let run, let epoch)):
      hasSoundFailed = false
      return .soundMeasured(run: run, epoch: epoch)
    case .sound(.failed(let failure)) where !hasSoundFailed:
      // Said once, however often the sound is tried again.
      hasSoundFailed = true
      Console.warn(failure.description)
      return .noticed(Notice("Playing without sound", details: [failure.description], isProblem: true))
    default: break
    }
    return nil
  }

  private func event(for event: LoadEvent, stored: [RangeSketch], output: FilePath?) -> EditorEvent {
    switch event {
    case .opened(let file, let index):
      loaded = (file, index)
      let info = ClipInfo(file, index: index, output: output)
      return .opened(info, index.frames, isEstimate: index.isEstimate, stored: stored)
    case .indexed(let index):
      if let open, open.index.isEstimate { loaded = (open.file, index) } else { loaded?.index = index }
      return .indexed(index.frames, notices: index.notices)
    case .progressed(let progress): return .indexing(progress: progress)
    case .folder(let files, _): return .foundFolder(files)
    case .failed(let failure): return .openFailed(failure)
    }
  }

  private func start(_ file: MediaFile, index: VideoIndex, demand: PictureDemand) {
    engineNumber += 1
    let engine = PictureEngine(file: file, index: index, demand: demand, cacheBytes: cacheBytes) {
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
    let maker = WaveformMaker(file: open.file, index: open.index, track: open.file.soundTracks[track]) {
      [inbox, fileNumber] in inbox.post(.clip(.waveform($0, track: track, file: fileNumber)))
    }
    self.open?.waveform = (track, maker)
  }
}
