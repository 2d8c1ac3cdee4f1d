import Foundation
import TestSupport
import Testing

/// Joining and hiding in the real window.
struct EffectWindowTests {
  @Test func aBoxDrawnWithThePointerCoversTheJoinOnScreenAndInTheExport() throws {
    let folder = try ScratchFolder()
    let out = folder.file("out.mp4")
    let window = try RunningWindow(["--join", Clip.plain.path(), Clip.plain.path(), "--keep", "3.8..4.2", "-o", out])
    try window.wait(until: "the files are joined") { $0.status == "ready" }
    try window.waitForFrame(114)
    let video = try window.area("video")
    let (from, to) = (video.point(0.3, 0.15), video.point(0.7, 0.35))
    try window.desktop.xdotool(
      "mousemove \(from.x) \(from.y) key d mousedown 1 mousemove \(to.x) \(to.y) mouseup 1 key Escape End")
    try window.waitForFrame(5)
    let middle = try window.area("video").point(0.5, 0.25)
    try waitUntil("the box is black") { window.desktop.colour(at: middle).prefix(3) == [0, 0, 0] }
    try window.desktop.xdotool("key ctrl+e")
    try window.wait(until: "it is exported") { $0.export?.status == "done" }
    #expect(try frameNumbers(in: out) == Array(114..<120) + Array(0..<6))
    let box = try run([
      "ffmpeg", "-v", "error", "-i", out, "-vf", "crop=60:14:66:20", "-pix_fmt", "gray", "-f", "rawvideo", "-",
    ]).data
    #expect(box.count == 12 * 60 * 14 && box.allSatisfy { $0 < 12 })
  }
}
