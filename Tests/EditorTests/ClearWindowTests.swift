import Drawing
import EditModel
import Formats
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// The room that the picture has, looking closely at it, and what the window offers around it.
struct ClearWindowTests {
  private func draw(_ script: Script, picture: Bitmap) -> Bitmap {
    var pictures = Pictures()
    pictures.main = picture
    let scene = script.editor.scene
    let bitmap = Bitmap(size: scene.size)
    Renderer().draw(Frame(scene: scene, pictures: pictures, fonts: nil), into: PixelBuffer(bitmap))
    return bitmap
  }

  private func zoom(_ script: inout Script, notches: Double, at point: Point) {
    script.send(.scrolled(Scroll(dx: 0, dy: -notches, at: point, modifiers: .control)))
  }

  @Test(arguments: [(800, 520, 1.0), (1280, 900, 1), (1600, 1040, 2)])
  func nothingLiesOnAPausedPictureAndEffectsLeaveItsSize(width: Int, height: Int, scale: Double) {
    var script = Script { options in
      options.theme.scale = scale
      options.export.height = 360
    }
    script.send(.resized(PixelSize(width: width, height: height)))
    let video = script.editor.trim.layout.video
    let white = Bitmap(size: video.pixelSize)
    for y in 0..<white.size.height { white.row(y).update(repeating: 0xFFFF_FFFF, count: white.size.width) }
    let drawn = draw(script, picture: white)
    for y in stride(from: Int(video.y), to: Int(video.maxY), by: 7).map({ $0 }) + [Int(video.maxY) - 1] {
      #expect(stride(from: Int(video.x), to: Int(video.maxX), by: 5).allSatisfy { drawn.row(y)[$0] == 0xFFFF_FFFF })
    }
    for rows in 1...4 {
      script.send(.commanded(.effect(.arm(.followingBox, nil))))
      script.drag(from: (video.x + 9, video.y + 30 * Double(rows)), to: (video.midX, video.maxY - 9))
      let layout = script.editor.trim.layout
      let bars = script.editor.trim.effectLayout?.bars.map(\.rect) ?? []
      #expect(layout.video == video && Set(bars.map(\.y)).count == rows)
      #expect(bars.allSatisfy { $0.y >= layout.strip.maxY && $0.maxY <= layout.waveform.y })
    }
  }

  @Test(arguments: [Sheet.ranges, .queue, .silences, .transcript, .export])
  func aSheetAtTheSideCoversNeitherThePictureNorTheStrip(kind: Sheet) throws {
    var script = Script { $0.typed.ranges = sketches(0..<30, 60..<90, 120..<150, 180..<210, 240..<270) }
    script.send(.resized(PixelSize(width: 800, height: 520)))
    script.send(.commanded(.toggleSheet(kind)))
    let frame = try #require(script.editor.sheetLayout).frame
    #expect(script.editor.trim.layout.video.maxX <= frame.x && frame.maxY <= script.editor.trim.layout.strip.y)
  }

  @Test func theZoomStaysWhileMovingAboutAndEndsWithTheFile() throws {
    var script = Script(files: ["a.mp4", "b.mp4"]) { $0.at = .frame(300) }
    let fitted = script.editor.trim.layout.video
    for _ in 0..<4 { zoom(&script, notches: 1, at: Point(x: 960, y: 220)) }
    let zoomed = script.editor.trim.layout.video
    #expect(zoomed.width == 3125 && abs(zoomed.x + zoomed.width * 0.75 - 960) <= 2)
    #expect(script.editor.trim.layout.pictureSize == PixelSize(width: 1920, height: 1080))
    script.key(.right)
    script.drag(from: (300, 400), to: (400, 400))
    script.press(600, 300)
    script.wait(1)
    let rewind = try #require(script.trimScene.stage.rewind)
    #expect(abs(rewind.picture.width / rewind.card.width - zoomed.width / fitted.width) < 0.01)
    script.release(600, 300)
    script.key("e", with: .control)
    #expect(script.editor.trim.layout.video == zoomed && script.orders.map(\.crop) == [nil])
    script.key("1", with: .control)
    #expect(script.editor.trim.layout.video.pixelSize == PixelSize(width: 1920, height: 1080))
    script.key(">")
    #expect(script.editor.trim.layout.video == fitted && script.editor.trim.layout.controls[.map] == nil)
  }

  @Test func theMiddleButtonAndTheMapMoveTheZoomedPicture() throws {
    var script = Script()
    script.send(.scrolled(Scroll(pinch: 4, at: script.editor.trim.layout.video.centre)))
    let start = script.editor.trim.layout.video
    script.press(600, 300, .middle)
    script.move(650, 280)
    #expect(script.editor.trim.layout.video.x == start.x + 50 && script.editor.trim.layout.video.y == start.y - 20)
    script.key(.escape)
    #expect(script.editor.trim.layout.video == start)
    let map = try #require(script.editor.trim.layout.controls[.map])
    script.drag(from: (map.midX, map.midY), to: (map.x, map.y))
    #expect(script.editor.trim.layout.video.x == 0 && script.editor.trim.layout.video.y == 40)
    script.key("0", with: .control)
    #expect(!script.editor.trim.layout.isZoomed && script.timeline.frame == 0)
  }

