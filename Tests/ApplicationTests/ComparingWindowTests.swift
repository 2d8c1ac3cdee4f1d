import EditModel
import Editor
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

@Suite(.serialized) struct ComparingWindowTests {
  /// The numbers in the two pictures.
  private func frames(in rig: Rig) -> [Int?] {
    guard let second = rig.editor.trim.layout.comparison?.second, let first = rig.shownFrame else { return [] }
    let number = TestSupport.Clip.frameNumber {
      Int(rig.shell.shown.row(Int(second.y + $1 * second.height))[Int(second.x + $0 * second.width)] & 255)
    }
    return [first, number]
  }

  @Test func aPlayingPictureWaitsForItsPartnerButNotForEver() {
    let pictures = (0..<8).map { _ in Bitmap(size: PixelSize(width: 1, height: 1)) }
    var pairing = PicturePairing()
    func shown() -> [Int?] { [pairing.pair?.first, pairing.pair?.second].map { $0.flatMap(pictures.firstIndex) } }
    for frame in 0..<3 { pairing.add(first: pictures[frame], partner: frame, at: .milliseconds(33 * frame)) }
    pairing.add(second: pictures[4], frame: 1)
    #expect(shown() == [1, 4])
    pairing.add(second: pictures[5], frame: 3)
    #expect(shown() == [1, 4])
    pairing.add(first: pictures[3], partner: 3, at: .milliseconds(100))
    #expect(shown() == [3, 5])
    pairing.add(first: pictures[6], partner: 4, at: .milliseconds(133))
    pairing.add(first: pictures[7], partner: 20, at: .milliseconds(660))
    #expect(shown() == [3, 5])
    for frame in 21..<24 { pairing.add(first: pictures[7], partner: frame, at: .milliseconds(33 * frame)) }
    #expect(shown() == [nil, nil])
  }

  @Test func twoFilesAndThenAnExportShowTheirFramesSideBySide() throws {
    let folder = try ScratchFolder()
    let paths = ["a.mp4", "b.mp4"].map(folder.file)
    for path in paths { try FileManager.default.copyItem(atPath: TestSupport.Clip.plain.path(), toPath: path) }
    let rig = try Rig(paths[0], paths[1]) { $0.editor.compares = true }
    try rig.run(until: "both show their first frame") { frames(in: rig) == [0, 0] }
    rig.send(.compare(.nudge(3)))
    rig.send(.seek(.frame(50)))
    try rig.run(until: "both follow") { frames(in: rig) == [50, 53] && rig.editor.trim.clip?.indexing == nil }

    // The export's frames carry their numbers in the source.
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: 72..<96)))
    rig.send(.export(to: nil))
    try rig.run(until: "it is exported") { !rig.editor.exports.isUnderWay }
    rig.send(.compareExport)
    try rig.run(until: "the playhead goes to the export's start") { frames(in: rig) == [72, 72] }
    rig.send(.stepFrames(5))
    try rig.run(until: "both step") { frames(in: rig) == [77, 77] }
  }
}
