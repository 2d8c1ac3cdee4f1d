import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

/// Each store stands for a window. No video is decoded, so few need exist.
struct JoinRecordTests {
  private let folder: ScratchFolder
  private let notices = Monitor<[String]>([])

  init() throws { folder = try ScratchFolder() }

  private var said: [String] { notices.withLock { $0 } }
  private var records: [String] {
    ((try? FileManager.default.contentsOfDirectory(atPath: folder.file("trimline/joins"))) ?? []).sorted()
  }

  private func paths(_ names: String...) -> [FilePath] { names.map { FilePath(folder.file($0)).located } }

  private func edit(of paths: [FilePath], keeping end: Double = 1) -> Edit {
    Edit(
      sources: paths.map { Edit.Source($0, duration: Time(seconds: 100)) },
      ranges: [Edit.NamedSpan(.zero..<Time(seconds: end))])
  }

  private func window() -> EditStore {
    EditStore(in: FilePath(folder.path)) { [notices] notice in notices.withLock { $0 += notice.details } }
  }

  private func store(_ edit: Edit, as origin: EditOrigin, in store: EditStore) {
    store.store(edit, replacing: nil, as: origin)
    store.finish()
  }

  @Test func aJoinComesBackUnderTheFilesThatItBeganWith() {
    let grown = edit(of: paths("a", "c", "b"))
    let first = window()
    for edit in [edit(of: paths("a", "b")), grown] { store(edit, as: .join(paths("a", "b")), in: first) }
    #expect(window().earlierJoin(of: [FilePath(folder.file("./a")), FilePath(folder.path + "//b")]) == grown)
    #expect(window().earlierJoin(of: paths("b", "a")) == nil && said == [])
  }

  @Test func aVideoWithOthersInsertedIsAJoinUntilThatIsUndone() throws {
    try folder.write("video".utf8, to: "a")
    let first = window()
    let alone = first.record(ofVideoAt: paths("a")[0]).edit
    store(edit(of: paths("a", "b")), as: .video(alone.paths[0]), in: first)
    #expect(window().earlierJoin(of: paths("a")) == edit(of: paths("a", "b")))
    store(alone, as: .video(alone.paths[0]), in: first)
    #expect(records == [] && said == [])
  }

