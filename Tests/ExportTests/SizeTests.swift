import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

/// Size limits, and estimates of size.
struct SizeTests {
  static let grainy = Clip(
    "grainy.mp4", Clip.source(size: "384x216", seconds: 2, filter: "noise=alls=25:allf=t") + Clip.h264)

  @Test(arguments: [
    ("mp4", 30_000), ("webm", 60_000), ("ts", 90_000), ("avi", 80_000), ("gif", 400_000),
    ("m4a", 11_000), ("opus", 9000),
  ])
  func aLimitIsFilledButNotPassed(suffix: String, limit: Int) throws {
    let cutting = try Cutting(Self.grainy)
    let request = cutting.request([0..<25, 30..<60], to: "cut." + suffix) { $0.byteLimit = limit }
    let result = try cutting.export(request)
    #expect(try (limit * 85 / 100...limit).contains(result.bytes))
    guard result.encodedFrames > 0 else { return }
    // Under a limit the estimate's bytes are only its aim. What it has to guess is the resolution, within two steps.
    let guessed = try #require(cutting.estimate(request).size).height
    let height = try MediaFile(result.path).firstFrame.displaySize.height
    #expect((0.5...2).contains(Double(guessed) / Double(height)), "guessed \(guessed) for \(height)")
    let cut = try Decoded(result.path.text, withAudio: suffix != "gif")
    #expect(cut.errors == [] && cut.numbers == Array(0..<25) + Array(30..<60))
    guard suffix != "gif", limit > 50_000 else { return }
    #expect(try abs(cutting.decodeSource().audioOffset(of: cut, at: 1.2, due: 1.2 + 1 / 6.0) ?? 1) < 0.01)
  }

  @Test func whatFitsIsCopiedAndOneByteLessIsNot() throws {
    let cutting = try Cutting(.plain)
    let bytes = try cutting.cut(0..<120).bytes
    #expect(try cutting.export { $0.byteLimit = bytes }.encodedFrames == 0)
    let result = try cutting.export { $0.byteLimit = bytes - 1 }
    #expect(try result.copiedFrames == 0 && (bytes * 85 / 100..<bytes).contains(result.bytes))
  }

  @Test(arguments: ["mkv", "gif", "opus"]) func whatFitsIsWrittenHoweverWrongItsEstimate(suffix: String) throws {
    let cutting = try Cutting(
      Clip("slide.mkv", "-f lavfi -i smptebars=s=192x108:r=30:d=4 -f lavfi -i anullsrc=d=4 -c:a flac " + Clip.h264))
    let plain = try cutting.export(cutting.request([0..<24, 48..<120], to: "out." + suffix))
    let limit = try plain.bytes + 100
    let limited = try cutting.export(cutting.request([0..<24, 48..<120], to: "out." + suffix) { $0.byteLimit = limit })
    #expect(limited.copiedFrames == plain.copiedFrames && limited.notices == plain.notices)
  }

  @Test func theResolutionFallsOnlyWhenTheLimitIsTight() throws {
    let cutting = try Cutting(Clip("sharp.mp4", Clip.source(size: "960x540", seconds: 1) + Clip.h264 + " -an"))
    func height(_ limit: Int, asked: Int? = nil) throws -> Int {
      try MediaFile(
        cutting.export {
          $0.byteLimit = limit
          $0.height = asked
        }.path
      ).firstFrame.size.height
    }
    #expect(try height(150_000) == 540 && height(20_000) <= 270 && height(20_000, asked: 400) == 400)
  }

  @Test func audioGetsWhatAStillPictureDoesNotNeed() throws {
    let still = "-f lavfi -i smptebars=s=192x108:r=10:d=6 -f lavfi -i anoisesrc=d=6:c=pink:seed=3 -b:a 160k "
    let cutting = try Cutting(Clip("talk.mp4", still + Clip.h264))
    let result = try cutting.export { $0.byteLimit = 90_000 }
    #expect(try (76_500...90_000).contains(result.bytes))
    #expect(try Int(probe(result.path.text, "stream=bit_rate", "-select_streams a")[0]) ?? 0 > 70_000)
  }

