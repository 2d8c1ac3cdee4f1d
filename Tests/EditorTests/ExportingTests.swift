import EditModel
import Editor
import GestureModel
import Support
import Testing
import TimelineModel

struct ExportingTests {
  private func openSheet(_ configure: (inout EditorOptions) -> Void = { _ in }) -> Script {
    var script = Script(files: ["/videos/a.mp4"], configure)
    script.key("E", with: [.control, .shift])
    return script
  }

  private func choose(_ label: String, in script: inout Script) throws {
    let rows = try #require(script.editor.scene.sheet?.form?.rows)
    let row = try #require(rows.firstIndex { $0.choices.contains(label) })
    script.click(
      try #require(script.editor.sheetLayout?.parts[.choice(row: row, rows[row].choices.firstIndex(of: label)!)]))
  }

  private func focus(_ title: String, in script: inout Script) throws {
    let row = try #require(script.editor.scene.sheet?.form?.rows.firstIndex { $0.title == title })
    script.click(try #require(script.editor.sheetLayout?.parts[.item(row)]))
  }

  @Test func anExportAskedForOnAnEstimateLooksItsRangesUpInTheExactIndex() throws {
    let exact = try #require(FrameIndex(frameCount: 500, framesPerSecond: 25))
    var script = Script(isEstimate: true) { $0.ranges = sketches(50..<100) }
    script.click(.export)
    let typed = try Script.index.selection(from: .time(Time(seconds: 1)), to: .time(Time(seconds: 5.01)))
    script.send(.commanded(.select(typed)))
    script.key("e", with: .control)
    script.key("i")
    #expect(script.orders.map { $0.ranges(in: exact).map(\.frames) } == [[50..<100], [25..<126]])
  }

  @Test func exportsQueueWhileTheUserGoesOn() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key("e", "e", with: .control)
    script.key(">")
    script.key("e", with: .control)
    #expect(script.orders.map(\.path.text) == ["a-trim.mp4", "b-trim.mp4"] && script.editor.exports.waitingCount == 1)
    script.send(.exportEnded(.success(ExportReport(paths: [FilePath("/videos/a-trim.mp4")], notices: []))))
    script.wait(0.3)
    #expect(script.editor.scene.stage.notice?.notice == Notice("Saved a-trim.mp4", details: ["in /videos"]))
    #expect(script.editor.exports.status == .running(progress: 0, to: FilePath("b-trim.mp4")))
    script.key("Escape")
    #expect(script.effects.last == .cancelExport)
    script.send(.exportEnded(.failure(.cancelled)))
    #expect(!script.editor.exports.isUnderWay)
  }

  @Test func aFailureOutlastsTheExportsAfterIt() {
    var script = Script()
    for name in ["x.mp4", "y.mp4"] { script.send(.commanded(.export(to: FilePath(name)))) }
    script.send(.exportEnded(.failure(Failure("x.mp4: no space"))))
    script.send(.exportEnded(.success(ExportReport(paths: [FilePath("y.mp4")], notices: []))))
    script.wait(600)
    #expect(
      script.editor.scene.stage.notice?.notice
        == Notice("1 export failed", details: ["x.mp4: no space"], isProblem: true))
    #expect(script.effects.contains(.announce(.exportFailed(Failure("x.mp4: no space")))))
  }

