import GestureModel
import Support
import TimelineModel

/// What keys and buttons do on the board.
extension Editor {
  /// From one release to the next. The first click has acted already, so a generous time costs nothing.
  static let doubleClickTime: Duration = .milliseconds(400)

  /// False for commands that mean the same as in the trim view, or nothing.
  mutating func performOnBoard(_ command: Command) -> Bool {
    switch command {
    case .clickCell(let cell): click(cell)
    case .cellButton(let cell, let button): press(button, on: cell)
    case .record: record()
    case .togglePlay: send(.pausePressed)
    case .play, .pause: if board.isPaused != (command == .pause) { send(.pausePressed) }
    case .stepFrames(let step):
      let count = board.grid.count
      send(.clicked(board.selected.map { ($0 + step + count) % count } ?? 0))
    case .trimCell: if let cell = board.selected { press(.trim, on: cell) }
    case .removeRange: if let cell = board.selected { press(.clear, on: cell) }
    case .toggleMute:
      guard let cell = board.selected, board.status(of: cell) == .playing else { return false }
      press(.mute, on: cell)
    case .nextSoundTrack:
      feed.recordsSound.toggle()
      flash(feed.recordsSound ? "Microphone on" : "Microphone off")
    case .switchSource: switchSource()
    case .cycleGrid: send(.resized(board.grid.next))
    case .open(let paths), .enqueue(let paths, _): fillCells(with: paths, from: board.selected)
    case .toggleSheet(.browser) where sheet?.kind != .browser:
      if !board.isLocked { openBrowser(for: .cell(board.selected)) }
    case .selectCell(let cell): send(.clicked(cell))
    case .toggleSheet(.export): flash("The board has no export options")
    case .cancel where interaction.isNone && sheet == nil && board.selected != nil:
      // An Esc that is meant for a notice must not end the take.
      if !board.isLocked { send(.deselected) } else if showsNotice { chrome.notice?.until = now } else { record() }
    case .toggleSheet(.queue), .toggleSheet(.colour), .goToFile, .dequeue, .changeSpeed, .cycleFit: break
    default: return false
    }
    return true
  }

  /// The one way to change the board, so that the recorder and the layout always follow.
  mutating func send(_ event: Board.Event) {
    if let action = board.handle(event) { effects.append(.take(action)) }
    if !board.showsSource { feed.trouble = nil }
    arrange()
  }

  mutating func endTake(path: FilePath?, notices: [String], failure: Failure?) {
    let replaced = board.take.flatMap { board.cells[$0.cell]?.path }
    send(.takeEnded(path))
    let saved = path.map { ["in \($0.folder)"] + (replaced.map { ["\($0.name) is still on the disk"] } ?? []) } ?? []
    effects += (notices + [failure?.description].compactMap(\.self)).map(Effect.report)
    if let path { effects.append(.announce(.recorded(path))) }
    if let failure {
      let headline = path.map { "The take broke off; \($0.name) has what came before" } ?? "Nothing was recorded"
      show(Notice(headline, details: [failure.description] + notices, isProblem: true))
    } else {
      show(
        Notice(
          path.map { "Saved \($0.name)" } ?? "Nothing was recorded", details: saved + notices, isProblem: path == nil))
    }
  }

  private mutating func click(_ cell: Int) {
    let isDouble =
      lastCellClick.map { $0.cell == cell && now - $0.time <= Self.doubleClickTime } == true
    lastCellClick = isDouble ? nil : (cell, now)
    if isDouble { press(.trim, on: cell) } else { send(.clicked(cell)) }
  }

  private mutating func press(_ button: CellButton, on cell: Int) {
    switch button {
    case .browse: openBrowser(for: .cell(cell))
    case .mute: send(.muteToggled(cell))
    case .clear: send(.cleared(cell))
    case .trim: trim(cell)
    case .useScreen: switchSource()
    }
  }

  private mutating func record() {
    guard board.selected != nil else { return flash("Select a cell to record into") }
    chrome.notice = nil
    send(.recordPressed)
  }

  /// Between the screen and the other source, each as the command line names it if it does.
  private mutating func switchSource() {
    guard board.take == nil else { return }
    let given = Feed(source: options.source, recordsSound: feed.recordsSound)
    feed = Feed(
      source: given.isScreen != feed.isScreen ? given.source : feed.isScreen ? .camera(nil) : .screen(nil),
      recordsSound: feed.recordsSound)
    arrange()
  }
}
