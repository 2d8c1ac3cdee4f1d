import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

/// Cuts as programs other than trimline meet them.
struct OtherReadersTests {
  static let source = Clip.source(seconds: 3)
  static let hevc = Clip.hevc.replacingOccurrences(of: "ultrafast", with: "veryfast")
  /// OpenH264 and libde265 lose reordered frames even in files that were never cut, so theirs have none.
  static let kinds = [
    Clip("no-b-frames.mp4", source + Clip.h264 + " -bf 0 -an"),
    Clip("hvc1.mp4", source + hevc + ":bframes=0 -tag:v hvc1 -an"),
    Clip("broadcast-hevc.ts", source + hevc + ":bframes=0:open-gop=0 -an"),
    Clip("look-ahead-av1.mp4", source + "-c:v libaom-av1 -cpu-used 8 -g 24 -keyint_min 24 -crf 30 -an"),
  ]
  static let ranges = [10..<57, 60..<90]
  static let kept: [Int?] = ranges.flatMap(Array.init)

  /// Two recordings in one stream, whose parameter sets differ but have the same ids.
  static func changing(_ encoder: String, second: String) -> Clip {
    Clip(
      "changing.ts", Clip.source(seconds: 1.6) + encoder + " -an",
      Clip.source(seconds: 3, filter: "trim=start_frame=48") + encoder + second + " -an",
      "-f data -i concat:{0}|{1} -c copy -f data -map 0")
  }

  @Test(arguments: kinds + [changing(Clip.h264 + " -profile:v baseline", second: " -crf 30 -refs 3")])
  func otherDecodersSeekToEveryKeyframe(clip: Clip) throws {
    let cutting = try Cutting(clip)
    let result = try cutting.export(cutting.request(Self.ranges, to: "cut.mp4"))
    try #require(result.copiedFrames > 35 && result.encodedFrames > 20 && result.notices == [], "\(result)")
    let player = try ForeignPlayer(result.path.text)
    try #require(player.keyframes.count >= 4)
    for keyframe in player.keyframes {
      for trust in ForeignPlayer.Trust.allCases {
        let shown = try player.frames(from: keyframe, trusting: trust)
        #expect(shown == Array(Self.kept[keyframe...]), "from \(keyframe), trusting the \(trust)")
      }
    }
  }

  @Test(
    arguments: [
      Clip.plain, Clip("reordered.mp4", source + hevc + " -tag:v hvc1 -an"),
      changing(hevc, second: ":sao=0:cbqpoffs=3"), changing(Clip.h264, second: " -crf 30"),
    ],
    ["mp4", "mkv"])
  func aCutSurvivesRemuxingAndNeedsOnlyItsHeader(clip: Clip, suffix: String) throws {
    let cutting = try Cutting(clip)
    let result = try cutting.export(cutting.request(Self.ranges, to: "cut." + suffix))
    let cut = try Decoded(result.path.text, withAudio: false)
    try #require(cut.numbers == Self.kept && result.copiedFrames > 35, "\(result)")
    let sets = cutting.file.video.codec == .hevc ? "32-34" : "7-8"
    for (name, options) in [("copy.ts", ""), ("bare.mp4", "-bsf:v filter_units=remove_types=" + sets)] {
      let copy = cutting.folder.file(name)
      try run(["ffmpeg", "-v", "error", "-i", result.path.text] + words("-an -c copy \(options)") + [copy])
      #expect(try Decoded(copy, withAudio: false).checksums == cut.checksums, "\(name)")
    }
    guard suffix == "mp4", cutting.file.video.codec == .hevc else { return }
    #expect(try probe(result.path.text, "stream=codec_tag_string") == ["hvc1"])
  }

  /// Firefox replaces its decoder wherever they differ, and can fail if a seek comes just then.
  @Test(arguments: ["", " -x264-params cqm=jvt -flags +ildct"])
  func everyKeyframeOfH264RepeatsTheSetsOfTheHeader(options: String) throws {
    let cutting = try Cutting(Clip("sets.mp4", Self.source + Clip.h264 + options + " -refs 6 -an"))
    let player = try ForeignPlayer(cutting.export(cutting.request(Self.ranges, to: "cut.mp4")).path.text)
    let listed = try player.headerSets()
    #expect(listed.count == 4 && player.keyframes.count >= 4)
    #expect(player.keyframes.allSatisfy { player.sets(ofPacket: $0) == listed })
  }

