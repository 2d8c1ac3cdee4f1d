import Drawing
import EditModel
import GestureModel
import Glibc
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Editor

struct PointerTests {
  @Test(arguments: [true, false])
  func rewindPausesAndResumesOnThePreviewedFrame(wasPlaying: Bool) throws {
    var script = Script { ($0.at, $0.isPaused) = (.frame(300), !wasPlaying) }
    script.press(600, 300)
    script.wait(0.7)
    #expect(
      !script.isPlaying && script.trimScene.stage.rewind?.opacity == 1 && script.trimScene.stage.controls == nil)
    script.move(700, 300)
    let previewed = Script.index.frame(at: try #require(script.editor.trim.pointer.gestures.rewind).time)
    #expect(previewed < 270)
    script.release(700, 300)
    #expect((script.timeline.frame, script.isPlaying) == (previewed, wasPlaying))
    script.wait(0.3)
    #expect(script.trimScene.stage.rewind == nil)
  }

  @Test(arguments: [EditorEvent.keyPressed(KeyChord(.escape), text: ""), .pointer(.cancelled)])
  func escapeOrALostGrabCancelsARewind(event: EditorEvent) {
    var script = Script { $0.at = .frame(300) }
    script.press(600, 300)
    script.wait(0.5)
    script.move(700, 300)
    script.send(event)
    script.move(800, 300)
    script.release(800, 300)
    script.wait(1)
    #expect(script.timeline.frame == 300 && !script.isHolding && script.editor.trim.controls.areVisible)
  }

  @Test(arguments: [(LongPress.rewind, PointerButton.right), (.shuttle, .left)])
  func holdingShuttlesAndReleaseRestores(longPress: LongPress, button: PointerButton) {
    var script = Script { ($0.at, $0.longPress, $0.rate) = (.frame(300), longPress, 0.5) }
    script.press(100, 300, button)
    script.wait(1.46)
    #expect(script.editor.trim.player.transport.rate == -2 && script.timeline.frame == 239)
    script.release(100, 300, button)
    #expect((script.isPlaying, script.editor.trim.player.transport.rate) == (false, 0.5))
  }

