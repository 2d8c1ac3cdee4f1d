import EditModel
import Editor
import Formats
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

private func range(_ start: Double, _ end: Double, _ name: String = "") -> Edit.NamedSpan {
  Edit.NamedSpan(Time(seconds: start)..<Time(seconds: end), name: name)
}

/// As a window does, it tells the store what it last loaded or saved.
private final class Window {
  let store: EditStore
  var known: [FilePath: Edit] = [:]

  init(_ store: EditStore) { self.store = store }

  @discardableResult
  func load(_ path: FilePath) -> Edit {
    let edit = store.record(ofVideoAt: path).edit
    known[path] = edit
    return edit
  }

  func save(_ edit: Edit) {
    store.store(edit, replacing: known.updateValue(edit, forKey: edit.paths[0]), as: .video(edit.paths[0]))
    store.finish()
  }
}

private func box(at start: Double) -> SpanEffect {
  let box = RedactionBox(PixelRect("8x8+2+4")!, in: PixelSize(width: 64, height: 36))
  return SpanEffect(.hide(box), during: Time(seconds: start)..<Time(seconds: start + 1))
}

/// The store reads only a file's bytes, so noise serves as video.
struct VideoRecordTests {
  private let folder: ScratchFolder
  private let notices = Monitor<[String]>([])
  private let files = FileManager.default

  init() throws {
    folder = try ScratchFolder()
    try write(seed: 1, to: "a.mp4")
  }

  private var recordFolder: String { folder.file("trimline/ranges/") }
  private var records: [String] { ((try? files.contentsOfDirectory(atPath: recordFolder)) ?? []).sorted() }
  private var said: [String] { notices.withLock { $0 } }

  private func write(seed: Int, count: Int = 100_000, to name: String) throws {
    var random = SeededGenerator(seed: seed)
    let words = (0..<count / 8).map { _ in random.next() }
    try words.withUnsafeBytes { try Data($0).write(to: URL(filePath: folder.file(name))) }
  }

  private func move(_ name: String, to newName: String) throws {
    try files.moveItem(atPath: folder.file(name), toPath: folder.file(newName))
  }

  private func window() -> Window {
    Window(EditStore(in: FilePath(folder.path)) { [notices] notice in notices.withLock { $0 += notice.details } })
  }

  @discardableResult
  private func open(_ name: String, in window: Window? = nil) -> [Edit.NamedSpan] {
    (window ?? self.window()).load(FilePath(folder.file(name))).ranges
  }

  private func save(_ ranges: [Edit.NamedSpan], of name: String, in window: Window) {
    window.save(Edit(sources: [Edit.Source(FilePath(folder.file(name)))], ranges: ranges))
  }

  private func edit(_ name: String, to ranges: [Edit.NamedSpan]) {
    let window = window()
    open(name, in: window)
    save(ranges, of: name, in: window)
  }

  private var video: FilePath { FilePath(folder.file("a.mp4")) }

  private func stored(in window: Window? = nil) -> Edit { (window ?? self.window()).load(video) }

  @Test func anotherWindowsRangeCanBeRemovedOnceItHasBeenShown() {
    let first = window()
    open("a.mp4", in: first)
    save([range(1, 2)], of: "a.mp4", in: first)
    edit("a.mp4", to: [range(1, 2), range(5, 6)])
    #expect(open("a.mp4", in: first) == [range(1, 2), range(5, 6)])
    save([range(1, 2)], of: "a.mp4", in: first)
    #expect(open("a.mp4") == [range(1, 2)] && said == [])
  }

  @Test func aSaveThatFailedIsTriedAgain() throws {
    let store = window()
    open("a.mp4", in: store)
    try folder.write([], to: "trimline")
    save([range(1, 2)], of: "a.mp4", in: store)
    try #require(said.count == 1)
    try files.removeItem(atPath: folder.file("trimline"))
    store.store.finish()
    #expect(open("a.mp4") == [range(1, 2)])
  }

  @Test func rangesComeBackExactlyUntilTheyAreRemoved() {
    let ranges = [Edit.NamedSpan(.zero..<Time(ticks: 123_456_789_012), name: "a\"\n")]
    edit("a.mp4", to: ranges)
    #expect(open("a.mp4") == ranges)
    edit("a.mp4", to: [])
    #expect(open("a.mp4") == [] && records == [] && said == [])
  }

  @Test func rangesFollowTheVideoAndNotItsName() throws {
    edit("a.mp4", to: [range(1, 2)])
    try move("a.mp4", to: "b.mp4")
    try write(seed: 2, to: "a.mp4")
    #expect(open("a.mp4") == [])
    edit("a.mp4", to: [range(5, 6)])
    #expect(open("b.mp4") == [range(1, 2)])

    edit("b.mp4", to: [range(3, 4)])
    try move("a.mp4", to: "c.mp4")
    try move("b.mp4", to: "a.mp4")
    try files.setAttributes([.modificationDate: Date(timeIntervalSince1970: 5)], ofItemAtPath: folder.file("a.mp4"))
    #expect(open("a.mp4") == [range(3, 4)] && open("c.mp4") == [range(5, 6)])
    #expect(records.count == 2 && said == [])
  }

