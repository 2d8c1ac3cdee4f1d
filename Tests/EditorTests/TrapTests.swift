import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// Ways in which the window could do something other than what the user meant.
struct TrapTests {
  private let crop = PixelRect("960x540+0+0")

  private func cropped(files: [String] = ["/v/a.mp4"]) -> Script {
    var script = Script(files: files)
    script.key("e", with: [.control, .shift])
    let video = script.editor.trim.layout.video
    script.drag(from: (video.midX, video.midY), to: (0, 0))
    return script
  }

  // MARK: What is set holds

  @Test func aCropHoldsForEveryWayOutHoweverTheSheetWasClosed() {
    var script = cropped()
    script.key(.escape)
    script.click(.export)
    script.send(.commanded(.export(to: FilePath("/v/other.mkv"))))
    script.key("s")
    script.key("c", with: .control)
    #expect(script.orders.map(\.crop) == [crop, crop])
    let still = Still(frame: 0, at: .zero, effects: script.clip.composition.effects)
    #expect(still.effects.recipe(ofFrame: 0, of: .first).crop == crop)
    #expect(
      script.effects.suffix(2) == [
        .saveStill(still, of: FilePath("/v/a.mp4"), in: FilePath("/v")), .copyFrame(still, of: FilePath("/v/a.mp4")),
      ])
  }

  @Test func aCropStaysInSightAndWithItsOwnFile() {
    var script = cropped(files: ["/v/a.mp4", "/v/b.mp4"])
    func badges() -> [String] { [script.trimScene.stage.controls?.exportNote].compactMap(\.self) }
    script.key(.escape)
    #expect(badges() == ["Export: cropped to 960×540"])
    let kept = Rect(x: -1, y: 39, width: 642, height: 362)
    #expect(script.editor.scene.pictureWidgets.flatMap(\.leaves).contains(.outline(kept, Theme().accent, width: 1)))
    script.key(">")
    script.key("e", with: .control)
    #expect(script.editor.scene.pictureWidgets.isEmpty && badges().isEmpty)
    script.key("<")
    script.key("e", with: .control)
    #expect(script.orders.map(\.crop) == [nil, crop])
  }

  @Test func choicesAreSavedWhenEditedAndComeBackUnderTheCommandLines() {
    var looked = Script { $0.export.height = 360 }
    looked.key("e", with: [.control, .shift])
    looked.key(.down, .down, .escape)
    #expect(looked.storedChoices.isEmpty)

    var later = Script(files: []) { $0.export.height = 360 }
    later.stored = cropped().stored
    later.storedChoices[FilePath("/v/a.mp4")] = ExportChoices()
    later.storedChoices[FilePath("/v/a.mp4")]?.options.byteLimit = 5000
    later.send(.dropped([FilePath("/v/a.mp4")]))
    later.key("e", with: .control)
    #expect(later.orders.map(\.crop) == [crop] && later.orders.map(\.options.height) == [360])
    #expect(later.orders.map(\.options.byteLimit) == [5000])
    later.key("e", with: [.control, .shift])
    later.click(inSheet: .secondary)
    #expect(later.storedChoices == [FilePath("/v/a.mp4"): ExportChoices()])
    #expect(later.stored[FilePath("/v/a.mp4")]?.isBlank == true)
  }

  @Test func aHalfTypedCropDoesNotUncropTheExport() {
    var script = cropped()
    script.type("x")
    script.key(.enter, .escape)
    #expect(script.orders.isEmpty)
    script.key("e", with: .control)
    #expect(script.orders.map(\.crop) == [crop])
  }

  // MARK: Esc

  @Test func onlyItsCrossCancelsAnExportAndItCanBeStartedAgain() throws {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key("e", with: .control)
    script.send(.fullscreenChanged(true))
    script.press(400, 300)
    script.wait(1)
    script.key(.escape, "?", .escape)
    #expect(!script.shellEffects.contains(.setFullscreen(false)))
    script.key(.escape)
    #expect(script.shellEffects.last == .setFullscreen(false) && !script.effects.contains(.cancelExport))
    script.send(.fullscreenChanged(false))
    script.key(.escape, .escape, .escape)
    #expect(
      !script.effects.contains(.cancelExport)
        && script.tip == "Shift+Esc, or the cross on the button, cancels the export")
    script.move(640, 360)
    let button = try #require(script.editor.trim.layout.controls[.export])
    script.click(button.spanning(button.maxX - 20, button.maxX))
    #expect(script.effects.last == .cancelExport)
    script.send(.exportEnded(.failure(.cancelled)))
    script.key(">")
    script.wait(600)
    #expect(script.cardLabels.first == "Export cancelled")
    script.click(try #require(script.editor.cardLayout?.parts[.restart]))
    #expect(script.effects.last == .restartExport)
    #expect(script.editor.exports.status == .running(progress: 0, to: FilePath("a-trim.mp4")))
  }

  @Test func escapeLeavesFullscreenBeforeItStopsATake() {
    var script = Script(files: [])
    script.key("b", "1", "r")
    script.send(.fullscreenChanged(true))
    script.key(.escape)
    #expect(script.editor.board.board.isLocked && script.shellEffects.last == .setFullscreen(false))
  }

  // MARK: Held keys

  @Test func aHeldKeyCountsOnceUnlessItStepsOrSetsTheVolumeOrZooms() {
    var repeating: Set<String> = []
    for chord in Set(KeyMap.rows.flatMap(\.keys)) {
      var once = Script(files: ["a.mp4", "b.mp4", "c.mp4"]) {
        $0.at = .frame(chord.key == .right ? 100 : 300)
        $0.audio.volume = 0.5
      }
      once.key("+", "+", "+")
      var held = once
      once.hold(chord.key, with: chord.modifiers, repeats: 0)
      held.hold(chord.key, with: chord.modifiers, repeats: 1)
      if once.editor.scene != held.editor.scene || once.effects != held.effects
        || once.shellEffects != held.shellEffects
      {
        repeating.insert(chord.label)
      }
    }
    #expect(
      repeating == [
        "←", "→", ",", ".", "Shift+←", "Shift+→", "Alt+←", "Alt+→", "↑", "↓", "+", "=", "−", "Ctrl++", "Ctrl+=",
        "Shift+↑", "Shift+↓", "Ctrl+,", "Ctrl+.",
      ])
  }

  @Test func aHeldKeyDoesNotAnswerItsOwnQuestionOrRunThroughSheets() {
    var script = Script(files: ["a.mp4", "b.mp4", "c.mp4"])
    script.key("e", with: [.control, .shift])
    script.hold("x", repeats: 2)
    script.hold(.backspace, repeats: 1)
    #expect(script.field?.text == "a-trim.mp4x")
    script.key(.backspace)
    script.hold(.enter)
    script.hold("q")
    #expect(script.orders.count == 1 && script.editor.sheet == .quitting && !script.shellEffects.contains(.quit))
    script.hold(.escape)
    script.key("p")
    script.hold(.delete)
    #expect(!script.effects.contains(.cancelExport) && script.editor.trim.queue.entries.count == 2)
  }
}
