import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  /// Each as its frame and its note.
  var notes: [String] { zip(clip.markerFrames, clip.markers).map { "\($0) \($1.name)" } }

  mutating func setMarker(onFrame frame: Int, _ note: String = "") {
    send(.commanded(.seek(.frame(frame))))
    key("w")
    type(note)
    key(.enter)
  }
}

@Suite struct MarkerTests {
  @Test func aMarkerWithItsNoteIsOneStepAndIsStoredWithEachLetter() {
    var script = Script()
    script.setMarker(onFrame: 360, "too dark")
    script.setMarker(onFrame: 90)
    #expect(script.notes == ["90 ", "360 too dark"] && script.editor.sheet == nil)
    script.key("w")
    script.type("go")
    #expect(script.stored[FilePath("a.mp4")]?.markers.map(\.name) == ["go", "too dark"])
    script.key(.escape)
    #expect(script.notes == ["90 ", "360 too dark"] && script.editor.sheet == nil)
    script.setMarker(onFrame: 500, "last")
    script.key("z", with: .control)
    #expect(script.notes == ["90 ", "360 too dark"])
    script.open("b.mp4")
    script.open("a.mp4")
    #expect(script.notes == ["90 ", "360 too dark"])
  }

  @Test func playingGoesOnWhileANoteIsTypedAndTheQueueWaitsForIt() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key(" ")
    script.wait(1)
    let run = script.editor.trim.player.transport.run?.number
    script.key("w")
    script.type("a b")
    #expect(script.editor.trim.player.transport.run?.number == run)
    script.wait(25)
    #expect(script.fileNames == ["a.mp4"] && script.field?.text == "a b")
    script.key(.enter)
    // Before the first letter, the keys for moving about end the note.
    script.key("w", .right)
    #expect(script.editor.sheet == nil && script.timeline.frame == 1 && script.clip.markers.count == 2)
  }

  @Test func keysStepBetweenThemAndDragsSnapToThem() throws {
    var script = Script()
    script.setMarker(onFrame: 100, "one")
    script.setMarker(onFrame: 400)
    script.key(.up, with: .control)
    #expect(script.timeline.frame == 100 && script.tip == "one")
    script.key(.up, with: .control)
    #expect(script.timeline.frame == 100 && script.tip == "No earlier marker")
    script.key(.down, with: .control)
    #expect(script.timeline.frame == 400)
    let handle = try #require(script.editor.trim.handleRect(.start))
    script.drag(from: (handle.maxX - 1, handle.midY), to: (script.x(ofFrame: 103) - 1, handle.midY))
    #expect(script.frames == [100..<600])
    script.key("w", with: .alt)
    #expect(script.notes == ["400 "])
  }

  @Test func theListGoesToThemRenamesAndRemoves() {
    var script = Script()
    for frame in [100, 200, 300] { script.setMarker(onFrame: frame, "at \(frame)") }
    script.keep(0..<250)
    script.key("w", with: .shift)
    #expect(script.sheetLabels.contains { $0.paragraph.text == "00:10.000 · cut away" })
    script.key(.up)
    #expect(script.timeline.frame == 200)
    script.key(.function(2))
    script.type("new")
    script.key(.enter, .up, .delete)
    #expect(script.notes == ["200 new", "300 at 300"])
    script.key(.right, "w")
    script.type("x")
    script.key(.enter)
    #expect(script.notes == ["101 x", "200 new", "300 at 300"] && script.editor.sheet == .markers)
  }

  @Test func markersStayWithTheirFileThroughAJoin() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.key(">")
    script.setMarker(onFrame: 30, "in b")
    script.key("j", with: .control)
    script.setMarker(onFrame: 10, "in a")
    #expect(script.notes == ["10 in a", "630 in b"])
    script.send(.commanded(.removeFile(.first)))
    #expect(script.notes == ["30 in b"])
    script.key("z", with: .control)
    script.key("j", with: .control)
    #expect(script.notes == ["10 in a"])
  }

  @Test func anOrderHasNoNoteUnlessAskedAndAMarkerLiftsNoObjection() throws {
    var script = Script()
    script.setMarker(onFrame: 30, "secret")
    script.key("e", with: .control)
    script.key("w", with: .shift)
    script.click(inSheet: .named("markerChapters"))
    script.key("e", with: .control)
    #expect(script.orders.map(\.edit.markers.count) == [0, 1])
    #expect(script.orders.map(\.options.hasMarkerChapters) == [false, true])

    var wrong = Script { $0.typed.effects = [EffectSketch(.hide(PixelRect("5000x10+0+0")!), during: SpanSketch())] }
    wrong.setMarker(onFrame: 30, "note")
    wrong.key("e", with: .control)
    #expect(wrong.orders.isEmpty && wrong.notes == ["30 note"])
  }

  @Test func twoWindowsKeepEachOthersMarkers() {
    func edit(_ markers: KeyValuePairs<Double, String>) -> Edit {
      var edit = Edit(sources: [Edit.Source(FilePath("a.mp4"))])
      for (time, name) in markers { edit.setMarker(Marker(at: Time(seconds: time), name: name)) }
      return edit
    }
    let known = edit([1: "stays", 2: "gone here", 3: "gone there", 4: "old", 5: "old"])
    let own = edit([1: "stays", 3: "gone there", 4: "mine", 5: "old", 6: "added"])
    let stored = edit([1: "stays", 2: "gone here", 4: "theirs", 5: "theirs", 7: "added"])
    #expect(
      own.merging(stored, known: known).edit == edit([1: "stays", 4: "mine", 5: "theirs", 6: "added", 7: "added"]))
  }
}