  @Test func aPosterHasTheBoxesThatAreYetToBeWrittenAndThoseOfAnEarlierName() throws {
    let window = window()
    var saved = stored(in: window)
    saved.effects.spans = [box(at: 1)]
    window.store.store(saved, replacing: nil, as: .video(video))
    #expect(try window.store.glance(at: SourceFile(video)).effects.spans == [box(at: 1)])
    try move("a.mp4", to: "b.mp4")
    #expect(try window.store.glance(at: SourceFile(FilePath(folder.file("b.mp4")))).effects.spans == [box(at: 1)])
    // Looking must not part the record from the window that has the video open.
    _ = window.store.verdicts(of: [FilePath(folder.file("b.mp4"))])
    saved.ranges = [range(1, 2)]
    window.save(saved)
    #expect(open("b.mp4") == [range(1, 2)])
  }

  @Test func aCopyIsOnItsOwnUnlessTheOriginalHasGone() throws {
    edit("a.mp4", to: [range(1, 2)])
    try write(seed: 1, to: "copy.mp4")
    #expect(open("copy.mp4") == [])

    try move("a.mp4", to: "unplugged")
    #expect(open("copy.mp4") == [range(1, 2)])
    edit("copy.mp4", to: [])
    #expect(open("copy.mp4") == [])
    try move("unplugged", to: "a.mp4")
    #expect(open("a.mp4") == [range(1, 2)])
  }

  @Test func aRecordingKeepsItsRangesWhileItGrowsAndIsFinished() throws {
    edit("a.mp4", to: [range(1, 2)])
    try write(seed: 1, count: 300_000, to: "a.mp4")
    try FileHandle(forWritingTo: URL(filePath: folder.file("a.mp4"))).write(contentsOf: Data(count: 500))
    #expect(open("a.mp4") == [range(1, 2)] && records.count == 1)
    try write(seed: 2, count: 400_000, to: "a.mp4")
    #expect(open("a.mp4") == [])
  }

  @Test func aSaveIsForTheVideoThatWasOpened() throws {
    let store = window()
    open("a.mp4", in: store)
    try move("a.mp4", to: "b.mp4")
    try write(seed: 2, to: "a.mp4")
    save([range(1, 2)], of: "a.mp4", in: store)
    #expect(open("a.mp4") == [] && open("b.mp4") == [range(1, 2)])
  }

  @Test func twoWindowsKeepEachOthersRanges() {
    edit("a.mp4", to: [range(20, 30)])
    let first = window()
    let second = window()
    open("a.mp4", in: first)
    open("a.mp4", in: second)
    save([range(10, 12)], of: "a.mp4", in: first)
    save([range(2, 5)], of: "a.mp4", in: second)
    save([range(2, 6)], of: "a.mp4", in: second)
    save([range(10, 13)], of: "a.mp4", in: first)
    #expect(open("a.mp4") == [range(2, 6), range(10, 13)])
    #expect(said.count == 2 && said.allSatisfy { $0.contains("another window has saved ranges too") })
  }

  @Test func rangesThatAnotherWindowOverlapsArePutAsideAsAList() throws {
    let late = window()
    open("a.mp4", in: late)
    edit("a.mp4", to: [range(2, 5, "theirs")])
    save([range(4, 8)], of: "a.mp4", in: late)
    #expect(open("a.mp4") == [range(4, 8)])
    let list = recordFolder + (try #require(records.first { $0.hasSuffix(".csv") }))
    #expect(
      try RangeList(reading: FilePath(list)).sketches.map { Edit.NamedSpan($0.span!, name: $0.name) } == [
        range(2, 5, "theirs")
      ])
    #expect(said.count == 1 && said[0].hasSuffix(list))
  }

  @Test func everyDamagedRecordIsKept() throws {
    edit("a.mp4", to: [range(1, 2)])
    let record = recordFolder + records[0]
    let texts = ["{\"vers", "", "{\"version\":2}"]
    for text in texts {
      try text.write(toFile: record, atomically: false, encoding: .utf8)
      edit("a.mp4", to: [range(3, 4)])
      #expect(open("a.mp4") == [range(3, 4)])
    }
    let kept = try records.filter { $0.hasSuffix(".damaged") }
      .map { try String(contentsOfFile: recordFolder + $0, encoding: .utf8) }
    #expect(kept.sorted() == texts.sorted() && said.count == 3 && said.allSatisfy { $0.contains("is damaged") })
  }

  @Test func aRecordOfALaterVersionIsLeftAlone() throws {
    edit("a.mp4", to: [range(1, 2)])
    let record = recordFolder + records[0]
    try "{\"version\":5}".write(toFile: record, atomically: false, encoding: .utf8)
    edit("a.mp4", to: [range(3, 4)])
    #expect(try String(contentsOfFile: record, encoding: .utf8) == "{\"version\":5}")
    #expect(said.count == 1 && said[0].contains("later trimline"))
  }

