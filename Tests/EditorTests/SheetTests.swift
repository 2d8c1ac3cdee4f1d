import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

struct SheetTests {
  /// The expected lines are written out, so that they do not come from the table that makes the sheet.
  @Test func theHelpShowsKeysBesideTheirMeaningsInsideItsFrame() throws {
    var script = Script { $0.longPress = .shuttle }
    script.key("?", with: .shift)
    let labels = script.sheetLabels.dropFirst()
    let meanings = Dictionary(zip(labels, labels.dropFirst()).map { ($0.paragraph.text, $1.paragraph.text) }) {
      first, _ in first
    }
    #expect(labels.first?.paragraph.text == "Trim")
    #expect(meanings["Space"] == "Play or pause" && meanings["Alt+←  Alt+→"] == "Keyframe")
    #expect(meanings["Ctrl+Shift+E"] == "Export with options" && meanings["PgUp  PgDn"] == "Previous, next range")
    #expect(meanings["Hold right button"] == "Rewind: right is back, down finer" && meanings["Q  Ctrl+Q"] == "Quit")
    let frame = try #require(script.editor.scene.sheet?.frame)
    #expect(labels.allSatisfy { frame.inset(dx: 8, dy: 8).contains($0.anchor) })
    #expect(Set(labels.map(\.anchor)).count == labels.count)
    script.click(Rect(x: 0, y: 0, width: 10, height: 10))
    script.wait(1)
    #expect(script.editor.sheet == nil && script.editor.trim.controls.areVisible)
  }

  /// Every key of the keyboard is tried, and those that mean something must be in the help of one screen.
  @Test func theHelpFitsTheUsualWindowWithoutScrolling() throws {
    var script = Script()
    script.send(.resized(PixelSize(width: 1120, height: 780)))
    script.key("?")
    let layout = try #require(script.editor.sheetLayout)
    #expect(layout.rows * 3 >= layout.itemCount)
  }

  @Test func theHelpNamesEveryKeyThatActs() {
    var script = Script()
    script.key("?")
    let onTrimScreen = script.sheetLabels.map(\.paragraph.text)
    script.key(.escape, "b", "?")
    let onBoard = script.sheetLabels.map(\.paragraph.text)
    #expect(onBoard.contains("Microphone on or off") && !onBoard.contains("Split at the playhead"))
    #expect(onBoard.contains("1 to 9") && !onTrimScreen.contains("Grid size"))
    let named = Set((onTrimScreen + onBoard).flatMap { $0.split(separator: "  ").map(String.init) })
    let others: [Key] = [.left, .right, .up, .down, .home, .end, .pageUp, .pageDown, .insert, .delete, .enter, .escape]
    let keys = (32..<127).map { Key.character(Character(Unicode.Scalar($0)!)) } + others + (1...12).map(Key.function)
    let chords = keys.flatMap { key in [[], .control, .alt, [.control, .shift]].map { KeyChord(key, $0) } }
    let unnamed = Set(chords.filter { KeyMap.command(for: $0) != nil }.map(\.label)).subtracting(named)
    #expect(unnamed == Set((1...9).map(String.init)))
  }

  @Test func aSmallWindowScrollsTheHelpToItsLastLine() {
    var script = Script()
    script.send(.resized(PixelSize(width: 480, height: 360)))
    script.key("?")
    #expect(!script.sheetLabels.contains { $0.paragraph.text == "Quit" })
    script.hold(.down, repeats: 100)
    #expect(script.sheetLabels.last?.paragraph.text == "Quit")
  }

