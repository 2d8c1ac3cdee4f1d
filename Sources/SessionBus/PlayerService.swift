internal import CLinux
import Glibc
import Support

/// The window's presence on the session bus, until this is released: it is a media player there, and keeps the screen
/// awake while it plays. With no bus it does nothing. Owned by the UI thread, which never waits for the `bus` thread.
package final class PlayerService {
  /// A playhead that is further than this from where playing would have taken it has been moved. In seconds.
  private static let leap: Double = 0.5

  private let mailbox: Mailbox = Mailbox()
  private var last: (state: PlayerState, time: Duration) = (PlayerState(), .zero)

  /// `report` is called from the `bus` thread.
  package init(name: String, busAddress: String, report: @escaping @Sendable (PlayerRequest) -> Void) {
    WorkerPool.run("bus") { [mailbox] in
      guard let bus = Bus(address: busAddress) else { return }
      var server = Server(name: name, bus: bus, mailbox: mailbox)
      server.run(report: report)
    }
  }

  deinit { mailbox.post { $0.isClosed = true } }

  package func update(_ state: PlayerState) {
    let now = Duration.now
    var expected = last.state
    if expected.isPlaying { expected.position += (now - last.time).seconds * expected.rate }
    let hasLeapt = abs(state.position - expected.position) > Self.leap
    expected.position = state.position
    last = (state, now)
    // Others work the position out by themselves, so it alone wakes nobody.
    mailbox.post(waking: hasLeapt || state != expected) { news in
      news.state = state
      news.hasLeapt = news.hasLeapt || hasLeapt
    }
  }
}

/// Holds only the newest state.
private final class Mailbox: Sendable {
  struct News: Sendable {
    var state: PlayerState = PlayerState()
    var hasLeapt: Bool = false
    var isClosed: Bool = false
  }

  let descriptor: Int32 = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))
  private let news: Monitor<News> = Monitor(News())

  deinit { close(descriptor) }

  func post(waking: Bool = true, _ change: (inout News) -> Void) {
    news.withLock(change)
    if waking { eventfd_write(descriptor, 1) }
  }

  func take() -> News {
    var count: eventfd_t = 0
    eventfd_read(descriptor, &count)
    return news.withLock { news in
      defer { news.hasLeapt = false }
      return news
    }
  }
}

/// The `bus` thread. When its connection closes, the bus gives up its name and lets the screen sleep.
private struct Server {
  private static let screenSaver: String = "org.freedesktop.ScreenSaver"
  private static let patience: Duration = .seconds(2)

  let name: String
  let bus: Bus
  let mailbox: Mailbox
  /// What others know.
  var told: PlayerState = PlayerState()
  /// The screen saver's receipt, while it is held off.
  var cookie: BusValue?

  mutating func run(report: (PlayerRequest) -> Void) {
    // Each window has a name of its own.
    let own = "\(MediaPlayer.rootInterface).\(name).instance\(getpid())"
    guard bus.call("org.freedesktop.DBus", "RequestName", [.text(own), .unsigned(0)], patience: .seconds(25)) != nil
    else { return }
    while case let news = mailbox.take(), !news.isClosed {
      let player = MediaPlayer(name: name, state: news.state)
      announce(player, hasLeapt: news.hasLeapt)
      if news.state.isPlaying != told.isPlaying { keepScreenAwake(news.state.isPlaying) }
      told = news.state
      guard bus.serve({ player.answer($0, request: report) }) else { return }
      var descriptors = [bus.descriptor, mailbox.descriptor].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
      poll(&descriptors, 2, -1)
    }
  }

  private func announce(_ player: MediaPlayer, hasLeapt: Bool) {
    for interface in [MediaPlayer.rootInterface, MediaPlayer.playerInterface] {
      let before = MediaPlayer(name: name, state: told).properties(of: interface)
      let changes = player.properties(of: interface).filter { $0.key != "Position" && before[$0.key] != $0.value }
      guard !changes.isEmpty else { continue }
      bus.signal(
        "PropertiesChanged", of: "org.freedesktop.DBus.Properties", at: MediaPlayer.path,
        [.text(interface), .table(changes), .texts([])])
    }
    if hasLeapt { bus.signal("Seeked", of: MediaPlayer.playerInterface, at: MediaPlayer.path, [player.position]) }
  }

  private mutating func keepScreenAwake(_ isOn: Bool) {
    if isOn {
      cookie =
        bus.call(Self.screenSaver, "Inhibit", [.text(name), .text("Playing a video")], patience: Self.patience)?.first
    } else if let cookie = cookie.take() {
      _ = bus.call(Self.screenSaver, "UnInhibit", [cookie], patience: Self.patience)
    }
  }
}
