import Foundation
import TestSupport
import Testing

/// The real program under Xvfb, driven by real X events and judged by its pixels.
struct WindowTests {
  @Test(arguments: [[], ["-extension", "MIT-SHM"]])
  func showsExactFramesWithAndWithoutSharedMemory(serverOptions: [String]) throws {
    let window = try RunningWindow(["--at", "1.5", Clip.plain.path()], on: Desktop(options: serverOptions))
    try window.waitForFrame(45)
    #expect(try window.area("video") == Area(0, 40, 640, 360))
    let maps = try run(["cat", "/proc/\(window.program.id)/maps"]).output
    #expect(maps.contains("SYSV") == serverOptions.isEmpty)
    try window.desktop.move(to: (300, 100))
    try window.desktop.xdotool("key Right Right period comma")
    try window.waitForFrame(47)
    try window.click("strip", 0.005)
    try window.waitForFrame(0)
  }

  @Test func theWheelZoomsThePictureAndTheMiddleButtonMovesIt() throws {
    let window = try RunningWindow(["--at", "1", Clip.plain.path()])
    try window.waitForFrame(30)
    try window.desktop.xdotool("mousemove 320 220 keydown ctrl click 4 keyup ctrl")
    try window.wait(until: "it is zoomed") { $0.layout["video"] == Area(-80, -5, 800, 450) }
    try window.desktop.xdotool("mousedown 2 mousemove 350 230 mouseup 2")
    try window.wait(until: "it has moved") { $0.layout["video"] == Area(-50, 5, 800, 450) }
    try window.desktop.xdotool("key ctrl+1 Right")
    try window.wait(until: "it has its own size") { $0.layout["video"]?.width == 192 }
    try window.waitForFrame(31)
  }

  @Test func followsAResize() throws {
    let window = try RunningWindow(["--at", "1", Clip.plain.path()])
    try window.waitForFrame(30)
    let id = try window.desktop.xdotool("search --class trimline").trimmingCharacters(in: .newlines)
    try window.desktop.xdotool("windowsize \(id) 800 498")
    try window.wait(until: "the picture is refitted") { $0.layout["video"] == Area(160, 40, 480, 270) }
    try window.waitForFrame(30)
    #expect(try window.desktop.xdotool("getwindowname \(id)") == "plain.mp4 — trimline\n")
  }

  @Test func trimsByDraggingAndExportsThoseFrames() throws {
    let folder = try ScratchFolder()
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("clip.mp4"))
    let window = try RunningWindow([folder.file("clip.mp4")])
    let strip = try window.area("strip")
    for (handle, share, frame) in [("startHandle", 0.25, 30), ("endHandle", 0.75, 89)] {
      try window.desktop.move(to: window.area(handle).point())
      try window.desktop.xdotool("mousedown 1")
      try window.desktop.move(to: (strip.point(share).x + (share < 0.5 ? -6 : 6), strip.point().y))
      try window.waitForFrame(frame)
      #expect(try window.state().gesture == "trim")
      try window.desktop.xdotool("mouseup 1")
    }
    try waitUntil("the strip has thumbnails, dimmed outside the selection") {
      let brightest = [0.1, 0.5].map { left in
        (0..<30).map { window.desktop.colour(at: strip.point(left + Double($0) / 300, 0.25)).max()! }.max()!
      }
      return (50...90).contains(brightest[0]) && brightest[1] > 200
    }

