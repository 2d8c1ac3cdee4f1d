import Application
import EditModel
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

/// Each store stands for a window. No video is opened, so none need exist.
struct JoinStoreTests {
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

  private func window() -> JoinStore {
    JoinStore(in: FilePath(folder.path)) { [notices] notice in notices.withLock { $0 += notice.details } }!
  }

  private func inWindow(_ work: (JoinStore) throws -> Void) rethrows {
    let store = window()
    try work(store)
    store.waitUntilSaved()
  }

  @Test func aJoinComesBackUnderTheFilesThatItBeganWith() {
    let grown = edit(of: paths("a", "c", "b"))
    inWindow { store in
      store.save(edit(of: paths("a", "b")), as: .files(paths("a", "b")))
      store.save(grown, as: .files(paths("a", "b")))
    }
    #expect(window().load(paths: [FilePath(folder.file("./a")), FilePath(folder.path + "//b")]) == grown)
    #expect(window().load(paths: paths("b", "a")) == nil)
    inWindow { $0.forget(.files(paths("a", "b"))) }
    #expect(window().latest() == nil && records == [] && said == [])
  }

  @Test func onlyTheLatestAreKept() {
    let count = JoinStore.capacity + 2
    inWindow { store in
      for number in 1...count {
        store.save(edit(of: paths("a"), keeping: Double(number)), as: .files(paths("\(number)")))
      }
    }
    #expect(records.count == JoinStore.capacity)
    #expect(window().latestKey() == .files(paths("\(count)")))
    #expect(window().latest() == edit(of: paths("a"), keeping: Double(count)))
    #expect(window().load(paths: paths("2")) == nil && window().load(paths: paths("3")) != nil)
  }

  @Test func changesToASavedEditAreForTheContentThatWasOpened() throws {
    let key = JoinStore.Key.savedEdit(paths("e.trimline")[0])
    try folder.write("one".utf8, to: "e.trimline")
    let first = window()
    #expect(first.load(key) == nil)
    try folder.write("changed by another".utf8, to: "e.trimline")
    first.save(edit(of: paths("a")), as: key)
    first.waitUntilSaved()
    #expect(window().load(key) == nil && window().latest() == nil)
    try folder.write("one".utf8, to: "e.trimline")
    #expect(window().load(key) == edit(of: paths("a")))

    try folder.write("saved".utf8, to: "e.trimline")
    first.forget(key)
    first.save(edit(of: paths("b")), as: key)
    first.waitUntilSaved()
    #expect(window().load(key) == edit(of: paths("b")) && records.count == 1)
  }

  @Test func aDamagedRecordIsPutAsideAndALaterOneLeftAlone() throws {
    let key = JoinStore.Key.files(paths("a"))
    inWindow { $0.save(edit(of: paths("a")), as: key) }
    let record = "trimline/joins/" + records[0]
    try folder.write("{\"vers".utf8, to: record)
    #expect(window().load(key) == nil && records[0].hasSuffix(".damaged") && said.count == 1)
    try folder.write("{\"version\":2}".utf8, to: record)
    inWindow { $0.save(edit(of: paths("a")), as: key) }
    inWindow { $0.forget(key) }
    #expect(try String(contentsOfFile: folder.file(record), encoding: .utf8) == "{\"version\":2}")
    #expect(said.last?.contains("later trimline") == true)
  }
}