  @Test func onlyADeliberateClickOnTheCrossCancels() throws {
    var script = Script()
    let button = try #require(script.editor.layout.controls[.export])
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
    try choose("GIF", in: &script)
    script.key("q", "b", ">", " ")
    script.click(try #require(script.editor.sheetLayout?.parts[.secondary]))
    script.wait(25)
    script.key("Escape")
    #expect(script.editor.exportDraft?.path.name == FilePath("a-trim.gif") && !script.effects.contains(.quit))
  }

  @Test func theSheetFillsInAnOrderButLeavesThePlainExportAlone() throws {
    var script = openSheet { $0.ranges = sketches(0..<30, 60..<90) }
    script.key("Home", "x", "-")
    for label in ["WebM", "One file each", "720", "90°", "Mix tracks"] { try choose(label, in: &script) }
    try focus("Size limit", in: &script)
    script.type("8 MiB")
    script.key("Return")
    script.key("e", with: .control)
    var wanted = ExportOptions()
    (wanted.isSeparate, wanted.height, wanted.rotation, wanted.sound, wanted.byteLimit) = (true, 720, 90, .mix, 8 << 20)
    #expect(script.orders.map(\.options) == [wanted, ExportOptions()])
    #expect(script.orders.map(\.path.text) == ["/videos/x-a-trim.webm", "/videos/a-trim.mp4"])
  }

  @Test func theSheetShowsTheForecastOfItsCurrentDraftOnly() throws {
    var script = openSheet()
    func forecast(_ bytes: Int) -> ExportForecast {
      ExportForecast(
        bytes: bytes, copiedFrames: 570, encodedFrames: 30, size: PixelSize(width: 1920, height: 1080), watermark: nil,
        notices: [])
    }
    let first = try #require(script.editor.exportDraft)
    script.send(.forecast(first, .success(forecast(12_340_000))))
    try choose("MKV", in: &script)
    script.send(.forecast(first, .success(forecast(5))))
    #expect(script.editor.scene.sheet?.form?.headline == "About 12.3 MB · 1920×1080")
    #expect(script.editor.scene.sheet?.form?.details == ["570 frames copied, 30 encoded"])
    try focus("Size limit", in: &script)
    script.type("lots")
    script.key("Return")
    #expect(script.editor.scene.sheet?.form?.headline == "Write a size such as 10MB" && script.orders.isEmpty)
  }

  @Test(arguments: [
    ("0°", "960x270+0+0"), ("90°", "480x540+0+540"), ("180°", "960x270+960+810"), ("270°", "480x540+1440+0"),
  ])
  func aFrameDraggedOnTheTurnedPictureCropsThatPartOfTheSource(turn: String, crop: String) throws {
    var script = openSheet()
    try choose(turn, in: &script)
    let video = script.editor.layout.video
    script.drag(from: (video.midX, video.y + video.height / 4), to: (video.x - 9, video.y - 9))
    #expect(script.editor.exportDraft?.options.crop?.description == crop)
    let frame = try #require(script.editor.scene.stage.framing?.frame)
    #expect(frame.x == video.x && frame.y == video.y && abs(frame.maxX - video.midX) <= 1)

    script.drag(from: (frame.midX, frame.midY), to: (5000, 5000))
    let moved = try #require(script.editor.scene.stage.framing?.frame)
    #expect(moved.maxX == video.maxX && moved.maxY == video.maxY)
    #expect(script.editor.exportDraft?.options.crop?.size == PixelRect(crop)?.size)
    script.drag(from: (moved.x, moved.y), to: (0, 0))
    #expect(script.editor.exportDraft?.options.crop == nil)
  }

  @Test func aDroppedWatermarkIsPreviewedInTheCornerOfTheCrop() throws {
    var script = openSheet { $0.export.crop = PixelRect("960x540+0+0") }
    script.send(.dropped([FilePath("/logo.png")]))
    let draft = try #require(script.editor.exportDraft)
    let mark = PixelSize(width: 240, height: 54)
    script.send(
      .forecast(
        draft,
        .success(
          ExportForecast(
            bytes: 1, copiedFrames: 0, encodedFrames: 1, size: draft.options.crop?.size, watermark: mark, notices: [])))
    )
    let framing = try #require(script.editor.scene.stage.framing)
    let place = try #require(framing.watermark)
    #expect(draft.options.watermark == FilePath("/logo.png") && abs(place.width - framing.frame.width / 4) <= 1)
    #expect((0...10).contains(framing.frame.maxX - place.maxX) && (0...10).contains(framing.frame.maxY - place.maxY))
  }
}
