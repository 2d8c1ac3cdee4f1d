import CXCB
import Foundation
import TestSupport
import Testing

/// The window and other X clients: held keys, the clipboard, drags, and what a window manager asks.
struct MannersTests {
  private let desktop: Desktop
  private let folder: ScratchFolder

  init() throws {
    desktop = try Desktop()
    folder = try ScratchFolder()
  }

  private func open(_ arguments: [String] = [], clip: Clip = .plain) throws -> RunningWindow {
    try FileManager.default.copyItem(atPath: clip.path(), toPath: folder.file("a b.mp4"))
    let window = try RunningWindow(arguments + [folder.file("a b.mp4")], on: desktop)
    try window.wait(until: "it is indexed") { $0.status == "ready" && $0.indexing == nil }
    try desktop.xdotool("mousemove 100 100")
    return window
  }

  private func windowID() throws -> UInt32 {
    try #require(UInt32(desktop.xdotool("search --class trimline").dropLast()))
  }

  private func clipboard(_ type: String) throws -> Data {
    var data = Data()
    try waitUntil("the clipboard holds \(type)") {
      data = (try? run(["xclip", "-o", "-se", "c", "-t", type], environment: desktop.environment).data) ?? Data()
      return !data.isEmpty
    }
    return data
  }

  @Test func aHeldKeyGoesOnSteppingButSavesOneStill() throws {
    let window = try open()
    let other = OtherClient(desktop)
    other.watchKeys(of: try windowID())
    try desktop.xdotool("keydown s")
    // The press, and three repeats.
    for _ in 0..<4 { _ = try other.next(XCB_KEY_PRESS, as: xcb_key_press_event_t.self) }
    try desktop.xdotool("keyup s keydown Right")
    try window.wait(until: "it has stepped on") { $0.frame ?? 0 > 4 }
    try desktop.xdotool("keyup Right key q")
    try window.program.finish()
    #expect(folder.names == ["a b-frame-0.png", "a b.mp4"])
  }

  @Test func aLargeFrameGoesThroughTheClipboardInPieces() throws {
    let noise = Clip(
      "noise-frame.mp4", "-f lavfi -i color=gray:s=640x360:d=0.1,noise=alls=99 -c:v libx264 -preset ultrafast -qp 5")
    let window = try open(clip: noise)
    try desktop.xdotool("key ctrl+c s")
    let copied = try clipboard("image/png")
    try waitUntil("the still is saved") { folder.names.contains("a b-frame-0.png") }
    #expect(copied.count > 400_000 && copied == FileManager.default.contents(atPath: folder.file("a b-frame-0.png")))
    #expect(window.program.isRunning)
  }

  /// The padding makes it long enough to come in pieces.
  @Test(arguments: [("text/uri-list", 0), ("UTF8_STRING", 1_500_000)])
  func aCopiedFileOpens(type: String, padding: Int) throws {
    let window = try open()
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("é.mp4"))
    let text = "file://\(folder.path)/%C3%A9.mp4\r\n" + String(repeating: " ", count: padding)
    try text.write(toFile: folder.file("text"), atomically: true, encoding: .utf8)
    let owner = try Program(
      ["xclip", "-quiet", "-se", "c", "-t", type, folder.file("text")], environment: desktop.environment)
    defer { owner.stop() }
    _ = try clipboard(type)
    try desktop.xdotool("key ctrl+v")
    try window.wait(until: "it is opened") { $0.file == folder.file("é.mp4") }
  }

  @Test func deadKeysAndComposeTypeIntoAField() throws {
    let window = try open(["--end", "3f"])
    try run(["setxkbmap", "us", "-variant", "intl", "-option", "compose:menu"], environment: desktop.environment)
    try desktop.xdotool("key ctrl+shift+e ctrl+a dead_acute e Multi_key s s Return")
    try window.wait(until: "it is exported") { $0.export?.status == "done" }
    #expect(folder.names == ["a b.mp4", "éß.mp4"])
  }

  @Test func theNoticesIconDragsTheFileIntoAnotherProgram() throws {
    let window = try open(["--end", "3f"])
    let address = "file://\(folder.path)/a%20b-trim.mp4"
    let other = OtherClient(desktop)
    other.awaitDrops(in: Area(660, 100, 120, 120))
    try window.command("export")
    for ending in ["key Escape mouseup 1", "mouseup 1"] {
      let icon = try window.area("noticeIcon").point()
      try desktop.xdotool("mousemove \(icon.x) \(icon.y) mousedown 1 mousemove \(icon.x + 20) \(icon.y)")
      // The answer comes after the drag has begun.
      for _ in 0..<2 { try window.command("state") }
      try desktop.xdotool("mousemove 700 150 mousemove 710 160 mousemove 720 170")
      if ending.hasPrefix("key") { try desktop.xdotool("windowfocus \(windowID())") }
      try desktop.xdotool(ending)
      #expect(try other.receiveDrop() == (ending.hasPrefix("key") ? nil : address + "\r\n"))
    }
    try window.click("noticeCopy")
    #expect(try clipboard("x-special/gnome-copied-files") == Data("copy\n\(address)".utf8))
    #expect(try window.state().file == folder.file("a b.mp4"))
  }

  @Test func theWindowHasAnIconAndAProcessAndAnswersPingsAndResizes() throws {
    let window = try open()
    let id = try windowID()
    let manager = OtherClient(desktop)
    let icon = manager.property("_NET_WM_ICON", of: id, as: UInt32.self)
    #expect(icon.prefix(3) == [48, 48, 0] && icon.contains(0xFFFF_C53D) && icon.count == 48 * 48 + 128 * 128 + 4)
    #expect(manager.property("_NET_WM_PID", of: id, as: Int32.self) == [window.program.id])
    manager.watchRoot()
    manager.send("WM_PROTOCOLS", to: id, (manager.atom("_NET_WM_PING"), 1234, id, 0, 0))
    let answer = try manager.next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self)
    #expect(answer.data.data32.1 == 1234 && answer.window != id)

    let counter = try #require(manager.property("_NET_WM_SYNC_REQUEST_COUNTER", of: id, as: UInt32.self).first)
    manager.send("WM_PROTOCOLS", to: id, (manager.atom("_NET_WM_SYNC_REQUEST"), 0, 77, 0, 0))
    try window.command("state")
    #expect(manager.value(ofCounter: counter) == 0)
    try desktop.xdotool("windowsize \(id) 600 480")
    try waitUntil("the counter says that it is drawn") { manager.value(ofCounter: counter) == 77 }
  }

  @Test func theScaleFollowsXSettings() throws {
    let daemon = OtherClient(desktop)
    daemon.setSettings(["Xft/DPI": 96 << 10, "Gdk/WindowScalingFactor": 2])
    let window = try open()
    #expect(try window.area("startHandle").width == 24)
    daemon.setSettings(["Xft/DPI": 144 << 10])
    try window.wait(until: "it keeps its size in points") {
      $0.layout["startHandle"]?.width == 18 && $0.layout["strip"]?.width == 396
    }
  }

  @Test func screenRecordingSaysThatItCannotSeeUnderXWayland() throws {
    try run(["xrandr", "--setmonitor", "XWAYLAND0", "80/8x60/6+0+0", "none"], environment: desktop.environment)
    let window = try RunningWindow(["--source", "screen"], on: desktop)
    try window.click("record")
    try waitUntil("it says so") { window.program.result.errors.contains("cannot see the screen") }
    #expect(try window.state().cells?.map(\.status) == ["preview"])
  }
}
