import EditModel
import Media
import Support
import TestSupport
import Testing

@testable import Export

struct PieceEncodingTests {
  private static let clip = Clip("long.mp4", Clip.source(size: "96x40", seconds: 19) + Clip.h264 + " -g 100 -an")

  @Test(arguments: ["mp4", "webm"]) func severalEncodersGiveEveryFrameAndNoMoreKeyframes(suffix: String) throws {
    let cutting = try Cutting(Self.clip)
    let request = cutting.request([7..<300, 330..<570], to: "cut." + suffix) { $0.mode = .encode }
    var job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    job.encodersAtOnce = 3
    let result = try Exporter(job, request: request).draft { _ in }.publish()
    #expect(try frameNumbers(in: result.path.text) == Array(7..<300) + Array(330..<570))
    let keyframes = try VideoIndex(scanning: MediaFile(result.path)).frames.keyframes
    #expect(keyframes.contains(240) && keyframes.count <= 6, "\(keyframes)")
  }
}
