import Foundation
import TestSupport
import Testing

struct SettingsWindowTests {
  @Test func theThemeAppliesAndAFileWithABadLineIsNotOverwritten() throws {
    let desktop = try Desktop()
    let path = desktop.folder.file("trimline/settings.conf")
    let text = "handle-width = 20\nthumbnail-height = 40\nstart-handle = start.png\noops\n"
    try FileManager.default.createDirectory(atPath: desktop.folder.file("trimline"), withIntermediateDirectories: true)
    try text.write(toFile: path, atomically: true, encoding: .utf8)
    try FileManager.default.copyItem(
      atPath: Clip("start.png", "-f lavfi -i color=0x00ff00:s=8x8,format=rgb24 -frames:v 1").path(),
      toPath: desktop.folder.file("trimline/start.png"))
    let window = try RunningWindow([Clip.plain.path()], on: desktop)
    let handle = try window.area("startHandle")
    #expect((handle.width, handle.height) == (20, 40))
    try waitUntil("the handle is green") { desktop.colour(at: handle.point(0.25)) == [0, 255, 0] }
    try desktop.xdotool("mousemove 300 100 key Down q")
    #expect(try window.program.finish().errors.contains("settings.conf: line 4: expected"))
    #expect(try String(contentsOfFile: path, encoding: .utf8) == text)
  }
}
