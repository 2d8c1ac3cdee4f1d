import Foundation
import TestSupport
import Testing

struct PreviewWindowTests {
  private func cachedFiles(on desktop: Desktop) -> [String] {
    (FileManager.default.subpaths(atPath: desktop.folder.file(".cache/trimline/previews")) ?? [])
      .compactMap { $0.split(separator: "/").dropFirst().first.map(String.init) }.sorted()
  }

  @Test func aLineShowsWhatIsPreparedAndTheCacheCanBeClearedAndTurnedOff() throws {
    let desktop = try Desktop()
    func lineBrightness(_ window: RunningWindow) throws -> Int {
      let strip = try window.area("strip")
      return desktop.colour(at: (strip.point(0.43).x, strip.y + strip.height + 2))[1]
    }
    let window = try RunningWindow([Clip.plain.path()], on: desktop)
    try window.wait(until: "all is prepared") { $0.prepared == 1 }
    try waitUntil("the line is drawn") { try lineBrightness(window) > 60 }
    try waitUntil("all is stored") {
      cachedFiles(on: desktop).filter { $0 != "index" } == ["gops", "pictures", "waveform-1"]
    }
    let cleared = try run([RunningWindow.programPath, "--clear-cache"], environment: desktop.environment)
    #expect(cleared.output.hasPrefix("Removed ") && cachedFiles(on: desktop) == [])
    try window.command("seek", #""time":3"#)
    try window.waitForFrame(90)
    window.program.stop()

    try FileManager.default.createDirectory(atPath: desktop.folder.file("trimline"), withIntermediateDirectories: true)
    for (setting, options) in [("Off", []), ("1GB", ["--disk-cache=off"])] {
      let settings = desktop.folder.file("trimline/settings.conf")
      try "disk-cache = \(setting)\n".write(toFile: settings, atomically: false, encoding: .utf8)
      let plain = try RunningWindow(options + ["--at", "2", "--cache", "8MB", Clip.plain.path()], on: desktop)
      try plain.waitForFrame(60)
      #expect(try lineBrightness(plain) < 40 && plain.state().prepared == 0)
      plain.program.stop()
      #expect(cachedFiles(on: desktop) == [] && plain.program.result.errors == "")
    }
  }

  /// With or without a graphics card, and with or without the server's Present extension.
  @Test(arguments: [("vaapi", []), ("nvdec", ["-extension", "Present"])])
  func playingGoesOnAndStopsOnTheRightFrame(hardware: String, server: [String]) throws {
    let desktop = try Desktop(options: server)
    let clip = Clip("silent.mp4", Clip.source(seconds: 30) + Clip.h264 + " -an")
    let window = try RunningWindow(["--hardware", hardware, clip.path()], on: desktop)
    let video = try window.area("video")
    try window.command("play")
    var seen: Set<Int?> = []
    try waitUntil("ten frames have been shown") {
      seen.insert(desktop.frameNumber(in: video)).inserted && seen.count > 10
    }
    try window.command("pause")
    try window.command("seek", #""time":25"#)
    try window.waitForFrame(750)
    #expect(window.program.result.errors == "")
  }

  @Test func anyRunRemovesWhatWasStoredInTheClearAndNothingElse() throws {
    let cache = try ScratchFolder()
    let names = ["9f3a5c0d12e4b678", "a3c", "notes", String(repeating: "0f", count: 16)]
    for name in names {
      let folder = cache.file("trimline/previews/" + name)
      try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
      try Data([1]).write(to: URL(filePath: folder + "/pictures"))
    }
    try run([RunningWindow.programPath, "--version"], environment: ["XDG_CACHE_HOME": cache.path])
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: cache.file("trimline/previews")).sorted() == [
        names[3], "notes",
      ])
  }
}
