import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Capture

@Suite(.serialized) struct TakeTests {
  @Test func thePreviewFitsItsSizeAndKeepsTheShapeAndColour() throws {
    let studio = try Studio(.graph("color=0x2080E0:s=101x51,format=rgb24,setsar=2"))
    try studio.waitForPictures(1)
    let picture = try #require(studio.capture.takePicture())
    #expect(picture.size == PixelSize(width: 96, height: 24))
    #expect(isNear([16, 8, 0].map { Int(picture.row(12)[48] >> $0 & 255) }, [0x20, 0x80, 0xE0]))
    studio.capture.setPreviewSize(PixelSize(width: 400, height: 50))
    try waitUntil("the size changes") { studio.capture.takePicture()?.size == PixelSize(width: 200, height: 50) }
    #expect(studio.folder.names.isEmpty)
  }

  @Test func aPauseLeavesPicturesOutButNoGapInTheTimes() throws {
    let studio = try Studio(Studio.numbered)
    let path = try studio.start()
    try studio.record(until: 0.3)
    studio.capture.setTakePaused(true)
    try studio.waitForPictures(15)
    studio.capture.setTakePaused(false)
    try studio.record(until: studio.elapsed + 0.4)
    let ending = try studio.stop()
    #expect(ending.path == path && ending.failure == nil)
    let footage = try Footage(path)
    let slots = footage.times.map { Int(($0 * 30).rounded()) }
    #expect(slots.first == 0 && slots.count + ending.dropped >= (slots.last ?? 0) + 1)
    // How far the source is ahead of the take changes once, by the length of the pause.
    let leads = try zip(footage.numbers, slots).map { try #require($0) - $1 }
    let jumps = zip(leads.dropFirst(), leads).map(-).filter { $0 > 0 }
    #expect(jumps.count == 1 && jumps.allSatisfy { $0 >= 13 })
  }

  @Test func aTakeIsSplicedExactly() throws {
    let desktop = try Desktop(width: 64, height: 64)
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let studio = try Studio(Studio.numbered, on: desktop, recordsAudio: true)
    let path = try studio.start()
    try waitUntil("three keyframes are written") {
      try studio.elapsed > 2.3 && VideoIndex(scanning: MediaFile(path)).frames.frameCount > 66
    }
    studio.capture.close()
    #expect(LiveCapture.waitForTakes())
    let file = try MediaFile(path)
    let index = try VideoIndex(scanning: file)
    #expect(index.notices.isEmpty && file.audioTracks.count == 1)
    let cut = Destination(FilePath(studio.folder.file("cut.mkv")), ifTaken: .refuse)
    let request = ExportRequest(Composition([index.frames.selection(of: 10..<65)]), to: cut)
    let results = try exportCut(
      of: [IndexedFile(file: file, index: index)], request: request, cancellation: Cancellation()
    ) { _ in }
    #expect(results.map(\.copiedFrames).allSatisfy { $0 >= 30 } && results.flatMap(\.notices).isEmpty)
    #expect(try Footage(cut.path).numbers == Array(Footage(path).numbers[10..<65]))
  }

  /// A kill leaves what has been written until then, which is what a copy holds.
  @Test func anUnfinishedTakeLacksLessThanASecond() throws {
    let studio = try Studio(Studio.numbered)
    let path = try studio.start()
    for goal in [1.1, 1.5, 1.9] {
      try studio.record(until: goal)
      let elapsed = studio.elapsed
      let copy = studio.folder.file("copy-\(goal).mkv")
      try Data(contentsOf: URL(filePath: path.text)).write(to: URL(filePath: copy))
      #expect(try VideoIndex(scanning: MediaFile(FilePath(copy))).frames.duration.seconds > elapsed - 0.4)
    }
    try studio.stop()
  }

  @Test func aFullDiskEndsTheTakeAndKeepsWhatWasWritten() throws {
    let studio = try Studio(Studio.numbered)
    let path = try studio.start()
    try studio.record(until: 1.2)
    // From here on the take's descriptor leads to a device that is always full.
    let descriptors = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd")
    let own = descriptors.first { FilePath("/proc/self/fd/" + $0).resolved == path.resolved }.flatMap { Int32($0) }
    let full = open("/dev/full", O_WRONLY)
    let elapsed = studio.elapsed
    defer { close(full) }
    dup2(full, try #require(own))
    let ending = try studio.ending()
    #expect(ending.path == path && ending.failure == Failure(path, "cannot write: no space left on device"))
    #expect(try VideoIndex(scanning: MediaFile(path)).frames.duration.seconds > elapsed - 0.4)
    try studio.waitForPictures(2)
  }

  @Test func withoutAAudioInputThePictureIsRecordedAlone() throws {
    let studio = try Studio(Studio.numbered, recordsAudio: true)
    let path = try studio.start()
    let notice = try studio.wait(for: "a notice") { if case .noticed(let text) = $0 { text } else { nil } }
    #expect(try notice.hasPrefix("no sound input") && studio.stop().notices.contains(notice))
    #expect(try MediaFile(path).audioTracks.isEmpty)
  }

  @Test func aTakeOutlivesItsAudioServer() throws {
    let desktop = try Desktop(width: 64, height: 64)
    let server = try desktop.startAudioServer()
    let studio = try Studio(Studio.numbered, on: desktop, recordsAudio: true)
    let path = try studio.start()
    try studio.record(until: 0.3)
    server.stop()
    _ = try studio.wait(for: "a notice") {
      if case .noticed(let text) = $0, text.contains("was lost") { text } else { nil }
    }
    let goal = studio.elapsed + 0.5
    try studio.record(until: goal)
    #expect(try studio.stop().failure == nil && Double(Footage(path).audio().count) / 48_000 > goal - 0.1)
  }

  @Test func aSourceThatSkipsPicturesIsReportedAndOneThatEndsFinishesTheTake() throws {
    let studio = try Studio(.graph("testsrc2=s=64x36:r=30:d=1.2,select='not(between(n,24,28))'"))
    let path = try studio.start()
    #expect(try studio.failure().hasSuffix("has ended"))
    let ending = try studio.ending()
    #expect(ending.path == path && ending.dropped >= 5 && ending.failure != nil)
    #expect(studio.events.contains(.noticed("frames are being dropped")))
    #expect(try VideoIndex(scanning: MediaFile(path)).notices.isEmpty)
  }

  @Test func aFolderThatCannotBeMadeFailsTheTakeAlone() throws {
    let studio = try Studio(Studio.numbered)
    try Data().write(to: URL(filePath: studio.folder.file("file")))
    studio.capture.startTake(in: FilePath(studio.folder.file("file/takes")))
    let ending = try studio.ending()
    #expect(ending.path == nil && "\(ending.failure ?? .cancelled)".contains("file/takes: cannot make the folder"))
    try studio.waitForPictures(1)
    try studio.start()
    #expect(try studio.stop().failure == nil)
  }

  @Test func takesOfTheSameSecondGetNamesOfTheirOwn() throws {
    let scratch = try ScratchFolder()
    let folder = FilePath(scratch.file("new/takes/"))
    let paths = try (0..<3).map { _ in try TakeFile(in: folder, at: 1_000_000_000).path }
    #expect(paths[0].name.text.hasPrefix("take-2001-09-0"))
    #expect(paths.dropFirst() == ["-2", "-3"].map { paths[0].addingToStem($0) }[...])
  }
}

@Suite struct SourceTests {
  @Test func withNoCameraATakeEndsWithoutAFile() throws {
    let studio = try Studio(.camera(nil))
    _ = try studio.wait(for: "no camera is found") { $0 == .noCamera ? true : nil }
    studio.capture.startTake(in: FilePath(studio.folder.path))
    #expect(try studio.ending().failure == Failure("no camera was found") && studio.folder.names.isEmpty)
  }

  @Test func whatIsNoCameraIsNamed() throws {
    let folder = try ScratchFolder()
    try Data([1]).write(to: URL(filePath: folder.file("video0")))
    #expect(throws: NoCamera.self) { try Cameras.first(in: FilePath(folder.path)) }
    for (name, cause) in [("video0", "is not a camera"), ("video1", "there is no such camera")] {
      #expect(try Studio(.camera(FilePath(folder.file(name)))).failure() == "\(folder.file(name)): \(cause)")
    }
  }

  @Test(arguments: [(EBUSY, "is busy"), (EACCES, "no permission"), (ENODEV, "is disconnected")])
  func aCamerasRefusalIsExplained(code: Int32, cause: String) {
    let message = Cameras.failure(FilePath("cameras/video3"), code: code).description
    #expect(message.hasPrefix("cameras/video3: ") && message.contains(cause))
  }

  @Test(arguments: ["nonsense", "sine", "testsrc2=s=0x0", "testsrc2=x=", "color=s=2x2,format=rgb24,scale=1:1"])
  func aBadGraphIsNamed(graph: String) throws {
    #expect(try Studio(.graph(graph)).failure().hasPrefix("lavfi:\(graph): "))
  }

  @Test(.enabled(if: Studio.canRecordScreen)) func aRegionOutsideTheScreenAndAVanishedScreenAreNamed() throws {
    let desktop = try Desktop(width: 160, height: 120)
    let name = "screen \(desktop.environment["DISPLAY"] ?? "")"
    let outside = try Studio(.screen(PixelRect("100x100+100+0")), on: desktop)
    #expect(try outside.failure() == "\(name): the region 100x100+100+0 does not lie inside it")
    let studio = try Studio(.screen(nil), on: desktop)
    let path = try studio.start()
    try studio.record(until: 0.2)
    desktop.server.stop()
    #expect(try studio.failure().hasPrefix("\(name): can no longer be read"))
    #expect(try MediaFile(path).firstFrame.size == PixelSize(width: 160, height: 120))
  }

  @Test(arguments: [
    ("XDG_VIDEOS_DIR=\"$HOME/Vidéos\"\n", "/home/a/Vidéos"), ("XDG_VIDEOS_DIR=\"$HOME\"", "/home/a"),
    ("\u{FEFF} XDG_VIDEOS_DIR = \"/mnt/my \\\"films\\\"\" # mine\r\n", "/mnt/my \"films\""),
    ("XDG_VIDEOS_DIR=\"/old\"\nXDG_VIDEOS_DIR=\"/new\"\n#XDG_VIDEOS_DIR=\"/not\"", "/new"),
    ("XDG_VIDEOS_DIR=\"relative\"", nil), ("XDG_VIDEOS_DIR=\"$HOMELY/x\"", nil), ("XDG_VIDEOS_DIR=\"/open", nil),
    ("XDG_MUSIC_DIR=\"/music\"", nil), ("", nil),
  ])
  func theVideosFolderComesFromTheUserDirectories(list: String, expected: String?) throws {
    let folder = try ScratchFolder()
    try Data(list.utf8).write(to: URL(filePath: folder.file("user-dirs.dirs")))
    let variables = ["HOME": FilePath("/home/a"), "XDG_CONFIG_HOME": FilePath(folder.path)]
    #expect(try videosFolder { variables[$0] }.text == expected ?? "/home/a/Videos")
  }
}
