import Foundation
import TestSupport
import Testing

struct FlatnessStress {
  private struct Usage {
    let megabytes: Int
    /// Threads, descriptors and shared memory segments.
    let counts: [Int]

    init(of program: Program) throws {
      func entries(_ name: String) throws -> Int {
        try FileManager.default.contentsOfDirectory(atPath: "/proc/\(program.id)/\(name)").count
      }
      let maps = String(decoding: try run(["cat", "/proc/\(program.id)/maps"]).data, as: UTF8.self).split(
        separator: "\n")
      let segments = maps.count { line in ["/SYSV", "/memfd:", "/dev/shm/"].contains { line.contains($0) } }
      megabytes = Int(program.megabytes("VmRSS"))
      counts = [try entries("task"), try entries("fd"), segments]
    }

    var text: String { "\(megabytes) MB, \(counts[0]) threads, \(counts[1]) descriptors, \(counts[2]) segments" }
  }

  /// The plain build, since sanitizers hold on to freed memory.
  @Test func openingFilesInTurnLeavesEverythingFlat() throws {
    let desktop = try Desktop()
    let folder = try ScratchFolder()
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let clips = try Clip.awkward.map { try $0.clip.path() } + [try folder.write("no video".utf8, to: "text.mp4")]
    let window = try StressedWindow(.plain, ["--geometry", "640x488+0+0"], in: folder.path, on: desktop)
    func visit(_ places: Range<Int>) throws {
      for place in places where try window.open(clips[place % clips.count]) {
        try window.command("seek", ["time": 1])
        try window.command("play")
        // Some are left at once, with their threads still starting, and some after they have played.
        if place % 4 == 0 { try waitUntil("it plays") { try window.state()["frame"] as? Int != 30 } }
      }
    }
    /// On one file, paused, once the counts have stopped changing.
    func usageAtRest() throws -> Usage {
      #expect(try window.open(Clip.plain.path()))
      try window.command("pause")
      var readings: [Usage] = []
      try waitUntil("it comes to rest") {
        usleep(50_000)
        readings.append(try Usage(of: window.program))
        return readings.count >= 10 && Set(readings.suffix(10).map(\.counts)).count == 1
      }
      return readings[readings.count - 1]
    }

    let count = Subject.count(short: clips.count, full: 200)
    try window.watching("opening files in turn") {
      // Each library and decoder is loaded once before the first reading.
      try visit(0..<clips.count)
      let before = try usageAtRest()
      try visit(0..<count)
      var after = try usageAtRest()
      // Background threads of the last files may be waiting for a processor.
      try? waitUntil("the counts are back") {
        after = try Usage(of: window.program)
        return zip(after.counts, before.counts).allSatisfy(<=)
      }
      #expect(zip(after.counts, before.counts).allSatisfy(<=), "from \(before.text) to \(after.text)")
      #expect(after.megabytes <= before.megabytes + 12, "from \(before.text) to \(after.text)")
      Subject.plain.report("\(count) files in turn; before: \(before.text); after: \(after.text)")
    }
    try window.quit("opening files in turn")
  }
}
