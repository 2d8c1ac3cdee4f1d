import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  var clip: Clip { editor.trim.clip! }
  var fileNames: [String] { clip.files.map(\.path.text) }
  var playedFrames: [Range<Int>] { timeline.rangesInPlayingOrder.map(\.selection.frames) }

  static func joining(_ files: String..., configure: (inout EditorOptions) -> Void = { _ in }) -> Script {
    Script(files: files) {
      $0.files = files.map(FilePath.init)
      $0.joins = true
      configure(&$0)
    }
  }

  mutating func keep(_ ranges: Range<Int>...) {
    send(.commanded(.setRanges(ranges.map { KeptRange(timeline.index.selection(of: $0)) })))
  }

  mutating func drop(_ name: String, onFrame frame: Int) {
    send(.dropped([FilePath(name)], at: Point(x: x(ofFrame: frame), y: editor.trim.layout.strip.midY)))
  }

  mutating func choose(_ title: String) throws {
    let label = try #require(sheetLabels.first { $0.paragraph.text.hasPrefix(title) })
    click(Rect(centre: label.anchor, width: 2, height: 2))
  }
}

func seconds(_ span: Range<Double>) -> Range<Time> { Time(seconds: span.lowerBound)..<Time(seconds: span.upperBound) }

@Suite struct JoiningTests {
  @Test func joinedFilesAreOneTimelineAndExportAsTheirParts() throws {
    var script = Script.joining("a.mp4", "b.mp4", "c.mp4") {
      $0.typed.ranges = [
        SpanSketch(source: SourceID(2), end: Position("1")), SpanSketch(start: Position("19"), end: Position("21")),
      ]
    }
    #expect(script.timeline.index.duration == Time(seconds: 60))
    #expect(script.playedFrames == [1200..<1230, 570..<630])
    #expect(script.editor.title == "a.mp4 and 2 more")
    script.key("e", with: .control)
    let order = try #require(script.orders.first)
    let segments = Composition(order.edit, in: script.clip.join).segments
    #expect(segments.map(\.source.number) == [2, 0, 1])
    #expect(segments.map(\.selection.frames) == [0..<30, 570..<600, 0..<30])
    #expect(order.path.text == "a-joined.mp4")
  }

  @Test func aFileThatDoesNotOpenIsLeftOutAndNamed() {
    let script = Script.joining("bad.mp4", "a.mp4", "b.mp4")
    #expect(script.fileNames == ["a.mp4", "b.mp4"])
    #expect(script.shellEffects.contains(.report("bad.mp4: is bad")))
    #expect(Script.joining("bad.mp4", "bad2.mp4").editor.trim.playlist.status == .failed("bad.mp4: is bad"))
  }

  @Test func aFileDroppedOnTheStripGoesInAtTheNearerBoundaryAndCanBeUndone() {
    var script = Script()
    script.keep(300..<360, 30..<60)
    script.send(.commanded(.effect(.silence(seconds(1..<2)))))
    script.drop("b.mp4", onFrame: 100)
    #expect(script.fileNames == ["b.mp4", "a.mp4"])
    #expect(script.playedFrames == [0..<600, 900..<960, 630..<660])
    #expect(script.clip.effects.spans.map(\.span) == [seconds(21..<22)])
    #expect(script.edits[.join([FilePath("a.mp4")])]?.sources.count == 2)
    script.key("z", with: .control)
    #expect(script.fileNames == ["a.mp4"])
    #expect(script.playedFrames == [300..<360, 30..<60])
    #expect(script.edits.isEmpty)
    // The history from before the insertion is back too.
    script.key("z", with: .control)
    #expect(script.clip.effects.isEmpty)
  }

