import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import trimline

/// Several ranges in the real window, and where they are kept.
struct RangeWindowTests {
  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("clip.mp4"))
  }

  private func wait(in window: RunningWindow, for edges: [[Double]]) throws {
    try window.wait(until: "the ranges are \(edges)") { $0.ranges?.map { [$0.start, $0.end] } == edges }
  }

  private func records(in base: String) -> [String] {
    let folder = base + "/trimline/ranges/"
    return ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).map { folder + $0 }
  }

  @Test func rangesSurviveAKillAndTheCommandLineWins() throws {
    let desktop = try Desktop()
    let first = try RunningWindow([folder.file("clip.mp4"), "--keep", "0.5..3", "--at", "2"], on: desktop)
    try first.waitForFrame(60)
    try first.click("startLabel")
    try desktop.xdotool("key 1 Return g 2 Return x")
    try wait(in: first, for: [[1, 2], [2, 3]])
    try waitUntil("both ranges are stored") {
      records(in: desktop.folder.path).contains {
        (try? String(contentsOfFile: $0, encoding: .utf8))?.split(separator: "start").count == 3
      }
    }
    first.program.send(SIGKILL)
    _ = try first.program.finish()

    let given = try RunningWindow([folder.file("clip.mp4"), "--end", "0.5"], on: desktop)
    try wait(in: given, for: [[0, 0.5]])
    try given.command("quit")
    _ = try given.program.finish()
    let again = try RunningWindow([folder.path + "/./clip.mp4"], on: desktop)
    try wait(in: again, for: [[1, 2], [2, 3]])
    try again.waitForFrame(30)
    #expect(folder.names == ["clip.mp4"])
  }

  @Test func aDroppedListIsShownWithAWaveformAndSavedAgain() throws {
    try "Start;End;Name\r\n0,5;1;=one\r\n2;3,5;two\r\n".write(
      toFile: folder.file("in.csv"), atomically: false, encoding: .utf16)
    let window = try RunningWindow([folder.file("clip.mp4")])
    try window.waitForFrame(0)
    let id = try window.desktop.xdotool("search --class trimline").trimmingCharacters(in: .newlines)
    #expect(try OtherClient(window.desktop).drop("file://\(folder.file("in.csv"))\r\n", on: UInt32(id)!))
    try wait(in: window, for: [[0.5, 1], [2, 3.5]])
    let strip = try window.area("strip")
    try waitUntil("the waveform is drawn, brighter inside the ranges") {
      let levels = [0.4, 0.7].map { share in
        (0..<3).map { window.desktop.colour(at: (strip.point(share).x + $0, strip.y + strip.height + 19))[1] }.max()!
      }
      return (40...80).contains(levels[0]) && levels[1] > 120
    }
    try window.desktop.move(to: (300, 100))
    try window.desktop.xdotool("key ctrl+s")
    try waitUntil("the list is saved") { folder.names.contains("clip-ranges.csv") }
    #expect(
      try String(contentsOfFile: folder.file("clip-ranges.csv"), encoding: .utf8)
        == "Start,End,Name\n0.5,1,'=one\n2,3.5,two\n")
  }

  @Test func aListThatFitsOnlyAsFramesIsRefusedBeforeTheWindowOpens() throws {
    let folder = try ScratchFolder()
    try "1,3\n2,90\n".write(toFile: folder.file("in.csv"), atomically: false, encoding: .utf8)
    let words = [RunningWindow.programPath, "--ranges", folder.file("in.csv"), try Clip.plain.path()]
    let result = try Program(words, environment: ["DISPLAY": ""]).finish()
    #expect(result.status == 1 && result.errors.contains("in.csv: line 2: 90 seconds is past the video's end"))
  }
}
