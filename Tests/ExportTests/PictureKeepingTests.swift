import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

/// Encoding changes only what it must, in any container, and also where the picture changes midway.
struct PictureKeepingTests {
  static let short = Clip.source(seconds: 2)
  static let brief = Clip.source(size: "320x180", seconds: 0.2)
  static let mpeg = " -bf 2 -g 12 -q:v 3 -an"

  @Test(arguments: [
    (Clip("mpeg1.mpg", short + "-c:v mpeg1video" + mpeg), "mpeg"),
    (Clip("dvd.vob", short + "-c:v mpeg2video" + mpeg), "mpeg"), (Clip("h264.flv", short + Clip.h264 + " -an"), "flv"),
    (Clip("spark.flv", short + "-c:v flv -q:v 3 -an"), "flv"),
    (Clip("wmv8.wmv", short + "-c:v wmv2 -q:v 3 -an"), "asf"),
    (Clip("old.asf", short + "-q:v 3 -an"), "asf"), (Clip("long-gop.mxf", short + "-c:v mpeg2video" + mpeg), "mxf"),
    (Clip("h264.nut", short + Clip.h264 + " -an"), "nut"),
    (Clip("camcorder.m2ts", short + Clip.h264 + " -an"), "mpegts"),
    (Clip("tape.dv", Clip.source(size: "720x576", rate: "25", seconds: 0.8) + "-an"), "dv"),
  ])
  func aFileIsCutIntoItsOwnContainer(clip: Clip, format: String) throws {
    let cutting = try Cutting(clip)
    let result = try cutting.cut(7..<cutting.index.frames.frameCount - 3)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(result.path.fileExtension == cutting.file.path.fileExtension && result.copiedFrames > result.encodedFrames)
    #expect(try probe(result.path.text, "format=format_name") == [format])
    guard result.path.fileExtension == "m2ts" else { return }
    let bytes = try contents(of: result.path.text)
    #expect(stride(from: 4, to: bytes.count, by: 192).allSatisfy { bytes[$0] == 0x47 })
  }