  @Test func theClosestZoomShowsPixelsAsSquares() {
    var script = Script()
    script.send(.scrolled(Scroll(pinch: 1000, at: Point(x: 1270, y: 750))))
    let picture = Bitmap(size: script.editor.trim.layout.pictureSize)
    for y in 1000..<1080 {
      for x in 1800..<1920 { picture.row(y)[x] = x.isMultiple(of: 2) ? 0xFFFF_FFFF : 0xFF00_0000 }
    }
    let drawn = draw(script, picture: picture)
    let row = (0..<1280).map { drawn.row(400)[$0] & 255 }
    #expect(
      Set(row) == [0, 255] && row.split(separator: 0).dropFirst().dropLast().allSatisfy { abs($0.count - 48) <= 1 })
  }

  @Test func aClickOnTheTimeShowsFramesAndThenATimecodeThatCanBeTyped() {
    var script = Script { $0.at = .frame(155) }
    var shown: [String?] = []
    for _ in 0..<2 {
      script.click(.time(.playhead))
      shown += [script.trimScene.stage.controls?.time, script.trimScene.panel?.end]
    }
    #expect(shown == ["155f", "600f", "00:00:05:05", "00:00:20:00"])
    script.key("g")
    script.type("00:00:10:29")
    script.key(.enter)
    script.click(.time(.playhead))
    #expect(script.timeline.frame == 329 && script.trimScene.stage.controls?.time == "00:10.967")
  }

  @Test func aTimecodeCountsFramesAtNTSCRatesAndTimeWhereThereIsNoRate() throws {
    let ntsc = try #require(FrameIndex(frameCount: 9000, framesPerSecond: 30000.0 / 1001))
    #expect(TimeFormat.timecode.text(of: ntsc.start(of: 8999), in: ntsc) == "00:04:59:29")
    let starts = [0, 0.1, 0.2, 7.5, 9].map { Time(seconds: $0) }
    let screen = try #require(FrameIndex(starts: starts, duration: Time(seconds: 10)))
    #expect(TimeFormat.timecode.text(of: starts[3], in: screen) == "00:00:07:15")
    #expect(TimeFormat.position(of: "0:00:07:15", in: screen) == .frame(3))
    #expect(TimeFormat.position(of: "0:00:07:30", in: screen) == nil)
  }

  @Test func aRightClickOpensTheMenuAndARightHoldDoesNot() {
    var script = Script { $0.at = .frame(300) }
    script.press(900, 100, .right)
    script.wait(0.6)
    script.release(900, 100, .right)
    #expect(script.editor.sheet == nil)
    script.press(900, 100, .right)
    script.release(900, 100, .right)
    #expect(script.editor.sheet == .menu && script.editor.sheetLayout?.frame.y == 100)
    script.key(.enter)
    #expect(script.frames.count == 2)
  }

  @Test func enterOpensAllThatAreMarkedAfterAFoldersPath() {
    var script = Script(files: [])
    script.key("o", with: .control)
    script.type("/v/")
    let entries = (1...5).map { FolderEntry(path: FilePath("/v/\($0).mp4"), isFolder: false) }
    script.send(.sheet(.folderListed(FilePath("/v"), .success(entries))))
    script.key(" ")
    for item in 1..<5 { script.click(inSheet: .item(item)) }
    var clicked = script
    clicked.click(inSheet: .primary)
    var elsewhere = script
    elsewhere.type("more/")
    elsewhere.key(.enter)
    script.key(.enter)
    #expect([script, clicked].allSatisfy { $0.editor.trim.queue.entries.map(\.path) == entries.map(\.path) })
    #expect(elsewhere.editor.sheet == .browser && elsewhere.field?.text == "")
  }

  @Test func keepOnlySaysHowToGetTheRestBack() {
    var script = Script()
    script.keep(0..<300, 400..<600)
    script.key("/")
    script.finishSearches()
    script.type("zebra")
    script.key(.enter)
    script.key("k", with: .control)
    script.wait(0.3)
    #expect(script.editor.scene.messages.notice?.notice.details == ["Ctrl+Z brings the rest back"])
    #expect(script.editor.scene.messages.stage.maxX <= script.editor.sheetLayout?.frame.x ?? 0)
    script.key("z", with: .control)
    #expect(script.frames == [0..<300, 400..<600])
  }

  @Test func theEmptyWindowOpensARecentJoinWithItsEdit() throws {
    var earlier = Script(files: ["a.mp4"])
    earlier.drop("b.mp4", onFrame: 590)
    earlier.keep(100..<900)
    var list = try #require(RecentFiles(bytes: []))
    let origins = try [EditOrigin.video(FilePath("c.mp4")), #require(earlier.editor.trim.openOrigin)]
    for origin in origins.reversed() { list.add(origin) }
    let stored = try #require(RecentFiles(bytes: list.bytes)).origins
    #expect(stored == origins)

    var script = Script(files: [])
    script.edits = earlier.edits
    script.send(.trim(.recentListed(stored.map { RecentEdit($0, date: "") })))
    #expect(script.editor.trim.welcomePosters == [FilePath("c.mp4")])
    script.click(.recent(1))
    #expect(script.clip.files.count == 2 && script.frames == [100..<900])
  }
}
