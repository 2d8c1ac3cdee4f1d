import Drawing
import EditModel
import Editor
import Formats
import Media
import Playback
import Support

/// Opens the second video of a comparison, and keeps its picture in step with the editor. Owned by the UI thread.
final class ComparisonWorkers {
  /// The number is the comparison's.
  struct Message: Sendable {
    enum Content: Sendable {
      case progressed(Double)
      case opened(Result<(IndexedFile, VideoRecord), Failure>)
      case picture(PictureEvent)
    }

    let content: Content
    let number: Int
  }

  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  private let cache: PreviewCache?
  private let options: PlaybackOptions
  private var number: Int?
  private var opener: Job<Void>?
  private var file: IndexedFile?
  private var engine: PictureEngine?
  /// Nil while no frame of it is on show.
  private var demand: PictureDemand?
  private var shownFrame: Int?
  /// The playback that `pairing` is for.
  private var run: Int?
  private var pairing: PicturePairing = PicturePairing()
  private var painter: PicturePainter = PicturePainter()

  init(inbox: Inbox<Session.Message>, store: EditStore, options: PlaybackOptions, cache: PreviewCache?) {
    self.inbox = inbox
    self.store = store
    self.options = options
    self.cache = cache
  }

  /// Whether the picture has yet to catch up with the playhead.
  var isAwaitingPicture: Bool { demand.map { $0.frame != shownFrame } ?? false }

  /// While playing, the two pictures are the newest that belong together.
  func paired(_ newest: Pictures) -> Pictures {
    guard let pair = pairing.pair else { return newest }
    var pictures = newest
    pictures.main = pair.first
    pictures.compared = pair.second
    return pictures
  }

  /// The first video has a new picture, which shows this frame.
  func note(first bitmap: Bitmap, frame: Int, in trim: TrimEditor) {
    guard run != nil, demand != nil, let clip = trim.clip else { return }
    pairing.add(first: bitmap, partner: trim.comparison?.frame(for: frame, of: clip), at: .now)
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    let trim = editor.trim
    if exchange(&number, with: trim.comparison?.number) != number { begin(trim.comparison, &pictures) }
    // A picture that was held back must not outlast a seek, nor a change of the boxes.
    if trim.player.transport.run?.number != exchange(&run, with: trim.player.transport.run?.number) || demand == nil {
      pairing = PicturePairing()
    }
    guard let file, let number, let clip = trim.comparedClip else { return }
    painter.follow(clip, for: trim, in: &pictures)
    var wanted = PictureDemand(comparedIn: trim)
    wanted?.yieldsToExport = editor.exports.isUnderWay
    guard exchange(&demand, with: wanted) != wanted, let wanted else { return }
    if let engine { return engine.want(wanted) }
    engine = PictureEngine(Footage(file), demand: wanted, options: options) { [inbox] in
      inbox.post(.comparison(Message(content: .picture($0), number: number)))
    }
  }

  /// Keeps the picture that a message brings. Nil if it is stale, or the editor need not hear of it.
  func event(for message: Message, pictures: inout Pictures, trim: TrimEditor) -> EditorEvent? {
    guard message.number == number else { return nil }
    let event: CompareEvent
    switch message.content {
    case .progressed(let share): event = .progressed(share)
    case .opened(.success(let (opened, record))):
      file = opened
      event = .opened(OpenedVideo(opened, record: record, output: nil))
    case .opened(.failure(let failure)), .picture(.failed(let failure)): event = .failed(failure)
    case .picture(.picture(let picture)):
      guard number == trim.comparison?.number, let clip = trim.comparedClip else { return nil }
      let bitmap = painter.paint(picture.content, at: .compared, of: clip, for: trim)
      pictures.compared = bitmap
      if run != nil { pairing.add(second: bitmap, frame: picture.content.frame) }
      if picture.fidelity > .nearby { shownFrame = picture.frame }
      return nil
    case .picture: return nil
    }
    return .trim(.compared(event, number: message.number))
  }

  private func begin(_ comparison: Comparison?, _ pictures: inout Pictures) {
    file = nil
    engine = nil
    demand = nil
    shownFrame = nil
    painter = PicturePainter()
    pictures.compared = nil
    opener = comparison.map { comparison in
      WorkerPool.start("load") {
        [inbox, store, cache, path = comparison.path, number = comparison.number] cancellation in
        func post(_ content: Message.Content) { inbox.post(.comparison(Message(content: content, number: number))) }
        let tried = try? openSources([path], reusing: [:], cache: cache, cancellation: cancellation) {
          post(.progressed($0))
        }
        if let result = tried?.first?.result { post(.opened(result.map { ($0, store.record(of: $0.file.source)) })) }
      }
    }
  }
}

extension PictureDemand {
  fileprivate init?(comparedIn trim: TrimEditor) {
    guard let comparison = trim.comparison, let first = trim.clip, let size = trim.comparedPictureSize,
      let frame = trim.viewedFrame.flatMap({ comparison.frame(for: $0, of: first) })
    else { return nil }
    self.init(frame: frame, size: size)
    isPreview = trim.showsRewindCard
    isDragging = trim.pointer.holdsPlayhead
    guard trim.player.transport.isPlaying, !isDragging else { return }
    rate = comparison.isExport ? trim.player.transport.rate : trim.player.shownRate
    func own(_ frames: Range<Int>) -> Range<Int>? {
      guard let start = comparison.frame(for: frames.lowerBound, of: first),
        let last = comparison.frame(for: frames.upperBound - 1, of: first)
      else { return nil }
      return start..<max(start, last) + 1
    }
    if !comparison.isExport, let ahead = trim.player.jumpAhead, let from = own(ahead.from), let to = own(ahead.to) {
      jump = Jump(from: from, to: to)
    }
  }
}