  @Test func aKeyHasOneCommandOnBothScreens() {
    for (chord, command) in KeyMap.bindings.flatMap(\.keys) { #expect(KeyMap.command(for: chord) == command) }
    #expect(Set(KeyTopic.ofTrimScreen + KeyTopic.ofBoard) == Set(KeyTopic.allCases))
  }

  /// A new sheet is covered by this as soon as it is in the enum.
  @Test(arguments: Sheet.allCases) func everySheetFitsTheSmallestWindowAndClosesWithEscape(kind: Sheet) throws {
    var script = Script()
    script.send(.commanded(.toggleSheet(kind)))
    script.send(.resized(PixelSize(width: 360, height: 302)))
    let layout = try #require(script.editor.sheetLayout)
    #expect(script.editor.sheet == kind && !script.sheetWidgets.isEmpty)
    #expect(script.bounds.contains(Point(x: layout.frame.x, y: layout.frame.y)))
    #expect(script.bounds.contains(Point(x: layout.frame.maxX, y: layout.frame.maxY)))
    #expect(layout.parts.values.allSatisfy { layout.frame.contains($0.centre) })
    script.key(.escape)
    #expect(script.editor.sheet == nil)
  }

  @Test func quittingAsksOnceWhileAnExportRuns() {
    var script = Script()
    script.click(.export)
    script.key("q", .enter, "q")
    #expect(script.editor.sheet == .quitting && !script.shellEffects.contains(.quit))
    var asked = script
    asked.key("q")
    #expect(asked.shellEffects.last == .quit)
    script.send(.exportEnded(.failure(.cancelled)))
    #expect(script.editor.sheet == nil)
  }

  @Test(arguments: ["#000000", "#FFFFFF", "#123456", "#FF008080", "#80FF00", "#7F7F7F"])
  func aTypedColourSurvivesThePicker(hex: String) {
    var script = Script()
    script.key("c")
    for digit in hex { script.key(.character(digit)) }
    #expect(script.editor.context.look.background.hexText == hex)
  }

  @Test func theQueueListRemovesInsertsAndJumps() throws {
    var script = Script(files: ["a", "b", "c"])
    script.click(.sheet(.queue))
    script.click(try #require(script.editor.sheetLayout?.parts[.item(2)]))
    script.click(try #require(script.editor.sheetLayout?.parts[.remove(0)]))
    #expect(script.editor.trim.queue.currentFile == FilePath("c"))
    script.key(.up, .enter, .insert)
    #expect(script.effects.last == .listFolder(FilePath("."), showing: .video))
    let entries = ["x", "y"].map { FolderEntry(path: FilePath("/v/" + $0), isFolder: false) }
    script.send(.sheet(.folderListed(FilePath("/v"), .success(entries))))
    script.key("y", .enter)
    #expect(script.editor.trim.queue.entries.map(\.path.text) == ["b", "/v/y", "c"])
    script.key(.delete, .delete, .delete, .delete)
    #expect(script.trimScene.stage.placard == .empty)
  }

  @Test func theBrowserScrollsToItsCursorAndExplainsFailures() {
    var script = Script(files: [])
    script.click(.sheet(.browser))
    let entries = (0..<500).map { FolderEntry(path: FilePath("/v/\($0).mp4"), isFolder: false) }
    script.send(.sheet(.folderListed(FilePath("/v"), .success(entries))))
    script.key(.end)
    #expect(
      script.editor.sheetDemand.posters!.last == entries[499].path && script.editor.sheetDemand.posters!.count <= 25)
    script.key(.backspace)
    #expect(script.effects.last == .listFolder(FilePath("/"), showing: .videoOrEdit))
    script.send(.sheet(.folderListed(FilePath("/"), .failure(Failure("/: permission denied")))))
    script.key(.enter, .down, "a")
    #expect(script.sheetLabels.map(\.paragraph.text) == ["/", "/: permission denied"])
  }

  @Test func theTourPerformsEveryGesture() {
    var script = Script()
    var tour = Tour(startingAt: script.now)
    var seen: [String] = []
    var hasSkimmed = false
    let start = script.now
    while !tour.isOver {
      script.wait(0.02)
      while let event = tour.nextEvent(at: script.now, for: script.editor) { script.send(event) }
      let pointer = script.editor.trim.pointer
      hasSkimmed = hasSkimmed || script.editor.trim.skim != nil
      let doing = pointer.hold.map { "\($0)" } ?? pointer.gestures.activity.map { "\($0)" } ?? "none"
      let name = String(doing.prefix { $0 != "(" })
      if name != "none", name != seen.last { seen.append(name) }
    }
    #expect(seen == ["rewind", "timeline", "seek", "shuttle", "brightness", "volume", "effect"])
    #expect(hasSkimmed && script.covers.count == 1 && script.now - start <= .seconds(30))
    #expect(
      abs(script.timeline.selection.length.seconds - 10) < 0.5 && !script.isPlaying
        && script.editor.scene.pointer == nil)
  }
}
