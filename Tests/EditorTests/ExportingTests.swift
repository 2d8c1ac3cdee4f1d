import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

struct ExportingTests {
  private func openSheet(_ configure: (inout EditorOptions) -> Void = { _ in }) -> Script {
    var script = Script(files: ["/videos/a.mp4"], configure)
    script.key("E", with: [.control, .shift])
    script.showMore()
    return script
  }

  /// Clicks where the words are drawn.
  private func choose(_ words: String, in script: inout Script) throws {
    let label = try #require(script.sheetLabels.first { $0.paragraph.text == words })
    script.click(Rect(centre: label.anchor, width: 2, height: 2))
  }

  /// Clicks the field beside a title.
  private func focus(_ title: String, in script: inout Script) throws {
    let label = try #require(script.sheetLabels.first { $0.paragraph.text == title })
    script.click(Rect(x: label.anchor.x + 120, y: label.anchor.y, width: 2, height: 2))
  }

  /// The line around the crop lies just outside it.
  private func cropFrame(in script: Script) throws -> Rect {
    try #require(
      script.editor.scene.pictureWidgets.compactMap {
        if case .outline(let rect, _, _, _) = $0 { rect.inset(dx: 1, dy: 1) } else { nil }
      }.first)
  }

  @Test func anExportAskedForOnAnEstimateLooksItsRangesUpInTheExactIndex() throws {
    let exact = try #require(FrameIndex(frameCount: 500, framesPerSecond: 25))
    var script = Script(isEstimate: true) { $0.typed.ranges = sketches(50..<100) }
    script.click(.export)
    let typed = try Script.index.selection(from: .time(Time(seconds: 1)), to: .time(Time(seconds: 5.01)))
    script.send(.commanded(.select(typed)))
    script.key("e", with: .control)
    script.key("i")
    let edits = try script.orders.map { try #require(try $0.refinedEdit { exact }) }
    #expect(edits.map { $0.keptRanges(in: exact).map(\.selection.frames) } == [[50..<100], [25..<126]])
  }

  @Test func exportsQueueWhileTheUserGoesOn() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key("e", "e", with: .control)
    script.key(">")
    script.key("e", with: .control)
    #expect(script.orders.map(\.path.text) == ["a-trim.mp4", "b-trim.mp4"] && script.editor.exports.waitingCount == 1)
    script.send(
      .exportEnded(.success(ExportReport(paths: [FilePath("/videos/a-trim.mp4")], bytes: 12_340_000, notices: []))))
    script.wait(0.3)
    #expect(script.cardLabels == ["Saved a-trim.mp4", "12.3 MB in /videos"])
    #expect(script.editor.exports.status == .running(progress: 0, to: FilePath("b-trim.mp4")))
    script.key(.escape, with: .shift)
    #expect(script.effects.last == .cancelExport)
    script.send(.exportEnded(.failure(.cancelled)))
    #expect(!script.editor.exports.isUnderWay)
  }

  @Test func aFailureOutlastsTheExportsAfterIt() {
    var script = Script()
    for name in ["x.mp4", "y.mp4"] { script.send(.commanded(.export(to: FilePath(name)))) }
    script.send(.exportEnded(.failure(Failure("x.mp4: no space"))))
    script.send(.exportEnded(.success(ExportReport(paths: [FilePath("y.mp4")], bytes: 1, notices: []))))
    script.wait(600)
    #expect(
      script.editor.scene.messages.notice?.notice
        == Notice("1 export failed", details: ["x.mp4: no space"], isProblem: true))
    #expect(script.shellEffects.contains(.announce(.exportFailed(Failure("x.mp4: no space")))))
  }

  @Test func onlyADeliberateClickOnTheCrossCancels() throws {
    var script = Script()
    let button = try #require(script.editor.trim.layout.controls[.export])
    let cross = button.spanning(button.maxX - 20, button.maxX)
    script.click(cross)
    script.click(cross)
    script.skip(1)
    script.click(.export)
    #expect(script.orders.count == 1 && !script.effects.contains(.cancelExport))
    script.click(cross)
    #expect(script.effects.last == .cancelExport)
  }

  @Test func nothingTakesTheFileFromUnderTheForm() throws {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key("E", with: [.control, .shift])
    script.showMore()
    try choose("GIF", in: &script)
    script.key("q", "b", ">", " ")
    script.click(try #require(script.editor.sheetLayout?.parts[ExportSheet.button(of: .watermark)]))
    script.wait(25)
    script.key(.escape)
    #expect(
      script.editor.sheetDemand.draft?.path.name == FilePath("a-trim.gif") && !script.shellEffects.contains(.quit))
  }

  @Test func theSheetFillsInAnOrderThatThePlainExportRepeats() throws {
    var script = openSheet { $0.typed.ranges = sketches(0..<30, 60..<90) }
    script.key(.home, "x", "-")
    for label in ["WebM", "One file each", "720", "90°", "Mix tracks"] { try choose(label, in: &script) }
    try focus("Size limit", in: &script)
    script.type("8 MiB")
    script.key(.enter)
    script.send(.exportEnded(.failure(.cancelled)))
    script.key("e", with: .control)
    var wanted = ExportOptions()
    (wanted.isSeparate, wanted.height, wanted.rotation, wanted.audio, wanted.byteLimit) = (true, 720, 90, .mix, 8 << 20)
    #expect(script.orders.map(\.options) == [wanted, wanted])
    #expect(script.orders.map(\.path.text) == ["/videos/x-a-trim.webm", "/videos/x-a-trim.webm"])
  }

  @Test func theSheetShowsTheForecastOfItsCurrentDraftOnly() throws {
    var script = openSheet()
    func forecast(_ bytes: Int) -> ExportForecast {
      ExportForecast(
        bytes: bytes, copiedFrames: 570, encodedFrames: 30, size: PixelSize(width: 1920, height: 1080), watermark: nil,
        notices: [])
    }
    let first = try #require(script.editor.sheetDemand.draft)
    script.send(.sheet(.forecast(first, .success(forecast(12_340_000)))))
    try choose("MKV", in: &script)
    script.send(.sheet(.forecast(first, .success(forecast(5)))))
    #expect(script.summary == ["About 12.3 MB · 1920×1080", "570 frames copied, 30 encoded"])
    try focus("Size limit", in: &script)
    script.type("lots")
    script.key(.enter)
    #expect(script.summary == ["Write a size such as 10MB"] && script.orders.isEmpty)
  }

  @Test(arguments: [
    ("0°", "960x270+0+0"), ("90°", "480x540+0+540"), ("180°", "960x270+960+810"), ("270°", "480x540+1440+0"),
  ])
  func aFrameDraggedOnTheTurnedPictureCropsThatPartOfTheSource(turn: String, crop: String) throws {
    var script = openSheet()
    try choose(turn, in: &script)
    let video = script.editor.trim.layout.video
    script.drag(from: (video.midX, video.y + video.height / 4), to: (video.x - 9, video.y - 9))
    #expect(script.editor.sheetDemand.draft?.crop?.description == crop)
    let frame = try cropFrame(in: script)
    #expect(frame.x == video.x && frame.y == video.y && abs(frame.maxX - video.midX) <= 1)

    script.drag(from: (frame.midX, frame.midY), to: (5000, 5000))
    let moved = try cropFrame(in: script)
    #expect(moved.maxX == video.maxX && moved.maxY == video.maxY)
    #expect(script.editor.sheetDemand.draft?.crop?.size == PixelRect(crop)?.size)
    script.drag(from: (moved.x, moved.y), to: (0, 0))
    #expect(script.editor.sheetDemand.draft?.crop == nil)
  }

  @Test func escapeInACropDragPutsTheFrameBackAndKeepsTheSheet() throws {
    var script = openSheet { $0.typed.crop = PixelRect("960x540+0+0") }
    let video = script.editor.trim.layout.video
    let frame = try cropFrame(in: script)
    script.press(video.x + 100, video.y + 100)
    script.move(video.x + 300, video.y + 200)
    #expect(try cropFrame(in: script) != frame)
    script.key(.escape)
    #expect(try cropFrame(in: script) == frame && !script.clip.document.isEdited)
    #expect(script.editor.sheetDemand.draft?.crop == PixelRect("960x540+0+0"))
  }

  @Test func theSheetKeepsItsChoicesForTheirOwnFile() throws {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key("E", with: [.control, .shift])
    script.showMore()
    try choose("MKV", in: &script)
    script.key(.escape, "?", .escape)
    script.key("E", with: [.control, .shift])
    #expect(script.editor.sheetDemand.draft?.path.name == FilePath("a-trim.mkv"))
    script.send(.commanded(.stepFile(1)))
    #expect(script.editor.sheet == nil)
    script.key("E", with: [.control, .shift])
    #expect(script.editor.sheetDemand.draft?.path.name == FilePath("b-trim.mp4"))
  }

  @Test func namesThatAreNotTextKeepTheirBytes() throws {
    func path(_ ending: String) -> FilePath { FilePath(bytes: Array("/v/caf".utf8) + [0xE9] + Array(ending.utf8)) }
    var script = Script(files: [])
    script.send(.commanded(.open([path(".mp4")])))
    script.key("E", with: [.control, .shift])
    script.showMore()
    try choose("MKV", in: &script)
    script.send(.dropped([path(".png")]))
    script.key(.enter)
    #expect(script.orders.map(\.path) == [path("-trim.mkv")] && script.orders[0].options.watermark == path(".png"))
  }

  @Test func aSizeThatCanBeReadInTwoWaysIsNamed() throws {
    var script = openSheet()
    try focus("Size limit", in: &script)
    script.type("1,500kB")
    script.key(.enter)
    #expect(script.summary == ["'1,500' could be 1.500 or 1500; write one of those"] && script.orders.isEmpty)
  }

  @Test func aDroppedWatermarkIsPreviewedInTheCornerOfTheCrop() throws {
    var script = openSheet { $0.typed.crop = PixelRect("960x540+0+0") }
    script.send(.dropped([FilePath("/logo.png")]))
    let draft = try #require(script.editor.sheetDemand.draft)
    let mark = PixelSize(width: 240, height: 54)
    script.send(
      .sheet(
        .forecast(
          draft,
          .success(
            ExportForecast(
              bytes: 1, copiedFrames: 0, encodedFrames: 1, size: draft.crop?.size, watermark: mark, notices: [])
          )))
    )
    let frame = try cropFrame(in: script)
    let marks = script.editor.scene.pictureWidgets.compactMap {
      if case .watermark(let rect) = $0 { rect } else { nil }
    }
    let drawn = try #require(marks.first)
    #expect(draft.options.watermark == FilePath("/logo.png") && abs(drawn.width - frame.width / 4) <= 1)
    #expect((0...10).contains(frame.maxX - drawn.maxX) && (0...10).contains(frame.maxY - drawn.maxY))
  }
}