  /// Captions make the frames look costly, and stay as large at any quality.
  @Test func aBlackPictureWithCaptionsMeetsItsLimits() throws {
    let black = Clip("black.h264", "-f lavfi -i color=s=192x108:d=3 -bf 0 -bsf:v h264_metadata=aud=insert " + Clip.h264)
    let folder = try ScratchFolder()
    let delimiter = Data([0, 0, 0, 1, 9])
    let text: [UInt8] =
      [0xB5, 0, 0x31] + Array("GA94".utf8) + [3, 0x5F, 0xFF] + repeatElement([0xFC, 0x80, 0x80], count: 31).joined() + [
        0xFF
      ]
    let extras = Data([0, 0, 1, 6, 4, UInt8(text.count)] + text + [0x80])
    let units = try contents(of: black.path()).split(separator: delimiter)
    try Data(units.flatMap { delimiter + $0.prefix(1) + extras + $0.dropFirst() }).write(
      to: URL(fileURLWithPath: folder.file("in.h264")))
    try run(
      ["ffmpeg", "-v", "error", "-i", folder.file("in.h264")] + words("-f lavfi -i anoisesrc=d=3:seed=3 -c:v copy") + [
        folder.file("in.mp4")
      ])
    let cutting = try Cutting(path: folder.file("in.mp4"), folder: folder)
    try #require(cutting.file.firstFrame.hasCaptions)
    let message = failure { try cutting.export { $0.byteLimit = 1000 } }
    let smallest = try #require(message.firstMatch(of: /(\d+)kB$/).flatMap { Int($0.1) }) * 1000
    for limit in [smallest, 28_000] {
      let result = try cutting.export { $0.byteLimit = limit }
      #expect(
        try (limit * 85 / 100...limit).contains(result.bytes)
          && result.notices.contains("not kept: the closed captions"))
    }
  }

  @Test func hdrStaysHDRUnderALimit() throws {
    let tags = ":colorprim=bt2020:transfer=arib-std-b67:colormatrix=bt2020nc -pix_fmt yuv420p10le -an"
    let cutting = try Cutting(Clip("hlg.mp4", Clip.source(seconds: 1) + Clip.hevc + tags))
    let result = try cutting.export { $0.byteLimit = 11_000 }
    #expect(try (9350...11_000).contains(result.bytes))
    #expect(
      try probe(result.path.text, "stream=codec_name,pix_fmt,color_transfer") == ["hevc,yuv420p10le,arib-std-b67"])
  }

  @Test func aLongFilmIsSampledFirst() throws {
    let cutting = try Cutting(.plain)
    let result = try cutting.export(
      cutting.request(Array(repeating: 0..<120, count: 9)) {
        $0.byteLimit = 300_000
        $0.audio = .drop
      })
    #expect(try result.encodedFrames == 1080 && (255_000...300_000).contains(result.bytes))
  }

  @Test(arguments: ["mp4", "webm", "ts", "avi", "ogv", "gif", "m4a", "opus", "wav"].filter(Clip.isAvailable))
  func theSmallestLimitThatARefusalNamesWorks(suffix: String) throws {
    // Flashing blocks stay costly however far they are shrunk.
    let flashes = "scale=16:9,noise=alls=100:allf=t,scale=192:108:flags=neighbor"
    let cutting = try Cutting(Clip("flashes.mp4", Clip.source(seconds: 2, filter: flashes) + Clip.h264))
    var request = cutting.request([0..<60], to: "cut." + suffix) { $0.byteLimit = 2000 }
    for message in Set([failure { try cutting.export(request) }, failure { try cutting.estimate(request) }]) {
      let named = try #require(message.firstMatch(of: /fit 2kB; the smallest possible limit is (\d+)kB$/), "\(message)")
      let limit = try #require(Int(named.1)) * 1000
      request.options.byteLimit = limit
      #expect(try cutting.export(request).bytes <= limit && cutting.estimate(request).bytes <= limit)
    }
  }

  @Test func separateFilesAreRefusedByTheLongest() throws {
    let cutting = try Cutting(.plain)
    let request = cutting.request([0..<10, 10..<120, 5..<30], to: "a.mp4") {
      $0.isSeparate = true
      $0.byteLimit = 900
    }
    #expect(failure { try cutting.export(request) }.contains("a-2.mp4: cannot be made to fit 0.9kB"))
    #expect(cutting.folder.names == [])
  }

  @Test(arguments: ["mp4", "mkv", "ts", "m4a", "wav"])
  func theEstimateOfACopyIsClose(suffix: String) throws {
    let cutting = try Cutting(.plain)
    let request = cutting.request([0..<48, 72..<120], to: "cut." + suffix)
    #expect(try abs(Double(cutting.estimate(request).bytes) / Double(cutting.export(request).bytes) - 1) < 0.04)
  }

  /// A recorder with a fixed rate pads a still picture, and one that is starved hides how busy its picture is.
  @Test(arguments: [
    ("smptebars=s=192x108:d=4 -c:v libx264 -b:v 1M -minrate 1M -maxrate 1M -bufsize 1M -nal-hrd cbr", "mp4"),
    ("smptebars=s=192x108:d=4 -c:v mpeg2video -q:v 1 -g 2", "webm"), ("smptebars=s=192x108:d=4 -c:v mjpeg", "gif"),
    ("mandelbrot=s=192x108,trim=0:4 -c:v libx264 -crf 40", "mp4"),
    ("testsrc2=s=192x108:d=0.8,tpad=start=80:start_mode=clone -c:v libx264", "mp4"),
  ])
  func samplesTellTheSizeWhateverTheSourceSpends(source: String, suffix: String) throws {
    let cutting = try Cutting(Clip("spending.mkv", "-f lavfi -i \(source) -pix_fmt yuv420p -strict -1"))
    let request = cutting.request([2..<98], to: "cut." + suffix) { $0.mode = .encode }
    let estimate = try estimateCut(
      of: [IndexedFile(file: cutting.file, index: cutting.index)], request: request, encodingSamples: true,
      cancellation: Cancellation())
    let share = try Double(estimate.bytes) / Double(cutting.export(request).bytes)
    #expect((0.6...1.7).contains(share), "\(share)")
  }

  /// Encoders that are far from the usual in cost and slope, and some that have only coarse steps.
  @Test func theSearchLandsForAnyEncoder() throws {
    let cutting = try Cutting(Self.grainy)
    let request = cutting.request([0..<60]) { $0.audio = .drop }
    let job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    let plan = try job.plan(request.composition)
    let budget = try SizeBudget(job, composition: plan.composition, plain: Forecast(job, plan: plan), limit: 100_000)
    var random = SeededGenerator(seed: 5)
    var passes = 0
    for _ in 0..<500 {
      let cost = exp(Double.random(in: -1...3, using: &random))
      let slope = Double.random(in: 0.06...0.2, using: &random)
      let step = Bool.random(using: &random) ? 0.01 : 0.2 / slope
      var search = SizeSearch(budget)
      var kept = 0
      while let compression = search.nextPass() {
        let level = (compression.level / step).rounded() * step
        let bytes = Int(cost * 20 * pow(compression.size.area, 0.75) * exp((23 - level) * slope)) + 2000
        if search.learn(bytes: bytes, payload: bytes - 2000) { kept = bytes }
        passes += 1
      }
      try #require((85_000...100_000).contains(kept), "cost \(cost), slope \(slope), step \(step)")
    }
    #expect(passes < 500 * 4)
  }
}
