import Foundation
import TestSupport
import Testing

struct WebTests {
  /// About 90 MB of two minutes: a filler pads the frames out.
  static func padded(_ name: String) -> Clip {
    Clip(name, Clip.source(seconds: 120) + Clip.h264 + " -b:v 6M -maxrate 6M -bufsize 1M -x264-params filler=1 -an")
  }

  @Test(arguments: ["padded.mp4", "padded.mkv"])
  func anAddressOpensWithoutBeingDownloadedWhole(name: String) throws {
    let server = try WebServer(file: Self.padded(name).path())
    let folder = try ScratchFolder()
    let window = try RunningWindow(["--at", "100", "-o", folder.file("out.mp4"), "\(server.address)/\(name)?key=1"])
    try window.waitForFrame(3000)
    try window.program.waitUntilAsleep()
    #expect(server.bytesSent < 40_000_000)
    try window.command("select", "\"start\":50,\"end\":52")
    try window.command("export")
    try window.wait(until: "the export is done") { $0.export?.status == "done" }
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(1500..<1560))
  }

  @Test func aServerWithoutRangesWorksToo() throws {
    let server = try WebServer(file: Clip.plain.path(), servesRanges: false)
    try RunningWindow(["--at", "3", server.address + "/plain.mp4"]).waitForFrame(90)
  }

  @Test(arguments: ["cut -o out.mp4", "frame --at 3 -o out.png", "info"])
  func anInterruptEndsTheWaitForAStalledServer(words: String) throws {
    let server = try WebServer(file: Clip.plain.path())
    let folder = try ScratchFolder()
    server.mood = .stalled
    let arguments = words.split(separator: " ").map { $0.hasPrefix("out.") ? folder.file(String($0)) : String($0) }
    let program = try Program([RunningWindow.programPath] + arguments + [server.address + "/plain.mp4"])
    try waitUntil("the server has stalled") { server.troubles > 0 }
    program.send(SIGINT)
    let result = try program.finish(within: 5)
    #expect(result.status == 130 && result.errors == "trimline: interrupted\n" && folder.names == [])
  }

  @Test(arguments: [("missing", "404 Not Found"), ("silent", "no answer within 8 seconds")])
  func aFailureIsExplained(name: String, cause: String) throws {
    let server = try WebServer(file: Clip.plain.path())
    let window = try RunningWindow(["\(server.address)/\(name)"])
    if name == "silent" { #expect(try window.state().status == "loading") }
    let message = try window.wait(until: "it fails") { $0.status == "failed" }.error ?? ""
    #expect(message.hasPrefix("\(server.address)/\(name): ") && message.hasSuffix(cause))
  }
}
