import EditModel
import Editor
import Foundation
import GestureModel
import Shell
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

/// Each test holds its thread while workers run, so they take turns.
@Suite(.serialized) struct ApplicationTests {
  private typealias Clip = TestSupport.Clip

  private static let short = Clip("two-seconds.mp4", Clip.source(seconds: 2) + Clip.h264)

  private let folder: ScratchFolder
  private let clip: String

  init() throws {
    folder = try ScratchFolder()
    clip = folder.file("a.mp4")
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: clip)
  }

  private func select(_ frames: Range<Int>, in rig: Rig) throws {
    rig.send(.select(try #require(rig.editor.trim.clip).timeline.index.selection(of: frames)))
  }

  // MARK: Opening

  @Test func aFileOpensAndTheWindowFollowsKeysAndThePointer() throws {
    let rig = try Rig(clip)
    try rig.runUntilFirstFrame()
    #expect(rig.shell.title == "a.mp4 — trimline")
    rig.key(.right, with: .shift)
    rig.key(.right)
    try rig.run(until: "frame 31 shows") { rig.shownFrame == 31 }
    let handle = try #require(rig.editor.trim.handleRect(.end))
    rig.shell.events.append(.pointer(.moved(to: handle.centre)))
    rig.key("f")
    try rig.run(until: "it is fullscreen") { rig.editor.context.isFullscreen }
    #expect(rig.shell.cursor == .sideways && rig.warnings.isEmpty)
  }

  @Test func aFileThatDoesNotOpenIsNamedAndFailsTheRun() throws {
    let rig = try Rig(try folder.write("no video".utf8, to: "text.mp4"))
    try rig.run(until: "it says why") { !rig.warnings.isEmpty }
    rig.shell.events.append(.closeRequested)
    try rig.runToEnd()
    #expect(rig.ending == .failure && rig.warnings.count == 1 && rig.warnings[0].contains("text.mp4"))
  }

  @Test func theResultsOfAFileThatWasLeftAreDropped() throws {
    let other = try Self.short.path()
    let rig = try Rig(clip)
    // The first file's report is in the inbox, unread, when the second is dropped on the window.
    var inbox = [pollfd(reading: rig.application.session.inbox.descriptor)]
    wait(for: &inbox, until: .now + .seconds(60))
    try #require(inbox[0].revents != 0)
    rig.shell.events.append(.dropped([Array("file://\(other)".utf8)], at: Point(x: 9, y: 9)))
    var frameCounts: Set<Int> = []
    try rig.run(until: "the second file shows") {
      if let count = rig.editor.trim.clip?.timeline.index.frameCount { frameCounts.insert(count) }
      return rig.shownFrame == 0
    }
    #expect(frameCounts == [60])
  }

  @Test func onlyTheLatestFolderListingReachesTheBrowser() {
    let workers = BrowserWorkers(inbox: Inbox(), store: EditStore(in: nil) { _ in }, stateFolder: nil, cache: nil)
    var covers: [FilePath: Bitmap] = [:]
    for _ in 0..<2 { workers.list(.video, in: FilePath(folder.path)) }
    let heard = [1, 2].map {
      workers.event(for: .listed(.folderListed(FilePath("/"), .success([])), number: $0), posters: &covers)
    }
    #expect(heard.map { $0 != nil } == [false, true])
  }

  @Test func rangesAreStoredByTheTimeItQuitsAndComeBack() throws {
    let state = FilePath(folder.file("state"))
    let first = try Rig(clip) { $0.stateFolder = state }
    try first.runUntilFirstFrame()
    try select(30..<50, in: first)
    first.key("q")
    try first.runToEnd()
    let second = try Rig(clip) { $0.stateFolder = state }
    try second.run(until: "the range's first frame shows") { second.shownFrame == 30 }
    #expect(first.ending == .success && second.editor.trim.clip?.timeline.selection.frames == 30..<50)
  }

  // MARK: Writing

  @Test func queuedExportsFinishInTurnAfterTheirFileHasGone() throws {
    let rig = try Rig(clip, try Self.short.path())
    try rig.runUntilFirstFrame()
    for frames in [10..<40, 50..<55] {
      try select(frames, in: rig)
      rig.send(.export(to: nil))
    }
    rig.send(.stepFile(1))
    #expect(rig.editor.exports.waitingCount == 1)
    try rig.run(until: "both are written") { !rig.editor.exports.isUnderWay }
    #expect(try frameNumbers(in: folder.file("a-trim.mp4")) == Array(10..<40))
    #expect(try frameNumbers(in: folder.file("a-trim-2.mp4")) == Array(50..<55))
  }

  @Test func everyStillAndListIsSavedHoweverFastTheyAreAskedForAndEvenAtQuit() throws {
    let rig = try Rig(clip)
    try rig.runUntilFirstFrame()
    for _ in 0..<6 { rig.key("s", .right) }
    rig.key("s", with: .control)
    rig.key("q")
    try rig.runToEnd()
    #expect(folder.names == (0..<6).map { "a-frame-\($0).png" } + ["a-ranges.csv", "a.mp4"])
  }

  @Test func savesBeyondTheLimitAreRefusedAloud() throws {
    let rig = try Rig(clip)
    try rig.runUntilFirstFrame()
    for _ in 0..<37 { rig.key("s", with: .control) }
    try rig.run(until: "all are written") { !rig.application.session.writer.isBusy }
    #expect(folder.names.count { $0.hasSuffix(".csv") } == 35)
    #expect(rig.warnings.count { $0.hasSuffix("32 other files are still waiting to be saved") } == 2)
  }

  @Test func theExportSheetNamesNoFlags() throws {
    let rig = try Rig(clip) {
      $0.editor.export.mode = .keyframe
      $0.editor.export.height = 54
    }
    try rig.runUntilFirstFrame()
    rig.key("e", with: [.control, .shift])
    var summary: [String] = []
    try rig.run(until: "the sheet refuses") {
      for case .paragraphs(let lines, _) in rig.editor.scene.sheet?.widgets ?? [] { summary = lines.map(\.text) }
      return summary.first == "This cannot be exported"
    }
    #expect(summary[1].contains("needs encoding") && !summary[1].contains("--"))
  }

  // MARK: Quitting

  @Test func exportsOutliveTheDisplay() throws {
    let rig = try Rig(clip)
    try rig.runUntilFirstFrame()
    rig.send(.export(to: nil))
    rig.shell.events.append(.disconnected)
    try rig.runToEnd()
    #expect(rig.ending == .failure && rig.warnings.last?.hasSuffix("a-trim.mp4") == true)
    #expect(try frameNumbers(in: folder.file("a-trim.mp4")) == Array(0..<120))
  }

  /// The server never sends again. A job that was not cancelled would end in a timeout, which is reported.
  @Test(arguments: ["escape", "quit", "signal"]) func nothingWaitsForAStalledServer(how: String) throws {
    let heavy = Clip(
      "heavy.mp4",
      Clip.source(size: "320x180")
        + "-c:v libx264 -preset ultrafast -qp 0 -g 24 -vf noise=alls=99:allf=t -an -movflags faststart")
    let server = try WebServer(file: heavy.path())
    let rig = try Rig(server.address + "/heavy.mp4") { $0.editor.output = FilePath(folder.file("out.mp4")) }
    try rig.run(until: "it is indexed") { rig.editor.trim.clip.map { $0.indexing == nil } ?? false }
    server.mood = .stalled
    rig.key("e", with: .control)
    rig.key(.end, "s")
    try rig.run(until: "the server has stalled") { server.troubles > 0 }
    try #require(rig.editor.exports.isUnderWay)
    if how == "escape" {
      rig.key(.escape, with: .shift)
      try rig.run(until: "the export ends") { !rig.editor.exports.isUnderWay }
    }
    if how == "signal" { rig.interruption.cancel() } else { rig.key("q", "q") }
    try rig.runToEnd()
    #expect(
      rig.ending == (how == "signal" ? .interrupted : .success) && rig.editor.exports.status == .failed(.cancelled))
    #expect(rig.warnings.allSatisfy { $0.hasSuffix(".png: cancelled") }, "\(rig.warnings)")
    #expect(folder.names.filter { !$0.hasSuffix(".png") } == ["a.mp4"])
  }

  @Test func theTimeFormatComesBack() throws {
    let rig = try Rig(clip)
    try rig.runUntilFirstFrame()
    rig.send(.cycleTimeFormat)
    let settings = try #require(SettingsFile(in: FilePath(folder.path)))
    try settings.save(rig.application.changedSettings)
    #expect(settings.load().options.look.timeFormat == .frames)
  }

  // MARK: The window's size

  @Test(arguments: [(100, 60, false), (359, 900, false), (360, 302, true)])
  func aSizeBelowTheMinimumIsNeitherUsedNorStored(width: Int, height: Int, isKept: Bool) throws {
    let size = PixelSize(width: width, height: height)
    let reopened = try Rig {
      $0.size = nil
      $0.storedSize = size
    }
    #expect(reopened.shell.request?.size == (isKept ? size : PixelSize(width: 1120, height: 870)))

    let resized = try Rig()
    resized.shell.events.append(.resized(size))
    try resized.run(until: "it has the size") { resized.editor.context.size == size }
    #expect(resized.application.changedSettings.map(\.value) == (isKept ? ["360x302"] : []))
  }

  @Test func theInboxKeepsEveryMessageInEachSendersOrder() {
    let inbox = Inbox<(sender: Int, number: Int)>()
    for sender in 0..<4 {
      WorkerPool.run("sender") { for number in 0..<5000 { inbox.post((sender, number)) } }
    }
    var heard: [(sender: Int, number: Int)] = []
    var descriptors = [pollfd(reading: inbox.descriptor)]
    repeat {
      wait(for: &descriptors, until: .now + .seconds(30))
      heard += inbox.takeAll()
    } while heard.count < 20_000 && descriptors[0].revents != 0
    for sender in 0..<4 { #expect(heard.filter { $0.sender == sender }.map(\.number) == Array(0..<5000)) }
  }
}