    try window.click("export")
    try window.wait(until: "the export is done") { $0.export?.status == "done" }
    try window.desktop.xdotool("key ctrl+e")
    try window.wait(until: "the second is numbered") { $0.export?.path == folder.file("clip-trim-2.mp4") }
    try window.desktop.xdotool("key s")
    try waitUntil("the still is saved") {
      folder.names == ["clip-frame-89.png", "clip-trim-2.mp4", "clip-trim.mp4", "clip.mp4"]
    }
    #expect(try frameNumbers(in: folder.file("clip-trim.mp4")) == Array(30..<90))
    #expect(try frameNumbers(in: folder.file("clip-frame-89.png")) == [89])
  }

  @Test func theWheelZoomsAndTheMiddleButtonScrolls() throws {
    let window = try RunningWindow(["--start", "1", "--end", "3", Clip.plain.path()])
    let (strip, before) = (try window.area("strip"), try window.area("startHandle"))
    try window.desktop.move(to: strip.point())
    try window.desktop.xdotool("click 4")
    let zoomed = try window.wait(until: "it has zoomed") { $0.layout["startHandle"] != before }.layout["startHandle"]!
    #expect(abs(zoomed.x - (before.x - strip.width / 16)) <= 1)
    try window.desktop.xdotool("mousedown 2 mousemove_relative 20 0 mouseup 2")
    try window.wait(until: "it has scrolled") { abs($0.layout["startHandle"]!.x - zoomed.x - 20) <= 1 }
  }

  @Test(arguments: [true, false])
  func aLongPressRewindsToThePreviewedFrameUnlessCancelled(isCancelled: Bool) throws {
    let window = try RunningWindow(["--at", "3", Clip.plain.path()])
    try window.waitForFrame(90)
    try window.desktop.xdotool("mousemove 200 150 mousedown 1")
    try window.wait(until: "the overlay opens") { $0.gesture == "rewind" }
    try window.desktop.xdotool("mousemove 344 150")
    try window.waitForFrame(60, in: "preview")
    try waitUntil("the picture is blurred") { window.desktop.frameNumber(in: Area(0, 40, 640, 360)) == nil }
    try window.desktop.xdotool(isCancelled ? "key Escape mouseup 1" : "mouseup 1")
    try window.waitForFrame(isCancelled ? 90 : 60)
  }

  @Test func playingLoopsInsideTheSelection() throws {
    let window = try RunningWindow(["--start", "1", "--end", "1.5", Clip.plain.path()])
    try window.waitForFrame(30)
    try window.click("play")
    let video = try window.area("video")
    var (seen, laps) = ([30], 0)
    try waitUntil("it has looped twice") {
      // A reading taken while the server copies could mix two frames.
      guard let frame = window.desktop.frameNumber(in: video), frame == window.desktop.frameNumber(in: video) else {
        return false
      }
      if frame < seen.last! { laps += 1 }
      seen.append(frame)
      return laps == 2
    }
    #expect(seen.filter { !(30..<45).contains($0) } == [])
    #expect(window.program.result.errors.components(separatedBy: "no sound server").count == 2)
  }

  @Test func anIdleWindowNeverWakes() throws {
    let window = try RunningWindow([Clip.plain.path()])
    try window.waitForFrame(0)
    try window.program.waitUntilAsleep()
  }

  @Test func aBadFileIsExplainedAndAnotherCanBeOpened() throws {
    let window = try RunningWindow(["/nowhere/<b>&.mp4"])
    let state = try window.wait(until: "it has failed") { $0.status == "failed" }
    #expect(state.error == "/nowhere/<b>&.mp4: no such file or directory")
    try waitUntil("the message is drawn") { (150..<490).contains { window.desktop.colour(at: ($0, 235))[0] > 200 } }
    try window.command("open", "\"path\":\"\(Clip.plain.path())\"")
    try window.waitForFrame(0)
    try window.command("quit")
    #expect(try window.program.finish().status == 0)
    #expect(!FileManager.default.fileExists(atPath: window.socketPath))
  }

  @Test(arguments: ["ru", "de", "fr"])
  func keysWorkOnOtherLayouts(layout: String) throws {
    let window = try RunningWindow(["--at", "1", Clip.plain.path()])
    try window.waitForFrame(30)
    try window.desktop.xdotool("mousemove 300 100 key Right")
    try window.waitForFrame(31)
    try run(["setxkbmap", layout], environment: window.desktop.environment)
    // By key code: the key that is I on these Latin layouts, and types another letter on the Russian one.
    try window.desktop.xdotool("key 31")
    try window.wait(until: "the start is set") { abs($0.selection!.start - 31.0 / 30) < 0.001 }
  }

  @Test func losingTheDisplayEndsTheProgramWithAMessage() throws {
    let window = try RunningWindow([Clip.plain.path()])
    try window.waitForFrame(0)
    window.desktop.server.stop()
    let result = try window.program.finish()
    #expect((result.status, result.errors) == (1, "trimline: the display has gone away\n"))
  }
}
