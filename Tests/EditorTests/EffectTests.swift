import EditModel
import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Editor

extension Script {
  var strip: Rect { editor.trim.layout.strip }
  var bars: [Rect] { editor.trim.effectLayout?.bars.map(\.rect) ?? [] }

  /// Where the boxes of the playhead's frame are in the window.
  var covers: [Rect] {
    clip.recipe(ofFrame: timeline.frame).boxes.compactMap { editor.trim.effectLayout?.frame(of: $0).rect }
  }

  mutating func store(_ effects: EditEffects, for name: String) {
    let path = FilePath(name)
    stored[path, default: Edit(sources: [Edit.Source(path, fingerprint: "same")])].effects = effects
  }

  mutating func openMenu(onFrame frame: Int) {
    press(x(ofFrame: frame), strip.midY, .right)
    release(x(ofFrame: frame), strip.midY, .right)
  }
}

@Suite struct EffectTests {
  @Test func aFixedBoxLastsForTheRange() throws {
    var script = Script()
    script.keep(150..<300)
    script.send(.commanded(.seek(.frame(200))))
    script.send(.commanded(.effect(.arm(.fixedBox, nil))))
    script.drag(from: (200, 140), to: (400, 240))
    let box = RedactionBox(PixelRect("300x150+300+150")!, in: PixelSize(width: 1920, height: 1080))
    #expect(script.clip.effects.spans == [SpanEffect(.hide(box), during: seconds(5..<10))])
    #expect(script.stored[FilePath("a.mp4")]?.effects == script.clip.effects)
    #expect(script.covers.count == 1)
    script.key("s")
    guard case .saveStill(let still, _, _) = script.effects.last else { throw Failure("no still") }
    #expect(still.frame == 200 && still.effects.recipe(ofFrame: 200, of: still.source).boxes == [box])
    script.send(.commanded(.seek(.frame(300))))
    #expect(script.covers.isEmpty)
    script.key("z", with: .control)
    #expect(script.clip.effects.isEmpty && script.frames == [150..<300] && script.bars.isEmpty)
  }

  @Test func aRightDragFromABarMarksASpanAndAClickOpensTheBarsMenu() throws {
    var script = Script { $0.typed.effects = [EffectSketch(.hide(PixelRect("400x200+0+0")!), during: SpanSketch())] }
    let y = try #require(script.bars.first).midY
    script.press(script.x(ofFrame: 150), y, .right)
    script.release(script.x(ofFrame: 150), y, .right)
    #expect(script.sheetLabels.first?.paragraph.text == "Make it follow" && script.timeline.frame == 0)
    script.key(.escape)
    script.press(script.x(ofFrame: 150), y, .right)
    script.move(script.x(ofFrame: 300), y)
    script.release(script.x(ofFrame: 300), y, .right)
    try script.choose("Cut it out")
    #expect(script.frames.count == 2 && abs(script.frames[0].count - 150) <= 1 && script.clip.effects.spans.count == 1)
  }

  @Test(arguments: [Modifiers.control, [.control, .shift]])
  func exportingEndsTheWaitForABox(modifiers: Modifiers) {
    var script = Script()
    script.key("d")
    #expect(script.tip == "Drag a box over what to hide")
    script.key("e", with: modifiers)
    #expect(script.tip == nil && script.clip.armedTool == nil)
  }

  @Test func aBoxAndItsBarAreDraggedInOneStepEach() throws {
    var script = Script {
      $0.typed.effects = [EffectSketch(.hide(PixelRect("400x200+0+0")!), during: SpanSketch(end: Position("5")))]
    }
    let cover = try #require(script.covers.first)
    script.drag(from: (cover.midX, cover.midY), to: (cover.midX + cover.width, cover.midY))
    #expect(script.clip.effects.spans.first?.kind.box?.area.description == "400x200+400+0")
    let bar = try #require(script.bars.first)
    script.drag(from: (bar.maxX - 2, bar.midY), to: (script.x(ofFrame: 240) - 2, bar.midY))
    #expect(script.clip.effects.spans.map(\.span) == [seconds(0..<8)])
    #expect(script.timeline.frame == 239)
    script.press(bar.midX, bar.midY)
    script.move(bar.midX + 300, bar.midY)
    script.key(.escape)
    #expect(script.clip.effects.spans.map(\.span) == [seconds(0..<8)])
    script.key("z", with: .control)
    #expect(script.clip.effects.spans.map(\.span) == [seconds(0..<5)])
    script.click(bar)
    script.key(.delete)
    #expect(script.clip.effects.isEmpty)
  }

