import Foundation
import Support
import TestSupport
import Testing

@testable import SessionBus

/// The window on a session bus of its own, which can start no services.
struct SessionBusTests {
  /// Stands in for a service of the desktop, and notes its calls.
  private final class Service {
    private let bus: Bus
    private let queue = CallQueue()
    private var calls: [Bus.Call] = []

    init(_ name: String, at address: String) throws {
      bus = try #require(Bus(address: address))
      let methods = """
        <method name='Inhibit'><arg type='s'/><arg type='s'/><arg type='u' direction='out'/></method>
        <method name='UnInhibit'><arg type='u'/></method><method name='ShowItems'><arg type='as'/><arg type='s'/></method>
        """
      let path = "/" + name.replacing(".", with: "/")
      bus.offer("<interface name='\(name)'>\(methods)</interface>", at: path, in: queue)
      try #require(
        bus.call("org.freedesktop.DBus", "RequestName", [.text(name), .unsigned(0)], patience: .seconds(20)) != nil)
    }

    func nextCall() throws -> Bus.Call {
      try waitUntil("the service is called") {
        queue.wake()
        queue.serve { [unowned self] call in
          calls.append(call)
          return call.member == "Inhibit" ? [.unsigned(42)] : []
        }
        return !calls.isEmpty
      }
      return calls.removeFirst()
    }
  }

  private let desktop: Desktop
  private let daemon: Program
  private let address: String

  init() throws {
    desktop = try Desktop()
    // Where a desktop has it when no variable names it.
    address = "unix:path=" + desktop.folder.file("bus")
    let rules = """
      <busconfig><type>session</type><listen>\(address)</listen><policy context='default'>
      <allow send_destination='*' eavesdrop='true'/><allow eavesdrop='true'/><allow own='*'/></policy></busconfig>
      """
    try rules.write(toFile: desktop.folder.file("bus.conf"), atomically: true, encoding: .utf8)
    let daemon = try Program([
      "dbus-daemon", "--nofork", "--print-address", "--config-file", desktop.folder.file("bus.conf"),
    ])
    try waitUntil("the bus has started") { !daemon.result.output.isEmpty }
    self.daemon = daemon
  }

  @discardableResult
  private func playerctl(_ words: String...) throws -> String {
    let result = try run(["playerctl", "-p", "trimline"] + words, environment: ["DBUS_SESSION_BUS_ADDRESS": address])
    return result.output.trimmingCharacters(in: .newlines)
  }

  @Test func playerctlReadsAndSteersTheWindow() throws {
    let second = desktop.folder.file("second.mp4")
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: second)
    let window = try RunningWindow([Clip.plain.path(), second], on: desktop)
    try waitUntil("it is on the bus") { (try? playerctl("status")) == "Paused" }
    let follower = try Program(
      ["playerctl", "-p", "trimline", "-F", "metadata", "title"], environment: ["DBUS_SESSION_BUS_ADDRESS": address])
    try waitUntil("the follower has started") { !follower.result.output.isEmpty }
    #expect(try playerctl("metadata", "mpris:length") == "4000000")
    try playerctl("position", "2")
    try window.wait(until: "it has moved") { $0.frame == 60 }
    try playerctl("position", "0.5-")
    try playerctl("volume", "0.25")
    try window.wait(until: "it has followed") { $0.frame == 45 && $0.volume == 0.25 }
    #expect(try playerctl("position") == "1.500000")
    try playerctl("next")
    try waitUntil("the change is signalled") { follower.result.output.hasSuffix("second.mp4\n") }
    try playerctl("play-pause")
    try window.wait(until: "it plays") { $0.playing }
  }

  @Test func statusRateAndSeeksFollowTheSpecification() throws {
    let second = desktop.folder.file("second.mp4")
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: second)
    let window = try RunningWindow([Clip.plain.path(), second], on: desktop)
    try waitUntil("it is on the bus") { (try? playerctl("status")) == "Paused" }
    let monitor = try Program(["dbus-monitor", "--address", address, "type='signal'"])
    defer { monitor.stop() }
    try waitUntil("the monitor listens") { monitor.result.output.contains("NameLost") }
    try playerctl("position", "0.1+")
    try waitUntil("a short seek is signalled") { monitor.result.output.contains("member=Seeked\n   int64 100000") }

    try playerctl("stop")
    try waitUntil("it has stopped") { try playerctl("status") == "Stopped" }
    #expect(try window.state().frame == 0)
    try window.command("seek", "\"time\":1")
    try waitUntil("a seek ends the stop") { try playerctl("status") == "Paused" }
    try playerctl("position", "3.5+")
    try window.wait(until: "a seek past the end is Next") { $0.file == second }
  }

  @Test func everyRateLiesInsideTheStatedLimits() {
    var state = PlayerState()
    state.rate = -4
    state.isPlaying = true
    let player = MediaPlayer(name: "trimline", state: state)
    let properties = player.properties(of: MediaPlayer.playerInterface)
    #expect(["MinimumRate", "Rate", "MaximumRate"].map { properties[$0] } == [.number(-4), .number(-4), .number(4)])
    var requests: [PlayerRequest] = []
    for rate in [-2, 0.1, 5] {
      let arguments: [BusValue] = [.text(MediaPlayer.playerInterface), .text("Rate"), .number(rate)]
      _ = player.answer(Bus.Call(path: MediaPlayer.path, member: "Set", arguments: arguments)) { requests.append($0) }
    }
    #expect(requests == [.setRate(-2), .setRate(0.25)])
  }

  @Test func theScreenSaverIsHeldOffOnlyWhileAVideoPlays() throws {
    let saver = try Service("org.freedesktop.ScreenSaver", at: address)
    let window = try RunningWindow(["--loop", Clip.plain.path()], on: desktop)
    try window.waitForFrame(0)
    try window.command("play")
    let first = try saver.nextCall()
    #expect(
      first.path == "/org/freedesktop/ScreenSaver" && first.member == "Inhibit"
        && first.arguments.first == .text("trimline"))
    try window.command("pause")
    let second = try saver.nextCall()
    #expect(second.member == "UnInhibit" && second.arguments == [.unsigned(42)])
  }

  @Test func showInFolderAsksTheFileManager() throws {
    let manager = try Service("org.freedesktop.FileManager1", at: address)
    let window = try RunningWindow(
      ["--end", "3f", "-o", desktop.folder.file("out.mp4"), Clip.plain.path()], on: desktop)
    try window.waitForFrame(0)
    try window.command("export")
    try window.click("noticeFolder")
    #expect(try manager.nextCall().member == "ShowItems")
  }

  @Test func aBusThatHangsOrDiesCostsNothingElse() throws {
    daemon.send(SIGSTOP)
    let window = try RunningWindow([Clip.plain.path()], on: desktop)
    try window.waitForFrame(0)
    try window.command("seek", "\"time\":1")
    try window.waitForFrame(30)
    daemon.send(SIGKILL)
    try window.command("seek", "\"time\":2")
    try window.waitForFrame(60)
    try window.command("quit")
    #expect(try window.program.finish().status == 0)
  }
}
