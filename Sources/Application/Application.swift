import Drawing
import Editor
import GestureModel
import Glibc
import Shell
import Support
import TimelineModel

/// How the program ends.
package enum ExitStatus: Int32, Sendable {
  case success = 0
  /// For the window: the file could not be opened, or the display went away.
  case failure = 1
  case wrongCall = 2
  case interrupted = 130
}

/// The UI thread's loop. It sleeps until the shell, a worker, a socket client or the editor's deadline wakes it.
package final class Application {
  private static let name: String = "trimline"
  /// How long a quit waits for a still that needs a web server.
  private static let serverPatience: Duration = .milliseconds(500)

  let session: Session
  private let shell: any Shell
  private let terminal: Terminal
  private let painter: Painter
  private let control: ControlServer?
  private let presence: PlayerPresence
  /// The size that the user has not chosen: the first, or what that became at another scale.
  private var firstSize: PixelSize
  /// Not if the command line has set it.
  private let followsScale: Bool
  private var guide: TourGuide?
  private var isQuitting: Bool = false
  /// What woke the loop: the shell's events, and the state of each descriptor.
  private var events: [WindowEvent] = []
  private var ready: [pollfd] = []

  package init(options given: ApplicationOptions, on desktop: some WindowSystem, terminal: Terminal) throws {
    var options = given
    options.editor.theme.scale = options.scale ?? desktop.scale
    options.hidesScreen = desktop.hidesScreen
    followsScale = options.scale == nil
    presence = PlayerPresence(name: Self.name, busAddress: options.busAddress)
    let sizes = options.windowSizes(on: desktop.size, scale: options.editor.theme.scale)
    self.terminal = terminal
    firstSize = sizes.first
    guide = options.givesTour ? TourGuide() : nil
    control = try options.controlPath.map(ControlServer.init)
    // The file starts to open now, while the window is being made.
    session = Session(options: options, size: sizes.first)
    shell = try desktop.openWindow(
      WindowRequest(
        name: Self.name, size: sizes.first, minimumSize: sizes.minimum, corner: options.corner,
        background: options.editor.theme.panel, isFullscreen: options.isFullscreen,
        icons: [48, 128].map(Bitmap.applicationIcon)))
    painter = Painter(shell: shell)
    if !options.settingsWarnings.isEmpty {
      session.handle(
        .noticed(Notice("Some settings were left out", details: options.settingsWarnings, isProblem: true)))
    }
  }

  /// What the user has changed in the window. Options on the command line hold for one run only.
  package var changedSettings: [(name: String, value: String)] {
    let now = session.editor.context
    let points = now.size.scaled(by: 1 / now.theme.scale)
    var changes: [(name: String, value: String)] = []
    if now.audio.volume != now.options.audio.volume {
      changes.append(("volume", "\(Int((now.audio.volume * 100).rounded()))"))
    }
    if now.look.background != now.options.look.background {
      changes.append(("background", now.look.background.hexText))
    }
    if now.look.timeFormat != now.options.look.timeFormat {
      changes.append(("time-format", now.look.timeFormat.rawValue))
    }
    if now.size != firstSize, !now.isFullscreen, ApplicationOptions.isWorthKeeping(points) {
      changes.append(("window", "\(points.width)x\(points.height)"))
    }
    if now.waveformHeight != now.options.waveformHeight ?? now.theme.waveformHeight {
      changes.append(("waveform-height", "\(Int(now.waveformHeight))"))
    }
    return changes
  }

  package func run() -> ExitStatus {
    while true {
      if let ending = turn() { return ending }
    }
  }

  /// Handles what has happened, draws, and sleeps until something else happens or `limit` comes.
  ///
  /// Nil while the window stays open. Before it returns an ending, all writing has stopped.
  func turn(sleepingUntil limit: Duration? = nil) -> ExitStatus? {
    events += shell.takeEvents()
    if events.contains(.disconnected) { return outliveDisplay() }
    if terminal.interruption.isCancelled { return finish(.interrupted) }
    if guide?.lead(session, despite: events) == false { guide = nil }
    events.forEach(feed)
    control?.serve(ready: ready, session: session)
    session.exchange()
    performShellEffects()
    if isQuitting {
      if case .failed = session.editor.trim.playlist.status { return finish(.failure) }
      return finish(.success)
    }
    shell.setTitle(session.editor.title.map { "\($0) — \(Self.name)" } ?? Self.name)
    shell.setCursor(session.editor.cursor)
    let drawingTime = painter.show(session)
    presence.update(from: session, shell: shell)
    control?.sendTimes(of: session.editor)

    shell.flush()
    let descriptors = [shell.descriptor, session.inbox.descriptor, terminal.interruptionDescriptor]
    ready = descriptors.map(pollfd.init(reading:)) + (control?.descriptors ?? [])
    let deadlines = [session.editor.deadline, drawingTime, control?.deadline, guide?.deadline, limit]
    sleep(until: deadlines.compactMap(\.self).min())
    return nil
  }

  /// Each drawing ends with a freed buffer, which is worth a turn only if another drawing waits for it.
  private func sleep(until deadline: Duration?) {
    repeat {
      events = shell.takeEvents().filter { $0 != .bufferFreed || painter.isAwaitingBuffer }
      wait(for: &ready, until: events.isEmpty ? deadline : .zero)
    } while events.isEmpty && ready[0].revents == POLLIN && ready.dropFirst().allSatisfy { $0.revents == 0 }
  }

  private func feed(_ event: WindowEvent) {
    switch event {
    case .exposed: painter.invalidate()
    case .scaleChanged(let scale) where followsScale: adopt(scale: scale)
    case .dropped(let lines, let point): session.drop(lines.compactMap { Location(line: $0, home: nil) }, at: point)
    default: break
    }
    // During the tour the pointer is the tour's.
    if guide != nil, event.isPointerMotion { return }
    if let translated = EditorEvent(event) { session.handle(translated) }
  }

  /// The window keeps its size in points.
  private func adopt(scale: Double) {
    let context = session.editor.context
    let factor = scale / context.theme.scale
    firstSize = firstSize.scaled(by: factor)
    session.handle(.scaleChanged(scale))
    guard !context.isFullscreen else { return }
    shell.resize(to: context.size.scaled(by: factor), minimum: ApplicationOptions.minimumSize.scaled(by: scale))
  }

  private func performShellEffects() {
    for effect in session.takeShellEffects() {
      switch effect {
      case .setFullscreen(let isOn): shell.setFullscreen(isOn)
      case .report(let message): terminal.warn(message)
      case .announce(let announcement): control?.announce(announcement)
      case .copyText(let text): shell.setClipboard(.text(text))
      case .copyFiles(let paths): shell.setClipboard(.files(paths))
      case .copyPicture(let bytes): shell.setClipboard(.png(bytes))
      case .paste: shell.requestClipboard()
      case .dragFiles(let paths): shell.beginDrag(.files(paths))
      case .quit: isQuitting = true
      }
    }
  }

  /// Exports that are under way still finish.
  private func outliveDisplay() -> ExitStatus {
    terminal.warn("the display has gone away" + (session.writer.isBusy ? "; finishing the export" : ""))
    session.handle(.commanded(.pause))
    waitForWriters()
    if case .done(let path) = session.editor.exports.status { terminal.warn("saved \(path)") }
    return .failure
  }

  private func finish(_ ending: ExitStatus) -> ExitStatus {
    session.writer.cancelExports()
    waitForWriters(givingUpOnServersAt: .now + Self.serverPatience)
    shell.leaveClipboard()
    return ending
  }

  private func waitForWriters(givingUpOnServersAt limit: Duration? = nil) {
    let takeCell = session.editor.board.board.take?.cell
    session.preparer.stop()
    session.finishTakesAndEdits()
    session.exchange()
    performShellEffects()
    if let file = takeCell.flatMap(session.editor.board.board.file(of:)) { terminal.warn("saved \(file)") }
    while session.writer.isBusy {
      if terminal.interruption.isCancelled { session.writer.cancelEverything() }
      if let limit, .now >= limit { session.writer.cancelSlowSaves() }
      var descriptors = [pollfd(reading: session.inbox.descriptor)]
      wait(for: &descriptors, until: .now + .milliseconds(100))
      session.exchange()
      performShellEffects()
    }
    session.forecaster.stop()
  }
}
