import Application
import Editor
import Formats
import Glibc
import Support
import TimelineModel
import XWindow

func runWindow(_ arguments: Arguments) throws -> ExitStatus {
  let file = SettingsFile()
  let stored = file?.load()
  var options = try WindowOptions(arguments, base: stored?.options ?? EditorOptions())
  (options.storedSize, options.storesRanges) = (stored?.windowSize, true)
  if let path = try arguments.path(.ranges) {
    let list = try RangeList(reading: path)
    options.editor.ranges = list.sketches
    for notice in list.notices { Console.warn("\(path): \(notice)") }
  }
  for warning in stored?.warnings ?? [] { Console.warn(warning) }
  let loop = try WindowLoop(options: options, warnings: stored?.warnings ?? [])
  let status = loop.run()
  do { try file?.save(loop.changedSettings) } catch { Console.warn("\(error)") }
  return status
}

/// The UI thread. It sleeps until the X server, a worker, a socket client or the editor's deadline wakes it.
final class WindowLoop {
  private static let defaultSize: PixelSize = PixelSize(width: 1120, height: 780)
  private static let minimumSize: PixelSize = PixelSize(width: 360, height: 302)
  /// How long the rest of the window waits for the picture of a new frame, so that both change in one drawing.
  private static let picturePatience: Duration = .milliseconds(14)

  private static let boardStep: Duration = .milliseconds(15)

  private let window: Window
  private let screen: Screen
  private let session: Session
  private let control: ControlServer?
  private let firstSize: PixelSize
  private var awaitingPictureSince: Duration?
  private var nextBoardDrawing: Duration = .zero
  private var guide: TourGuide?

  init(options given: WindowOptions, warnings: [String] = [], givesTour: Bool = false) throws {
    configureMemoryForPictures()
    let display = try Display()
    var options = given
    options.editor.theme.scale = options.scale ?? display.scale
    let theme = options.editor.theme
    let usual = (options.storedSize ?? Self.defaultSize).scaled(by: theme.scale)
    let size =
      options.geometry?.size
      ?? PixelSize(
        width: min(usual.width, display.size.width), height: min(usual.height, display.size.height * 19 / 20))
    (firstSize, guide) = (size, givesTour ? TourGuide() : nil)
    Interrupts.catchSignals()
    control = try options.controlPath.map(ControlServer.init)
    // The file starts to open now, while the window is being made.
    session = Session(options: options, size: size)
    window = try Window(
      on: display, name: "trimline", size: size,
      position: options.geometry.flatMap { geometry in geometry.x.map { ($0, geometry.y ?? 0) } },
      minimumSize: Self.minimumSize.scaled(by: theme.scale),
      background: theme.panel.hex, isFullscreen: options.isFullscreen)
    screen = Screen(window: window)
    if !warnings.isEmpty {
      session.handle(.noticed(Notice("Some settings were left out", details: warnings, isProblem: true)))
    }
  }

  /// What the user has changed in the window. Options on the command line hold for one run only.
  var changedSettings: [(name: String, value: String)] {
    let editor = session.editor
    let size = editor.layout.size.scaled(by: 1 / editor.theme.scale)
    return [
      editor.sound.volume == editor.options.sound.volume
        ? nil : ("volume", "\(Int((editor.sound.volume * 100).rounded()))"),
      editor.look.background == editor.options.look.background ? nil : ("background", editor.look.background.hexText),
      editor.layout.size == firstSize || editor.isFullscreen ? nil : ("window", "\(size.width)x\(size.height)"),
    ].compactMap(\.self)
  }

  func run() -> ExitStatus {
    var ready: [pollfd] = []
    var events = window.takeEvents()
    while true {
      if events.contains(.disconnected) { return outliveDisplay() }
      if Interrupts.cancellation.isCancelled { return finish(.interrupted) }
      if guide?.lead(session, despite: events) == false { guide = nil }
      feed(events)
      control?.serve(ready: ready, session: session)
      session.exchange()
      guard performOuterEffects() else {
        if case .failed = session.editor.status { return finish(.failure) }
        return finish(.success)
      }
      let drawingDue = draw()
      control?.sendTimes(of: session.editor)

      window.flush()
      events = window.takeEvents()
      ready =
        [window.descriptor, session.inbox.descriptor, Interrupts.descriptor].map(pollfd.init(reading:))
        + (control?.descriptors ?? [])
      let deadline = [session.editor.deadline, drawingDue, control?.deadline, guide?.deadline].compactMap(\.self).min()
      wait(for: &ready, until: events.isEmpty ? deadline : .zero)
      events += window.takeEvents()
    }
  }

  private func feed(_ events: [WindowEvent]) {
    for event in events {
      if event == .exposed { screen.invalidate() }
      if guide != nil, event.isPointerMotion { continue }
      if let translated = EditorEvent(event) { session.handle(translated) }
    }
  }

  /// False when the window is to close.
  private func performOuterEffects() -> Bool {
    defer { session.outerEffects = [] }
    for effect in session.outerEffects {
      switch effect {
      case .setFullscreen(let isOn): window.setFullscreen(isOn)
      case .announce(let announcement): control?.announce(announcement)
      case .quit: return false
      default: break
      }
    }
    return true
  }

  /// Returns when to try again, if it has put the drawing off.
  private func draw() -> Duration? {
    window.setTitle(session.editor.title.map { "\($0) — trimline" } ?? "trimline")
    window.setCursor(session.editor.cursor.themeName)
    let since = session.isAwaitingPicture ? awaitingPictureSince ?? .now : nil
    awaitingPictureSince = since
    if let since, .now < since + Self.picturePatience { return since + Self.picturePatience }
    awaitingPictureSince = nil
    // The board's cells each have a beat of their own, and drawing for every one would starve a recording.
    if session.editor.showsBoard {
      guard .now >= nextBoardDrawing else { return nextBoardDrawing }
      nextBoardDrawing = .now + Self.boardStep
    }
    screen.show(session.frame)
    return nil
  }

  /// Exports that are under way still finish.
  private func outliveDisplay() -> ExitStatus {
    Console.warn("the display has gone away" + (session.isWriting ? "; finishing the export" : ""))
    session.handle(.commanded(.pause))
    waitForWriters()
    if case .done(let path) = session.editor.exports.status { Console.warn("saved \(path)") }
    return .failure
  }

  private func finish(_ status: ExitStatus) -> ExitStatus {
    session.cancelExports()
    waitForWriters()
    return status
  }

  private func waitForWriters() {
    let take = session.editor.board.take?.cell
    session.finishTakesAndRanges()
    session.exchange()
    if let file = take.flatMap(session.editor.board.file(of:)) { Console.warn("saved \(file)") }
    while session.isWriting {
      var descriptors = [pollfd(reading: session.inbox.descriptor)]
      wait(for: &descriptors, until: .now + .milliseconds(100))
      if Interrupts.cancellation.isCancelled { session.cancelExports() }
      session.exchange()
    }
  }
}
