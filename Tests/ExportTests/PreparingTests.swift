import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// Edges that are encoded ahead of an export, or side by side in it.
struct PreparingTests {
  static let ranges = [10..<55, 62..<110]

  private func prepare(_ cutting: Cutting, _ request: ExportRequest, budget: Int = 1 << 26) throws -> PreparedEdges {
    let prepared = PreparedEdges(byteBudget: budget)
    try prepareCut(
      of: cutting.file, index: cutting.index, request: request, into: prepared, cancellation: Cancellation())
    return prepared
  }

  private func exporter(_ cutting: Cutting, _ request: ExportRequest, _ prepared: PreparedEdges) throws -> Exporter {
    let job = try CutJob(
      cutting.file, index: cutting.index, request: request, prepared: prepared, cancellation: Cancellation())
    return try Exporter(job, request: request)
  }

  @Test(arguments: ["plain.mp4", "open-gop-hevc.mp4", "live.webm", "mpeg2.ts"])
  func aPreparedExportEncodesNothingAndDecodesNoJoin(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let request = cutting.request(Self.ranges)
    let prepared = try prepare(cutting, request)
    let before = prepared.additions
    #expect(before.edges >= 2 && cutting.folder.names == [])
    let result = try exporter(cutting, request, prepared).draft { _ in }.publish()
    #expect(prepared.additions == before)
    let plain = try cutting.export(request)
    #expect(result.copiedFrames == plain.copiedFrames && result.notices == plain.notices)
    let cut = try Decoded(result.path.text)
    #expect(cut.errors == [] && cut.numbers == Self.ranges.flatMap(Array.init))
  }

  @Test func onlyTheEdgeThatMovedIsEncodedAgain() throws {
    let cutting = try Cutting(.plain)
    let prepared = try prepare(cutting, cutting.request([10..<40, 60..<96]))
    let before = prepared.additions.edges
    let result = try exporter(cutting, cutting.request([12..<40, 60..<96]), prepared).draft { _ in }.publish()
    #expect(prepared.additions.edges == before + 1)
    #expect(try Decoded(result.path.text).numbers == Array(12..<40) + Array(60..<96))
  }

  @Test func damageAtAJoinThatPassedBeforeIsStillFound() throws {
    let cutting = try Cutting(.plain)
    let request = cutting.request([10..<100])
    let exporter = try exporter(cutting, request, prepare(cutting, request))
    exporter.willVerify = { descriptor, plan in
      guard plan.isSpliced else { return }
      let offsets = try probe("/proc/\(getpid())/fd/\(descriptor)", "packet=pos", "-select_streams v")
      #expect(try pwrite(descriptor, [UInt8](repeating: 0x5A, count: 64), 64, #require(Int(offsets[14])) + 200) == 64)
    }
    #expect(try exporter.draft { _ in }.publish().notices.first?.contains("frame 14 differs") == true)
  }

  @Test func preparingStopsAtItsBudget() throws {
    let cutting = try Cutting(.plain)
    let request = cutting.request([1..<30, 31..<55, 56..<80, 81..<110])
    #expect(try prepare(cutting, request).additions.edges >= 4)
    #expect(try (1...2).contains(prepare(cutting, request, budget: 60_000).additions.edges))
  }

  @Test func manyEdgesComeOutInOrder() throws {
    let cutting = try Cutting(.plain)
    let ranges = [90..<110, 3..<30, 60..<80, 20..<52, 40..<41, 65..<100]
    let result = try cutting.export(cutting.request(ranges))
    #expect(try Decoded(result.path.text).numbers == ranges.flatMap(Array.init) && result.copiedFrames > 40)
  }

  /// The long comment outgrows the room that was left.
  @Test(arguments: [1, 90_000]) func aLargeMP4HasItsIndexAtTheFront(commentLength: Int) throws {
    let source = Clip.source(size: "480x270", rate: "5", seconds: 20, filter: "noise=alls=40:allf=t")
    let comment = " -metadata comment=" + String(repeating: "x", count: commentLength)
    let cutting = try Cutting(Clip("heavy.mkv", source + "-c:v libx264 -preset ultrafast -qp 26 -g 4 -an" + comment))
    let result = try cutting.cut(1..<99, to: "cut.mp4")
    let bytes = try contents(of: result.path.text)
    let index = try #require(bytes.range(of: Data("moov".utf8))).lowerBound
    #expect(
      try index < 64 && result.notices == [] && result.copiedFrames == 95
        && Decoded(result.path.text, withAudio: false).errors == [])
    let samples = try #require(bytes.range(of: Data("mdat".utf8))).lowerBound
    #expect(bytes[..<samples].suffix(1000).dropLast(16).allSatisfy { $0 == 0 } == (commentLength == 1))
  }

  @Test(arguments: [
    ("cut.mxf", Clip.source(rate: "25", seconds: 1) + "-c:v mpeg2video -g 6 -q:v 3 -ar 48000"),
    ("cut.dv", Clip.source(size: "720x480", rate: "30000/1001", seconds: 0.9) + Clip.h264 + " -ac 2"),
  ])
  func aContainerWithAFixedRateGetsWholeFrames(name: String, recipe: String) throws {
    let cutting = try Cutting(Clip("source.mkv", recipe))
    var request = cutting.request(0..<1, to: name)
    let typed = try cutting.index.frames.selection(from: .time(Time(seconds: 0.21)), to: .time(Time(seconds: 0.81)))
    request.composition = Composition([typed])
    #expect(try Decoded(cutting.export(request).path.text).numbers == Array(typed.frames))
  }

  @Test func unitsBehindOneLengthAreToldApart() {
    let packet: [UInt8] = [0, 0, 0, 10, 0x6E, 0xC0, 0, 0, 0, 1, 0x65, 0x88, 0, 0, 0, 0, 0, 2, 0x41, 0x9A]
    let units = packet.withUnsafeBufferPointer { NALUnits.separated($0, framing: .lengthPrefixed(4)) }
    #expect(units == [[0x6E, 0xC0], [0x65, 0x88], [0x41, 0x9A]])
  }
}
