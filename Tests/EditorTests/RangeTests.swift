import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

func sketches(_ frames: Range<Int>...) -> [SpanSketch] {
  frames.map { SpanSketch(start: .frame($0.lowerBound), end: .frame($0.upperBound)) }
}

extension SpanSketch {
  /// As a list has it.
  var row: RangeSketch { RangeSketch(start: start, end: end, name: name) }
}

struct RangeTests {
  @Test func keysCutAMiddlePartOutAndUndoIt() {
    var script = Script()
    for frame in [150, 300] {
      script.send(.commanded(.seek(.frame(frame))))
      script.key("x")
    }
    script.key(.delete)
    #expect(script.frames == [0..<150, 300..<600])
    script.key("v")
    #expect(script.frames == [150..<300])
    for _ in 0..<4 { script.key("z", with: .control) }
    #expect(script.frames == [0..<600] && script.stored[FilePath("a.mp4")]?.ranges == [])
    script.key("v")
    #expect(script.editor.scene.messages.tip == "Nothing would be left")
  }

  @Test(arguments: [1.0, -1, 4]) func playbackShowsEveryKeptFrameAndNoOther(rate: Double) {
    var script = Script { ($0.typed.ranges, $0.at) = (sketches(30..<40, 100..<105, 105..<110, 590..<600), .frame(35)) }
    script.send(.commanded(.play(rate: rate)))
    var seen: Set<Int> = []
    script.wait(rate == 4 ? 20 : 3) { seen.insert($0.trim.clip!.timeline.frame) }
    #expect(seen == Set([30..<40, 100..<110, 590..<600].joined()))
  }

  @Test func theDecodersHearOfTheNextJump() {
    var script = Script { $0.typed.ranges = sketches(30..<60, 300..<330) }
    script.key(" ")
    #expect(
      script.editor.trim.player.jumpAhead?.from == 30..<60 && script.editor.trim.player.jumpAhead?.to == 300..<330)
    script.wait(1.5)
    #expect(
      script.editor.trim.player.jumpAhead?.from == 300..<330 && script.editor.trim.player.jumpAhead?.to == 30..<60)
  }

  @Test func anotherRangesEdgeIsTakenDirectlyAndStoredWhenTheDragEnds() {
    var script = Script { $0.typed.ranges = sketches(30..<60, 300..<330) }
    let y = script.editor.trim.layout.strip.midY
    script.press(script.x(ofFrame: 330), y)
    script.move(script.x(ofFrame: 400), y)
    #expect(script.frames == [30..<60, 300..<400] && script.stored.isEmpty)
    script.release(0, y)
    #expect(script.stored[FilePath("a.mp4")]?.keptRanges(in: Script.index) == script.timeline.ranges)
  }

  @Test(arguments: [(Modifiers(), 250), (.shift, 251), (.alt, 251)]) func handlesSnapUnlessShiftOrAltIsHeld(
    held: Modifiers, end: Int
  ) {
    var script = Script()
    let y = script.editor.trim.layout.strip.midY
    script.drag(from: (script.x(ofFrame: 600), y), to: (script.x(ofFrame: 251), y), holding: held)
    #expect(script.frames == [0..<end])
  }

  @Test func storedRangesComeBackUnlessTheCommandLineNamesOthers() {
    var script = Script { $0.typed.ranges = sketches(30..<60) }
    script.key("n")
    let edited = script.frames
    script.send(.commanded(.open([FilePath("a.mp4")])))
    script.wait(0.3)
    #expect(script.frames == edited && edited.count == 2 && script.notice == "Your 2 ranges are back")

    var first = Script(files: []) { $0.typed.ranges = sketches(5..<9) }
    first.stored = script.stored
    first.send(.commanded(.open([FilePath("a.mp4")])))
    #expect(first.frames == [5..<9] && first.stored == script.stored)
  }

  @Test func aDroppedListReplacesTheRangesAndSaysWhatItChanged() {
    var script = Script()
    script.send(.dropped([FilePath("cuts.CSV")]))
    #expect(script.effects.last == .readRangeList(FilePath("cuts.CSV")))
    script.send(.trim(.rangesRead(sketches(300..<400, 30..<60, 350..<450, 900..<950).map(\.row), notices: [])))
    #expect(script.frames == [30..<60, 300..<350, 350..<400, 400..<450])
    #expect(script.shellEffects.contains(.report("Left out 1 range with no frame of these 20.0 s")))
    #expect(script.playedFrames == [300..<350, 350..<400, 30..<60, 350..<400, 400..<450])
    script.key("z", with: .control)
    #expect(script.frames == [0..<600])
  }

  @Test func aListDroppedWithItsVideoWaitsForIt() {
    var script = Script()
    script.send(.dropped(["cuts.csv", "b.mp4"].map(FilePath.init)))
    let video = FilePath("b.mp4")
    #expect(script.effects.suffix(3) == [.lookForJoin([video]), .load(video), .readRangeList(FilePath("cuts.csv"))])
  }

  @Test func nothingIsEditedUnderTheHelpOrPastAnotherRange() {
    var script = Script { $0.typed.ranges = sketches(0..<150, 300..<450) }
    script.key("?", .delete, .escape)
    script.click(.time(.edge(.start)))
    script.key("1", "2", .enter)
    script.wait(0.3)
    #expect(script.frames == [0..<150, 300..<450] && script.notice == "Another range is in the way")
  }

  @Test func timesCanBeTyped() {
    var script = Script()
    script.click(.time(.edge(.start)))
    script.type("1,5")
    script.key(.tab)
    script.type("1q")
    script.key(.enter)
    script.wait(0.3)
    #expect(script.notice == "Write a time like 90.5, 1:30, 1m30s or 2715f" && !script.shellEffects.contains(.quit))
    script.key(.backspace)
    script.type("00f")
    script.key(.enter)
    #expect(script.frames == [45..<100] && script.trimScene.panel?.timeEntry == nil)
    script.key("g")
    script.type("0:10")
    script.key(.enter, "g", "3", .escape)
    #expect(script.timeline.frame == 300)
  }

  @Test func theMenuActsWhereTheStripWasClicked() throws {
    var script = Script()
    let point = (script.x(ofFrame: 200) + 1, script.editor.trim.layout.strip.midY)
    script.press(point.0, point.1, .right)
    script.release(point.0, point.1, .right)
    script.click(try #require(script.editor.sheetLayout?.parts[.item(0)]))
    #expect(script.frames == [0..<200, 200..<600] && script.editor.sheet == nil)
  }
}
