import Editor
import GestureModel
import Support
import Testing
import TimelineModel

struct SheetTests {
  @Test func theHelpListsEveryKey() throws {
    var script = Script()
    script.key("?", with: .shift)
    let scene = try #require(script.editor.scene.sheet)
    #expect(scene.layout.items == scene.help.indices)
    #expect(scene.help.suffix(KeyMap.bindings.count).map(\.meaning) == KeyMap.bindings.map(\.meaning))
    script.click(Rect(x: 0, y: 0, width: 10, height: 10))
    script.wait(1)
    #expect(script.editor.sheet == nil && script.editor.controlsAreVisible)
  }

  @Test(arguments: ["#000000", "#FFFFFF", "#123456", "#FF008080", "#80FF00", "#7F7F7F"])
  func aTypedColourSurvivesThePicker(hex: String) {
    var script = Script()
    script.key("c")
    for digit in hex { script.key(String(digit)) }
    #expect(script.editor.look.background.hexText == hex)
  }

  @Test func theQueueListRemovesInsertsAndJumps() throws {
    var script = Script(files: ["a", "b", "c"])
    script.click(.sheet(.queue))
    script.click(try #require(script.editor.sheetLayout?.parts[.item(2)]))
    script.click(try #require(script.editor.sheetLayout?.parts[.remove(0)]))
    #expect(script.editor.queue.currentFile == FilePath("c"))
    script.key("Up", "Return", "Insert")
    #expect(script.effects.last == .listFolder(FilePath("."), showing: .video))
    let entries = ["x", "y"].map { FolderEntry(path: FilePath("/v/" + $0), isFolder: false) }
    script.send(.folderListed(FilePath("/v"), .success(entries)))
    script.key("y", "Return")
    #expect(script.editor.queue.entries.map(\.path.text) == ["b", "/v/y", "c"])
    script.key("Delete", "Delete", "Delete", "Delete")
    #expect(script.editor.scene.stage.placard == .empty)
  }

  @Test func theBrowserScrollsToItsCursorAndExplainsFailures() {
    var script = Script(files: [])
    script.click(.sheet(.browser))
    let entries = (0..<500).map { FolderEntry(path: FilePath("/v/\($0).mp4"), isFolder: false) }
    script.send(.folderListed(FilePath("/v"), .success(entries)))
    script.key("End")
    #expect(
      script.editor.visibleBrowserFiles.last == entries[499].path && script.editor.visibleBrowserFiles.count <= 25)
    script.key("BackSpace")
    #expect(script.effects.last == .listFolder(FilePath("/"), showing: .video))
    script.send(.folderListed(FilePath("/"), .failure(Failure("/: permission denied"))))
    script.key("Return", "Down", "a")
    guard case .browser(let browser) = script.editor.sheet else {
      _ = Issue.record("the browser has closed")
      return
    }
    #expect(browser.message == "/: permission denied")
  }

  @Test func theTourPerformsEveryGesture() {
    var script = Script()
    var tour = Tour(startingAt: script.now)
    var seen: [String] = []
    while !tour.isOver {
      script.wait(0.02)
      while let event = tour.nextEvent(at: script.now, for: script.editor) { script.send(event) }
      let name = String("\(script.editor.interaction)".prefix { $0 != "(" })
      if name != "none", name != seen.last { seen.append(name) }
    }
    #expect(seen == ["rewind", "timeline", "seek", "shuttle", "brightness", "volume"])
    #expect(
      abs(script.timeline.selection.length.seconds - 10) < 0.5 && !script.isPlaying
        && script.editor.scene.pointer == nil)
  }
}
