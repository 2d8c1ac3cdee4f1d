import EditModel
import Editor
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

@Suite(.serialized) struct JoinedWindowTests {
  private let folder: ScratchFolder
  private let first: String
  private let second: String

  init() throws {
    folder = try ScratchFolder()
    first = folder.file("a.mp4")
    second = folder.file("b.mp4")
    for path in [first, second] {
      try FileManager.default.copyItem(atPath: TestSupport.Clip.plain.path(), toPath: path)
    }
  }

  private func open(_ paths: [String], joins: Bool = false) throws -> Rig {
    let rig = try Rig {
      $0.editor.files = paths.map(FilePath.init)
      $0.editor.joins = joins
      $0.stateFolder = FilePath(folder.file("state"))
    }
    try rig.run(until: "it is ready") {
      rig.editor.trim.playlist.status == .ready && rig.editor.trim.clip?.indexing == nil
    }
    return rig
  }

  private func keep(_ ranges: Range<Int>..., in rig: Rig) throws {
    let index = try #require(rig.editor.trim.clip).timeline.index
    rig.send(.setRanges(ranges.map { KeptRange(index.selection(of: $0)) }))
  }

  private func played(in rig: Rig) -> [Range<Int>]? {
    rig.editor.trim.clip?.timeline.rangesInPlayingOrder.map(\.selection.frames)
  }

  private func export(_ command: Command, in rig: Rig) throws {
    rig.send(command)
    try rig.run(until: "the export ends") { !rig.editor.exports.isUnderWay }
  }

