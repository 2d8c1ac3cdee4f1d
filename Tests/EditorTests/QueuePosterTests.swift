import Support
import Testing

@testable import Editor

struct QueuePosterTests {
  @Test func aJoinAndItsEditedPartsHaveNoPoster() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    func posters() -> [String?] {
      if script.editor.sheets.content == nil { script.key("p") }
      script.wait(0.3)
      return script.sheetWidgets.flatMap { widget -> [String?] in
        if case .poster(let path, _, _) = widget { [path?.text] } else { [] }
      }
    }
    #expect(posters() == ["a.mp4", "b.mp4"])
    script.send(.commanded(.toggleJoin))
    script.keep(30..<60, 600..<1200)
    #expect(posters() == [nil])
    script.send(.commanded(.toggleJoin))
    #expect(posters().first == .some(nil))
  }
}
