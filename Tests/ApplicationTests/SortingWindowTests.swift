import EditModel
import Editor
import Foundation
import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

@Suite(.serialized) struct SortingWindowTests {
  private static let clip = TestSupport.Clip("short.mp4", TestSupport.Clip.source(seconds: 1) + TestSupport.Clip.h264)
  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    for name in ["a.mp4", "b.mp4", "c.mp4"] {
      try FileManager.default.copyItem(atPath: Self.clip.path(), toPath: folder.file(name))
    }
  }

  private func open() throws -> Rig {
    let rig = try Rig(folder.path) { $0.stateFolder = FilePath(folder.file("state")) }
    try rig.runUntilFirstFrame()
    return rig
  }

  private func wait(for name: String, in rig: Rig) throws {
    try rig.run(until: "\(name) is open") {
      rig.editor.trim.clip?.source.name.text == name && rig.editor.trim.clip?.indexing == nil
    }
  }

  /// The names of the files that it wrote.
  private func exportKept(in rig: Rig) throws -> [String] {
    func stamps() -> [String: UInt] {
      let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.file("kept"))) ?? []
      return names.reduce(into: [:]) { $0[$1] = FilePath(folder.file("kept/" + $1)).status?.st_ino }
    }
    let before = stamps()
    rig.send(.exportKept)
    try rig.run(until: "the export ends") { !rig.editor.exports.isUnderWay }
    guard case .done = rig.editor.exports.status else { throw TestFailure("\(rig.warnings)") }
    return stamps().filter { before[$0.key] != $0.value }.keys.sorted()
  }

  @Test func verdictsComeBackAndOnlyWhatHasChangedIsExportedAgain() throws {
    let rig = try open()
    try rig.run(until: "the next file is open behind") { rig.application.session.readyNext?.name.text == "b.mp4" }
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: 3..<6)))
    rig.send(.sort(.give(.keep)))
    try wait(for: "b.mp4", in: rig)
    rig.send(.sort(.set(.keep, ofEntry: 2)))
    rig.send(.sort(.set(.reject, ofEntry: 1)))
    #expect(try exportKept(in: rig) == ["a.mp4", "c.mp4"])
    #expect(try frameNumbers(in: folder.file("kept/a.mp4")) == [3, 4, 5])
    #expect(try frameNumbers(in: folder.file("kept/c.mp4")) == Array(0..<30))
    rig.application.session.finishTakesAndEdits()

    try FileManager.default.moveItem(atPath: folder.file("b.mp4"), toPath: folder.file("d.mp4"))
    let again = try open()
    try again.run(until: "they are back") { again.editor.trim.queue.entries.map(\.verdict) == [.keep, .keep, .reject] }
    try wait(for: "a.mp4", in: again)
    again.send(.marker(.set))
    #expect(try exportKept(in: again) == [])
    // Its own export gives way; a file that somebody else has put there does not.
    again.send(.select(try #require(again.editor.trim.clip).timeline.index.selection(of: 7..<9)))
    try folder.write("mine".utf8, to: "kept/c.mp4")
    #expect(try exportKept(in: again) == ["a.mp4", "c-2.mp4"])
    #expect(
      try frameNumbers(in: folder.file("kept/a.mp4")) == [7, 8] && FilePath(folder.file("kept/c.mp4")).fileSize == 4)
    #expect(try exportKept(in: again) == [])
    #expect(folder.names == ["a.mp4", "c.mp4", "d.mp4", "kept", "state"])
  }

  @Test func subtitlesThatTheUserHasCorrectedAreNotReplaced() throws {
    try folder.write("1\n00:00:00,000 --> 00:00:00,900\nHelo\n".utf8, to: "a.srt")
    let rig = try open()
    try wait(for: "a.mp4", in: rig)
    let index = try #require(rig.editor.trim.clip).timeline.index
    rig.send(.sort(.set(.keep, ofEntry: 0)))
    for end in [24, 27] {
      rig.send(.select(index.selection(of: 0..<end)))
      #expect(try exportKept(in: rig) == ["a.mp4", "a.srt"])
    }
    try folder.write("Hello".utf8, to: "kept/a.srt")
    #expect(try exportKept(in: rig) == [])
    rig.send(.select(index.selection(of: 0..<24)))
    #expect(try exportKept(in: rig) == ["a-2.mp4", "a-2.srt"] && FilePath(folder.file("kept/a.srt")).fileSize == 5)
  }

  @Test(arguments: [true, false])
  func anExportDoesNotLoseTheBoxThatOnlyAJoinHas(isTakenApart: Bool) throws {
    let rig = try open()
    try wait(for: "a.mp4", in: rig)
    rig.send(.sort(.set(.keep, ofEntry: 0)))
    rig.send(isTakenApart ? .toggleJoin : .insertFiles([FilePath(folder.file("b.mp4"))], beforeSource: 1))
    try rig.run(until: "they are joined") {
      rig.editor.trim.clip?.files.count ?? 0 > 1 && rig.editor.trim.clip?.indexing == nil
    }
    rig.send(.effect(.arm(.fixedBox, nil)))
    try rig.run(until: "it is laid out") { true }
    let from = rig.editor.trim.layout.video.centre
    let to = Point(x: from.x + 60, y: from.y + 40)
    let drag: [PointerEvent] = [.moved(to: from), .pressed(.left, at: from), .moved(to: to), .released(.left, at: to)]
    rig.shell.events += drag.map { .pointer($0) }
    try rig.run(until: "the box is drawn") { rig.editor.trim.clip?.effects.spans.isEmpty == false }
    if isTakenApart {
      rig.send(.toggleJoin)
      try rig.run(until: "it is apart") { rig.editor.trim.clip?.files.count == 1 }
      try rig.run(until: "its verdict is back") { rig.editor.trim.queue.entries[0].verdict == .keep }
    }
    #expect(try exportKept(in: rig) == ["a.mp4"])
    // The same edit, changed, replaces it.
    try wait(for: "a.mp4", in: rig)
    if !isTakenApart {
      rig.send(.effect(.toggleFade(.start)))
      #expect(try exportKept(in: rig) == ["a.mp4"])
    }
    rig.application.session.finishTakesAndEdits()

    let again = try open()
    try wait(for: "a.mp4", in: again)
    #expect(again.editor.trim.clip?.effects.spans == [])
    #expect(try exportKept(in: again) == [])
    again.send(.select(try #require(again.editor.trim.clip).timeline.index.selection(of: 7..<9)))
    #expect(try exportKept(in: again) == [])
    try FileManager.default.removeItem(atPath: folder.file("kept/a.mp4"))
    #expect(try exportKept(in: again) == ["a.mp4"] && frameNumbers(in: folder.file("kept/a.mp4")) == [7, 8])
  }

  @Test func theQueuesPosterFollowsACut() throws {
    let rig = try open()
    func poster() -> Int? {
      rig.application.session.frame.pictures.posters[FilePath(folder.file("a.mp4"))].flatMap { bitmap in
        TestSupport.Clip.frameNumber { Int(bitmap.row(Int($1 * 108))[Int($0 * 192)] & 255) }
      }
    }
    try wait(for: "a.mp4", in: rig)
    rig.send(.toggleSheet(.queue))
    try rig.run(until: "it has a poster") { poster() == 0 }
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: 3..<6)))
    try rig.run(until: "its poster is of what is kept") { poster() == 3 }
  }

  @Test func aFileThatHasChangedBehindIsOpenedAfresh() throws {
    let rig = try open()
    try rig.run(until: "the next file is open behind") { rig.application.session.readyNext != nil }
    try FileManager.default.removeItem(atPath: folder.file("b.mp4"))
    try FileManager.default.copyItem(atPath: TestSupport.Clip.plain.path(), toPath: folder.file("b.mp4"))
    rig.send(.stepFile(1))
    try wait(for: "b.mp4", in: rig)
    #expect(rig.editor.trim.clip?.timeline.index.frameCount == 120)
  }
}
