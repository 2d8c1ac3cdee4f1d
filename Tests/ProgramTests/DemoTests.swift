import Foundation
import TestSupport
import Testing

struct DemoTests {
  @Test(arguments: [("gif", "gif", 10.0), ("mp4", "h264", 30), ("webm", "vp9", 30)])
  func rendersWithoutADisplay(ending: String, codec: String, rate: Double) throws {
    let folder = try ScratchFolder()
    let path = folder.file("demo." + ending)
    try run(
      [RunningWindow.programPath, "demo", "--geometry", "240x200", "--scale", "0.5", "-o", path, Clip.plain.path()],
      environment: ["DISPLAY": ""])
    let facts = try run([
      "ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=codec_name,width,nb_read_frames", "-of",
      "csv=p=0", path,
    ])
    .output.split { $0 == "," || $0.isNewline }
    #expect(facts.prefix(2) == [codec[...], "240"] && (26...30).contains(Double(facts[2])! / rate))
  }

  @Test func theLiveTourUsesTheSampleAndYieldsToTheUser() throws {
    let desktop = try Desktop()
    let socket = desktop.folder.file("control")
    let program = try Program(
      [RunningWindow.programPath, "demo", "--geometry", "640x510+0+0", "--control", socket],
      environment: desktop.environment)
    let client = try LineSocket(path: socket)
    func state() throws -> String { try client.ask(#"{"command":"state"}"#) }
    try waitUntil("the tour rewinds") { try state().contains(#""gesture":"rewind""#) }
    #expect(try state().contains("Resources/sample.mp4"))
    try desktop.xdotool("mousemove 300 100 key i")
    struct Answer: Decodable { let state: RunningWindow.State }
    try waitUntil("the key has acted") {
      try JSONDecoder().decode(Answer.self, from: Data(state().utf8)).state.selection?.start ?? 0 > 0
    }
    #expect(try state().contains(#""gesture":"none""#) && program.isRunning)
  }
}
