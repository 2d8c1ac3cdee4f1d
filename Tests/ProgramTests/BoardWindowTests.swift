import Foundation
import TestSupport
import Testing

/// The board in the real window, with a filter graph for a camera.
struct BoardWindowTests {
  private func isNear(_ colour: [Int], _ wanted: [Int]) -> Bool { zip(colour, wanted).allSatisfy { abs($0 - $1) < 40 } }

  private func wait(in window: RunningWindow, for statuses: String) throws {
    try window.wait(until: "the cells are \(statuses)") { $0.cells?.map(\.status).joined(separator: " ") == statuses }
  }

  private func threads(of window: RunningWindow) -> [String] {
    let folder = "/proc/\(window.program.id)/task/"
    return ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).compactMap { thread in
      (try? String(contentsOfFile: folder + thread + "/comm", encoding: .utf8)) == "capture\n" ? thread : nil
    }
  }

  @Test func previewsRecordsAndExports() throws {
    let folder = try ScratchFolder()
    let options = ["--board", "2x2", "--source", "lavfi:color=c=0x0000ff:s=160x90:r=30", "--record-to", folder.path]
    let window = try RunningWindow(options + ["-o", folder.file("board.mp4"), "--height", "90", Clip.plain.path()])
    let (desktop, cells) = (window.desktop, try (0..<4).map { try window.area("cell\($0)") })
    try window.waitForFrame(0, in: "cell0")
    #expect(threads(of: window).isEmpty)

    try window.click("cell1")
    try waitUntil("the preview shows") { isNear(desktop.colour(at: cells[1].point()), [0, 0, 255]) }
    let reader = threads(of: window)
    try window.click("cell2")
    try waitUntil("the preview moves") { isNear(desktop.colour(at: cells[2].point()), [0, 0, 255]) }
    #expect(threads(of: window) == reader && !reader.isEmpty)

    try desktop.xdotool("key r")
    try wait(in: window, for: "playing empty recording empty")
    try waitUntil("the frame is red") {
      isNear(desktop.colour(at: (cells[2].x - 2, cells[2].point().y)), [255, 59, 48])
    }
    try waitUntil("the filled cell plays along") { desktop.frameNumber(in: cells[0]) ?? 0 > 5 }
    try window.wait(until: "half a second is recorded") { $0.take?.elapsed ?? 0 > 0.5 }
    try window.click("record")
    try window.wait(until: "the take is closed") { $0.take == nil }
    try wait(in: window, for: "cover empty cover empty")
    try window.waitForFrame(0, in: "cell0")
    try waitUntil("the source closes") { threads(of: window).isEmpty }

    let id = try desktop.xdotool("search --class trimline").trimmingCharacters(in: .newlines)
    #expect(try OtherClient(desktop).drop("file://\(Clip.plain.path())", on: UInt32(id)!, at: cells[3].point()))
    try window.waitForFrame(0, in: "cell3")
    try window.click("export")
    try window.wait(until: "the export is done") { $0.export?.status == "done" }
    #expect(folder.names.count == 2 && folder.names[0] == "board.mp4" && folder.names[1].hasPrefix("take-"))
    try waitUntil("it says what it ignored") { window.program.result.errors.contains("options do not apply") }
  }

  @Test func quittingDuringATakeCompletesIt() throws {
    let folder = try ScratchFolder()
    let window = try RunningWindow([
      "--board", "1x1", "--source", "lavfi:testsrc2=s=160x90", "--record-to", folder.path,
    ])
    try window.click("cell0")
    try window.desktop.xdotool("key r")
    let take = try window.wait(until: "it records") { $0.take?.elapsed ?? 0 > 0.3 }.cells?[0].file
    try window.desktop.xdotool("key q")
    #expect(try window.program.finish().status == 0)
    let duration = try run([
      "ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", #require(take),
    ])
    #expect(Double(duration.output.trimmingCharacters(in: .newlines)) ?? 0 > 0.3)
  }
}
