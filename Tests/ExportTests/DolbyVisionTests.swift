import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// The sources have made-up metadata, which names its frame.
struct DolbyVisionTests {
  private static let clip = Clip(
    "ten-bits.mp4",
    "-f lavfi -i testsrc2=s=64x64:r=10:d=2 -pix_fmt yuv420p10le -c:v libx265 -preset ultrafast -tag:v hvc1 "
      + "-x265-params log-level=none:keyint=5:min-keyint=5:open-gop=0:scenecut=0:bframes=2")
  /// The beginning of an iPhone's RPU, up to the byte that says whether it refers to the one before.
  private static let opening: [UInt8] = [0x7C, 0x01, 0x19, 0x08, 0x09, 0x08, 0x40, 0x61, 0x36, 0x50]

  private func source(profile: UInt8 = 8, sharesMetadata: Bool = false) throws -> Cutting {
    let plain = try Cutting(Self.clip)
    let path = plain.folder.file("source.mp4")
    let descriptor = open(path, O_CREAT | O_RDWR, 0o600)
    defer { close(descriptor) }
    let job = try CutJob(
      plain.file, index: plain.index, request: plain.request(0..<1, to: "unused.mp4"), cancellation: Cancellation())
    let format = job.contents.videoFormat()
    format.dolbyVision = DolbyVisionRecord(fields: [1, 0, profile, 3, 1, 0, 1, profile == 5 ? 0 : 4])
    let muxer = try Muxer(format: "mp4", descriptor: descriptor, path: FilePath(path), cancellation: Cancellation())
    _ = muxer.add(format)
    try muxer.start(metadata: Metadata(), chapters: [], options: [:])
    let reader = try VideoReader(plain.file, index: plain.index)
    while let item = try reader.next() {
      let unit = Self.opening + [sharesMetadata ? 0x7E : 0x6E, 0x80 + UInt8(try #require(item.frame))]
      item.packet.replaceBytes(with: Array(item.packet.bytes) + NALUnits.Framing.lengthPrefixed(4).join([unit]))
      try muxer.write(item.packet, to: 0)
    }
    try muxer.finish()
    return try Cutting(path: path, folder: plain.folder)
  }

  /// The record, and the source frames that the metadata names, in the order in which they are shown.
  private func dolbyVision(of result: ExportResult) throws -> (record: DolbyVisionRecord?, frames: [Int]) {
    let cut = try Cutting(path: result.path.text)
    let reader = try VideoReader(cut.file, index: cut.index)
    var named: [(shown: Int, source: Int)] = []
    while let item = try reader.next() {
      for unit in NALUnits(item.packet.bytes, framing: NALSyntax.hevc.framing(of: item.configuration))
      where unit.starts(with: Self.opening) {
        named.append((try #require(item.frame), Int(try #require(unit.last)) - 0x80))
      }
    }
    return (cut.file.video.dolbyVision, named.sorted { $0.shown < $1.shown }.map(\.source))
  }

  @Test(arguments: [(8, "out.mp4"), (8, "out.mov"), (8, "out.mkv"), (5, "out.mp4"), (5, "out.mov")])
  func everyFrameKeepsItsOwnMetadata(profile: UInt8, name: String) throws {
    let source = try source(profile: profile)
    let splicing = try Splicing([source])
    let result = try splicing.export(splicing.request([12..<20, 1..<9], to: name))
    let (record, frames) = try dolbyVision(of: result)
    #expect(result.encodedFrames > 0 && result.copiedFrames > 0 && result.notices.isEmpty, "\(result.notices)")
    #expect(record != nil && record == source.file.video.dolbyVision)
    #expect(frames == Array(12..<20) + Array(1..<9))
    #expect(try contents(of: result.path.text).contains(Data("dvh1".utf8)) == (profile == 5))
  }

  @Test func bothGoWhereTheyWouldNotBeTrue() throws {
    let splicing = try Splicing([source()])
    let sharing = try Splicing([source(sharesMetadata: true)])
    let mixed = try Splicing([source(), Cutting(Self.clip)])
    for result in [
      try splicing.export(splicing.request(effects: splicing.effects(fades: 0.2))),
      try splicing.export(splicing.request(to: "out.ts")), try sharing.export(sharing.request([1..<10])),
      try mixed.export(mixed.request([0..<25])),
    ] {
      let (record, frames) = try dolbyVision(of: result)
      #expect(result.copiedFrames > 0 && record == nil && frames.isEmpty, "\(result.path)")
      #expect(result.notices.contains("not kept: Dolby Vision"), "\(result.path)")
    }
    #expect(try dolbyVision(of: sharing.export(sharing.request([5..<10]))).frames == Array(5..<10))
  }

  @Test func profileFiveIsRefusedWhereItCannotBeKept() throws {
    let splicing = try Splicing([source(profile: 5)])
    let requests = [
      splicing.request(effects: splicing.effects(fades: 0.2)), splicing.request { $0.height = 32 },
      splicing.request(to: "out.ts"), splicing.request(to: "out.gif"),
    ]
    let still = failure {
      try encodeStill(
        Still(frame: 0), of: splicing.files[0], as: .png, name: FilePath("a"), cancellation: Cancellation())
    }
    for message in requests.map({ request in failure { try splicing.export(request) } }) + [still] {
      #expect(message.contains("source.mp4: its colours would be wrong without its Dolby Vision (profile 5)"))
    }
  }
}
