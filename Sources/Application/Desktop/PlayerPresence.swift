import Editor
import SessionBus
import Shell
import Support
import TimelineModel

/// Tells the desktop what plays, takes its media keys, and keeps the screen awake. Owned by the UI thread.
final class PlayerPresence {
  /// X's own screen saver and power saving know nothing of the bus, and none of them acts sooner than this.
  private static let nudgeInterval: Duration = .seconds(20)

  private let name: String
  private let busAddress: String?
  private var service: PlayerService?
  private var nextNudge: Duration = .zero

  init(name: String, busAddress: String?) {
    self.name = name
    self.busAddress = busAddress
  }

  func update(from session: Session, shell: any Shell) {
    guard session.hasStarted else { return }
    let state = PlayerState(session.editor)
    if state.isPlaying, .now >= nextNudge {
      shell.keepAwake()
      nextNudge = .now + Self.nudgeInterval
    }
    if service == nil, let busAddress {
      service = PlayerService(name: name, busAddress: busAddress) { [inbox = session.inbox] in
        inbox.post(Self.message(for: $0))
      }
    }
    service?.update(state)
  }

  private static func message(for request: PlayerRequest) -> Session.Message {
    func command(_ command: Command) -> Session.Message { .event(.commanded(command)) }
    return switch request {
    case .play: command(.play(rate: nil))
    case .pause: command(.pause)
    case .stop: command(.stop)
    case .togglePlay: command(.togglePlay)
    case .stepFile(let direction): command(.stepFileOrNeighbour(direction))
    case .seek(let seconds): command(.seek(.time(Time(seconds: seconds))))
    case .open(let uri): .locate(Location.all(in: Array(uri.utf8), home: nil))
    case .setVolume(let volume): command(.setVolume(volume))
    case .setRate(let rate): command(.play(rate: rate))
    case .toggleFullscreen: command(.toggleFullscreen)
    case .quit: command(.quit)
    }
  }
}

extension PlayerState {
  fileprivate init(_ editor: Editor) {
    self.init()
    volume = editor.context.audio.isMuted ? 0 : editor.context.audio.volume
    isFullscreen = editor.context.isFullscreen
    switch editor.screen {
    case .trim:
      let trim = editor.trim
      guard let clip = trim.clip else { return }
      track = Track(
        number: UInt(bitPattern: clip.source.hashValue), title: editor.title ?? "",
        length: clip.timeline.index.duration.seconds)
      isPlaying = trim.player.transport.isPlaying
      isStopped = trim.player.transport.isStopped
      seekCount = trim.player.seekCount
      rate = trim.player.transport.rate
      position = clip.timeline.time.seconds
      let isLone = trim.queue.entries.count == 1
      let goesOn = isLone ? !clip.source.isURL : editor.context.options.loops
      canGoNext = goesOn || trim.queue.current != trim.queue.entries.count - 1
      canGoPrevious = goesOn || trim.queue.current != 0
    case .board:
      let board = editor.board.board
      guard let cell = board.selected, board.isLocked || board.status(of: cell) == .playing else { return }
      track = Track(number: UInt(cell), title: board.file(of: cell)?.local.name.description ?? "", length: 0)
      isPlaying = !board.isPaused
    }
  }
}
