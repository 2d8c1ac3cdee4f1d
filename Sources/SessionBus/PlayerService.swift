import Glibc
import Support

/// The window's presence on the session bus, until this is released: it is a media player there, and keeps the screen
/// awake while it plays. With no bus it does nothing. Owned by the UI thread, which never waits for the `bus` thread.
package final class PlayerService {
  /// A playhead that is further than this from where playing would have taken it has jumped, as at a loop. In seconds.
  private static let leap: Double = 0.5

  private let news: Monitor<News> = Monitor(News())
  private let calls: CallQueue = CallQueue()
  private var last: (state: PlayerState, time: Duration) = (PlayerState(), .zero)

  /// `report` is called from the `bus` thread.
  package init(name: String, busAddress: String, report: @escaping @Sendable (PlayerRequest) -> Void) {
    WorkerPool.run("bus") { [news, calls] in
      guard let bus = Bus(address: busAddress) else { return }
      var server = Server(name: name, bus: bus, news: news, calls: calls)
      server.run(report: report)
    }
  }

  deinit {
    news.withLock { $0.isClosed = true }
    calls.wake()
  }

  package func update(_ state: PlayerState) {
    let now = Duration.now
    var expected = last.state
    if expected.isPlaying { expected.position += (now - last.time).seconds * expected.rate }
    let hasLeapt = state.seekCount != expected.seekCount || abs(state.position - expected.position) > Self.leap
    expected.position = state.position
    last = (state, now)
    news.withLock { $0 = News(state: state, hasLeapt: $0.hasLeapt || hasLeapt) }
    // Others work the position out by themselves, so it alone wakes nobody.
    if hasLeapt || state != expected { calls.wake() }
  }
}

/// Only the newest state is held.
private struct News: Sendable {
  var state: PlayerState = PlayerState()
  var hasLeapt: Bool = false
  var isClosed: Bool = false
}

/// The `bus` thread. When its connection closes, the bus gives up its name and lets the screen sleep.
private struct Server {
  private static let screenSaver: String = "org.freedesktop.ScreenSaver"
  private static let patience: Duration = .seconds(2)

  let name: String
  let bus: Bus
  let news: Monitor<News>
  let calls: CallQueue
  /// What others know.
  var told: PlayerState = PlayerState()
  /// The screen saver's receipt, while it is held off.
  var cookie: BusValue?

  mutating func run(report: @escaping (PlayerRequest) -> Void) {
    for interface in MediaPlayer(name: name, state: told).interfaces {
      bus.offer(interface, at: MediaPlayer.path, in: calls)
    }
    // Each window has a name of its own.
    let own = "\(MediaPlayer.rootInterface).\(name).instance\(getpid())"
    guard bus.call("org.freedesktop.DBus", "RequestName", [.text(own), .unsigned(0)], patience: .seconds(25)) != nil
    else { return }
    while case let latest = news.withLock({ exchange(&$0, with: News(state: $0.state)) }), !latest.isClosed {
      announce(MediaPlayer(name: name, state: latest.state), hasLeapt: latest.hasLeapt)
      if latest.state.isPlaying != told.isPlaying { keepScreenAwake(latest.state.isPlaying) }
      told = latest.state
      // The playhead moves on while this thread sleeps.
      calls.serve { [name, news] call in
        MediaPlayer(name: name, state: news.withLock { $0.state }).answer(call, request: report)
      }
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
