import Foundation
import TestSupport
import Testing

struct ControlSocketTests {
  @Test func badRequestsAreAnsweredInOrderAndChangeNothing() throws {
    let window = try RunningWindow([Clip.plain.path()])
    try window.waitForFrame(0)
    #expect(try FileManager.default.attributesOfItem(atPath: window.socketPath)[.posixPermissions] as? Int == 0o600)
    let requests = [
      "hello": "not a JSON object", "[1]": "not a JSON object", "{}": "is missing",
      #"{"command":"dance"}"#: "unknown command",
      #"{"command":"seek"}"#: "needs", #"{"command":"seek","time":"soon"}"#: "not a time",
      #"{"command":"play","rate":0}"#: "from 0.25 to 4", #"{"command":"play","rate":"x"}"#: "wrong type",
      #"{"command":"select","start":3,"end":1}"#: "holds no frame",
      #"{"command":"select","start":1e300}"#: "past the end",
      #"{"command":"dequeue","index":1}"#: "outside the queue", String(repeating: "x", count: 200_000): "longer than",
    ]
    let socket = try LineSocket(path: window.socketPath)
    socket.send(requests.keys.map { $0 + "\r\n" }.joined())
    for (_, complaint) in requests {
      let answer = try socket.readLine()
      #expect(answer.contains("\"ok\":false") && answer.contains(complaint), "\(answer)")
    }
    let state = try window.state()
    #expect((state.frame, state.playing, state.selection?.end) == (0, false, 4))
  }

  @Test func observersHearWhatHappens() throws {
    let folder = try ScratchFolder()
    let window = try RunningWindow([Clip.plain.path()])
    try window.waitForFrame(0)
    let observer = try LineSocket(path: window.socketPath)
    #expect(try observer.ask(#"{"command":"observe","interval":0.05}"#).contains("\"ok\":true"))
    func hear(_ parts: String...) throws {
      while case let line = try observer.readLine(), !parts.allSatisfy(line.contains) {}
    }
    try window.command("seek", "\"time\":3.8")
    try hear("\"event\":\"time\"", "\"frame\":114")
    try window.command("play")
    try hear("\"event\":\"ended\"")
    try window.command("select", "\"start\":1,\"end\":\"45f\"")
    try hear("\"event\":\"selectionChanged\"", "\"end\":1.5")
    try window.click("strip")
    try hear("\"event\":\"dragEnded\"")
    try window.command("export", "\"path\":\"\(folder.file("out.mkv"))\"")
    try hear("\"event\":\"exported\"", folder.file("out.mkv"))
    #expect(try frameNumbers(in: folder.file("out.mkv")) == Array(30..<45))
  }

  @Test func aClientThatNeverReadsStallsNobody() throws {
    let window = try RunningWindow([Clip.plain.path()])
    try window.waitForFrame(0)
    let deaf = try LineSocket(path: window.socketPath)
    for time in 1...30 {
      deaf.send(String(repeating: "{\"command\":\"state\"}\n", count: 2000), waiting: false)
      try window.command("seek", "\"time\":\"\(time)f\"")
      try window.waitForFrame(time)
    }
  }

  @Test func theQueuePlaysAFolderInOrderAndSkipsBadFiles() throws {
    let folder = try ScratchFolder()
    let short = try Clip("short.mp4", Clip.source(seconds: 0.3) + Clip.h264).path()
    for name in ["take10.mp4", "take2.mp4", "notes.txt"] {
      try FileManager.default.copyItem(atPath: short, toPath: folder.file(name))
    }
    try "not a video".write(toFile: folder.file("take3.mp4"), atomically: true, encoding: .utf8)
    let window = try RunningWindow([folder.path])
    let opened = try window.wait(until: "the first file is ready") { $0.status == "ready" }
    #expect(opened.queue.files == ["take2.mp4", "take3.mp4", "take10.mp4"].map(folder.file))
    try window.command("play")
    try window.wait(until: "it rests on the last file") { $0.queue.current == 2 && !$0.playing && $0.frame == 0 }
    #expect(window.program.result.errors.contains("take3.mp4: is not a video file"))
    try window.command("enqueue", "\"path\":\"\(Clip.plain.path())\",\"after\":0")
    try window.command("previous")
    try window.wait(until: "it is on the new file") { $0.queue.current == 1 && $0.selection?.end == 4 }
    try window.command("dequeue", "\"index\":0")
    #expect(try window.state().queue.current == 0)
  }

  @Test func aTakenSocketNameIsRefusedAndLeftAlone() throws {
    let first = try RunningWindow([Clip.plain.path()])
    try first.waitForFrame(0)
    let second = try RunningWindow([], on: first.desktop)
    #expect(try second.program.finish().errors.contains("the name is in use"))
    first.program.send(SIGKILL)
    try first.program.finish()
    #expect(try RunningWindow([], on: first.desktop).state().status == "empty")
  }
}