  @Test func anEffectThatSpansItsRangeFollowsTheHandles() throws {
    var script = Script()
    script.keep(150..<300)
    script.send(.commanded(.effect(.silence(nil))))
    script.send(.commanded(.effect(.setSpeed(2, seconds(5..<12)))))
    let handle = try #require(script.editor.trim.handleRect(.end))
    script.press(handle.x, handle.midY)
    for frame in [360, 420] { script.move(script.x(ofFrame: frame), handle.midY) }
    script.release(script.x(ofFrame: 420), handle.midY)
    #expect(script.clip.effects.spans.map(\.span) == [seconds(5..<14), seconds(5..<12)])
    script.key("z", with: .control)
    #expect(
      script.clip.effects.spans.map(\.span) == [seconds(5..<10), seconds(5..<12)] && script.frames == [150..<300])
  }

  @Test func aMarkedSpanIsSpedUpAndPlaysThatFast() throws {
    var script = Script()
    let y = script.editor.trim.layout.waveform.midY
    script.press(script.x(ofFrame: 120), y, .right)
    script.move(script.x(ofFrame: 360), y)
    script.release(script.x(ofFrame: 360), y, .right)
    try script.choose("4")
    #expect(script.clip.effects.spans == [SpanEffect(.speed(4), during: seconds(4..<12))])
    #expect(script.trimScene.panel?.length == "14.0 s · 420 frames")
    script.send(.commanded(.seek(.frame(120))))
    script.key(" ")
    script.wait(1.05)
    #expect(abs(script.timeline.frame - 240) <= 2)
    #expect(script.editor.trim.player.shownRate == 4)
    script.key(" ", "]")
    #expect(script.clip.effects.spans.map(\.kind) == [.speed(6)])
    script.send(.commanded(.effect(.setSpeed(1, seconds(6..<8)))))
    #expect(script.clip.effects.spans.map(\.span) == [seconds(4..<6), seconds(8..<12)])
  }

  @Test func theGripsShowOnlyOnHoverAndDragFades() throws {
    var script = Script()
    script.keep(60..<540)
    #expect(script.trimScene.panel?.widgets == [])
    script.move(script.strip.midX, script.strip.midY)
    #expect(script.trimScene.panel?.widgets.isEmpty == false)
    for (edge, frame) in [(SelectionEdge.start, 120), (.end, 510)] {
      let grip = try #require(script.editor.trim.effectLayout?.grip(edge))
      script.drag(from: (grip.x, grip.y), to: (script.x(ofFrame: frame), grip.y))
    }
    #expect([script.clip.effects.fadeIn, script.clip.effects.fadeOut] == [Time(seconds: 2), Time(seconds: 1)])
    #expect(script.frames == [60..<540])
    let lights = [60, 90, 300, 539, 560].map { frame in
      script.send(.commanded(.seek(.frame(frame))))
      return script.clip.light
    }
    #expect(lights == [0, 0.5, 1, 0, 1])
    script.key(.delete)
    #expect(script.clip.effects.fadeOut == .zero && script.frames == [60..<540])
  }

  @Test func loudnessIsASwitchInTheExportSheet() throws {
    var script = Script()
    script.key("e", with: [.control, .shift])
    script.showMore()
    try script.choose("−16 LUFS")
    #expect(script.clip.composition.effects.loudness == -16)
    script.key(.escape)
    script.key("z", with: .control)
    #expect(script.clip.effects.isEmpty)
  }

  @Test func storedEffectsComeBackAlsoUnderTypedRanges() {
    var script = Script(files: []) { $0.typed.ranges = [SpanSketch(start: Position("1"), end: Position("2"))] }
    var effects = EditEffects()
    effects.silence(seconds(1..<5))
    script.store(effects, for: "a.mp4")
    script.send(.commanded(.open([FilePath("a.mp4")])))
    #expect(script.clip.effects == effects && script.frames == [30..<60])
  }

  @Test func aTypedZeroOrOffTakesAStoredFadeOrLoudnessAway() {
    var script = Script(files: []) {
      $0.typed.fadeIn = .zero
      $0.typed.loudness = .some(nil)
    }
    var effects = EditEffects()
    effects.fadeOut = Time(seconds: 2)
    let expected = effects
    effects.fadeIn = Time(seconds: 1)
    effects.loudness = -16
    script.store(effects, for: "a.mp4")
    script.send(.commanded(.open([FilePath("a.mp4")])))
    #expect(script.clip.effects == expected)
  }
}

