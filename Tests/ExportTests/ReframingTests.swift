import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing

/// Crop, turn, height and watermark, and the formats that need the picture made anew.
struct ReframingTests {
  static let hdr = Clip(
    "grey-pq.mp4",
    // Ten-bit 573 is 203 cd/m², the white of a page.
    "-f lavfi -i nullsrc=s=192x108:d=0.3,format=yuv420p10le,geq=573:512:512 " + Clip.hevc
      + ":colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc")

  /// The first frame as ffmpeg shows it, after `filter`.
  private func pixels(_ path: String, _ filter: String = "null", as format: String = "rgb24") throws -> [Int] {
    try run(
      ["ffmpeg", "-v", "error", "-i", path]
        + words("-vf \(filter) -sws_flags accurate_rnd+full_chroma_int -frames:v 1 -pix_fmt \(format) -f rawvideo -")
    )
    .data.map(Int.init)
  }

  private func distance(_ one: [Int], _ other: [Int]) -> Double {
    one.count == other.count
      ? Double(zip(one, other).reduce(0) { $0 + abs($1.0 - $1.1) }) / Double(one.count) : .infinity
  }

  private func mark(_ colour: String, size: String = "40x20") throws -> FilePath {
    FilePath(try Clip("mark.png", "-f lavfi -i color=\(colour):s=\(size),format=rgba -frames:v 1").path())
  }

  @Test(
    arguments: [false, true], [(0, "null"), (90, "transpose=clock"), (180, "hflip,vflip"), (270, "transpose=cclock")])
  func theCropIsOfThePictureAsItIsShown(isRotated: Bool, turn: (degrees: Int, filter: String)) throws {
    let cutting = try isRotated ? Cutting(turning: .plain) : Cutting(.plain)
    let result = try cutting.share([0..<3]) {
      $0.crop = PixelRect("80x60+21+7")
      $0.rotation = turn.degrees
    }
    let wanted = try pixels(cutting.file.path.text, "format=gray,crop=80:60:21:7," + turn.filter, as: "gray")
    #expect(try distance(pixels(result.path.text, as: "gray"), wanted) < 2)
    #expect(result.notices == [])
  }

  @Test(arguments: [(false, 90, "transpose=clock"), (true, 90, "transpose=clock"), (true, 270, "transpose=cclock")])
  func aTurnAloneOnlyChangesTheMatrix(isRotated: Bool, degrees: Int, filter: String) throws {
    let cutting = try isRotated ? Cutting(turning: .plain) : Cutting(.plain)
    let result = try cutting.share([0..<48]) { $0.rotation = degrees }
    #expect(result.encodedFrames == 0 && result.notices == [])
    #expect(try pixels(result.path.text, as: "gray") == pixels(cutting.file.path.text, filter, as: "gray"))
  }

