import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

struct ExactnessTests {
  static let short = Clip.source(seconds: 2.5)
  static let kinds: [Clip] =
    Clip.awkward.map(\.clip) + [
      Clip("baseline.mp4", short + Clip.h264 + " -profile:v baseline -c:a libmp3lame"),
      Clip("deep-422.mkv", short + Clip.h264 + " -pix_fmt yuv422p10le -c:a flac"),
      Clip("hevc.ts", short + Clip.hevc + ":open-gop=1:bframes=3:b-adapt=0 -c:a aac"),
      Clip("leading-hevc.mp4", short + Clip.hevc + ":open-gop=0:radl=2:bframes=3:b-adapt=0"),
      Clip("dnxhr.mxf", Clip.source(size: "256x120", seconds: 2.5) + "-c:v dnxhd -profile:v dnxhr_lb -pix_fmt yuv422p"),
      Clip("mjpeg.avi", short + "-c:v mjpeg -q:v 4 -c:a pcm_s16le"),
      Clip("interlaced-mpeg2.mkv", short + "-c:v mpeg2video -flags +ildct+ilme -bf 2 -g 15 -q:v 3 -c:a ac3"),
      Clip(
        "size-change.ts", Clip.source(seconds: 1) + Clip.h264 + " -an",
        Clip.source(size: "288x160", seconds: 1.5) + Clip.h264 + " -an",
        "-f data -i concat:{0}|{1} -c copy -f data -map 0"),
    ]
  /// No copy can resume inside these.
  static let unspliceable = ["intra-refresh.mkv", "mpeg4.avi", "h264.avi", "theora.ogv"]

  @Test(arguments: kinds)
  func seededRangesAreExact(clip: Clip) throws {
    let cutting = try Cutting(clip)
    let source = try cutting.decodeSource()
    let count = cutting.index.frames.frameCount
    var random = SeededGenerator(seed: clip.description.utf8.reduce(0) { $0 + Int($1) })
    let long = Int.random(in: 1..<count / 6, using: &random)..<Int.random(in: count * 5 / 6..<count, using: &random)
    let edge = Int.random(in: 1..<count - 1, using: &random)
    // ffmpeg does not follow a clock that restarts, so it cannot say which sound belongs to a frame.
    let checksAudio = clip.description != "clock-restart.ts"
    try cutting.expectExact(
      cutting.cut(Bool.random(using: &random) ? 0..<edge : edge..<count), source: source, checksAudio: checksAudio)

    let result = try cutting.cut(long)
    try cutting.expectExact(result, source: source, checksAudio: checksAudio)
    if Self.unspliceable.contains(clip.description) {
      #expect(result.notices.first?.hasPrefix("the whole range is encoded: ") == true)
    } else {
      // From the first keyframe on, all is copied but a few reordered frames at the end, or else the GOPs whose invisible
      // pictures can reach past it.
      let looksAhead = cutting.file.video.codec == .vp9
      let limit = looksAhead ? cutting.index.frames.keyframe(atOrBefore: long.upperBound - 4) : long.upperBound - 4
      let keyframe = try #require(cutting.index.frames.keyframe(after: long.lowerBound - 1))
      #expect(result.copiedFrames >= limit - keyframe, "\(result.notices)")
    }
  }

  @Test(arguments: ["plain.mp4", "open-gop-hevc.mp4", "live.webm", "mpeg2.ts"])
  func rangesAtTheExtremesAreExact(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let source = try cutting.decodeSource()
    let keys = cutting.index.frames.keyframes
    var random = SeededGenerator(seed: 7)
    let inside = Int.random(in: keys[1] + 1..<keys[2] - 6, using: &random)
    for frames in [
      0..<1, 119..<120, inside..<inside + 1, inside..<inside + 5, keys[1]..<keys[2], keys[2] - 1..<keys[2] + 1,
    ] {
      try cutting.expectExact(cutting.cut(frames), source: source)
    }
    let whole = try cutting.cut(0..<120)
    try cutting.expectExact(whole, source: source)
    #expect(whole.encodedFrames == 0)
  }