  @Test func aBoxThatAFileHasBeenGivenSinceComesIntoItsJoin() throws {
    try folder.write("video".utf8, to: "b")
    let first = window()
    var alone = first.record(ofVideoAt: paths("b")[0]).edit
    var join = edit(of: paths("a", "b"))
    join.sources[1].fingerprint = alone.sources[0].fingerprint
    alone.effects.silence(.zero..<Time(seconds: 1))
    store(alone, as: .video(alone.paths[0]), in: first)
    store(join, as: .join(join.paths), in: first)
    // It was there before the join was last changed, so the user has removed it there.
    #expect(window().earlierJoin(of: join.paths) == join)
    alone.sources[0].crop = PixelRect("8x8")
    store(alone, as: .video(alone.paths[0]), in: first)
    let recalled = try #require(window().earlierJoin(of: join.paths))
    #expect(
      recalled.effects.spans.map(\.span.lowerBound.seconds) == [100] && recalled.sources[1].crop == PixelRect("8x8"))
  }

  @Test func onlyTheLatestAreKept() {
    let count = JoinRecords.capacity + 2
    let first = window()
    for number in 1...count {
      first.store(edit(of: paths("a"), keeping: Double(number)), replacing: nil, as: .join(paths("\(number)")))
    }
    // Reading waits for all that is to be written, however slow the disk is. Finishing gives up after a while.
    _ = first.earlierJoin(of: paths("1"))
    #expect(records.count == JoinRecords.capacity)
    #expect(window().earlierJoin(of: paths("\(count)")) == edit(of: paths("a"), keeping: Double(count)))
    #expect(window().earlierJoin(of: paths("2")) == nil && window().earlierJoin(of: paths("3")) != nil)
  }

  @Test func aSaveThatFailedIsTriedAgainUnasked() throws {
    try folder.write([], to: "trimline")
    let first = window()
    first.store(edit(of: paths("a", "b")), replacing: nil, as: .join(paths("a", "b")))
    try waitUntil("the failure is told") { !said.isEmpty }
    try FileManager.default.removeItem(atPath: folder.file("trimline"))
    try waitUntil("it is stored") { records.contains { $0.hasSuffix(".json") } }
    #expect(window().earlierJoin(of: paths("a", "b")) == edit(of: paths("a", "b")) && said.count == 1)
    first.finish()
  }

  @Test func anotherWindowsJoinIsPutAsideAsASavedEdit() throws {
    let origin = EditOrigin.join(paths("a", "b"))
    let late = window()
    #expect(try late.recall(origin) == nil)
    store(edit(of: origin.paths, keeping: 7), as: origin, in: window())
    store(edit(of: origin.paths), as: origin, in: late)
    let aside = folder.file("trimline/joins/" + (try #require(records.first { $0.hasSuffix(".trimline") })))
    #expect(try readSavedEdit(at: FilePath(aside)).edit == edit(of: origin.paths, keeping: 7))
    #expect(said.count == 1 && said[0].hasSuffix(aside))
  }

  @Test func changesToASavedEditAreForTheContentThatWasOpened() throws {
    let path = paths("e.trimline")[0]
    let origin = EditOrigin.savedEdit(path)
    func write(keeping end: Double) throws {
      _ = try writeSavedEdit(edit(of: paths("a"), keeping: end), to: Destination(path, ifTaken: .replace))
    }
    try write(keeping: 1)
    let first = window()
    #expect(try first.recall(origin)?.isUnsaved == false)
    try write(keeping: 2)
    store(edit(of: paths("b")), as: origin, in: first)
    #expect(try window().recall(origin)?.edit == edit(of: paths("a"), keeping: 2))
    try write(keeping: 1)
    #expect(try window().recall(origin)?.edit == edit(of: paths("b")))

    #expect(try first.save(edit(of: paths("b")), to: path, replacing: true).path == path && records == [])
    store(edit(of: paths("c")), as: origin, in: first)
    #expect(try window().recall(origin)?.edit == edit(of: paths("c")) && records.count == 1)
  }

  @Test func savingLeavesAnEditThatAnotherProgramHasChanged() throws {
    let path = paths("e.trimline")[0]
    let first = window()
    _ = try first.save(edit(of: paths("a")), to: path, replacing: false)
    _ = try writeSavedEdit(edit(of: paths("theirs")), to: Destination(path, ifTaken: .replace))
    let saved = try first.save(edit(of: paths("mine")), to: path, replacing: true)
    #expect(saved.path.name.text == "e-2.trimline" && saved.notices.count == 1)
    #expect(try [path, saved.path].map { try readSavedEdit(at: $0).edit.paths } == [paths("theirs"), paths("mine")])
    #expect(try first.save(edit(of: paths("more")), to: saved.path, replacing: true).path == saved.path)
  }

  @Test func aDamagedRecordIsPutAsideAndALaterOneLeftAlone() throws {
    let origin = EditOrigin.join(paths("a"))
    store(edit(of: paths("a")), as: origin, in: window())
    let record = "trimline/joins/" + records[0]
    try folder.write("{\"vers".utf8, to: record)
    #expect(try window().recall(origin) == nil && records[0].hasSuffix(".damaged") && said.count == 1)
    try folder.write("{\"version\":2}".utf8, to: record)
    store(edit(of: paths("a")), as: origin, in: window())
    #expect(try String(contentsOfFile: folder.file(record), encoding: .utf8) == "{\"version\":2}")
    #expect(said.last?.contains("later trimline") == true)
  }
}
