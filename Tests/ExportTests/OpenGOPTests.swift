import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

/// Copies of H.264 that resume at keyframes which are not IDR pictures.
struct OpenGOPTests {
  static func clip(_ name: String, _ settings: String) -> Clip {
    Clip(
      name,
      Clip.source(size: "192x96") + Clip.h264 + " -an -x264-params open-gop=1:bframes=3:b-adapt=0:keyint=22:" + settings
    )
  }

  static let kinds = [
    clip("pyramid.mp4", "ref=3"), clip("cavlc.mkv", "cabac=0:slices=3:ref=2"),
    clip("interlaced.ts", "interlaced=1:ref=4"),
    clip("temporal.mp4", "ref=6:weightp=2:direct=temporal"), clip("flat.ts", "b-pyramid=none:ref=4"),
    clip("disc.ts", "bluray-compat=1:vbv-maxrate=900:vbv-bufsize=900:ref=3"),
  ]

  /// The second range ends before the first begins, so that nothing in a decoder can stand in for what it lacks.
  @Test(arguments: kinds) func copiedFramesAreTheSourcesToTheBit(clip: Clip) throws {
    let cutting = try Cutting(clip)
    let result = try cutting.share([30..<120, 3..<29, 66..<67], to: "cut.mp4")
    let source = try cutting.decodeSource()
    let cut = try Decoded(result.path.text, withAudio: false)
    try #require(cut.numbers == Array(30..<120) + Array(3..<29) + [66])
    let first = try #require(cutting.index.frames.keyframe(after: 29))
    #expect(cut.errors == [] && result.notices == [] && result.copiedFrames > 120 - first, "\(result)")
    #expect(cut.checksums[first - 30..<90] == source.checksums[first...])
    #expect(cut.checksums[90...].count(where: source.checksums.contains) == result.copiedFrames - (120 - first))
    #expect(try conformanceFaults(of: result.path.text) == [])
  }

  /// OpenH264 2.3 decodes the divided macroblocks of B-frames wrongly, so these have none.
  @Test(arguments: ["ref=3", "b-pyramid=none:cabac=0:ref=3"].map { clip("whole.mp4", "partitions=none:" + $0) })
  func openH264DecodesThemToTheBit(clip: Clip) throws {
    let cutting = try Cutting(clip)
    let result = try cutting.cut(10..<120, to: "cut.mp4")
    try #require(result.copiedFrames == 98)
    let luma = try run(words("ffmpeg -v error -i \(clip.path()) -vf extractplanes=y -f rawvideo -")).data
    let copied = (22..<120).map { Data(luma[($0 * 192 * 96)...].prefix(192 * 96)) }
    let player = try ForeignPlayer(result.path.text)
    for start in [0, 12] {
      let planes = try player.lumaPlanes(from: start, trusting: .header)
      #expect(!planes.contains(nil) && copied.indices.filter { !planes.contains(copied[$0]) } == [], "from \(start)")
    }
  }

  @Test(arguments: [false, true]) func referencesFromBeforeTheKeyframeMayStayInTheLists(hasFields: Bool) throws {
    let cutting = try cutting(of: BroadcastStream(hasFields: hasFields))
    let source = try cutting.decodeSource()
    try #require(source.errors == [] && Set(source.checksums).count == BroadcastStream.frameCount)
    let result = try cutting.cut(5..<BroadcastStream.frameCount, to: "cut.mp4")
    let cut = try Decoded(result.path.text, withAudio: false)
    #expect(result.encodedFrames == 10 && result.notices == [], "\(result)")
    #expect(cut.errors == [] && cut.checksums.dropFirst(10) == source.checksums[15...])
    #expect(try conformanceFaults(of: result.path.text) == [])
  }

  @Test func whereTheyAreUsedTheCheckHasAllEncoded() throws {
    let cutting = try cutting(of: BroadcastStream(hasFields: false, reachesPastKeyframes: true))
    let request = cutting.request(5..<BroadcastStream.frameCount, to: "cut.mp4")
    try #require(cutting.estimate(request).copiedFrames > 0)
    let result = try cutting.export(request)
    #expect(result.copiedFrames == 0 && result.notices.first?.contains("its keyframes are open") == true, "\(result)")
  }

  @Test func theCheckLetsANeighbourStandInOnlyForDamage() throws {
    let cutting = try Cutting(Self.kinds[0])
    let request = cutting.request(40..<50, to: "cut.mp4")
    let job = try CutJob(
      [IndexedFile(file: cutting.file, index: cutting.index)], request: request, cancellation: Cancellation())
    let verification = try Verification(SourceFile(cutting.export(request).path), job: job)
    let fault = failure { try verification.checkStandIns(at: [3], of: job.schedule(of: request.composition)) }
    #expect(fault.contains("frame 3 shows a neighbour of the wanted frame"))

    let offset = try probe(Self.kinds[0].path(), "packet=pos")[cutting.index.packet(ofFrame: 43)]
    let damaged = try Cutting(copying: Self.kinds[0], as: "damaged.mp4") { bytes in
      let start = try #require(Int(offset))
      bytes.resetBytes(in: start..<start + 12)
    }
    let result = try damaged.cut(40..<50, mode: .encode)
    #expect(try frameNumbers(in: result.path.text) == [40, 41, 42, 42, 44, 45, 46, 47, 48, 49])
    #expect(result.notices == ["neighbours stand in for 1 damaged frame"])
  }

  private func cutting(of stream: BroadcastStream) throws -> Cutting {
    let folder = try ScratchFolder()
    return try Cutting(path: folder.write(stream.bytes, to: "in.h264"), folder: folder)
  }

  /// What FFmpeg's decoder puts up with, and mentions only when it is asked to.
  private func conformanceFaults(of path: String) throws -> [Substring] {
    let signs = [
      "Frame num gap", "mmco", "Missing reference", "reference picture missing", "exceeds max", "no picture ooo",
    ]
    return try run(words("ffmpeg -nostdin -v debug -threads 1 -i \(path) -f null -")).errors.split(separator: "\n")
      .filter { line in signs.contains { line.contains($0) } }
  }
}