  @Test(
    arguments: [
      ("plain.mp4", "mov", true), ("plain.mp4", "mkv", true), ("plain.mp4", "ts", true), ("plain.mp4", "webm", false),
      ("plain.mp4", "3gp", true), ("variable-rate.mp4", "avi", false), ("variable-rate.mp4", "ogv", false),
      ("late-start.ts", "mp4", true), ("late-start.ts", "mkv", true), ("open-gop-hevc.mp4", "ts", true),
      ("repeated-times.webm", "mp4", true), ("prores.mov", "mkv", true), ("prores.mov", "mp4", false),
    ].filter { Clip.isAvailable($0.1) })
  func theExtensionPicksTheContainer(name: String, suffix: String, copies: Bool) throws {
    let cutting = try Cutting(.awkward(name))
    let result = try cutting.cut(10..<min(100, cutting.index.frames.frameCount - 2), to: "cut." + suffix.uppercased())
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect((result.copiedFrames > 0) == copies)
    let format = ["mkv": "matroska", "ogv": "ogg", "ts": "mpegts"][suffix] ?? suffix
    #expect(try probe(result.path.text, "format=format_name").joined().contains(format))
  }

  @Test(arguments: ["edit-list.mp4", "open-gop-hevc.mp4"])
  func framesThatWereCutAwayAreNotStored(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let flags = try probe(cutting.cut(0..<61).path.text, "packet=flags", "-select_streams v -ignore_editlist 1")
    #expect(flags.count == 61)
  }

  @Test(arguments: ["plain.mp4", "open-gop-hevc.mp4", "mpeg2.ts"])
  func aSeekIntoTheCopiedPartFindsItsHeaders(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let tail = try Decoded(cutting.cut(10..<120, to: "cut.mov").path.text, withAudio: false, seekingTo: 2.49)
    #expect(tail.errors == [])
    #expect(try tail.checksums == Array(cutting.decodeSource().checksums[85...]))
  }

  @Test func theFirstCopiedKeyframeBringsItsOwnHeaders() throws {
    let cutting = try Cutting(.plain)
    let stream = cutting.folder.file("stream.h264")
    let path = try cutting.cut(10..<110).path.text
    // With its lengths replaced by start codes, and nothing taken from the container's header.
    var rest = try run(["ffmpeg", "-v", "error", "-i", path] + words("-map 0:v -c copy -f data -")).data[...]
    var units = Data()
    while !rest.isEmpty {
      let length = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
      units += [0, 0, 0, 1] + rest.dropFirst(4).prefix(length)
      rest = rest.dropFirst(4 + length)
    }
    try units.write(to: URL(fileURLWithPath: stream))
    #expect(try Decoded(stream, withAudio: false).numbers == Array(10..<110))
  }

  @Test func aSplicedFileCanBeSplicedAgain() throws {
    let first = try Cutting(.plain)
    let second = try Cutting(path: first.cut(10..<110).path.text)
    let result = try second.cut(3..<99)
    try second.expectExact(result, source: second.decodeSource())
    #expect(result.copiedFrames > 80)
  }

  @Test(
    arguments: ["plain.mp4", "open-gop-hevc.mp4", "mpeg2.ts", "mpeg4.avi", "av1.mkv", "theora.ogv"].filter(
      Clip.isAvailable))
  func keyframeModeWidensTheRangeAndOnlyCopies(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let result = try cutting.cut(33..<70, mode: .keyframe)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(result.encodedFrames == 0)
    #expect(result.ranges[0].frames.lowerBound == cutting.index.frames.keyframe(atOrBefore: 33))
    #expect((70..<97).contains(result.ranges[0].frames.upperBound))
  }

  @Test func keyframeModeDoesNotUncoverWhatAnEditListHides() throws {
    let cutting = try Cutting(.awkward("edit-list.mp4"))
    let result = try cutting.cut(5..<50, mode: .keyframe)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(result.notices == ["18 frames are encoded: they depend on frames that the source hides"])
  }

