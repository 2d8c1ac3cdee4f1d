import EditModel
import Support
import Testing
import TimelineModel

@testable import Editor

private func time(_ seconds: Double) -> Position { .time(Time(seconds: seconds)) }

struct PlayingTests {
  @Test func aPausedEditorHasNoDeadline() {
    var script = Script()
    script.move(600, 300)
    script.wait(1)
    #expect(script.editor.deadline == nil)
  }

  @Test func playingShowsEachFrameOfTheSelectionAndLoops() {
    var script = Script { $0.typed.ranges = [SpanSketch(start: time(4), end: time(5))] }
    var frames = [120]
    script.key(" ")
    script.wait(2.1) { if $0.trim.clip?.timeline.frame != frames.last { frames.append($0.trim.clip!.timeline.frame) } }
    #expect(frames == Array(120..<150) + Array(120..<150) + [120, 121])
  }

  @Test func playingBackwardsShowsEachFrame() {
    var script = Script { $0.at = .frame(60) }
    var frames = [60]
    script.key("j", "j")
    script.wait(2) { if $0.trim.clip?.timeline.frame != frames.last { frames.append($0.trim.clip!.timeline.frame) } }
    #expect(frames == Array((0...60).reversed()))
    #expect((script.isPlaying, script.editor.trim.player.transport.rate) == (false, 1))
  }

  @Test func thePictureFollowsTheAudioButNeverStepsBack() throws {
    var script = Script()
    script.key(" ")
    script.wait(1.06)
    let run = try #require(script.editor.trim.player.transport.run)
    script.send(.trim(.audioMeasured(run: run.number, epoch: run.epoch + .milliseconds(200))))
    script.wait(0.1)
    #expect(script.timeline.frame == 30)
    script.wait(1.1)
    #expect(script.timeline.frame == 60)
  }

  @Test func theLastFileRestsPausedAtItsStartUnlessLooping() {
    for loops in [false, true] {
      var script = Script { ($0.at, $0.loops) = (time(19.5), loops) }
      script.key(" ")
      script.wait(1.06)
      #expect((script.isPlaying, script.timeline.frame) == (loops, loops ? 15 : 0))
    }
  }

  @Test func inAQueueOnlyAnEditedSelectionLoops() {
    var script = Script(files: ["a.mp4", "bad.mp4", "c.mp4"]) { $0.maximumLength = time(2) }
    script.key(" ")
    script.wait(2.5)
    #expect(script.editor.trim.queue.current == 2 && script.isPlaying)
    #expect(script.shellEffects.contains(.report("bad.mp4: is bad")))
    script.key("o")
    script.wait(30)
    #expect(script.editor.trim.queue.current == 2 && script.isPlaying)
    let edited = script.timeline.selection
    script.key("<", ">")
    #expect(script.timeline.selection == edited)
  }

  @Test func aQueueOfBadFilesEndsInFailureEvenWhenLooping() {
    let script = Script(files: ["bad1", "bad2"]) { $0.loops = true }
    #expect(script.trimScene.stage.placard == .failed("bad2: is bad"))
  }

  @Test func keysStepMarkAndUndo() {
    var script = Script { $0.at = time(5) }
    script.key(.right, ".", ",", "i")
    script.key(.right, with: .shift)
    script.key("o")
    #expect(script.timeline.selection.frames == 151..<182)
    script.key(.right, with: .alt)
    #expect(script.timeline.frame == 250)
    script.key(.end)
    #expect(script.timeline.frame == 181)
    script.key("z", with: .control)
    #expect(script.timeline.selection.frames == 151..<600)
    script.key("Z", with: [.control, .shift])
    #expect(script.timeline.selection.frames == 151..<182)
    script.key("]", "]", "[", "a", "z")
    #expect(
      (script.editor.trim.player.transport.rate, script.editor.trim.clip?.audioTrack, script.editor.context.look.fit)
        == (1.25, 1, .fill))
  }

  @Test(arguments: [(Key.right, 500), (.left, 250)]) func keyframeStepsWaitForTheIndex(key: Key, keyframe: Int) {
    var script = Script(isEstimate: true) { $0.at = .frame(300) }
    script.key(key, with: .alt)
    #expect(script.timeline.frame == 300 && script.effects.last == .requireIndex)
    #expect(script.editor.scene.messages.tip == "Keyframes are known once the file is indexed")
    script.send(.trim(.indexed(Script.index, notices: [])))
    script.key(key, with: .alt)
    #expect(script.timeline.frame == keyframe)
  }

  @Test func aFullQueueSaysWhatItLeftOut() {
    var script = Script(files: ["folder"])
    script.send(.trim(.foundFolder((0..<PlayQueue.capacity).map { FilePath("\($0).mp4") })))
    #expect(script.editor.trim.queue.entries.count == PlayQueue.capacity && script.shellEffects.isEmpty)
    script.send(.commanded(.enqueue([FilePath("x"), FilePath("y")], after: nil)))
    #expect(script.shellEffects == [.report("Left out 2 files: the queue holds at most 10000")])
  }

  @Test func playingEndsEvenIfItStartsAtTheEnd() {
    var script = Script()
    script.key("j")
    #expect(script.editor.deadline != nil)
    script.wait(0.1)
    #expect(!script.isPlaying)
  }

  @Test func aLoopingQueueGoesOnWithItsOneGoodFile() {
    var script = Script(files: ["a.mp4", "bad.mp4"]) { ($0.loops, $0.rate) = (true, 4) }
    script.key(" ")
    script.wait(18)
    #expect(script.isPlaying && script.shellEffects.count { $0 == .announce(.ended(FilePath("a.mp4"))) } == 3)
  }

  @Test func theControlsLingerAfterALongPause() {
    var script = Script()
    script.skip(10)
    script.key(" ")
    script.wait(1.9)
    #expect(script.editor.trim.controls.areVisible)
  }
}
