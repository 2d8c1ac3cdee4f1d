import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

struct SheetTests {
  /// A new sheet is covered by this as soon as it is in the enum.
  @Test(arguments: Sheet.allCases) func everySheetFitsTheSmallestWindowAndClosesWithEscape(kind: Sheet) throws {
    var script = Script()
    script.setMarker(onFrame: 0)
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
    var (hasSkimmed, hasZoomed) = (false, false)
    let start = script.now
    while !tour.isOver {
      script.wait(0.02)
      while let event = tour.nextEvent(at: script.now, for: script.editor) { script.send(event) }
      let pointer = script.editor.trim.pointer
      hasSkimmed = hasSkimmed || script.editor.trim.skim != nil
      hasZoomed = hasZoomed || script.editor.trim.layout.isZoomed
      let doing = pointer.hold.map { "\($0)" } ?? pointer.gestures.activity.map { "\($0)" } ?? "none"
      let name = String(doing.prefix { $0 != "(" })
      if name != "none", name != seen.last { seen.append(name) }
    }
    #expect(seen == ["rewind", "timeline", "seek", "shuttle", "brightness", "volume", "effect"])
    #expect(script.clip.effects.spans.map(\.kind.name) == ["follow", "arrow", "label", "zoom"])
    #expect(hasSkimmed && hasZoomed && script.covers.count == 1 && script.now - start <= .seconds(30))
    #expect(
      abs(script.timeline.selection.length.seconds - 10) < 0.5 && !script.isPlaying
        && script.editor.scene.pointer == nil)
  }
}
