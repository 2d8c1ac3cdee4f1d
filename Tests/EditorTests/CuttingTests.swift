import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Editor

/// Cutting a mistake out, and hearing the result.
struct CuttingTests {
  private func drag(_ script: inout Script, under first: Int, to last: Int) {
    let y = script.editor.trim.layout.waveform.midY
    script.drag(from: (script.x(ofFrame: first), y), to: (script.x(ofFrame: last), y))
  }

  @Test(arguments: [[150, 300], [300, 150], [60, 150, 300], [500, 300, 150]])
  func deleteRemovesWhatTheLastTwoSplitsBracket(splits: [Int]) {
    var script = Script()
    for frame in splits {
      script.send(.commanded(.seek(.frame(frame))))
      script.key("x")
    }
    #expect(script.tip == "Delete cuts this part out")
    script.key(.delete)
    #expect(Set(script.frames.joined()) == Set(0..<600).subtracting(150..<300))
  }

  @Test func oneSplitStillSelectsWhatFollows() {
    var script = Script { $0.at = .frame(150) }
    script.key("x", .delete)
    #expect(script.frames == [0..<150])
  }

  @Test(arguments: [(150, 300), (300, 150)]) func aDragUnderTheStripIsOneCutAndOneUndo(first: Int, last: Int) {
    var script = Script()
    let y = script.editor.trim.layout.waveform.midY
    script.press(script.x(ofFrame: first), y)
    script.move(script.x(ofFrame: last), y)
    #expect(script.frames == [0..<600] && script.tip == "Release to cut out 5.0 s")
    #expect(script.timeline.frame == (last > first ? 300 : 149))
    script.release(script.x(ofFrame: last), y)
    #expect(script.frames == [0..<150, 300..<600] && script.stored[FilePath("a.mp4")]?.ranges.count == 2)
    script.key("z", with: .control)
    #expect(script.frames == [0..<600])
  }

  @Test func aClickOrEscapeCutsNothing() {
    var script = Script()
    drag(&script, under: 100, to: 101)
    #expect(script.frames == [0..<600] && script.timeline.frame == 100)
    let y = script.editor.trim.layout.waveform.midY
    script.press(300, y)
    script.move(600, y)
    script.key(.escape)
    script.release(600, y)
    #expect(script.frames == [0..<600] && script.timeline.frame == 100)
  }

  @Test func aRefusedCutSaysWhy() {
    var script = Script { options in
      options.typed.ranges = sketches(100..<400)
      options.minimumLength = .frame(60)
    }
    for (first, last, reason) in [
      (10, 50, "That part is left out already"), (50, 450, "Nothing would be left"),
      (130, 200, "That would break the length limits"),
    ] {
      drag(&script, under: first, to: last)
      #expect(script.tip == reason && script.frames == [100..<400])
    }
  }

  @Test(arguments: 0..<10) func cutsRemoveExactlyTheirFrames(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var timeline = TrimTimeline(index: Script.index)
    var kept = Set(0..<600)
    for _ in 0..<30 {
      let first = Int.random(in: -20..<620, using: &random)
      let cut = first..<first + Int.random(in: 0..<120, using: &random)
      timeline.cutOut(cut)
      if !kept.subtracting(cut).isEmpty { kept.subtract(cut) }
      #expect(Array(timeline.ranges.map(\.selection.frames).joined()) == kept.sorted())
    }
  }

  @Test func onlyACutThatIsTooShortToSeeGetsAMark() {
    var script = Script { $0.typed.ranges = sketches(0..<100, 101..<200, 200..<300, 400..<599) }
    #expect(script.trimScene.panel?.shortCuts.map { Int($0) } == [233, 1251])
    script.send(.commanded(.seek(.frame(100))))
    script.key("+", "+", "+", "+", "+", "+")
    #expect(script.trimScene.panel?.shortCuts == [])
  }

  @Test(
    arguments: [
      (310, [120..<150, 300..<330]), (440, [390..<450]), (40, [30..<90]), (140, [120..<150, 300..<330]),
    ] as [(Int, [Range<Int>])])
  func anAuditionPlaysTwoSecondsOfTheResultAndReturns(playhead: Int, expected: [Range<Int>]) {
    var script = Script { options in
      options.typed.ranges = sketches(30..<150, 300..<450)
      options.at = .frame(playhead)
      options.rate = 2
    }
    if playhead > 200 { script.send(.commanded(.stepRange(1))) }
    script.send(.commanded(.seek(.frame(playhead))))
    script.key("h")
    var seen = [script.timeline.frame]
    script.wait(2.04) { if let frame = $0.trim.clip?.timeline.frame, frame != seen.last { seen.append(frame) } }
    #expect(seen == Array(expected.joined()) && script.isPlaying)
    script.wait(0.1)
    #expect(!script.isPlaying && script.timeline.frame == playhead && script.editor.trim.player.transport.rate == 2)
    #expect(!script.shellEffects.contains(.announce(.ended(FilePath("a.mp4")))))
  }

  @Test func playingAfterAStoppedAuditionIsOrdinary() {
    var script = Script()
    script.key("h")
    script.wait(0.5)
    script.key(" ", " ")
    script.wait(4)
    #expect(script.isPlaying && script.timeline.frame > 120)
  }
}