  @Test func reorderedH264InMXFComesOutInOrder() throws {
    let cutting = try Cutting(Clip("h264.mxf", Self.short + Clip.h264 + " -an"))
    let result = try cutting.cut(7..<50)
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(7..<50))
  }

  @Test(arguments: [
    ("baseline.mp4", Clip.h264 + " -profile:v baseline"), ("main.mp4", Clip.h264 + " -profile:v main"),
    ("deep.mkv", Clip.h264 + " -pix_fmt yuv422p10le"), ("rgb.mkv", "-c:v libx264rgb -preset veryfast"),
    ("hev1.mp4", Clip.hevc), ("xvid.avi", "-c:v mpeg4 -vtag XVID"), ("proxy.mov", "-c:v prores_ks -profile:v 0"),
    ("hq.mov", "-c:v prores_ks -profile:v 3"), ("sq.mov", "-c:v dnxhd -profile:v dnxhr_sq -pix_fmt yuv422p"),
    ("photo.avi", "-c:v mjpeg"), ("rgb-ffv1.mkv", "-c:v ffv1 -pix_fmt bgr0"), ("ut.avi", "-c:v utvideo"),
  ])
  func aCropKeepsTheCodecItsProfileAndItsTag(name: String, encoder: String) throws {
    let cutting = try Cutting(Clip(name, Self.brief + encoder + " -an"))
    let result = try cutting.export { $0.crop = PixelRect("288x160+0+0") }
    let facts = "stream=codec_name,profile,codec_tag_string,pix_fmt"
    #expect(try probe(result.path.text, facts) == probe(cutting.file.path.text, facts))
    #expect(result.notices == [])
  }

  @Test(arguments: [
    ("dnxhr.mxf", brief + "-c:v dnxhd -profile:v dnxhr_lb -pix_fmt yuv422p -an", "AVdh"),
    ("pal.dv", Clip.source(size: "720x576", rate: "25", seconds: 0.2) + "-an", "dvcp"),
  ])
  func aCopyIntoMOVGetsTheTagOfItsProfile(name: String, recipe: String, tag: String) throws {
    let cutting = try Cutting(Clip(name, recipe))
    let result = try cutting.cut(1..<4, to: "cut.mov")
    #expect(try probe(result.path.text, "stream=codec_tag_string", "-select_streams v").first?.prefix(4) == tag[...])
  }

  static let halfClear = "-f lavfi -i color=red:s=64x36:r=10:d=1,format=rgba,geq=r=255:g=0:b=0:a='255*gte(X,32)' "

  /// At the left and at the right of every frame.
  private func alpha(of path: FilePath) throws -> Set<[Bool]> {
    let decoder = path.fileExtension == "webm" ? words("-c:v libvpx-vp9") : []
    let levels = try run(
      ["ffmpeg", "-v", "error"] + decoder + ["-i", path.text]
        + words("-vf format=rgba,alphaextract,scale=8:1:flags=area -pix_fmt gray -f rawvideo -")
    ).data
    return Set(stride(from: 0, to: levels.count, by: 8).map { [levels[$0] < 3, levels[$0 + 7] > 252] })
  }

  @Test(arguments: [
    ("prores.mov", "-c:v prores_ks -profile:v 4 -pix_fmt yuva444p10le"), ("animation.mov", "-c:v qtrle -g 4"),
    ("png.mov", "-c:v png"), ("ffv1.mkv", "-c:v ffv1 -pix_fmt yuva420p"),
    ("vp9.webm", "-c:v libvpx-vp9 -g 4 -pix_fmt yuva420p"),
  ])
  func transparencyIsKeptOrNamed(name: String, encoder: String) throws {
    let cutting = try Cutting(Clip(name, Self.halfClear + encoder))
    for result in [try cutting.cut(1..<9), try cutting.export { $0.crop = PixelRect("48x32+8+0") }] {
      #expect(try alpha(of: result.path) == [[true, true]] && !result.notices.contains { $0.contains("not kept") })
    }
    #expect(try alpha(of: cutting.cut(1..<9, to: "cut.webm").path) == [[true, true]])
    for name in ["cut.mp4", "cut.gif"] {
      #expect(try cutting.cut(1..<9, to: name).notices.contains("not kept: transparency"), "\(name)")
    }
  }

  static let turning = Clip(
    "turning.ts", Clip.source(seconds: 1) + Clip.h264 + " -an",
    Clip.source(size: "108x192", seconds: 1) + Clip.h264 + " -an", "-f data -i concat:{0}|{1} -c copy -f data -map 0")

  @Test(arguments: [("cut.mp4", nil, 192), ("cut.mkv", 96, 96), ("cut.gif", nil, 192)] as [(String, Int?, Int)])
  func aRangeAfterAChangeOfSizeHasTheNewShape(name: String, height: Int?, expected: Int) throws {
    let cutting = try Cutting(Self.turning)
    let result = try cutting.share([33..<58], to: name) { $0.height = height }
    #expect(try probe(result.path.text, "stream=width,height") == ["\(expected * 9 / 16),\(expected)"])
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(3..<28))
  }

  @Test(arguments: ["cut.mp4", "cut.gif"]) func aRangeAcrossAChangeOfShapeGetsBars(name: String) throws {
    let cutting = try Cutting(Self.turning)
    let result = try cutting.export(cutting.request([25..<35], to: name) { $0.height = 54 })
    #expect(result.notices.contains { $0.hasSuffix("fitted between bars") })
    let row = "-vf select=eq(n\\,9),format=gray,crop=iw:1:0:4 -frames:v 1 -f rawvideo -"
    let lit = try run(["ffmpeg", "-v", "error", "-i", result.path.text] + words(row)).data.map { $0 > 20 }
    // 9:16 at a height of 54 is 30 of the 96 pixels.
    #expect(!lit[..<30].contains(true) && !lit[66...].contains(true) && lit[34..<62].count { $0 } > 14)
  }

  @Test(arguments: ["cut.mpg", "cut.wmv"]) func aCodecWithOneSizeKeepsEveryFrameOfAChangingSource(name: String) throws {
    let cutting = try Cutting(Self.turning)
    let result = try cutting.cut(25..<35, to: name)
    let cut = try Decoded(result.path.text, withAudio: false)
    #expect(cut.errors == [] && cut.numbers.count == 10 && result.notices.contains { $0.hasSuffix("between bars") })
  }

  @Test func aRangeAfterAChangeOfPixelAspectHasTheNewOne() throws {
    let parts = ["1", "4/3"].map { Clip.source(seconds: 1, filter: "setsar=" + $0) + "-c:v mpeg2video" + Self.mpeg }
    let cutting = try Cutting(Clip("widening.ts", steps: parts + ["-f data -i concat:{0}|{1} -c copy -f data -map 0"]))
    let wide = try FrameDecoder(cutting.file, index: cutting.index).frame(50).traits.aspect
    try #require(wide > 2)
    for name in ["cut.mkv", "cut.mp4"] {
      #expect(try abs(MediaFile(cutting.cut(33..<58, to: name).path).firstFrame.traits.aspect - wide) < 0.02)
    }
  }
}
