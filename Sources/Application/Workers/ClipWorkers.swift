import Drawing
import EditModel
import Editor
import Media
import Playback
import Support
import TimelineModel

/// Keeps the pictures and the sound of the trim screen's files in step with the editor. Owned by the UI thread.
final class ClipWorkers {
  /// Numbers tell the results of an earlier clip, or of earlier footage, from the current ones.
  enum Message: Sendable {
    case sources(ClipSources.Message)
    case list(EditorEvent, clip: Int)
    case waveform(Waveform, track: Int, footage: Int)
    case picture(PictureEvent, footage: Int)
    case counterpart(FramePicture, footage: Int)
    case audio(AudioEvent)
  }

  private let sources: ClipSources
  private var open: OpenFile?
  private var painter: PicturePainter = PicturePainter()
  private var dissolver: Dissolver = Dissolver()
  private let inbox: Inbox<Session.Message>
  private let options: PlaybackOptions
  private let isAudible: Bool
  private var footageNumber: Int = 0
  private var hasAudioFailed: Bool = false
  private var hasPictureFailed: Bool = false
  /// From closing a file that was on screen until the next one has a picture.
  private(set) var isChangingFile: Bool = false
  /// The frame of the skim picture that came last.
  private(set) var skimmedFrame: Int?
  /// What decoded the picture that came last: `software`, or the name of a card's back end.
  private(set) var decoderName: String = "software"
  /// The frame whose picture came last, and whether that was the best there can be.
  private var shown: (frame: Int, isFinal: Bool)?

  init(
    inbox: Inbox<Session.Message>, store: EditStore, playheads: PlayheadStore?, options: PlaybackOptions,
    cache: PreviewCache?, isAudible: Bool
  ) {
    sources = ClipSources(inbox: inbox, store: store, playheads: playheads, cache: cache)
    self.inbox = inbox
    self.options = options
    self.isAudible = isAudible
  }

  /// Those of the clip's files that are not missing, in order.
  var files: [IndexedFile] { sources.files }
  var readyNext: FilePath? { sources.readyNext }
  /// What the pictures and the sound come from.
  var footage: Footage? { open?.footage }

  /// Whether the picture has yet to catch up with the playhead.
  var isAwaitingPicture: Bool { open.map { $0.demand.frame != shown?.frame || dissolver.isAwaitingPicture } ?? false }

  /// Whether the pictures are as good as they will get.
  func haveSettled(_ pictures: Pictures) -> Bool {
    guard let open, !isAwaitingPicture, !open.footage.isEstimate || open.footage.isRemote else { return false }
    if open.waveform != nil, pictures.waveform?.end ?? .zero < open.footage.join.index.duration { return false }
    // Playing backwards shows only small copies, and a file on a server may never get all its thumbnails.
    return (shown?.isFinal == true || open.demand.rate < 0) && (open.demand.thumbnails.isEmpty || open.footage.isRemote)
  }

  /// Nil only closes the current files.
  func load(_ path: FilePath?, pictures: inout Pictures) {
    isChangingFile = path != nil && (pictures.main != nil || isChangingFile)
    stop(&pictures)
    pictures.main = nil
    pictures.thumbnails = Thumbnails()
    sources.load(path)
  }

  func file(at path: FilePath) -> IndexedFile? { sources.open[path] }

  /// Opens these files too. The answer is `TrimEvent.joined`.
  func join(_ paths: [FilePath]) { sources.join(paths) }

  func requireIndex() { sources.requireIndex() }

  func readRangeList(_ path: FilePath, for index: FrameIndex?) {
    WorkerPool.run("list") { [inbox, number = sources.loadNumber, first = open?.footage.sources.first ?? nil] in
      inbox.post(.clip(.list(.readingList(path, for: index, of: first), clip: number)))
    }
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    defer { if open == nil || pictures.main != nil || hasPictureFailed { sources.startJoinIfWaiting() } }
    let trim = editor.trim
    guard let clip = trim.clip else { return }
    if let footage = sources.arrange(for: clip), !footage.isSame(as: open?.footage) {
      start(footage, &pictures, for: trim)
    }
    painter.follow(clip, for: trim, in: &pictures)
    guard var demand = PictureDemand(trim, thumbnails: pictures.thumbnails) else { return }
    demand.size = trim.zoomedPictureSize ?? demand.size
    demand.yieldsToExport = editor.exports.isUnderWay
    if demand.skim == nil { pictures.skim = nil }
    if demand.size != open?.demand.size { shown = nil }
    // A silent video gets its player when it gets music.
    if isAudible, clip.info.isAudible, let footage, open?.audio == nil {
      open?.audio = AudioPlayer(footage) { [inbox] in inbox.post(.clip(.audio($0))) }
    }
    open?.want(demand, audio: AudioDemand(trim, in: editor.context))
    dissolve(&pictures, for: editor)
    if pictures.main != nil { readWaveform(of: clip.audioTrack) }
    if shown?.isFinal == true { sources.prepare(next: trim.nextVideo(in: editor.context)) }
  }

