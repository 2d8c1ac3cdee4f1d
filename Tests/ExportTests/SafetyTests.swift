import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

extension Cutting {
  fileprivate func job(_ request: ExportRequest) throws -> CutJob {
    try CutJob(file, index: index, request: request, cancellation: Cancellation())
  }

  fileprivate func exporter(_ frames: Range<Int>) throws -> Exporter {
    let request = request(frames, to: "out.mp4")
    return try Exporter(job(request), request: request)
  }
}

/// Nothing of the user's is overwritten, and nothing wrong or unfinished is left.
struct SafetyTests {
  @Test func aBadDestinationIsRefusedByNameAndChangesNothing() throws {
    let cutting = try Cutting(copying: .plain, as: "in.mp4")
    let folder = cutting.folder
    try Data("mine".utf8).write(to: URL(fileURLWithPath: folder.file("taken.mp4")))
    try #require(
      symlink("in.mp4", folder.file("soft.mp4")) == 0 && link(folder.file("in.mp4"), folder.file("hard.mp4")) == 0)
    try #require(symlink("nowhere", folder.file("dangling.mp4")) == 0 && mkdir(folder.file("folder.mp4"), 0o700) == 0)
    try #require(mkfifo(folder.file("pipe.mp4"), 0o600) == 0)
    let before = folder.names
    let mistakes: [(String, Destination.Collision, String)] = [
      ("taken.mp4", .refuse, "already exists; --force replaces it"), ("dangling.mp4", .refuse, "already exists"),
      ("in.mp4", .replace, "is the source"), ("soft.mp4", .replace, "is the source"),
      ("hard.mp4", .replace, "is the source"),
      ("folder.mp4", .replace, "is a folder"), ("pipe.mp4", .replace, "is a pipe"),
      ("no/out.mp4", .refuse, "does not exist"),
      ("taken.mp4/out.mp4", .refuse, "is not a folder"), ("out.xyz", .refuse, "use one of .mp4"),
      (String(repeating: "x", count: 300) + ".mp4", .refuse, "too long"),
    ]
    for (name, collision, cause) in mistakes {
      let message = failure { try cutting.export(cutting.request(3..<30, to: name, ifTaken: collision)) }
      #expect(message.hasPrefix(folder.file(name) + ": ") && message.contains(cause))
    }
    #expect(folder.names == before)
    #expect(try contents(of: folder.file("in.mp4")) == contents(of: Clip.plain.path()))
    #expect(try contents(of: folder.file("taken.mp4")) == Data("mine".utf8))
  }

  @Test(arguments: [true, false])
  func aNameTakenDuringTheExportIsRefusedNumberedOrReplaced(prefersUnnamed: Bool) throws {
    let cutting = try Cutting(.plain)
    let path = cutting.folder.file("out.mp4")
    func pending(_ collision: Destination.Collision, _ byte: UInt8) throws -> PendingFile {
      let file = try PendingFile(
        Destination(FilePath(path), ifTaken: collision), sources: [cutting.file.source], prefersUnnamed: prefersUnnamed)
      try file.write([byte])
      return file
    }
    do {
      let files = try [pending(.refuse, 1), pending(.refuse, 2), pending(.number, 3), pending(.replace, 4)]
      #expect(try files[0].publish().text == path)
      #expect(failure(files[1].publish) == path + ": already exists; --force replaces it")
      #expect(try files[2].publish().name.text == "out-2.mp4")
      #expect(try contents(of: path) == Data([1]))
      #expect(try files[3].publish().text == path)
    }
    #expect(cutting.folder.names == ["out-2.mp4", "out.mp4"])
    #expect(try contents(of: path) == Data([4]))
  }

  @Test func aNameIsOnlyBytes() throws {
    let cutting = try Cutting(.plain)
    let path = FilePath(bytes: Array(cutting.folder.file("-pipe:1 %d 视频").utf8) + [0xFF] + Array(".mp4".utf8))
    var request = cutting.request(10..<50, to: "")
    request.destination = Destination(path, ifTaken: .refuse)
    #expect(try cutting.export(request).path == path)
    #expect(try VideoIndex(scanning: MediaFile(path)).frames.frameCount == 40)
    #expect(path.withCString(unlink) == 0 && cutting.folder.names == [])
  }

  @Test func theDefaultNameHasAnExtensionThatCanBeWritten() throws {
    for (name, expected) in [("a.b.MOV", "a.b-trim.MOV"), ("clip", "clip-trim.mp4"), ("clip.insv", "clip-trim.mp4")] {
      let cutting = try Cutting(copying: .plain, as: name)
      #expect(defaultCutPath(for: cutting.file).text == cutting.folder.file(expected))
    }
    #expect(try defaultCutPath(for: Cutting(.awkward("raw.h264")).file).name.text == "raw-trim.mkv")
  }

  @Test(arguments: [0.0, 0.5, 0.91])
  func cancellingLeavesNothing(share: Double) throws {
    let cutting = try Cutting(.plain)
    let cancellation = Cancellation()
    var callsAfterCancelling = 0
    #expect(throws: Failure.cancelled) {
      try exportCut(
        of: cutting.file, index: cutting.index, request: cutting.request(3..<110, to: "out.mp4"),
        cancellation: cancellation
      ) {
        if cancellation.isCancelled { callsAfterCancelling += 1 }
        if $0 >= share { cancellation.cancel() }
      }
    }
    #expect(callsAfterCancelling == 0)
    #expect(cutting.folder.names == [])
  }

  @Test func aFullDiskIsNamed() throws {
    let cutting = try Cutting(.plain)
    let job = try cutting.job(cutting.request(0..<1, to: "out.mp4"))
    let full = open("/dev/full", O_WRONLY)
    defer { close(full) }
    let plan = try job.plan(Composition([cutting.index.frames.everything]))
    #expect(
      failure { try CutWriter(job, plan: plan, descriptor: full).write { _ in } }
        == cutting.folder.file("out.mp4") + ": cannot write: no space left on device")
  }

  enum Damage: CaseIterable {
    case garbledJoin
    case lostEnd
    case lostHeader
  }

  @Test(arguments: Damage.allCases)
  func aSpliceThatFailsItsCheckIsEncodedInstead(damage: Damage) throws {
    let cutting = try Cutting(.plain)
    let exporter = try cutting.exporter(10..<100)
    exporter.willVerify = { descriptor, plan in
      guard plan.isSpliced else { return }
      let places = try probe("/proc/\(getpid())/fd/\(descriptor)", "packet=pos", "-select_streams v").compactMap {
        Int($0)
      }
      let garbage = [UInt8](repeating: 0x5A, count: 64)
      switch damage {
      case .garbledJoin: #expect(pwrite(descriptor, garbage, 64, places[14] + 200) == 64)
      case .lostEnd: #expect(ftruncate(descriptor, places[80]) == 0)
      case .lostHeader: #expect(pwrite(descriptor, garbage, 64, 0) == 64)
      }
    }
    var shares: [Double] = []
    let result = try exporter.draft { shares.append($0) }.publish()
    let fault = [.garbledJoin: "frame 14 differs", .lostEnd: "80 frames instead of 90"][damage] ?? "cannot be opened"
    #expect(
      result.copiedFrames == 0 && result.notices.count == 1 && result.notices[0].contains(fault), "\(result.notices)")
    #expect(try Decoded(result.path.text).numbers == Array(10..<100))
    #expect(shares == shares.sorted() && shares.last ?? 0 > 0.9)
    #expect(cutting.folder.names == ["out.mp4"])
  }

  @Test func aResultThatNeverPassesIsNotPublished() throws {
    let cutting = try Cutting(.plain)
    let exporter = try cutting.exporter(10..<40)
    exporter.willVerify = { descriptor, _ in #expect(ftruncate(descriptor, 100) == 0) }
    #expect(failure { try exporter.draft { _ in } }.contains("out.mp4: cannot be written: the result failed its check"))
    #expect(cutting.folder.names == [])
  }
}
