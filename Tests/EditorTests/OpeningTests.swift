import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// The browser, its field, and the other ways in.
struct OpeningTests {
  private func list(_ names: [String], in folder: String, to script: inout Script) {
    let entries = names.map { FolderEntry(path: FilePath(folder).appending($0), isFolder: !$0.contains(".")) }
    script.send(.sheet(.folderListed(FilePath(folder), .success(entries))))
  }

  private func openBrowser() -> Script {
    var script = Script(files: ["/v/a.mp4"])
    script.key("o", with: .control)
    list(["trips", "a.mp4", "blake.mp4", "c.mp4", "Lake.mp4"], in: "/v", to: &script)
    return script
  }

  private func queue(of script: Script) -> [String] { script.editor.trim.queue.entries.map(\.path.text) }

  @Test func typingFiltersAndNamesThatBeginSoComeFirst() {
    var script = openBrowser()
    script.type("lak")
    #expect(script.editor.sheetDemand.posters?.map(\.name.text) == ["Lake.mp4", "blake.mp4"])
    script.hold(.backspace)
    #expect(
      script.editor.sheetDemand.posters?.count == 4
        && script.effects.last == .listFolder(FilePath("/v"), showing: .videoEditOrSound))
    script.type("lak")
    script.key(.enter)
    #expect(queue(of: script) == ["/v/Lake.mp4"])
  }

  @Test func aTypedPathListsItsFolderAndTabCompletesIt() {
    var script = openBrowser()
    script.type("~/Vi")
    #expect(script.effects.last == .listFolder(FilePath("/home/me"), showing: .videoEditOrSound))
    list(["Music", "Videos"], in: "/home/me", to: &script)
    script.key(.tab)
    #expect(script.field?.text == "~/Videos/")
    list(["x.mp4"], in: "/home/me/Videos", to: &script)
    script.type("odd.bin")
    script.key(.enter)
    #expect(queue(of: script) == ["/home/me/Videos/odd.bin"])
  }

  @Test(arguments: [
    ("file:///w/a%20b.mp4\r\n", "/w/a b.mp4"), ("  '/w/é.mp4' \n", "/w/é.mp4"), ("~/x.mp4", "/home/me/x.mp4"),
    ("https://example.org/a.mp4?b=%20", "https://example.org/a.mp4?b=%20"),
  ])
  func aPastedFileOpensFromTheBrowserAndFromTheScreen(text: String, path: String) {
    var script = openBrowser()
    script.key("v", with: .control)
    #expect(script.shellEffects.last == .paste)
    script.send(.pasted(Array(text.utf8)))
    script.key(.enter)
    #expect(queue(of: script) == [path])
    script.send(.pasted(Array(text.utf8)))
    #expect(script.effects.last == .locate([.direct(FilePath(path))], at: nil))
    script.send(.pasted(Array("a sentence: with words".utf8)))
    #expect(script.editor.scene.messages.tip == "The clipboard holds no file or address")
  }

  @Test func severalFilesAreChosenByKeysOrByMouse() throws {
    var script = openBrowser()
    var byMouse = script
    script.key(.right, with: .shift)
    script.key(.end, " ", .enter)
    #expect(queue(of: script) == ["/v/a.mp4", "/v/blake.mp4", "/v/Lake.mp4"])
    byMouse.click(inSheet: .choice(row: 4, 0))
    let tile = try #require(byMouse.editor.sheetLayout?.parts[.item(2)]).centre
    for event in [PointerEvent.pressed(.left, at: tile), .released(.left, at: tile)] {
      byMouse.send(.pointer(event, held: .shift))
    }
    byMouse.click(inSheet: .item(3))
    byMouse.click(inSheet: .primary)
    #expect(queue(of: byMouse) == ["/v/Lake.mp4", "/v/blake.mp4"])
  }

  @Test func anEmptyWindowStartsFromTheRecentFilesWithTheirDatesAndLengths() {
    var script = Script(files: [])
    script.key("o", with: .control)
    #expect(script.effects.last == .listRecentFiles)
    var unused = script
    unused.send(.sheet(.recentFilesListed([])))
    #expect(unused.effects.last == .listFolder(FilePath("."), showing: .videoOrEdit))
    var entry = FolderEntry(path: FilePath("/w/old.mp4"), isFolder: false)
    entry.date = "2024-02-29"
    script.send(.sheet(.recentFilesListed([entry])))
    script.send(.sheet(.measured(entry.path, length: Time(seconds: 83))))
    #expect(script.sheetLabels.map(\.paragraph.text) == ["Recent files", "old.mp4", "2024-02-29 · 1:23"])
  }

  @Test func aLoneFileLeadsOnToItsNeighbour() {
    var script = Script(files: ["/v/a.mp4"])
    let first = FilePath("/v/a.mp4")
    script.key(">")
    #expect(script.effects.last == .findNeighbour(of: first, direction: 1))
    for name in ["/v/b.mp4", "/v/stale.mp4"] {
      script.send(.trim(.foundNeighbour(FilePath(name), of: first, direction: 1)))
    }
    #expect(queue(of: script) == ["/v/b.mp4"] && script.editor.trim.clip?.source == FilePath("/v/b.mp4"))
  }

  @Test func recordLeadsToOneLivePreview() {
    var script = Script(files: [])
    script.click(.record)
    #expect(script.boardScene?.cells.map(\.status) == [.preview])
    script.key("b", "b")
    #expect(script.boardScene?.cells.count == 4)
  }

  @Test func aFieldSelectsCutsAndPastes() {
    var script = openBrowser()
    script.type("one two three")
    script.key(.left, with: [.control, .shift])
    script.key("x", with: .control)
    #expect(script.shellEffects.last == .copyText("three") && script.field?.text == "one two ")
    script.key(.home)
    script.send(.pasted(Array("cafe\nsecond line".utf8)))
    script.send(.keyPressed(KeyChord(.other), text: "\u{301}"))
    script.key(.delete, with: .control)
    #expect(script.field?.text == "café two " && script.field?.caret == 4)
    script.key(.end, with: .shift)
    script.key("c", with: .control)
    script.key(.left, .backspace)
    #expect(script.shellEffects.last == .copyText(" two ") && script.field?.text == "caf two ")
    script.send(.pasted([UInt8](repeating: 65, count: 5000)))
    #expect(script.field?.text == "caf two " && script.editor.scene.messages.tip == "That is too long to paste")
  }

  @Test func aColourCanBePastedAndEdited() {
    var script = Script()
    script.key("c")
    script.key("v", with: .control)
    script.send(.pasted(Array("#204060".utf8)))
    script.key(.home, .right, .delete, "a")
    #expect(script.editor.context.look.background.hexText == "#A04060")
  }

  @Test func aTimeCanBePasted() {
    var script = Script()
    script.key("g")
    script.send(.pasted(Array("0:04\n".utf8)))
    script.key(.enter)
    #expect(script.timeline.frame == 120)
  }
}
