import Foundation
import TestSupport
import Testing

/// The window among other programs, under a real window manager.
struct DesktopTests {
  let desktop: Desktop
  let manager: Program

  init() throws {
    desktop = try Desktop()
    // Without a frame, the window's places are the screen's.
    let rules =
      "<openbox_config xmlns='http://openbox.org/3.4/rc'><applications><application class='trimline'><decor>no</decor></application></applications>"
      + "<keyboard><keybind key='A-F4'><action name='Close'/></keybind></keyboard></openbox_config>"
    try rules.write(toFile: desktop.folder.file("rc.xml"), atomically: true, encoding: .utf8)
    let started = desktop.folder.file("started")
    manager = try Program(
      ["openbox", "--config-file", desktop.folder.file("rc.xml"), "--startup", "touch \(started)"],
      environment: desktop.environment)
    try waitUntil("openbox has started") { FileManager.default.fileExists(atPath: started) }
  }

  func open(_ arguments: [String]) throws -> (RunningWindow, id: UInt32) {
    let window = try RunningWindow(arguments, on: desktop)
    var id: UInt32?
    try waitUntil("the window has the focus") {
      id = (try? desktop.xdotool("getactivewindow")).flatMap { UInt32($0.dropLast()) }
      return id != nil
    }
    return (window, id!)
  }

  @Test func fullscreenHidesTheTimelineWithTheControls() throws {
    let (window, _) = try open(["--at", "1", Clip.plain.path()])
    try window.waitForFrame(30)
    try desktop.xdotool("mousemove 300 250 key f")
    let state = try window.wait(until: "it fills the screen") {
      $0.fullscreen && $0.layout["video"] == Area(0, 75, 800, 450)
    }
    let handle = state.layout["startHandle"]!.point(0.5, 0.15)
    try waitUntil("the timeline is drawn") { desktop.colour(at: handle) == [255, 255, 255] }
    try desktop.xdotool("click 1")
    try waitUntil("the timeline has gone") {
      desktop.colour(at: handle) != [255, 255, 255] && desktop.colour(at: (400, 590)) == [0, 0, 0]
    }
    try desktop.xdotool("key Escape")
    try window.wait(until: "it is a window again") { !$0.fullscreen && $0.layout["video"]?.width == 640 }
  }

  @Test func closingDuringAnExportAsksFirstAndLeavesNoFile() throws {
    let folder = try ScratchFolder()
    let (window, _) = try open(["--mode", "encode", "-o", folder.file("out.mp4"), Clip.long.path()])
    try window.waitForFrame(0)
    try window.command("export")
    try desktop.xdotool("key alt+F4")
    try window.wait(until: "it asks") { $0.sheet == "quitting" }
    try desktop.xdotool("key Return")
    try window.wait(until: "it goes on") { $0.sheet == nil && $0.export?.status == "running" }
    try desktop.xdotool("key q q")
    #expect(try window.program.finish().status == 0)
    #expect(folder.names == [])
  }

  @Test func theCloseButtonEndsTheProgram() throws {
    let (window, _) = try open([])
    try desktop.xdotool("key alt+F4")
    #expect(try window.program.finish().status == 0)
  }

  @Test(arguments: [false, true]) func droppedFilesOpenAsAQueue(inPieces: Bool) throws {
    let folder = try ScratchFolder()
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("a b%é.mp4"))
    let (window, id) = try open([])
    #expect(
      try OtherClient(desktop).drop(
        "# note\r\nfile://\(folder.path)/a%20b%25%C3%A9.mp4\r\nfile://host/second.mp4\r\n", on: id, inPieces: inPieces))
    try window.waitForFrame(0)
    #expect(try window.state().queue.files == [folder.file("a b%é.mp4"), "/second.mp4"])
  }

  @Test func theBrowserOpensAFileByKeysAndByMouse() throws {
    let folder = try ScratchFolder()
    try FileManager.default.createDirectory(atPath: folder.file("inner"), withIntermediateDirectories: true)
    for name in ["one.mp4", "inner/two.mp4"] {
      try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file(name))
    }
    let (window, _) = try open([folder.file("one.mp4")])
    try window.waitForFrame(0)
    try desktop.xdotool("key ctrl+o")
    let sheet = try window.area("sheet")
    func hasCoverArt(_ across: Double) -> Bool { desktop.colour(at: sheet.point(across, 0.325)).max()! > 200 }
    try waitUntil("the video beside the folder has its cover") { hasCoverArt(0.48) }
    try desktop.xdotool("key Left Return")
    try waitUntil("the inner folder is listed") { hasCoverArt(0.1) && !hasCoverArt(0.48) }
    try window.click("sheet", 0.15, 0.25)
    try window.wait(until: "the inner file is open") { $0.sheet == nil && $0.file == folder.file("inner/two.mp4") }
  }

  @Test(arguments: [false, true])
  func theColourPickerSetsTheBackgroundLiveAndItIsKept(isComposited: Bool) throws {
    let compositor = OtherClient(desktop)
    if isComposited { compositor.own(selection: "_NET_WM_CM_S0") }
    let (window, id) = try open(["--geometry", "800x400+0+0", Clip.plain.path()])
    try window.waitForFrame(0)
    try desktop.xdotool("key c")
    let field = try window.area("colourField")
    try desktop.move(to: field.point())
    try desktop.xdotool("mousedown 1 mousemove 799 0")
    try waitUntil("the bars are red while the button is still down") { desktop.colour(at: (20, 130)) == [255, 0, 0] }
    try desktop.xdotool("mouseup 1 type 0000ff80")
    try waitUntil("they are half-transparent blue") {
      compositor.pixel(of: id, x: 20, y: 130).map { isComposited ? $0 : $0 & 0xFF_FFFF }
        == (isComposited ? 0x8000_0080 : 0x80)
    }
    try desktop.xdotool("key Return Down q")
    try window.program.finish()
    let next = try RunningWindow([], on: desktop).state()
    #expect((next.background, next.volume) == ("#0000FF80", 0.95))
  }

  @Test func theScaleComesFromTheDesktop() throws {
    OtherClient(desktop).setResources("Xft.antialias:\t1\nXft.dpi:\t192\n")
    #expect(try RunningWindow([Clip.plain.path()], on: desktop).area("startHandle").width == 24)
  }

  @Test func losingTheFocusCancelsARewind() throws {
    let (window, id) = try open(["--at", "3", Clip.plain.path()])
    try window.waitForFrame(90)
    try desktop.xdotool("mousemove 200 150 mousedown 1")
    try window.wait(until: "the overlay opens") { $0.gesture == "rewind" }
    try desktop.xdotool("mousemove 300 150 windowminimize \(id)")
    #expect(try window.wait(until: "it has ended") { $0.gesture == "none" }.frame == 90)
  }
}

extension Clip {
  /// Long enough that encoding it outlasts a test.
  static let long = Clip("long.mp4", Clip.source() + Clip.h264, "-stream_loop 400 -i {0} -c copy")
}
