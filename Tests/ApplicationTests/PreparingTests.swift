import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application
@testable import Editor
@testable import Export

struct PreparingInTheWindowTests {
  @Test func aSelectionThatHasStoodIsExportedWithoutEncoding() throws {
    let folder = try ScratchFolder()
    let rig = try Rig(Clip.plain.path())
    try rig.runUntilFirstFrame()
    try rig.run(until: "the index is exact") { rig.editor.trim.clip?.isIndexed == true }
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: 10..<96)))
    // One edge, with a join at each of its ends.
    let expected = PreparedEdges.Additions(edges: 1, joins: 2)
    try rig.run(until: "the edge is ready") { rig.application.session.preparedEdges?.additions == expected }
    rig.send(.export(to: FilePath(folder.file("cut.mp4"))))
    try rig.run(until: "the export ends") { !rig.application.session.writer.isBusy }
    #expect(rig.application.session.preparedEdges?.additions == expected)
    #expect(try frameNumbers(in: folder.file("cut.mp4")) == Array(10..<96))

    // Quitting does not wait for the edges of an export that nobody will ask for.
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: 20..<96)))
    rig.send(.quit)
    try rig.runToEnd()
    #expect(rig.application.session.preparer.asked == nil)
  }
}