  @Test func withoutAMatrixThePixelsAreTurned() throws {
    let cutting = try Cutting(.plain)
    let result = try cutting.share([0..<5], to: "cut.ts") { $0.rotation = 90 }
    #expect(result.notices == ["the whole range is encoded: MPEG-TS cannot store its rotation"])
    #expect(try distance(pixels(result.path.text), pixels(cutting.file.path.text, "transpose=clock")) < 4)
    #expect(
      failure {
        try cutting.export(to: "b.ts") {
          $0.rotation = 90
          $0.mode = .keyframe
        }
      }.hasSuffix("rotation"))
  }

  @Test func aHeightGivesSquarePixelsAndKeepsUntaggedColours() throws {
    let clip = Clip("wide-hd.mp4", "-f lavfi -i color=0x30C040:s=960x720:d=0.1,setsar=4/3 " + Clip.h264)
    let cutting = try Cutting(clip)
    let path = try cutting.share([0..<2]) { $0.height = 90 }.path.text
    #expect(try probe(path, "stream=width,height,sample_aspect_ratio,color_space") == ["160,90,1:1,bt709"])
    #expect(try cutting.share([0..<3]) { $0.height = 720 }.encodedFrames == 0)
  }

  @Test func aCodecWithoutFieldsGetsWholeFrames() throws {
    let cutting = try Cutting(.awkward("interlaced.ts"))
    #expect(try cutting.share([0..<3], to: "cut.webm").notices.contains("the picture is deinterlaced"))
  }

  @Test(arguments: ["mp4", "webm", "gif"])
  func aWatermarkIsBlendedIntoTheCorner(suffix: String) throws {
    let cutting = try Cutting(Clip("blue.mp4", "-f lavfi -i color=0x2040C0:s=192x108:d=0.2 " + Clip.h264))
    let mark = try mark("0xF0802080")
    let path = try cutting.share([0..<3], to: "cut." + suffix) { $0.watermark = mark }.path.text
    let picture = try pixels(path)
    func colour(_ x: Int, _ y: Int) -> [Int] { Array(picture[((y * 192 + x) * 3)...].prefix(3)) }
    for (x, y) in [(153, 89), (186, 102)] { #expect(distance(colour(x, y), [0x88, 0x60, 0x70]) < 5) }
    for (x, y) in [(146, 95), (170, 82), (5, 5)] { #expect(distance(colour(x, y), [0x20, 0x40, 0xC0]) < 5) }
  }

  @Test func anOversizedWatermarkIsShrunk() throws {
    let mark = try mark("white", size: "400x100")
    let cutting = try Cutting(.plain)
    let result = try cutting.share([0..<2]) { $0.watermark = mark }
    #expect(result.notices == ["the watermark is shrunk from 400x100 to fit the picture"])
    #expect(try pixels(result.path.text, "crop=192:40:0:62", as: "gray").allSatisfy { $0 > 245 })
  }

  @Test(arguments: ["mp4", "webm"])
  func hdrStaysHDRAndAWhiteMarkDoesNotGlare(suffix: String) throws {
    let mark = try mark("white")
    let cutting = try Cutting(Self.hdr)
    let result = try cutting.share([0..<3], to: "cut." + suffix) {
      $0.watermark = mark
      $0.height = 72
    }
    #expect(try probe(result.path.text, "stream=pix_fmt,color_transfer") == ["yuv420p10le,smpte2084"])
    #expect(try pixels(result.path.text, as: "yuv420p").prefix(128 * 72).allSatisfy { abs($0 - 573 / 4) <= 2 })
  }

  @Test(arguments: ["gif", "ogv"].filter(Clip.isAvailable))
  func hdrIsToneMappedWhereItCannotBeHeld(suffix: String) throws {
    let cutting = try Cutting(Self.hdr)
    let result = try cutting.share([0..<3], to: "cut." + suffix)
    #expect(result.notices.count { $0.hasPrefix("HDR is tone-mapped") } == 1)
    // Taken for SDR, it would be 148.
    #expect(try pixels(result.path.text).allSatisfy { (215...240).contains($0) })
  }

  /// The codes are sRGB's 70, 80, 180 in BT.2020.
  @Test(arguments: [nil, 32]) func aGIFOfAWideGamutHasItsColoursInSRGB(height: Int?) throws {
    let clip = Clip(
      "wide.mkv",
      "-f lavfi -i nullsrc=d=0.08:s=64x64,format=yuv420p10le,geq=363:672:500,"
        + "setparams=color_primaries=bt2020:color_trc=bt2020-10:colorspace=bt2020nc -c:v ffv1"
        + " -color_primaries bt2020 -color_trc bt2020-10 -colorspace bt2020nc")
    let cutting = try Cutting(clip)
    let result = try cutting.share([0..<2], to: "cut.gif") { $0.height = height }
    #expect(try Swatches(result.path).colour(0, 0.5, 0.5).isNear(SIMD3(70, 80, 180) / 255, within: 0.012))
  }

  @Test func aGIFHasEveryFrameAtItsTimeAndItsOwnColours() throws {
    let cutting = try Cutting(.plain)
    let path = try cutting.share([10..<25, 70..<85], to: "cut.gif").path.text
    let cut = try Decoded(path, withAudio: false)
    #expect(cut.numbers == Array(10..<25) + Array(70..<85))
    #expect(cut.times.enumerated().allSatisfy { abs($1 - Double($0) / 30) < 0.0051 })
    #expect(try probe(path, "packet=duration").compactMap { Int($0) }.reduce(0, +) == 100)
    // The dither alone is 2 levels off. A fixed palette, with its few steps of any one colour, is 18 off.
    let ramp = try Cutting(Clip("ramp.mp4", "-f lavfi -i nullsrc=s=192x108:d=0.1,geq=60+X/2:110:150 " + Clip.h264))
    #expect(try distance(pixels(ramp.share([0..<2], to: "a.gif").path.text), pixels(ramp.file.path.text)) < 3)
  }

  @Test func aFastClipMakesAGIFThatBrowsersPlayAtItsSpeed() throws {
    let cutting = try Cutting(Clip("fast.mp4", Clip.source(rate: "60", seconds: 0.5) + Clip.h264))
    let result = try cutting.share([0..<30], to: "cut.gif")
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(stride(from: 0, to: 30, by: 2)))
    #expect(result.notices == ["15 of 30 frames are left out: GIF shows at most 50 a second"])
    let pausing = Clip.source(rate: "60", seconds: 1, filter: "select='lt(n,4)+gt(n,57)'")
    let paused = try Cutting(Clip("pausing.mp4", pausing + Clip.h264 + " -fps_mode vfr"))
    #expect(try Decoded(paused.share([0..<5], to: "cut.gif").path.text, withAudio: false).numbers == [0, 2, 3, 58])
  }

  @Test func theEstimateRefusesWhatTheExportRefuses() throws {
    let cutting = try Cutting(.plain)
    let silent = try Cutting(Self.hdr)
    let mistakes: [(Cutting, String, (inout ExportOptions) -> Void, String)] = [
      (cutting, "a.mp4", { $0.crop = PixelRect("100x100+0+9") }, "reaches outside the picture, which is 192x108"),
      (cutting, "a.mp4", { $0.height = 16_000 }, "the limit is 16384 a side"),
      (cutting, "a.mp4", { $0.watermark = FilePath("/no/mark.png") }, "/no/mark.png: no such file"),
      (
        cutting, "a.mp4",
        {
          $0.height = 54
          $0.mode = .keyframe
        }, "another height needs encoding"
      ),
      (cutting, "a.gif", { $0.mode = .keyframe }, "a GIF needs encoding"),
      (cutting, "a.wav", { $0.audio = .drop }, "leaves nothing to write"), (silent, "a.m4a", { _ in }, "has no sound"),
    ]
    for (cutting, name, change, cause) in mistakes {
      let request = cutting.request([0..<5], to: name, change)
      let message = failure { try cutting.export(request) }
      #expect(message.contains(cause) && failure { try cutting.estimate(request) } == message, "\(message)")
      #expect(cutting.folder.names == [])
    }
  }
}
