import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  var comparedFrame: Int? { editor.trim.viewedFrame.flatMap { editor.trim.comparison?.frame(for: $0, of: clip) } }

  /// The second video of the comparison opens.
  mutating func openCompared(
    frames: Int = 600, rate: Double = 30, size: PixelSize = PixelSize(width: 1920, height: 1080)
  ) {
    guard let comparison = editor.trim.comparison else { return }
    let video = OpenedVideo(
      info: ClipInfo(aspect: size.aspect, size: size, output: comparison.path, details: ""),
      index: FrameIndex(frameCount: frames, framesPerSecond: rate)!,
      stored: Edit(sources: [Edit.Source(comparison.path)]))
    send(.trim(.compared(.opened(video), number: comparison.number)))
  }
}

@Suite struct ComparingTests {
  private var script = Script(files: ["a.mp4", "b.mp4", "c.mp4"])

  @Test mutating func twoRowsOfTheQueueShareThePlayheadWithAnOffset() throws {
    script.key("p", .down, .down)
    script.key("c", with: .alt)
    #expect(script.editor.trim.comparison?.path.text == "c.mp4" && script.editor.sheet == nil)
    script.openCompared(frames: 600, rate: 60)
    #expect(try script.editor.scene.messages.noticeBottom < #require(script.editor.trim.layout.comparison).bar.y)
    script.send(.commanded(.seek(.frame(100))))
    script.key(.left)
    #expect(script.comparedFrame == 198)
    script.hold(".", with: .alt, repeats: 2)
    script.click(.compare(.earlier))
    #expect(script.comparedFrame == 200)
    // Past its end it shows no frame, rather than a wrong one, and the queue waits.
    script.key(" ")
    script.wait(8)
    #expect(script.comparedFrame == nil && script.isPlaying)
    script.wait(15)
    #expect(script.fileNames == ["a.mp4"] && script.editor.trim.comparison != nil)
    script.key(">")
    #expect(script.editor.trim.comparison == nil && script.editor.trim.layout.comparison == nil)
  }

  @Test mutating func swappingKeepsTheSameTwoFrames() {
    script.key("c", with: .alt)
    script.openCompared()
    script.send(.commanded(.seek(.frame(100))))
    script.send(.commanded(.compare(.nudge(7))))
    script.key("s", with: .alt)
    script.openCompared()
    #expect(script.fileNames == ["b.mp4"] && script.timeline.frame == 107 && script.comparedFrame == 100)
    script.key(.escape)
    #expect(script.editor.trim.comparison == nil)
  }

  @Test mutating func theZoomTheRewindAndTheWipeWorkOnBoth() throws {
    script.key("c", with: .alt)
    script.openCompared(size: PixelSize(width: 640, height: 360))
    script.send(.commanded(.seek(.frame(300))))
    func pictures() throws -> (first: Rect, second: Rect) {
      (script.editor.trim.layout.video, try #require(script.editor.trim.layout.comparison).second)
    }
    let fitted = try pictures()
    #expect(fitted.first.maxX < fitted.second.x && fitted.first.pixelSize == fitted.second.pixelSize)
    let point = Point(x: fitted.second.x + fitted.second.width * 0.25, y: fitted.second.midY)
    script.move(point.x, point.y)
    script.send(.commanded(.zoomPicture(steps: 1)))
    let zoomed = try pictures()
    #expect(zoomed.second.width > 1.4 * fitted.second.width && zoomed.first.pixelSize == zoomed.second.pixelSize)
    #expect(abs(zoomed.second.x + zoomed.second.width * 0.25 - point.x) < 2)

    script.press(point.x, point.y)
    script.wait(1)
    script.move(point.x + 60, point.y)
    #expect(script.comparedFrame == script.editor.trim.viewedFrame && script.comparedFrame ?? 300 < 300)
    script.release(point.x + 60, point.y)

    script.key("\\")
    let frame = script.timeline.frame
    let grip = try #require(script.editor.trim.layout.controls[.compare(.wipe)])
    script.drag(from: (grip.midX, grip.midY), to: (320, grip.midY))
    #expect(try pictures().first == pictures().second && script.timeline.frame == frame)
    #expect(script.editor.trim.layout.comparison?.wipeX == 320)
  }

  @Test mutating func anExportIsLinedUpByItsEditEvenAfterTheWindowHasGoneOn() throws {
    script.keep(300..<360, 60..<90)
    script.send(.commanded(.effect(.setSpeed(2, seconds(10..<12)))))
    script.crop(to: "960x540+960+0")
    script.key("e", with: .control)
    var report = ExportReport(paths: [FilePath("/a-trim.mp4")], bytes: 1, notices: [])
    report.lineup = Lineup(script.clip.composition, of: [FilePath("a.mp4")], from: script.clip.origin)
    script.open("b.mp4")
    script.send(.exportEnded(.success(report)))
    script.click(try #require(script.editor.cardLayout?.parts[.compare]))
    script.openCompared(frames: 60, size: PixelSize(width: 960, height: 540))
    #expect(script.fileNames == ["a.mp4"] && script.timeline.frame == 300 && script.comparedFrame == 0)
    for (frame, exported) in [(320, 10), (359, 29), (60, 30), (89, 59), (90, nil)] {
      script.send(.commanded(.seek(.frame(frame))))
      #expect(script.comparedFrame == exported, "\(frame)")
    }
    script.key("\\")
    let layout = script.editor.trim.layout
    let second = try #require(layout.comparison).second
    #expect(abs(second.x - layout.video.midX) <= 1 && second.y == layout.video.y && second.maxX == layout.video.maxX)
  }

  @Test mutating func aFileThatDoesNotOpenEndsOnlyTheComparison() throws {
    script.send(.commanded(.compare(.file(FilePath("bad.mp4")))))
    let number = try #require(script.editor.trim.comparison).number
    script.send(.trim(.compared(.failed(Failure("bad.mp4: is bad")), number: number)))
    #expect(script.editor.trim.comparison == nil && script.shellEffects.contains(.report("bad.mp4: is bad")))
    #expect(script.editor.trim.playlist.status == .ready)
  }
}
