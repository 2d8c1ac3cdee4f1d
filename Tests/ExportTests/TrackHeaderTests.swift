import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

/// What a file's headers tell the players that go by them.
struct TrackHeaderTests {
  static let picture = Clip.source(size: "96x60", seconds: 1) + "-an "
  static let av1 = picture + "-c:v libaom-av1 -g 12 -keyint_min 12 "

  /// The headers of one kind as FFmpeg's parser reads them, each as its fields.
  private func headers(_ titles: String..., in path: FilePath) throws -> [[Substring: Int]] {
    var found: [[Substring: Int]] = []
    var isWanted = false
    let log = try run(words("ffmpeg -nostdin -nostats -i \(path) -c copy -bsf:v trace_headers -f null -")).errors
    for line in log.split(separator: "\n") where line.hasPrefix("[trace_headers") {
      let cells = line.split(separator: " ")
      if line.contains(" = ") {
        if isWanted { found[found.count - 1][cells[4]] = cells.last.flatMap { Int($0) } }
      } else {
        isWanted = titles.contains { line.hasSuffix($0) }
        if isWanted { found.append([:]) }
      }
    }
    return found
  }

  private func record(_ type: String, in path: FilePath) throws -> [UInt8] {
    let bytes = try contents(of: path.text)
    let name = try #require(bytes.range(of: Data(type.utf8)))
    return Array(bytes[name.upperBound...].prefix(Int(bytes[name.lowerBound - 1]) - 8))
  }