  @Test func keyframeModeRefusesWhatItCannotCopy() throws {
    let cutting = try Cutting(.plain)
    #expect(
      failure { try cutting.cut(33..<70, to: "a.webm", mode: .keyframe) }.hasSuffix(
        "a.webm: the video cannot be copied: WebM cannot hold H.264"))
  }

  @Test(arguments: ["plain.mp4", "open-gop-hevc.mp4", "vp8.webm", "mpeg2.ts", "prores.mov"])
  func encodeModeCopiesNothingAndKeepsTheCodec(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let result = try cutting.cut(20..<60, mode: .encode)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(result.copiedFrames == 0 && result.notices.filter { !$0.hasPrefix("audio track 1 (Vorbis)") } == [])
  }

  @Test(arguments: ["mp4", "mkv"])
  func typedEdgesInsideHeldFramesKeepTheRestOfTheirTime(suffix: String) throws {
    let cutting = try Cutting(.awkward("variable-rate.mp4"))
    var request = cutting.request(0..<1, to: "cut." + suffix)
    request.composition = Composition([
      try cutting.index.frames.selection(
        from: .time(Time(seconds: 1.3)), to: .time(Time(seconds: 3.2)))
    ])
    let result = try cutting.export(request)
    let cut = try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(cut.numbers == [36, 45, 54, 63, 72, 81, 90])
    #expect(abs(cut.times[1] - 0.2) < 0.002)
    #expect(try abs((Double(probe(result.path.text, "format=duration")[0]) ?? 0) - 1.9) < 0.05)
  }

  @Test func onePictureIsHeldForAsLongAsItsAudio() throws {
    let cutting = try Cutting(Clip("one-picture.mp4", Clip.source(filter: "trim=end_frame=1") + Clip.h264))
    var request = cutting.request(0..<1, to: "cut.mp4")
    request.composition = Composition([
      try cutting.index.frames.selection(from: .time(Time(seconds: 1)), to: .time(Time(seconds: 3)))
    ])
    let result = try cutting.export(request)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(try probe(result.path.text, "stream=duration") == ["2.000000", "2.000000"])
  }

  @Test func aLosslessSourceStaysLossless() throws {
    let cutting = try Cutting(Clip("ffv1.mkv", Clip.source(seconds: 1) + "-c:v ffv1 -g 12 -pix_fmt bgr0 -an"))
    let source = try cutting.decodeSource()
    let cut = try cutting.expectExact(cutting.cut(5..<28), source: source)
    #expect(cut.checksums == Array(source.checksums[5..<28]))
  }

  @Test(.enabled(if: Clip.hasTheora)) func identicalFramesSurviveTheora() throws {
    let cutting = try Cutting(
      Clip("frozen.mp4", Clip.source(seconds: 1, filter: "trim=end_frame=1,loop=29:1,setpts=N/30/TB") + Clip.h264))
    try cutting.expectExact(cutting.cut(2..<28, to: "cut.ogv"), source: cutting.decodeSource())
  }

  @Test func invisibleVP8FramesAreCopiedWithTheirGOP() throws {
    let folder = try ScratchFolder()
    let options =
      "-an -c:v libvpx -g 48 -b:v 200k -cpu-used 4 -auto-alt-ref 1 -lag-in-frames 16 -arnr-maxframes 5 -passlogfile \(folder.file("log"))"
    for pass in [1, 2] {
      try run(
        words("ffmpeg -v error -y " + Clip.source(filter: "noise=alls=12:allf=t") + options + " -pass \(pass)") + [
          folder.file("in.webm")
        ])
    }
    let cutting = try Cutting(path: folder.file("in.webm"))
    try #require(cutting.index.packets.dropFirst(50).contains { $0.isAuxiliary })
    let result = try cutting.cut(10..<120)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect(result.copiedFrames >= 72)
  }

  @Test(arguments: ["late-start.ts", "ntsc.mkv"])
  func aDamagedRecordingIsCutWithWhatItHas(name: String) throws {
    let cutting = try Cutting(copying: .awkward(name), as: name) { bytes in
      bytes.resetBytes(in: bytes.count / 2..<bytes.count / 2 + 3000)
      bytes.removeLast(bytes.count / 10)
    }
    let count = cutting.index.frames.frameCount
    let result = try cutting.cut(5..<count)
    let cut = try Decoded(result.path.text)
    #expect(Array(cut.numbers.prefix(30)) == Array(5..<35))
    #expect(cut.numbers.contains(100))
    #expect(try probe(result.path.text, "packet=pts", "-select_streams v").count == count - 5)
  }
}