  @Test func dragsSeekAndSetLevelsWithATip() {
    var script = Script()
    for (from, to, tip) in [
      ((320.0, 300.0), (640.0, 310.0), "00:05.000   +5.0 s"), ((900, 200), (910, 488), "Volume 50%"),
      ((200, 200), (100, 344), "Brightness 75%"),
    ] {
      script.press(from.0, from.1)
      script.move(to.0, to.1)
      #expect(script.editor.scene.messages.tip == tip)
      script.release(to.0, to.1)
    }
    #expect(
      (script.timeline.frame, script.editor.context.audio.volume, script.editor.context.look.brightness) == (
        150, 0.5, 0.75
      ))
  }

  @Test func controlsHideWhilePlayingButNotWhileInUse() {
    var script = Script()
    script.click(.play)
    script.wait(10)
    #expect(script.editor.trim.controls.areVisible && script.editor.scene.messages.tooltip?.key == "Space")
    script.move(600, 300)
    script.wait(1.9)
    #expect(script.editor.trim.controls.areVisible)
    script.wait(0.4)
    #expect(script.trimScene.stage.controls == nil && script.editor.cursor == .hidden)
    script.move(620, 300)
    #expect(script.editor.trim.controls.areVisible)
  }

  @Test func aClickTogglesTheControlsAndADoubleClickPlays() {
    var script = Script()
    script.click(script.editor.trim.layout.video)
    script.wait(0.3)
    #expect(!script.editor.trim.controls.areVisible && !script.isPlaying)
    for _ in 0..<2 { script.click(script.editor.trim.layout.video) }
    script.wait(0.5)
    #expect(script.editor.trim.controls.areVisible && script.isPlaying)
  }

  @Test func theLengthLabelMovesTheSelectionAndPlayingWaitsForTheDrag() {
    var script = Script { ($0.typed.ranges, $0.isPaused) = ([SpanSketch(start: .frame(30), end: .frame(90))], false) }
    let (label, strip) = (script.editor.trim.layout.lengthLabel, script.editor.trim.layout.strip)
    script.press(label.midX, label.midY)
    script.move(label.midX + strip.width / 4, label.midY)
    script.wait(1)
    #expect(script.timeline.selection.frames == 180..<240 && script.timeline.frame == 180)
    script.release(0, 0)
    script.wait(0.56)
    #expect(script.timeline.frame == 195)
  }

  @Test(arguments: 0..<18)
  func randomInputLeavesNothingStuckAndPartialRedrawsMatchFullOnes(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var script = Script(files: ["a.mp4", "bad.mp4", "c.mp4"]) {
      ($0.maximumLength, $0.theme.scale, $0.showsPointer) = (
        seed % 2 == 0 ? nil : .frame(90), seed % 3 == 0 ? 0.5 : 1, seed == 1
      )
    }
    if (8..<12).contains(seed) {
      script.drop("moon.mp4", onFrame: 590)
      script.key("f", with: .alt)
      script.addMusic()
    }
    if seed >= 15 { script.key("b") }
    let (buttons, keys) = ([PointerButton.left, .left, .right, .middle], KeyMap.rows.flatMap(\.keys))
    var pictures = Pictures()
    pictures.main = Bitmap(size: PixelSize(width: 16, height: 9))
    pictures.main?.pixels.initializeMemory(as: UInt8.self, repeating: 255, count: pictures.main!.stride * 9)
    var (canvas, drawn, renderer) = (Bitmap(size: PixelSize(width: 1, height: 1)), Frame?.none, Renderer())
    let fonts = Fonts(theme: script.editor.context.theme)
    script.send(.resized(PixelSize(width: 400, height: 320)))

    for step in 0..<1500 {
      let size = script.bounds
      let (x, y) = (
        Double.random(in: -30...size.width + 30, using: &random).rounded(),
        Double.random(in: -30...size.height + 30, using: &random).rounded()
      )
      if (12..<15).contains(seed), script.editor.sheet == nil { script.key("E", with: [.control, .shift]) }
      if step % 40 == 0 { script.send(.board(.takeEnded(path: FilePath("take.mkv"), notices: [], failure: nil))) }
      if step % 3 == 0 {
        (pictures.live, pictures.cells[step % 4]) = step % 2 == 0 ? (pictures.main, nil) : (nil, pictures.main)
      }
      switch Int.random(in: 0..<100, using: &random) {
      case 0..<20: script.press(x, y, buttons.randomElement(using: &random)!)
      case 20..<40: script.release(x, y, buttons.randomElement(using: &random)!)
      case 40..<62: script.move(x, y)
      case 62..<76: script.wait(.random(in: 0...0.6, using: &random))
      case 76..<90: script.send(.keyPressed(keys.randomElement(using: &random)!, text: step % 2 == 0 ? "" : "4"))
      case 90..<95:
        script.send(
          .scrolled(
            Scroll(dx: Double(step % 3 - 1), dy: Double(step % 2 * 2 - 1), at: Point(x: x, y: y), modifiers: [])))
      case 95, 96: script.send(.pointer(.cancelled))
      case 97: script.send(.fullscreenChanged(step % 2 == 0))
      default:
        script.send(
          .resized(PixelSize(width: .random(in: 1...500, using: &random), height: .random(in: 1...400, using: &random)))
        )
      }
      if step % 10 == 0, script.editor.sheet != nil {
        var leaving = script
        leaving.key(.escape, .escape, .escape, .escape)
        try #require(leaving.editor.sheet == nil, "Esc does not close the sheet at step \(step)")
      }
      guard step < 150 else { continue }
      let frame = Frame(scene: script.editor.scene, pictures: pictures, fonts: fonts)
      if canvas.size != frame.scene.size { (canvas, drawn) = (Bitmap(size: frame.scene.size), nil) }
      let fresh = Bitmap(size: canvas.size)
      renderer.draw(frame, into: PixelBuffer(canvas), replacing: drawn)
      renderer.draw(frame, into: PixelBuffer(fresh))
      drawn = frame
      let rows = (0..<fresh.size.height).filter { memcmp(fresh.row($0), canvas.row($0), fresh.size.width * 4) != 0 }
      try #require(rows == [], "step \(step)")
    }

    for button in buttons { script.release(-50, -50, button) }
    script.key("k")
    script.wait(20)
    #expect(!script.isHolding && script.editor.trim.clip?.timeline.draggedPart == nil)
    #expect(script.editor.trim.player.transport.isPlaying || script.editor.deadline == nil)
  }
}