  @Test(arguments: [("in.webm", 2..<8), ("in.obu", 0..<30)], ["webm", "mkv", "mp4"])
  func aTrackOfAV1HasItsHeader(source: (name: String, frames: Range<Int>), suffix: String) throws {
    let cutting = try Cutting(Clip(source.name, Self.av1 + "-usage realtime -cpu-used 8"))
    let result = try cutting.cut(source.frames, to: "cut." + suffix)
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(source.frames))
    let header = try MediaFile(result.path).video.configuration
    #expect(AV1Unit.sequenceHeader(inConfiguration: header) != nil && result.notices == [], "\(result)")
  }

  @Test(arguments: [
    ("-usage realtime -cpu-used 8 -enable-cdef 0 -enable-filter-intra 0 -color_primaries bt709", true),
    ("-cpu-used 8 -aom-params sb-size=128:enable-order-hint=0:enable-warped-motion=0:timing-info=constant", true),
    ("-cpu-used 4", false),
  ])
  func edgesOfAV1ShareTheSourcesSequenceHeaderIfTheirEncoderCan(settings: String, isShared: Bool) throws {
    let cutting = try Cutting(Clip("tools.webm", Self.av1 + settings))
    let result = try cutting.cut(5..<30)
    try cutting.expectExact(result, source: cutting.decodeSource())
    let count = try Set(headers("Sequence Header", in: result.path)).count
    #expect(result.copiedFrames == 18 && count == (isShared ? 1 : 2))
    #expect(result.notices.contains { $0.contains("sequence header") } == !isShared)
  }

  @Test func bufferingMessagesNameTheRenumberedSet() throws {
    let clips = ["300k", "900k"].map {
      Clip("buffered.mp4", Self.picture + Clip.h264 + " -nal-hrd vbr -b:v 300k -maxrate \($0) -bufsize \($0)")
    }
    let splicing = try Splicing(clips[0], clips[1])
    let result = try splicing.export(splicing.request())
    let sources = try splicing.files.flatMap { try headers("Buffering Period", in: $0.file.path) }
    let messages = try headers("Buffering Period", in: result.path)
    let delay: Substring = "initial_cpb_removal_delay[0]"
    #expect(messages.map { $0["seq_parameter_set_id"] } == [0, 0, 1, 1] && result.encodedFrames == 0)
    #expect(messages.map { $0[delay] } == sources.map { $0[delay] } && sources[3][delay] != nil)
  }

  @Test func theRecordOfHEVCStatesTheHighestTier() throws {
    let clips = ["no-high-tier=1", "high-tier=1:vbv-maxrate=50000:vbv-bufsize=50000"].map {
      Clip("tier.mp4", Clip.source(size: "96x64", seconds: 0.2) + "-an " + Clip.hevc + ":level-idc=41:" + $0)
    }
    let splicing = try Splicing(clips[0], clips[1])
    let paths = try splicing.files.map(\.file.path) + [splicing.export(splicing.request()).path]
    #expect(try paths.map { try record("hvcC", in: $0)[1] >> 5 & 1 } == [0, 1, 1])
  }

  @Test(arguments: [("mp4", false), ("mp4", true), ("ts", false)])
  func theMostDemandingSequenceSetComesLast(suffix: String, isReversed: Bool) throws {
    let clips = ["", " -profile:v baseline"].map { Clip("depth." + suffix, Self.picture + Clip.h264 + $0) }
    let splicing = try Splicing(clips[isReversed ? 1 : 0], clips[isReversed ? 0 : 1])
    let result = try splicing.export(splicing.request())
    let depths = try headers("Sequence Parameter Set", in: result.path).map { $0["max_num_reorder_frames"] }
    #expect(depths == Array(repeatElement([0, 2], count: 5).joined()) && result.encodedFrames == 0)
    #expect(try record("avcC", in: result.path)[1...2] == [100, 0])
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(0..<30) + Array(0..<30))
  }

  /// x264 makes the second of two quick changes of scene an intra picture that is no IDR picture.
  @Test(arguments: [CutMode.exact, .encode]) func intraPicturesInATransportStreamBringTheirSets(mode: CutMode) throws {
    let scenes =
      "-f lavfi -i testsrc2=s=96x60:d=1.2[a];mandelbrot=s=96x60,trim=0:0.2[b];smptebars=s=96x60:d=0.4[c];[a][b][c]concat=3"
    let cutting = try Cutting(Clip("scenes.mp4", scenes + " -c:v libx264 -profile:v baseline -refs 1 -pix_fmt yuv420p"))
    let result = try cutting.cut(0..<45, to: "cut.ts", mode: mode)
    let slices = try headers("Slice Header", in: result.path)
    try #require(slices.contains { $0["slice_type"] == 7 && $0["nal_unit_type"] == 1 })
    #expect(result.copiedFrames == (mode == .exact ? 45 : 0) && result.notices == [], "\(result)")
  }

  @Test(arguments: ["ts", "mts", "ogv"].filter(Clip.isAvailable), 1...4)
  func aFewFramesMakeAFileThatOpens(suffix: String, count: Int) throws {
    let grey = "-f lavfi -i color=gray:s=96x60:r=25:d=0.4 -f lavfi -i sine=f=200:r=48000:d=0.4 "
    let cutting = try Cutting(Clip("grey.mp4", grey + Clip.h264))
    let result = try cutting.share([3..<3 + count], to: "cut." + suffix) { if suffix != "ogv" { $0.audio = .drop } }
    #expect(try Decoded(result.path.text, withAudio: suffix == "ogv").checksums.count == count)
  }

  @Test func aCropInTheBitstreamAppliesToEveryFrame() throws {
    let padded = Clip.source(size: "96x60", seconds: 1, filter: "pad=112:80:10:8:red")
    let cutting = try Cutting(Clip("margins.mp4", padded + Clip.h264 + " -an -x264-params crop-rect=10,8,6,12"))
    #expect(cutting.file.firstFrame.size == PixelSize(width: 96, height: 60))
    for (name, copied) in [("cut.mp4", 6), ("cut.mpg", 0)] {
      let result = try cutting.cut(5..<30, to: name)
      #expect(
        try probe(result.path.text, "frame=width,height", "-flags unaligned").count { $0.hasPrefix("96,60") } == 25)
      #expect(try frameNumbers(in: result.path.text).starts(with: (5..<24).map(Optional.init)))
      #expect(result.copiedFrames == copied)
    }
  }

  @Test func aGoProsDescriptionOfItselfStaysWhileItIsTrue() throws {
    func number(_ value: Int) -> Data { withUnsafeBytes(of: UInt32(value).bigEndian) { Data($0) } }
    func box(_ type: String, _ body: Data) -> Data { number(body.count + 8) + type.utf8 + body }
    func device(_ text: String) -> Data { Data("DEVC".utf8) + [0, 1, 0, 12] + text.utf8 }
    let added =
      box("LENS", Data("lens-serial".utf8)) + box("GPMF", device("camera-model") + device("HLMT-moments"))
      + box("CNTH", Data("thumbnail".utf8))
    let cutting = try Cutting(copying: .plain, as: "GH010001.MP4") { bytes in
      // Both end where the file ends.
      for type in ["moov", "udta"] {
        let start = try #require(bytes.range(of: Data(type.utf8), options: .backwards)).lowerBound - 4
        bytes[start..<start + 4] = number(bytes.count - start + added.count)
      }
      bytes += added
    }
    func kept(_ result: ExportResult) throws -> [String] {
      let bytes = try contents(of: result.path.text)
      return ["lens-serial", "camera-model", "moments", "thumbnail"].filter { bytes.range(of: Data($0.utf8)) != nil }
    }
    #expect(try kept(cutting.cut(0..<120)) == ["lens-serial", "camera-model", "moments"])
    let trimmed = try cutting.cut(20..<60, to: "cut.mov")
    try cutting.expectExact(trimmed, source: cutting.decodeSource())
    #expect(try kept(trimmed) == ["lens-serial", "camera-model"] && trimmed.notices == [])
    #expect(try kept(cutting.share([0..<24]) { $0.keepsLocation = false }) == [])
    #expect(try cutting.cut(0..<24, to: "cut.mkv").notices.contains("not kept: the camera's lens and settings"))
  }
}
