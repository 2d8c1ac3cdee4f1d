import Foundation
import TestSupport
import Testing

/// What is left of a take with sound when the program or the disk gives out.
struct TakeSurvivalTests {
  enum Mishap: CaseIterable {
    case kill
    /// A file size limit breaks a write off in the middle, as a full disk does.
    case fullDisk
  }

  @Test(arguments: Mishap.allCases) func lessThanASecondIsLostAndTheRestCanBeCut(mishap: Mishap) throws {
    let desktop = try Desktop()
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let window = try RunningWindow(
      ["--board", "1x1", "--source", "lavfi:testsrc2=s=160x90:r=30", "--record-to", desktop.folder.path], on: desktop)
    try window.click("cell0")
    try desktop.xdotool("key r")
    let state = try window.wait(until: "it has recorded a while") { $0.take?.elapsed ?? 0 > 2 }
    let take = try #require(state.cells?[0].file)
    let elapsed = try #require(state.take?.elapsed)
    switch mishap {
    case .kill:
      window.program.send(SIGKILL)
      try window.program.finish()
    case .fullDisk:
      let size = try Data(contentsOf: URL(filePath: take)).count
      try run(["prlimit", "--pid", "\(window.program.id)", "--fsize=\(size + 5000)"])
      #expect(try window.wait(until: "the take ends") { $0.take == nil }.cells?[0].file == take)
    }
    let cut = desktop.folder.file("cut.mkv")
    try run([RunningWindow.programPath, "cut", take, "-o", cut])
    for track in ["v", "a"] {
      let probe = "ffprobe -v error -select_streams \(track) -show_entries frame=pts_time -of default=nw=1:nk=1"
      let result = try run(probe.components(separatedBy: " ") + [cut])
      let times = result.output.split(separator: "\n").compactMap { Double($0) }
      #expect(result.errors.isEmpty && times.last ?? 0 > elapsed - 1, "\(track): \(result.errors)")
    }
  }
}