  @Test func joiningTheQueueKeepsWhatIsMarkedAndComesBack() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.keep(30..<60)
    script.key("j", with: .control)
    #expect(script.playedFrames == [30..<60, 600..<1200])
    script.keep(700..<800, 30..<60)
    script.send(.commanded(.open([FilePath("a.mp4"), FilePath("b.mp4")])))
    script.wait(0.3)
    #expect(script.notice == "You were joining 2 files")
    script.key("j", with: .control)
    #expect(script.playedFrames == [700..<800, 30..<60])
    script.key("j", with: .control)
    #expect(script.editor.trim.queue.entries.map(\.path.text) == ["a.mp4", "b.mp4"])
  }

  @Test func anArrangedQueuesJoinIsRememberedUnderTheFilesThatWereOpened() {
    var script = Script(files: ["a.mp4", "b.mp4", "c.mp4"])
    script.send(.commanded(.moveEntry(2, to: 0)))
    script.key("j", with: .control)
    script.send(.commanded(.open(["a.mp4", "b.mp4", "c.mp4"].map(FilePath.init))))
    script.key("j", with: .control)
    #expect(script.fileNames == ["c.mp4", "a.mp4", "b.mp4"])
  }

  @Test func theFormatThatIsKeptLongestIsTheExports() throws {
    var script = Script.joining("a.mp4", "tall.webm")
    script.keep(0..<90, 600..<630)
    #expect(script.clip.info.output.text == "a-joined.mp4" && script.clip.info.size.text == "1920x1080")
    script.keep(0..<90, 600..<900)
    #expect(script.clip.info.output.text == "a-joined.webm" && script.clip.info.size.text == "720x1280")
    script.key("e", with: [.control, .shift])
    let layout = script.editor.trim.layout
    #expect(layout.canvas.height > layout.canvas.width && layout.video.width == layout.canvas.width)
  }

  @Test func theSheetSaysWhyAFileIsEncoded() throws {
    var script = Script.joining("a.mp4", "tall.webm")
    script.key("e", with: [.control, .shift])
    let notice = "tall.webm is encoded to match a.mp4: it is VP9 instead of H.264"
    let forecast = ExportForecast(
      bytes: 1, copiedFrames: 600, encodedFrames: 600, size: script.clip.info.size, watermark: nil, notices: [notice])
    script.send(.sheet(.forecast(try #require(script.editor.sheetDemand.draft), .success(forecast))))
    #expect(script.summary.suffix(2) == ["600 frames copied, 600 encoded", notice])
  }

  @Test func theCardGivesTheReasonALineOfItsOwn() {
    var script = Script.joining("a.mp4", "tall.webm")
    script.key("e", with: .control)
    let lines = ["tall.webm is encoded to match a.mp4", "it is VP9 instead of H.264"]
    let report = ExportReport(paths: [FilePath("b.mp4")], bytes: 1, notices: [lines.joined(separator: ": ")])
    script.send(.exportEnded(.success(report)))
    script.wait(0.3)
    #expect(script.cardLabels.suffix(2) == [lines[0] + ":", lines[1]])
  }

  @Test func aNarrowRangeShowsItsTurnRatherThanItsName() {
    var script = Script {
      $0.typed.ranges = [
        SpanSketch(start: .frame(300), end: .frame(320), name: "Jump"),
        SpanSketch(start: .frame(0), end: .frame(200), name: "Climb"),
      ]
    }
    script.wait(0.3)
    #expect(script.trimScene.panel?.ranges.map(\.name) == ["2 · Climb", "1"])
  }

  @Test func aCamerasPartsAreOfferedAndJoinedInTheirOrder() {
    var script = Script(files: ["GH020042.MP4", "GH010042.MP4"])
    script.wait(0.3)
    #expect(script.notice == "These are 2 parts of one recording")
    script.key("j", with: .control)
    #expect(script.fileNames == ["GH010042.MP4", "GH020042.MP4"])
  }

  @Test func aMissingFileKeepsItsPlaceUntilItIsPointedToAgain() throws {
    var script = Script(files: [])
    let saved = FilePath("/v/ride.trimline")
    let sources = [("/bad/one.mp4", "same"), ("/v/two.mp4", "other"), ("/bad/three.mp4", "same")].map {
      Edit.Source(FilePath($0), duration: Time(seconds: 20), fingerprint: $1)
    }
    script.edits[.savedEdit(saved)] = Edit(
      sources: sources, ranges: [seconds(25..<26), seconds(2..<3)].map { Edit.NamedSpan($0) })
    script.send(.commanded(.open([saved])))
    #expect(script.clip.files.map(\.isMissing) == [true, false, true])
    #expect(script.shellEffects.contains(.report("/v/two.mp4: has changed since the edit was saved")))
    #expect(script.playedFrames == [750..<780, 60..<90])
    script.key("e", with: .control)
    #expect(script.tip == "The edit needs one.mp4, which is missing")
    script.drop("/new/one.mp4", onFrame: 100)
    #expect(script.fileNames == ["/new/one.mp4", "/v/two.mp4", "/new/three.mp4"])
    #expect(script.playedFrames == [750..<780, 60..<90])
    script.key("s", with: [.control, .shift])
    #expect(script.effects.last == .saveEdit(script.clip.edit, from: .savedEdit(saved), to: saved, replacing: true))
  }

  @Test func rangesThatOverlapAllPlay() {
    var script = Script()
    script.keep(0..<150, 90..<240)
    #expect(script.playedFrames == [0..<90, 90..<150, 90..<150, 150..<240])
    #expect(script.clip.composition.stretches.map(\.frames) == [0..<150, 90..<240])
  }

  @Test func rangesThatOverlapAreExportedAsTheyWereGivenUntilOneIsChanged() {
    var script = Script {
      $0.typed.ranges = [
        SpanSketch(start: .frame(0), end: .frame(150)), SpanSketch(start: .frame(91), end: .frame(240)),
      ]
    }
    func kept() -> [Range<Int>] { script.clip.edit.keptRanges(in: script.timeline.index).map(\.selection.frames) }
    script.send(.commanded(.effect(.setSpeed(3, nil))))
    #expect(kept() == [0..<150, 91..<240] && script.playedFrames == [0..<91, 91..<150, 91..<150, 150..<240])
    script.send(.commanded(.removeRow(3)))
    #expect(kept() == [0..<91, 91..<150, 91..<150])
    script.send(.commanded(.undo))
    #expect(kept() == [0..<150, 91..<240] && script.playedFrames.count == 4)
  }

  @Test func theListReordersRenamesRepeatsAndRemovesWithUndo() throws {
    var script = Script()
    script.keep(0..<30, 100..<130, 200..<230)
    script.key("e")
    let first = try #require(script.editor.sheetLayout?.parts[.item(0)])
    script.drag(from: (first.x + 120, first.midY), to: (first.x + 120, first.midY + 2 * first.height))
    #expect(script.timeline.playingOrder == [1, 2, 0])
    script.key(.up, with: .alt)
    script.key(.function(2))
    script.type("Goal d")
    script.key(.enter, "d")
    #expect(script.timeline.rangesInPlayingOrder.map(\.name) == ["", "Goal d", "Goal d", ""])
    script.key(.delete, .up, .up, .up, .delete)
    #expect(script.playedFrames == [0..<30, 200..<230])
    #expect(script.editor.trim.sheetFrames == [15, 215])
    for _ in 0..<6 { script.key("z", with: .control) }
    #expect(script.timeline.rangesInPlayingOrder == script.timeline.ranges)
    #expect(script.timeline.ranges.map(\.name) == ["", "", ""])
  }

  @Test func playingFollowsTheOrderThroughRepeats() {
    var script = Script()
    script.keep(300..<315, 30..<45, 300..<315, 500..<515)
    script.send(.commanded(.goToRow(2)))
    script.key(" ")
    var firstFrames: [Int] = []
    script.wait(1.9) { editor in
      let frame = editor.trim.clip!.timeline.frame
      if firstFrames.last.map({ abs(frame - $0) > 20 }) ?? true { firstFrames.append(frame / 10 * 10) }
    }
    #expect(firstFrames == [300, 500, 300, 30])
    #expect(script.stored[FilePath("a.mp4")]?.ranges.count == 4)
  }

  @Test func theQueueShowsWhatIsKeptIsDraggedAndExportsAReel() throws {
    var script = Script(files: ["a.mp4", "b.mp4", "c.mp4"])
    script.keep(0..<90)
    script.key("p")
    script.send(.sheet(.measured(FilePath("b.mp4"), length: Time(seconds: 5))))
    script.send(.sheet(.editFound(Edit(sources: [Edit.Source(FilePath("b.mp4"))]))))
    let texts = script.sheetLabels.map(\.paragraph.text)
    #expect(texts.contains("20.0 s · 3.0 s kept") && texts.contains("5.0 s · uncut"))
    let first = try #require(script.editor.sheetLayout?.parts[.item(0)])
    script.drag(from: (first.midX, first.midY), to: (first.midX, first.midY + first.height))
    #expect(script.editor.trim.queue.entries.map(\.path.text) == ["b.mp4", "a.mp4", "c.mp4"])
    #expect(script.editor.trim.queue.current == 1)
    script.click(inSheet: QueueSheet.reel)
    #expect(script.orders.first?.arrangement == .reel)
    #expect(script.orders.first?.parts.map(\.edit?.ranges.count) == [nil, 1, nil])
  }
}