  /// Keeps the pictures that a message brings. Nil if it is stale, or the editor need not hear of it.
  func event(for message: Message, pictures: inout Pictures, editor: Editor) -> EditorEvent? {
    switch message {
    case .sources(let message):
      return sources.event(for: message, output: editor.context.options.output).map(EditorEvent.trim)
    case .list(let event, let clip): return clip == sources.loadNumber ? event : nil
    case .waveform(let waveform, let track, let footage):
      if footage == footageNumber, track == open?.waveform?.track { pictures.waveform = waveform }
      return nil
    case .picture(let event, let footage):
      return footage == footageNumber ? adopt(event, into: &pictures, for: editor.trim).map(EditorEvent.trim) : nil
    case .counterpart(let picture, let footage):
      if footage == footageNumber { dissolver.add(other: picture) }
      return nil
    case .audio(.measured(let run, let epoch)):
      hasAudioFailed = false
      return .trim(.audioMeasured(run: run, epoch: epoch))
    case .audio(.failed(let failure)):
      // Said once, however often the sound is tried again.
      if !hasAudioFailed {
        inbox.post(.problem(Notice("Playing without sound", details: [failure.description], isProblem: true)))
      }
      hasAudioFailed = true
      return nil
    case .audio(.levellingFailed(let failure)):
      inbox.post(.problem(Notice("Playing at the old loudness", details: [failure.description], isProblem: true)))
      return nil
    }
  }

  private func adopt(_ event: PictureEvent, into pictures: inout Pictures, for trim: TrimEditor) -> TrimEvent? {
    // The clip may have got other files just now, in which a number means another frame.
    guard let clip = trim.clip, clip.join == open?.footage.join else { return nil }
    switch event {
    case .picture(let picture):
      pictures.main = painter.paint(picture.content, at: .main, of: clip, for: trim)
      dissolver.add(main: picture.content)
      decoderName = picture.isFromCard ? options.hardware.rawValue : "software"
      isChangingFile = false
      guard picture.fidelity > .nearby else { return nil }
      shown = (picture.frame, picture.fidelity >= .quick)
      return picture.isPreview ? nil : .pictureShown(frame: picture.frame, aspect: picture.aspect)
    case .thumbnail(let frame, let picture):
      let bitmap = painter.paint(picture, at: .thumbnail(frame), of: clip, for: trim)
      if let old = pictures.thumbnails.insert(bitmap, frame: frame, inUse: trim.thumbnailFrames) {
        painter.forget(.thumbnail(old))
      }
      return nil
    case .skim(let picture):
      skimmedFrame = picture.frame
      if open?.demand.skim != nil { pictures.skim = painter.paint(picture, at: .skim, of: clip, for: trim) }
      return nil
    case .prepared(let frames):
      guard let index = open?.footage.join.index else { return nil }
      pictures.prepared = frames.map { index.start(of: $0.lowerBound)..<index.start(of: $0.upperBound) }
      return nil
    case .unreadable(let failure):
      let notice = Notice("A file cannot be read, and shows as black", details: [failure.description], isProblem: true)
      inbox.post(.problem(notice))
      return nil
    case .failed(let failure):
      hasPictureFailed = true
      return .openFailed(failure)
    }
  }

  private func dissolve(_ pictures: inout Pictures, for editor: Editor) {
    guard let open, editor.trim.clip?.join == open.footage.join else { return }
    dissolver.update(&pictures, for: editor) { demand in
      var modest = options
      modest.memoryBytes /= 4
      // The main engine reports what cannot be read.
      return PictureEngine(open.footage, demand: demand, options: modest, lender: open.engine) {
        [inbox, footageNumber] in
        if case .picture(let picture) = $0 { inbox.post(.clip(.counterpart(picture.content, footage: footageNumber))) }
      }
    }
  }

  /// The main picture stays until there is a new one.
  private func stop(_ pictures: inout Pictures) {
    open = nil
    painter = PicturePainter()
    dissolver = Dissolver()
    pictures.dissolving = nil
    shown = nil
    hasPictureFailed = false
    footageNumber += 1
    pictures.waveform = nil
    pictures.skim = nil
    pictures.prepared = []
  }

  private func start(_ footage: Footage, _ pictures: inout Pictures, for trim: TrimEditor) {
    // An estimate's thumbnails are nearly right, but in another join a number means another frame.
    if open?.footage.isEstimate == true {
      pictures.thumbnails.markAllProvisional()
    } else {
      pictures.thumbnails = Thumbnails()
    }
    stop(&pictures)
    guard let demand = PictureDemand(trim, thumbnails: pictures.thumbnails) else { return }
    let engine = PictureEngine(footage, demand: demand, options: options) { [inbox, footageNumber] in
      inbox.post(.clip(.picture($0, footage: footageNumber)))
    }
    open = OpenFile(footage: footage, engine: engine, demand: demand)
  }

  /// Not where it would mean downloading a whole file.
  private func readWaveform(of track: Int) {
    guard let footage, open?.waveform?.track != track, footage.hasAudio, !footage.isEstimate, !footage.isRemote
    else { return }
    let maker = WaveformMaker(footage, track: track) { [inbox, footageNumber] in
      inbox.post(.clip(.waveform($0, track: track, footage: footageNumber)))
    }
    open?.waveform = (track, maker)
  }
}
