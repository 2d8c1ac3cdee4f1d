import Editor
import Formats
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

struct PlayheadStoreTests {
  private static let clip = TestSupport.Clip("playheads.mp4", TestSupport.Clip.source() + TestSupport.Clip.h264)

  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    try FileManager.default.copyItem(atPath: Self.clip.path(), toPath: folder.file("a.mp4"))
  }

  /// Opens a window, and returns the first frame that it shows and what it has warned of when it has quit.
  @discardableResult
  private func visit(_ name: String, leavingAt frame: Int? = nil) throws -> (frame: Int?, warnings: [String]) {
    let rig = try Rig(folder.file(name)) { $0.stateFolder = FilePath(folder.path) }
    try rig.run(until: "the file opens") { rig.editor.trim.clip != nil }
    let first = rig.editor.trim.clip?.timeline.frame
    try rig.run(until: "its frame shows") { rig.shownFrame == first }
    if let frame { rig.send(.seek(.frame(frame))) }
    rig.send(.quit)
    try rig.runToEnd()
    return (first, rig.warnings)
  }

  @Test func thePlayheadFollowsARenamedFileButNotACopy() throws {
    #expect(try visit("a.mp4", leavingAt: 77).frame == 0)
    #expect(try visit("a.mp4").frame == 77)
    try FileManager.default.copyItem(atPath: folder.file("a.mp4"), toPath: folder.file("copy.mp4"))
    try FileManager.default.moveItem(atPath: folder.file("a.mp4"), toPath: folder.file("b.mp4"))
    #expect(try visit("copy.mp4").frame == 0)
    #expect(try visit("b.mp4", leavingAt: 0).frame == 77)
    #expect(try visit("b.mp4").frame == 0)
  }

  @Test func aDamagedListStartsAfreshAndALaterOneIsLeftAlone() throws {
    let path = folder.file("trimline/playheads.json")
    try visit("a.mp4", leavingAt: 10)
    try "{\"vers".write(toFile: path, atomically: true, encoding: .utf8)
    #expect(try visit("a.mp4", leavingAt: 20).frame == 0)
    #expect(try visit("a.mp4").frame == 20)
    try "{\"version\":9}".write(toFile: path, atomically: true, encoding: .utf8)
    #expect(
      try visit("a.mp4", leavingAt: 30).warnings.contains { $0.contains("playheads.json: was written by a later") })
    #expect(try String(contentsOfFile: path, encoding: .utf8) == "{\"version\":9}")
  }

  @Test func theLongestUnusedIsForgottenFirst() throws {
    var saved = try #require(SavedPlayheads(bytes: []))
    for number in 0..<SavedPlayheads.capacity { saved["\(number)"] = 1 }
    saved["0"] = 2
    saved["new"] = 3
    let read = try #require(SavedPlayheads(bytes: saved.bytes))
    #expect(["0", "1", "2", "new"].map { read[$0] } == [2, nil, 1, 3])
  }
}