@Suite struct RandomEditingTests {
  private static let commands: [Command] = [
    .effect(.arm(.followingBox, nil)), .effect(.silence(nil)), .effect(.setSpeed(4, nil)), .effect(.selectNext),
    .effect(.setSpeed(0.25, seconds(18..<23))), .effect(.toggleFade(.start)), .effect(.toggleFade(.end)), .undo, .undo,
    .effect(.arm(.arrow, nil)), .effect(.arm(.zoom, nil)), .effect(.arm(.label, nil)), .effect(.toggleFollowing),
    .redo, .splitRange, .addRange, .removeRange, .removeRange, .invertRanges, .mark(.start), .mark(.end), .togglePlay,
    .audition, .toggleSheet(.ranges), .toggleSheet(.queue), .toggleSheet(.menu), .cancel, .cancel, .toggleJoin,
    .repeatRow(0), .moveRow(0, to: 2), .removeRow(1), .removeFile(SourceID(1)),
    .compare(.file(FilePath("c.mp4"))), .compare(.toggleWipe), .marker(.set), .marker(.step(1)), .marker(.remove(nil)),
    .toggleSheet(.markers), .renameRow(1, to: "named"),
    .zoomTimeline(steps: 1),
    .fitTimeline, .saveStill, .insertFiles([FilePath("tall.webm"), FilePath("bad.mp4")], beforeSource: 1),
  ]

  @Test(arguments: 0..<6) func whatPlaysIsAlwaysWhatIsExportedAndRemembered(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var script = Script.joining("a.mp4", "b.mp4")
    for _ in 0..<350 {
      let targets = script.bars + [script.strip, script.bounds, script.editor.sheetLayout?.frame ?? script.strip]
      let area = targets.randomElement(using: &random)!
      let x = Double.random(in: area.x...area.maxX, using: &random)
      let y = Double.random(in: area.y...area.maxY, using: &random)
      let frame = Int.random(in: 0..<1100, using: &random)
      switch Int.random(in: 0..<20, using: &random) {
      case 0..<3: script.press(x, y, frame % 4 == 0 ? .right : .left)
      case 3..<7: script.move(x, y)
      case 7..<10: script.release(x, y, script.editor.context.pointer.press?.button ?? .left)
      case 10: script.wait(0.2)
      case 11: script.keep(frame..<frame + 90, 100..<400)
      default:
        let command = Self.commands.randomElement(using: &random)!
        // As for keys, nothing but the socket acts while the pointer holds something.
        if !script.editor.isHolding { script.send(.commanded(command)) }
      }
      _ = (script.editor.scene, script.editor.cursor)
      let clip = script.clip
      let slack = Time(seconds: 1.0 / 30) * Double(clip.composition.segments.count)
      #expect(abs((clip.composition.length - clip.joinedComposition.length) / slack) <= 1)
      #expect(clip.composition.rangeStarts.count == clip.timeline.playingOrder.count)
      #expect(
        clip.edit.keptRanges(in: clip.join.index).forTimeline(of: clip.join.index) == clip.timeline.rangesInPlayingOrder
      )
      #expect(Set(clip.effects.spans.map(\.id)).count == clip.effects.spans.count)
      guard clip.document.isEdited, !script.editor.isHolding else { continue }
      let isAlone = clip.origin == .video(clip.source) && clip.files.count == 1
      let origin = if case .video(let path) = clip.origin { EditOrigin.join([path]) } else { clip.origin }
      #expect((isAlone ? script.stored[clip.source] : script.edits[origin]) == clip.edit)
    }
  }
}
