import Editor
import TestSupport
import Testing

struct EarlySeekTests {
  @Test func theNewestSeekDuringLoadingIsWhereTheFileOpens() throws {
    let rig = try Rig(Clip.plain.path())
    try #require(rig.editor.trim.playlist.isLoading)
    rig.send(.seek(.frame(20)))
    rig.send(.seek(.frame(77)))
    try rig.run(until: "a frame shows") { (rig.shownFrame ?? 0) > 0 }
    #expect(rig.shownFrame == 77)
  }
}
