import EditModel
import GestureModel
import Support
import TimelineModel

/// What the cells' players, the recorder and the disk report.
package enum BoardEvent: Sendable {
  case changed(Board.Event)
  case takeEnded(path: FilePath?, notices: [String], failure: Failure?)
  case foundEdit(Edit, cell: Int)
  case cellHoldsFolder(Int, FilePath, files: [FilePath])
  case feedTroubled(Feed.Trouble)
}

/// The screen that compares and records. It turns input into the events of `Board`, which holds the rules.
package struct BoardEditor: ScreenContent {
  package private(set) var board: Board
  package private(set) var feed: Feed
  package private(set) var layout: BoardLayout
  /// It acts if the button is released on it.
  private var held: BoardControl?
  private var hover: Hover<BoardControl> = Hover()
  private var lastClick: (cell: Int, time: Duration)?

  init(in context: Context) {
    board = Board(grid: context.options.board ?? .usual)
    feed = Feed(source: context.options.source, recordsAudio: context.options.recordsAudio)
    layout = BoardLayout(board, feed: feed, size: context.size, theme: context.theme)
  }

  var title: String? { nil }
  var isHolding: Bool { held != nil }
  var summary: ScreenSummary { ScreenSummary(nearbyFile: board.cells.compactMap(\.self).last?.path, isBoard: true) }

  mutating func arrange(in context: inout Context) {
    layout = BoardLayout(board, feed: feed, size: context.size, theme: context.theme)
  }

  mutating func settle(in context: inout Context) {
    arrange(in: &context)
    let isFree = held == nil && context.sheet == nil
    hover.update(to: isFree ? context.pointer.position.flatMap(layout.control(at:)) : nil, in: context)
  }

  mutating func handle(_ event: BoardEvent, in context: inout Context) {
    switch event {
    case .changed(let event): send(event, in: &context)
    case .foundEdit(let edit, let cell):
      send(.learned(cell, edit.sources[0].path, .edit(context.options.typed.applied(toQueued: edit))), in: &context)
    case .takeEnded(let path, let notices, let failure):
      endTake(path: path, notices: notices, failure: failure, in: &context)
    case .cellHoldsFolder(let cell, let folder, let files):
      if board.cell(holding: folder, preferring: cell) == cell { fill(with: files, from: cell, in: &context) }
    case .feedTroubled(let trouble):
      if board.showsSource { feed.trouble = trouble }
      if case .failed(let failure) = trouble { context.run(.report(failure.description)) }
    }
  }

  // MARK: Going to the trim screen and back

  /// A blank board takes as much of the queue as fits, the current file included. Otherwise it takes only that file.
  mutating func show(offering offer: QueueOffer?, in context: inout Context) {
    guard let offer, board.cell(holding: offer.currentFile) == nil else { return }
    let free = board.cells.count { $0 == nil }
    let isBlank = free == board.grid.count
    let first = isBlank ? max(0, offer.current + 1 - free) : offer.current
    let clips = offer.clips[first...].compactMap(\.self).prefix(isBlank ? free : min(1, free))
    fill(with: Array(clips), from: nil, in: &context)
  }

  mutating func hide(in context: inout Context) {
    held = nil
    send(.deselected, in: &context)
    // The lone cell of a preview that came to nothing would leave no room for the next visit.
    if board.cells == [nil] { send(.resized(context.options.board ?? .usual), in: &context) }
  }

  /// A blank board becomes one large cell. Otherwise the first free cell shows the live picture.
  mutating func previewLive(in context: inout Context) {
    if board.cells.allSatisfy({ $0 == nil }) { send(.resized(.single), in: &context) }
    if let free = board.cells.firstIndex(of: nil), board.selected != free { send(.clicked(free), in: &context) }
  }

  /// One cell that holds the file takes its ranges. Others keep their own, so that two parts can be compared, but all
  /// take its effects.
  mutating func adopt(_ edit: Edit, preferring preferred: Int?, in context: inout Context) {
    for path in Set(edit.paths) {
      let follower = edit.plays(path) ? board.cell(holding: path, preferring: preferred) : nil
      for (cell, own) in board.edits(of: path) {
        var adopted = edit.part(of: path)
        if cell != follower, let own { adopted.ranges = own.ranges }
        send(.learned(cell, path, .edit(adopted)), in: &context)
      }
    }
  }

  // MARK: Input

  mutating func perform(_ command: Command, in context: inout Context) -> Bool {
    switch command {
    case .clickCell(let cell): click(cell, in: &context)
    case .selectCell(let cell): send(.clicked(cell), in: &context)
    case .stepFrames(let step):
      let count = board.grid.count
      send(.clicked(board.selected.map { ($0 + step + count) % count } ?? 0), in: &context)
    case .cellButton(let cell, let button): press(button, on: cell, in: &context)
    case .trimCell: if let cell = board.selected { press(.trim, on: cell, in: &context) }
    case .removeRange: if let cell = board.selected { press(.clear, on: cell, in: &context) }
    case .toggleMute:
      guard let cell = board.selected, board.status(of: cell) == .playing else { return false }
      press(.mute, on: cell, in: &context)
    case .record: record(in: &context)
    case .togglePlay: send(.pausePressed, in: &context)
    case .play, .pause: if board.isPaused != (command == .pause) { send(.pausePressed, in: &context) }
    case .stop: if board.isLocked { return perform(.pause, in: &context) } else { send(.deselected, in: &context) }
    case .nextAudioTrack:
      feed.recordsAudio.toggle()
      context.flash(feed.recordsAudio ? "Microphone on" : "Microphone off")
    case .switchSource: switchSource(in: &context)
    case .cycleGrid: send(.resized(board.grid.next), in: &context)
    case .open(let paths), .enqueue(let paths, _): fill(with: paths, from: board.selected, in: &context)
    case .fillCells(let cell, let paths): fill(with: paths, from: cell, in: &context)
    case .loadRangeList: context.show(.listNeedsVideo)
    case .toggleBoard where board.isLocked: context.flash("Stop the take first")
    case .toggleSheet(.browser) where context.sheet?.kind != .browser:
      if !board.isLocked { context.request(.perform(.browse(.cell(board.selected)))) }
    case .toggleSheet(.export): context.flash("The board has no export options")
    case .toggleSheet(.queue), .toggleSheet(.colour): break
    // An Esc that is meant to leave fullscreen must not end the take.
    case .cancel where context.isFullscreen: return false
    case .cancel where board.isLocked:
      // Nor must one that is meant for a notice.
      if context.showsNotice || context.showsCard { return false }
      record(in: &context)
    case .cancel where board.selected != nil: send(.deselected, in: &context)
    default: return false
    }
    return true
  }

  mutating func press(_ button: PointerButton, at point: Point, in context: inout Context) {
    if button == .left { held = layout.control(at: point) }
  }

  mutating func release(_ button: PointerButton, at point: Point, in context: inout Context) {
    guard button == .left, let control = held.take(), layout.control(at: point) == control else { return }
    context.request(.perform(control.command(layout: layout, in: context)))
  }

  mutating func cancelHold(in context: inout Context) { held = nil }

  mutating func drop(_ videos: [FilePath], at point: Point?, in context: inout Context) {
    let cell = point.flatMap { point in layout.cells.firstIndex { $0.contains(point) } }
    fill(with: videos, from: cell, in: &context)
  }

  // MARK: What follows from the state

  func deadline(in context: Context) -> Duration? { [hover.deadline].earliest(after: context.now) }

  func scene(in context: Context) -> ScreenScene {
    .board(BoardScene(board, feed: feed, layout: layout, highlighted: held ?? hover.control, in: context))
  }

  func messageScene(in context: Context) -> MessageScene {
    let control = hover.showsTooltip(at: context.now) ? hover.control : nil
    return MessageScene(
      in: context, stage: layout.stage, heading: layout.heading, controlRow: layout.bar,
      tooltip: control?.tooltip(board: board, feed: feed, layout: layout, in: context))
  }

  func cursor(in context: Context) -> Cursor {
    if case .cell = hover.control, board.isLocked { return .arrow }
    return held == nil && hover.control == nil ? .arrow : .hand
  }

  func exportOrder(to path: FilePath?, in context: Context) -> Result<ExportOrder, Failure> {
    guard board.take == nil else { return .failure(Failure("stop the take first")) }
    guard let first = board.cells.compactMap(\.self).first else { return .failure(Failure("the board is empty")) }
    let usual = context.options.output ?? first.path.local.addingToStem("-board", extension: "mp4")
    let parts = board.cells.compactMap(\.self).map { ExportOrder.Part(origin: .video($0.path), edit: $0.edit) }
    let arrangement = ExportOrder.Arrangement.board(columns: board.grid.columns, mutes: board.cells.map { $0?.isMuted })
    var order = ExportOrder(parts, as: arrangement, to: path ?? usual, options: context.options.export)
    order.typed = context.options.typed
    return .success(order)
  }

  // MARK: Changing the board

  /// The one way to change the board, so that the recorder always follows.
  private mutating func send(_ event: Board.Event, in context: inout Context) {
    if let action = board.handle(event) { context.run(.take(action)) }
    if !board.showsSource { feed.trouble = nil }
  }

  private mutating func click(_ cell: Int, in context: inout Context) {
    let isDouble = lastClick.map { $0.cell == cell && context.now - $0.time <= PointerState.doubleClickTime } ?? false
    lastClick = isDouble ? nil : (cell, context.now)
    if isDouble { press(.trim, on: cell, in: &context) } else { send(.clicked(cell), in: &context) }
  }

  private mutating func press(_ button: CellButton, on cell: Int, in context: inout Context) {
    switch button {
    case .browse: context.request(.perform(.browse(.cell(cell))))
    case .mute: send(.muteToggled(cell), in: &context)
    case .clear: send(.cleared(cell), in: &context)
    case .useScreen: switchSource(in: &context)
    case .trim:
      guard board.take == nil, board.cells.indices.contains(cell), let clip = board.cells[cell] else { return }
      context.request(.trimCell(cell, clip))
    }
  }

  private mutating func fill(with paths: [FilePath], from cell: Int?, in context: inout Context) {
    fill(with: paths.map { BoardClip($0, edit: nil) }, from: cell, in: &context)
  }

  /// The first clip takes `first`, if that is given, and each other clip the next free cell.
  private mutating func fill(with clips: [BoardClip], from first: Int?, in context: inout Context) {
    guard !board.isLocked else { return context.flash("Stop the take first") }
    var cells = board.cells.indices.filter { board.file(of: $0) == nil }
    if let first { cells = [first] + cells.filter { $0 > first } + cells.filter { $0 < first } }
    for (cell, clip) in zip(cells, clips) {
      send(.filled(cell, clip), in: &context)
      if clip.edit == nil { context.run(.examineCell(cell, clip.path)) }
    }
    guard clips.count > cells.count else { return }
    let left = counted(clips.count - cells.count, "more file")
    context.report(Notice("The board has no room for \(left)", isProblem: true))
  }

  private mutating func record(in context: inout Context) {
    guard board.selected != nil else { return context.flash("Select a cell to record into") }
    context.messages.removeNotice()
    send(.recordPressed, in: &context)
  }

  private mutating func switchSource(in context: inout Context) {
    guard board.take == nil else { return }
    feed = feed.switched(preferring: context.options.source)
  }

  private mutating func endTake(path: FilePath?, notices: [String], failure: Failure?, in context: inout Context) {
    let replaced = board.take.flatMap { board.cells[$0.cell]?.path }
    send(.takeEnded(path), in: &context)
    context.report(lines: notices)
    if let path { context.run(.announce(.recorded(path))) }
    if let failure {
      let headline = path.map { "The take broke off; \($0.name) has what came before" } ?? "Nothing was recorded"
      context.report(
        Notice(headline, details: [failure.description] + notices, isProblem: true), as: failure.description)
    } else if let path {
      let kept = replaced.map { ["\($0.name) is still on the disk"] } ?? []
      context.show(Notice("Saved \(path.name)", details: ["in \(path.folder)"] + kept + notices))
    } else {
      context.show(Notice("Nothing was recorded", details: notices, isProblem: true))
    }
  }
}

extension Notice {
  static let listNeedsVideo: Notice = Notice("Open the video first, then drop its list of ranges", isProblem: true)
}