  /// Turns the nth unit that begins with `header` into one of an unspecified type, which decoders pass over.
  @Test(
    arguments: [
      (header: [0x68], nth: 1, fault: "the track's header lacks what frame 0 needs"),
      (header: [0x67, 0x64], nth: 4, fault: "a seek to frame 62 would find the wrong headers"),
    ] as [(header: [UInt8], nth: Int, fault: String)])
  func aCutThatOnlyFFmpegCouldPlayIsNotHandedOver(header: [UInt8], nth: Int, fault: String) throws {
    let cutting = try Cutting(Self.kinds[0])
    let request = cutting.request(10..<88, to: "cut.mp4")
    let job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    let exporter = try Exporter(job, request: request)
    exporter.willVerify = { descriptor, plan in
      guard plan.isSpliced else { return }
      let bytes = try Array(contents(of: "/proc/self/fd/\(descriptor)"))
      let record = try #require(bytes.firstRange(of: Array("avcC".utf8))).upperBound
      // A set is short, and follows its length.
      let units = bytes.indices[record...].filter {
        bytes[$0 - 2] == 0 && (4..<40).contains(bytes[$0 - 1]) && bytes[$0...].starts(with: header)
      }
      #expect(pwrite(descriptor, [24] as [UInt8], 1, units[nth]) == 1)
    }
    let result = try exporter.draft { _ in }.publish()
    #expect(result.copiedFrames == 0 && result.notices.first?.contains(fault) == true, "\(result.notices)")
  }

  @Test func moreSetsThanThereAreIdsAreLeftToTheStream() throws {
    let parts = (0..<18).map {
      Clip.source(seconds: 1.2, filter: "trim=start_frame=\(2 * $0):end_frame=\(2 * $0 + 2)") + Clip.hevc
        + ":cbqpoffs=\($0 - 9) -an"
    }
    let joining = "-f data -i concat:\(parts.indices.map { "{\($0)}" }.joined(separator: "|")) -c copy -f data -map 0"
    let cutting = try Cutting(Clip("restless.ts", steps: parts + [joining]))
    let result = try cutting.cut(1..<36, to: "cut.mp4")
    #expect(result.copiedFrames == 34 && result.notices.count == 1 && result.notices[0].contains("Apple"), "\(result)")
    #expect(try probe(result.path.text, "stream=codec_tag_string") == ["hev1"])
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(1..<36))
  }

  @Test(arguments: 0..<20) func renumberingASliceAndBackChangesNothing(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    // Mostly zeros and small bytes, which emulation prevention has to deal with.
    let payload = (0..<60).map { _ in [0, 0, 0, 1, 3, 0x80].randomElement(using: &random) ?? UInt8(0) }
    var unit: [UInt8] = [0x41, 0xE0]
    for byte in payload + [0x80] { unit += unit.suffix(2) == [0, 0] && byte <= 3 ? [3, byte] : [byte] }
    let moved = try #require(Slice(unit, syntax: .h264)).unit(withPictureSet: 15 + seed % 16)
    #expect(![0, 1, 2].contains { moved.firstRange(of: [0, 0, $0]) != nil })
    let slice = try #require(Slice(moved, syntax: .h264))
    #expect(slice.pictureSetID == 15 + seed % 16 && slice.unit(withPictureSet: 0) == unit)
  }

  @Test func whatFewPlayersTakeInMP4IsConvertedUnlessItCameInOne() throws {
    let broadcast = try Cutting(.awkward("mpeg2.ts"))
    #expect(
      try broadcast.cut(10..<40, to: "a.mp4").notices.filter { !$0.hasPrefix("audio") } == [
        "the whole range is encoded: few players take MPEG-2 in MP4", "the video is converted to H.264",
      ])
    let copy = try broadcast.cut(10..<80, to: "b.mp4", mode: .keyframe)
    #expect(copy.encodedFrames == 0 && copy.notices.first == "few players take MPEG-2 in MP4")
    #expect(try Cutting(path: copy.path.text).cut(5..<60).copiedFrames > 30)
  }

  @Test(arguments: [("mp4", nil), ("mkv", 20_000), ("ts", nil)] as [(String, Int?)])
  func withoutX264TheNextBestEncoderIsNamed(suffix: String, limit: Int?) throws {
    let cutting = try Cutting(Self.kinds[0])
    let request = cutting.request([10..<50], to: "cut." + suffix) { $0.byteLimit = limit }
    var job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    job.isInstalled = { $0.isInstalled && !$0.name.hasPrefix("libx26") }
    let result = try Exporter(job, request: request).draft { _ in }.publish()
    let expected = EncoderRecipe("libopenh264").isInstalled ? "h264" : suffix == "ts" ? "mpeg2video" : "vp9"
    #expect(try MediaFile(result.path).video.codec.name == expected)
    #expect(result.notices.contains { $0.hasPrefix("this FFmpeg has no x264, so ") }, "\(result.notices)")
    #expect(try Decoded(result.path.text, withAudio: false).numbers == Array(10..<50))
  }
}
