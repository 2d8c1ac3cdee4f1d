import GestureModel
import Support
import TimelineModel

/// The whole state of the window. Events go in and effects come out; it reads no clock and touches no file.
///
/// Owned by the UI thread. What to draw, decode and sound is derived from it after each event.
package struct Editor: Sendable {
  package enum Status: Sendable {
    case empty
    case loading(progress: Double?)
    case ready
    case failed(String)
  }

  package let options: EditorOptions
  package internal(set) var status: Status = .empty
  package internal(set) var clip: Clip?
  package internal(set) var queue: PlayQueue = PlayQueue()
  package internal(set) var transport: Transport
  package internal(set) var exports: ExportQueue = ExportQueue()
  package internal(set) var look: Look
  package internal(set) var sound: SoundLevel
  package internal(set) var layout: Layout
  package internal(set) var isFullscreen: Bool = false
  package internal(set) var interaction: Interaction = .none
  package internal(set) var sheet: Sheet?
  package internal(set) var board: Board
  package internal(set) var feed: Feed
  /// While it is shown, no clip is open.
  package internal(set) var showsBoard: Bool

  var recognizer: GestureRecognizer = GestureRecognizer()
  var chrome: Chrome = Chrome()
  var timeEntry: TimeEntry?
  /// The export sheet's contents, which last as long as the file is open.
  var form: ExportForm?
  /// The modifier keys held at the last pointer event.
  var heldKeys: Modifiers = []
  /// The overlay as it last was, kept while it fades out.
  var lastRewind: RewindRuler?
  var hasOpenedAnything: Bool = false
  var trimPlace: TrimPlace?
  /// The cell whose file the trim view has open.
  var trimmed: (cell: Int, path: FilePath)?
  /// A list of ranges that was dropped while its video was still loading.
  var waitingList: FilePath?
  var lastCellClick: (cell: Int, time: Duration)?
  /// Where the playhead goes in the file that is loading.
  var resumeTime: Time?
  /// Where to look for another file if the one that is loading turns out bad.
  var skipDirection: Int = 1
  /// The time of the event being handled.
  var now: Duration = .zero
  var effects: [Effect] = []

  package init(options: EditorOptions, size: PixelSize) {
    self.options = options
    (look, sound, transport) = (options.look, options.sound, Transport(rate: options.rate))
    (board, showsBoard) = (Board(grid: options.board ?? .usual), options.board != nil)
    feed = Feed(source: options.source, recordsSound: options.recordsSound)
    layout = Layout(size: size, theme: options.theme)
    arrange()
  }

  package var theme: Theme { options.theme }

  var isLoading: Bool {
    if case .loading = status { true } else { false }
  }

  package mutating func handle(_ event: EditorEvent, at now: Duration) -> [Effect] {
    let elapsed = now - self.now
    self.now = now
    noteActivity()
    advancePlayback()
    advanceEdgeScroll(by: elapsed)
    apply(event)
    if let deadline = recognizer.deadline, deadline <= now { recognize(.tick) }
    startRunIfCued()
    storeRangesIfDue()
    if layout.sidebar != sidebar { arrange() }
    settleChrome()
    defer { effects = [] }
    return effects
  }

  /// When `.tick` is next due. Nil while nothing moves, so that an idle window never wakes.
  package var deadline: Duration? {
    let isAnimating = chrome.isFading(at: now) || clip?.timeline.isEdgeScrolling == true
    return [recognizer.deadline, playbackDeadline, chromeDeadline, isAnimating ? now + Self.animationStep : nil]
      .compactMap(\.self).min()
  }

  static let animationStep: Duration = .microseconds(16_667)

  private mutating func apply(_ event: EditorEvent) {
    switch event {
    case .pointer(let event, let held):
      heldKeys = held
      handlePointer(event)
    case .pointerLeft: chrome.pointer = nil
    case .scrolled(let dx, let dy, let point, let modifiers): scroll(dx: dx, dy: dy, at: point, modifiers: modifiers)
    case .keyPressed(let chord, let text): handleKey(chord, text: text)
    case .dropped(let paths, let point): drop(paths, at: point)
    case .commanded(let command): perform(command)
    case .resized(let size): arrange(size: size)
    case .fullscreenChanged(let isOn):
      isFullscreen = isOn
      arrange()
    case .tick: break
    case .opened(let info, let index, let isEstimate, let stored):
      adopt(info, index: index, isEstimate: isEstimate, stored: stored)
    case .rangesRead(let ranges, let notices): adoptList(ranges, notices: notices)
    case .indexing(let progress): showIndexing(progress)
    case .indexed(let index, let notices): refine(index, notices: notices)
    case .foundFolder(let files): expandFolder(into: files)
    case .openFailed(let failure): giveUpOnFile(failure)
    case .pictureShown(let frame, let aspect):
      clip?.shownFrame = frame
      guard let shape = clip?.info.aspect, abs(shape / aspect - 1) > 0.002 else { return }
      clip?.info.aspect = aspect
      arrange()
    case .soundMeasured(let run, let epoch): transport.correct(run: run, epoch: epoch)
    case .exportProgressed(let progress): exports.advance(to: progress)
    case .exportEnded(let result): exportEnded(result)
    case .forecast(let order, let result): if order == exportDraft { form?.forecast = (order, result) }
    case .board(let event): send(event)
    case .cellHoldsFolder(let cell, let folder, let files): expandFolder(folder, inCell: cell, into: files)
    case .takeEnded(let path, let notices, let failure): endTake(path: path, notices: notices, failure: failure)
    case .feedTroubled(let trouble):
      if board.showsSource { feed.trouble = trouble }
      if case .failed(let failure) = trouble { effects.append(.report(failure.description)) }
      arrange()
    case .noticed(let notice): show(notice)
    case .captioned(let words): chrome.caption = words
    case .folderListed(let folder, let listing): showListing(of: folder, listing)
    }
  }

  /// Lays the window out again, and hands the models their new sizes.
  mutating func arrange(size: PixelSize? = nil) {
    layout = Layout(
      size: size ?? layout.size, theme: theme, clip: clip, fit: look.fit, isFullscreen: isFullscreen,
      isLoading: isLoading, sidebar: sidebar, board: showsBoard ? (board, feed) : nil)
    recognizer.configuration = layout.gestureConfiguration
    guard let configuration = clip.map({ layout.timelineConfiguration(from: $0.timeline.configuration) }) else {
      return
    }
    editTimeline { $0.configure(configuration) }
  }

  /// The one way to change the timeline, so that playback and observers always hear of it.
  mutating func editTimeline(_ change: (inout TrimTimeline) -> [TimelineChange]) {
    guard var timeline = clip?.timeline else { return }
    let before = timeline.ranges
    let changes = change(&timeline)
    clip?.timeline = timeline
    if timeline.ranges != before {
      clip?.isEdited = true
      clip?.hasUnstoredEdit = true
      transport.cue()
    }
    for change in changes {
      switch change {
      case .selectionChanged(let start, let end):
        effects.append(.announce(.selectionChanged(start: start, end: end)))
      case .rangesChanged:
        effects.append(.announce(.rangesChanged))
      case .timeChanged:
        clip?.hasMoved = true
        transport.cue()
      case .dragEnded:
        effects.append(.announce(.dragEnded))
      }
    }
  }
}