  @Test func aRecordOfVersionOneIsMigrated() throws {
    // Version 1 named a record by the FNV-1a hash of the video's real path.
    #expect(Fingerprint(of: "foobar".utf8).description == "85944171f73967e8")
    let video = try #require(FilePath(folder.file("a.mp4")).resolved)
    // As the store of commit 659baf5 wrote it. That version found a record by its name, and never read `file`.
    let written = #"""
      {
        "file" : "/videos/a.mp4",
        "ranges" : [
          {
            "end" : 1.5,
            "name" : "Café \"one\"/1",
            "start" : 0
          },
          {
            "end" : 4,
            "name" : "",
            "start" : 2.033333333333333
          }
        ],
        "version" : 1
      }

      """#
    try folder.write(written.utf8, to: "trimline/ranges/\(Fingerprint(of: video.bytes)).json")
    let ranges = [Edit.NamedSpan(.zero..<Time(seconds: 1.5), name: "Café \"one\"/1"), range(61.0 / 30, 4)]
    #expect(open("a.mp4") == ranges)
    try move("a.mp4", to: "b.mp4")
    try write(seed: 2, to: "a.mp4")
    #expect(open("a.mp4") == [] && open("b.mp4") == ranges)
    #expect(records.count == 1 && said == [])
  }

  @Test func theWholeEditComesBack() {
    let window = window()
    var saved = stored(in: window)
    let blank = saved
    saved.ranges = [range(5, 6), range(1, 2, "a"), range(5, 6), range(1.5, 7)]
    saved.effects.spans = [box(at: 1), SpanEffect(.speed(4), during: box(at: 2).span)]
    saved.fadeIn = Time(ticks: 12345)
    saved.loudness = -23
    saved.sources[0].crop = PixelRect("16x16+2+2")
    saved.useSubtitles(FilePath(folder.file("words.srt")).located)
    saved.burnsSubtitles = true
    window.save(saved)
    window.store.store(ExportChoices(), of: video)
    #expect(window.load(video) == saved)
    saved.ranges = []
    window.save(saved)
    #expect(stored() == saved)
    window.save(blank)
    #expect(records == [] && said == [])
  }

  @Test func aBoxThatLastedToTheEndStillDoesOnceTheRecordingHasGrown() throws {
    let window = window()
    var saved = stored(in: window).refitted(to: [Time(seconds: 2)])
    saved.effects.spans = [box(at: 0), box(at: 1)]
    saved.ranges = [range(1, 2)]
    window.save(saved)
    try write(seed: 1, count: 300_000, to: "a.mp4")
    let grown = stored().refitted(to: [Time(seconds: 6)])
    #expect(grown.effects.spans.map(\.span.upperBound.seconds) == [1, 6] && grown.ranges == [range(1, 2)])
  }

  @Test func twoWindowsKeepEachOthersOrderAndBoxes() {
    let (a, b, c, d) = (range(1, 2), range(3, 4), range(5, 6), range(7, 8))
    edit("a.mp4", to: [a, b, c])
    let first = window()
    let second = window()
    var mine = stored(in: first)
    var theirs = stored(in: second)
    theirs.ranges = [c, a, b, c]
    theirs.effects.spans = [box(at: 1)]
    theirs.effects.fadeOut = Time(seconds: 1)
    theirs.sources[0].crop = PixelRect("16x16")
    second.save(theirs)
    mine.effects.spans = [box(at: 2)]
    first.save(mine)
    mine.ranges = [a, d, b, c]
    first.save(mine)
    #expect(stored().ranges == [c, a, d, b, c])
    #expect(stored().effects.spans == [box(at: 1), box(at: 2)] && stored().effects.fadeOut == Time(seconds: 1))
    mine.effects.spans = []
    first.save(mine)
    #expect(stored().effects.spans == [box(at: 1)] && stored().sources[0].crop == PixelRect("16x16"))
  }

  @Test func aRecordWhoseBoxCannotBeReadIsDamaged() throws {
    let store = window()
    var saved = stored(in: store)
    saved.effects.spans = [box(at: 1)]
    store.save(saved)
    let record = recordFolder + records[0]
    try String(contentsOfFile: record, encoding: .utf8).replacing("8x8", with: "8x")
      .write(toFile: record, atomically: false, encoding: .utf8)
    #expect(stored().isBlank && said.count == 1 && said[0].contains("is damaged"))
  }

  @Test func whatAKilledRunLeftIsClearedAway() throws {
    try files.createDirectory(atPath: recordFolder, withIntermediateDirectories: true)
    for name in ["ranges/.trimline-partial", ".trimline-partial"] {
      try "{".write(toFile: folder.file("trimline/" + name), atomically: false, encoding: .utf8)
    }
    edit("a.mp4", to: [range(1, 2)])
    try SettingsFile(in: FilePath(folder.path))?.save([])
    #expect(records.count == 1 && open("a.mp4") == [range(1, 2)])
    #expect(try files.contentsOfDirectory(atPath: folder.file("trimline")) == ["ranges"])
  }
}