  @Test func aJoinShowsExportsAndComesBackInItsOrder() throws {
    let rig = try open([first, second], joins: true)
    rig.send(.seek(.frame(127)))
    try rig.run(until: "the second file's frame 7 shows") { rig.shownFrame == 7 }
    try keep(144..<150, 117..<123, in: rig)
    try export(.export(to: nil), in: rig)
    #expect(try frameNumbers(in: folder.file("a-joined.mp4")) == Array(24..<30) + [117, 118, 119, 0, 1, 2])
    try export(.export(to: FilePath(folder.file("out.trimline"))), in: rig)
    #expect(
      try readSavedEdit(at: FilePath(folder.file("out.trimline"))).edit.ranges == rig.editor.trim.clip?.edit.ranges)
    rig.application.session.finishTakesAndEdits()
    #expect(played(in: try open([first, second], joins: true)) == [144..<150, 117..<123])
  }

  @Test func aFoldersJoinTakesInNewFilesButNotThoseThatWereRemoved() throws {
    func names(in rig: Rig) -> [String]? { rig.editor.trim.clip?.files.map(\.path.name.text) }
    try FileManager.default.copyItem(atPath: first, toPath: folder.file("d.mp4"))
    let rig = try open([folder.path], joins: true)
    rig.send(.removeFile(.first))
    try rig.run(until: "it is removed") { names(in: rig) == ["b.mp4", "d.mp4"] }
    // It comes while the window is open, before the last change.
    try FileManager.default.copyItem(atPath: first, toPath: folder.file("c.mp4"))
    try keep(125..<130, in: rig)
    rig.application.session.finishTakesAndEdits()

    let again = try open([folder.path], joins: true)
    #expect(names(in: again) == ["b.mp4", "c.mp4", "d.mp4"] && played(in: again)?.contains(245..<250) == true)
    again.send(.undo)
    try again.run(until: "it is undone") { names(in: again) == ["b.mp4", "d.mp4"] }
    again.application.session.finishTakesAndEdits()
    #expect(names(in: try open([folder.path], joins: true)) == ["b.mp4", "d.mp4"])
  }

  @Test func aFileThatCannotBeReadLeavesTheRestOfTheJoinInUse() throws {
    let rig = try open([first, second], joins: true)
    try rig.run(until: "nothing is reading it") { rig.application.session.isSettled }
    try #require(truncate(second, 100) == 0)
    rig.send(.seek(.frame(230)))
    try rig.run(until: "it is reported") { rig.warnings.contains { $0.hasPrefix(second + ": cannot read") } }
    try rig.run(until: "the window has caught up") { !rig.application.session.isAwaitingPicture }
    rig.send(.seek(.frame(77)))
    try rig.run(until: "the first file still shows") { rig.shownFrame == 77 }
    #expect(rig.editor.trim.playlist.status == .ready && rig.editor.trim.clip?.files.count == 2)
  }

  @Test func aJoinGetsWhatAnotherWindowHasSilencedInItsFileMeanwhile() throws {
    let join = try open([first, second], joins: true)
    let single = try open([second])
    single.send(.effect(.silence(nil)))
    single.application.session.finishTakesAndEdits()
    try keep(100..<130, in: join)
    join.application.session.finishTakesAndEdits()
    #expect(try open([first, second], joins: true).editor.trim.clip?.effects.spans.map(\.kind) == [.silence])
  }

  @Test func editingAVideoAloneLeavesTheJoinThatWasBegunFromIt() throws {
    let rig = try open([first])
    rig.send(.insertFiles([FilePath(second)], beforeSource: 1))
    try rig.run(until: "it is inserted") { rig.editor.trim.clip?.files.count == 2 }
    rig.send(.open([FilePath(first)]))
    try rig.run(until: "it is alone") { rig.editor.trim.playlist.status == .ready }
    try keep(3..<9, in: rig)
    rig.application.session.finishTakesAndEdits()
    #expect(try FileManager.default.contentsOfDirectory(atPath: folder.file("state/trimline/joins")).count == 1)
  }

  @Test func aSavedEditOpensWithoutAFileThatIsThenPointedTo() throws {
    let rig = try open([first, second], joins: true)
    try keep(130..<140, 5..<9, in: rig)
    rig.send(.saveEdit)
    let saved = folder.file("a-joined.trimline")
    try rig.run(until: "it is saved") { FileManager.default.fileExists(atPath: saved) }
    try FileManager.default.moveItem(atPath: first, toPath: folder.file("moved.mp4"))
    let again = try open([saved])
    #expect(again.warnings.contains { $0.hasSuffix("a.mp4: is missing or cannot be opened") })
    try again.run(until: "the first range shows") { again.shownFrame == 10 }
    again.send(.relink(.first, to: FilePath(folder.file("moved.mp4"))))
    try again.run(until: "it is found") { again.editor.trim.clip?.files.contains(where: \.isMissing) == false }
    again.send(.goToRow(1))
    try again.run(until: "the second range shows") { again.shownFrame == 5 }
    #expect(played(in: again) == [130..<140, 5..<9])
  }

  @Test func whatIsMarkedInTheQueueIsExportedAsAReelOrOneByOne() throws {
    let rig = try open([second, folder.file("unmarked.mp4"), first])
    try keep(24..<27, in: rig)
    rig.send(.goToFile(2))
    try rig.run(until: "the last file opens") { rig.editor.trim.clip?.source.text == first }
    try keep(50..<52, 0..<2, in: rig)
    try export(.exportQueue(isSeparate: false), in: rig)
    #expect(try frameNumbers(in: folder.file("b-reel.mp4")) == [24, 25, 26, 50, 51, 0, 1])
    try export(.exportQueue(isSeparate: true), in: rig)
    #expect(try frameNumbers(in: folder.file("b-trim.mp4")) == [24, 25, 26])
    #expect(try frameNumbers(in: folder.file("a-trim.mp4")) == [50, 51, 0, 1])
  }

  @Test(arguments: [false, true]) func aMarkedFileThatHasGoneFailsTheReelByName(isSeparate: Bool) throws {
    for path in [first, second] {
      let rig = try open([path])
      try keep(24..<27, in: rig)
      rig.application.session.finishTakesAndEdits()
    }
    let rig = try open([first, second])
    try FileManager.default.moveItem(atPath: second, toPath: folder.file("away.bin"))
    try export(.exportQueue(isSeparate: isSeparate), in: rig)
    guard case .failed(let failure) = rig.editor.exports.status else { throw TestFailure("it was exported") }
    #expect(failure.description.hasPrefix(second) && !FileManager.default.fileExists(atPath: folder.file("a-reel.mp4")))
  }
}
