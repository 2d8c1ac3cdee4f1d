import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// Finding a spot by eye and ear: skimming, snatches, the zoomed strip, the touchpad, and coming back.
struct ScrubbingTests {
  private func milliseconds(of script: Script) -> Range<Int>? {
    script.editor.trim.player.snippet.map {
      Int(($0.span.lowerBound.seconds * 1000).rounded())..<Int(($0.span.upperBound.seconds * 1000).rounded())
    }
  }

  @Test func aRestingPointerSkimsWithoutMovingThePlayhead() throws {
    var script = Script { $0.at = .frame(60) }
    let y = script.editor.trim.layout.strip.midY
    script.move(script.x(ofFrame: 100), y)
    #expect(script.editor.trim.skim == nil)
    script.wait(0.2)
    for frame in [0, 333, 599] {
      script.move(script.x(ofFrame: frame) + 0.5, y)
      let skim = try #require(script.editor.trim.skim)
      #expect(skim.frame == frame && skim.time == Script.index.start(of: frame).clockText)
      #expect(
        skim.picture.x > 0 && skim.picture.maxX < 1280
          && skim.picture.maxY < script.editor.trim.layout.controlRow.y - 16)
    }
    #expect(script.timeline.frame == 60 && script.editor.trim.player.snippet == nil && script.editor.deadline == nil)
    script.send(.pointerLeft)
    #expect(script.editor.trim.skim == nil)
  }

  @Test func nothingIsSkimmedInADragWhereItEndedOrUnderASheet() {
    var script = Script()
    let y = script.editor.trim.layout.strip.midY
    script.press(400, y)
    script.move(500, y)
    script.wait(1)
    #expect(script.editor.trim.skim == nil)
    script.release(500, y)
    script.wait(1)
    #expect(script.editor.trim.skim == nil)
    script.move(520, y)
    script.wait(1)
    #expect(script.editor.trim.skim != nil)
    script.key("?")
    #expect(script.editor.trim.skim == nil)
  }

  @Test func eachHandleSoundsTheSideThatIsKeptAndARestingHandIsSilent() {
    var script = Script()
    let y = script.editor.trim.layout.strip.midY
    script.drag(from: (script.x(ofFrame: 0), y), to: (script.x(ofFrame: 90), y))
    #expect(milliseconds(of: script) == 3000..<3080)
    script.press(script.x(ofFrame: 600), y)
    script.move(script.x(ofFrame: 300), y)
    let snippet = script.editor.trim.player.snippet
    #expect(milliseconds(of: script) == 9920..<10_000)
    script.wait(1)
    script.move(script.x(ofFrame: 300), y + 5)
    #expect(script.editor.trim.player.snippet == snippet)
  }

  @Test(arguments: [true, false]) func stepsAndTheRewindAudioUnlessThatIsOff(isOn: Bool) throws {
    var script = Script { $0.hasScrubAudio = isOn }
    script.send(.commanded(.seek(.frame(299))))
    #expect(milliseconds(of: script) == nil)
    script.key(.right)
    #expect(milliseconds(of: script) == (isOn ? 10_000..<10_080 : nil))
    script.press(600, 300)
    script.wait(1)
    script.move(700, 300)
    let ruler = try #require(script.editor.trim.pointer.gestures.rewind)
    #expect(script.editor.trim.player.snippet?.span.lowerBound == (isOn ? ruler.time : nil))
  }

  @Test func onlyAZoomedStripHasARuler() throws {
    var script = Script { $0.at = .frame(300) }
    #expect(script.trimScene.panel?.ruler == [])
    script.key("+", "+", "+", "+")
    let marks = try #require(script.trimScene.panel?.ruler)
    #expect(marks.compactMap(\.label) == ["0:08.5", "0:09.0", "0:09.5", "0:10.0", "0:10.5", "0:11.0", "0:11.5"])
    #expect(marks.allSatisfy { $0.offset == script.timeline.viewport.x(of: $0.time) })
  }

  @Test func thePanelsEdgeFollowsThePointerWithinLimits() {
    var script = Script()
    let before = script.editor.trim.layout
    script.press(200, before.panel.y + 3)
    for (rise, growth) in [(100.0, 100.0), (-50, 0), (700, 280), (60, 60)] {
      script.move(200, before.panel.y + 3 - rise)
      let layout = script.editor.trim.layout
      #expect(layout.panel.y == before.panel.y - growth && layout.waveform.height == 40 + growth)
      #expect(layout.video.maxY <= layout.panel.y)
    }
    script.key(.escape)
    #expect(script.editor.trim.layout == before)
  }

  @Test func aTouchpadMovesSmoothlyAndItsFractionsAddUpToSteps() {
    var script = Script { $0.audio.volume = 0.5 }
    let strip = script.editor.trim.layout.strip
    let anchor = script.timeline.viewport.time(atX: strip.width / 2)
    script.send(.scrolled(Scroll(pinch: 2, at: strip.centre)))
    #expect(script.timeline.viewport.span == Time(seconds: 10))
    script.send(.scrolled(Scroll(dx: 0.25, dy: 0.05, at: strip.centre, modifiers: [])))
    #expect(abs(script.timeline.viewport.x(of: anchor) - (strip.width / 2 - 12)) < 0.01)
    script.send(.scrolled(Scroll(dx: 0.01, dy: -0.1, at: strip.centre, modifiers: [])))
    #expect(abs(script.timeline.viewport.span.seconds - 10 / 1.025) < 0.001)

    script.send(.scrolled(Scroll(dx: 0, dy: 1, at: Point(x: 600, y: 300), modifiers: [])))
    for _ in 0..<9 { script.send(.scrolled(Scroll(dx: 0, dy: -0.25, at: Point(x: 600, y: 300), modifiers: []))) }
    #expect(abs(script.editor.context.audio.volume - 0.55) < 0.001)
  }

  @Test func aFileReopensWhereItWasLeftUnlessItWasPlayedOut() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.send(.commanded(.seek(.frame(500))))
    script.key("x")
    script.send(.commanded(.seek(.frame(550))))
    script.key(">")
    #expect(script.timeline.frame == 0)
    script.key("<", ">", "<")
    #expect(script.timeline.frame == 550 && script.timeline.activeRange == 1)
    script.key(.delete, .delete, " ")
    script.wait(2)
    script.key("k", "<")
    #expect(script.editor.trim.queue.current == 0 && script.timeline.frame == 0)
  }

  @Test(arguments: [true, false]) func theCommandLineWinsOverTheStoredPlayhead(namesPlayhead: Bool) {
    var script = Script(files: []) {
      if namesPlayhead { $0.at = .frame(30) } else { $0.typed.ranges = sketches(30..<90) }
    }
    script.playheads[FilePath("a.mp4")] = Time(seconds: 10)
    script.send(.commanded(.open([FilePath("a.mp4")])))
    #expect(script.timeline.frame == 30)
  }
}
