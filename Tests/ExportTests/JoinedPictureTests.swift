import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// The picture of an export that has several sources.
struct JoinedPictureTests {
  /// Its frames are numbered from 48, and a second long.
  static func later(_ name: String, _ encoder: String) -> Clip {
    Clip(name, Clip.source(seconds: 2.6, filter: "trim=start_frame=48,setpts=PTS-STARTPTS") + encoder + " -an")
  }

  static let pairs: [(String, Clip)] = [
    ("plain.mp4", later("baseline.mp4", Clip.h264 + " -profile:v baseline -crf 30 -video_track_timescale 600")),
    ("plain.mp4", later("main.ts", Clip.h264 + " -profile:v main -bf 1 -refs 4")),
    ("open-gop-hevc.mp4", later("hevc.mkv", Clip.hevc + ":bframes=0:ctu=16:cbqpoffs=3")),
    ("av1.mkv", later("av1.mp4", "-c:v libaom-av1 -cpu-used 8 -g 24 -crf 35 -enable-cdef 0")),
    ("live.webm", later("vp9.mp4", Clip.vp9 + " -b:v 90k")),
    ("vp8.webm", later("vp8.mkv", "-c:v libvpx -g 24 -profile:v 1 -cpu-used 8")),
    ("mpeg2.ts", later("mpeg2.mpg", "-c:v mpeg2video -bf 0 -g 12 -q:v 5 -intra_vlc 1")),
    ("prores.mov", later("proxy.mov", "-c:v prores -profile:v 0")),
  ]

  @Test(arguments: pairs) func filesOfOneFormatAreCopiedWhateverTheirSettings(first: String, second: Clip) throws {
    let splicing = try Splicing(.awkward(first), second)
    let name =
      "out." + (first == "prores.mov" ? "mov" : first == "mpeg2.ts" ? "ts" : first == "vp8.webm" ? "webm" : "mp4")
    let result = try splicing.export(splicing.request([120..<150, 0..<120, 125..<150], to: name))
    let cut = try Decoded(result.path.text, withAudio: false)
    let sources = try splicing.files.map { try Decoded($0.file.path.text, withAudio: false).checksums }
    #expect(cut.errors == [] && cut.numbers == Array(48..<78) + Array(0..<120) + Array(53..<78), "\(result.notices)")
    #expect(cut.checksums.prefix(150) == ArraySlice(sources[1] + sources[0]))
    #expect(result.copiedFrames > 150 && !result.notices.contains { $0.contains("encoded") }, "\(result.notices)")
    #expect(cut.times.enumerated().allSatisfy { abs($1 - Double($0) / 30) < 0.003 })
  }

  @Test(arguments: [
    (OtherReadersTests.kinds[0], pairs[0].1), (OtherReadersTests.kinds[1], pairs[2].1),
    (OtherReadersTests.kinds[3], pairs[3].1),
  ])
  func otherDecodersFollowAJoinWithEffects(first: Clip, second: Clip) throws {
    let splicing = try Splicing(first, second)
    let effects = splicing.effects((.hide(try splicing.box("40x20+8+8")), 80..<84))
    let player = try ForeignPlayer(splicing.export(splicing.request([90..<120, 48..<90], effects: effects)).path.text)
    let wanted: [Int?] = Array(48..<78) + Array(48..<90)
    for keyframe in [0, try #require(player.keyframes.first { $0 >= 30 })] {
      for trust in ForeignPlayer.Trust.allCases {
        let shown = try player.frames(from: keyframe, trusting: trust)
        #expect(shown == Array(wanted[keyframe...]))
      }
    }
  }

  @Test func theFormatThatPlaysLongestIsCopiedAndTheRestFitted() throws {
    let square = Clip.swatch("square.webm", size: "40x40", seconds: 3, "format=yuv444p", Clip.vp9)
    let splicing = try Splicing(square, .plainSwatch, .plainSwatch)
    let result = try splicing.export(splicing.request())
    #expect(result.copiedFrames == 40 && result.encodedFrames == 30)
    #expect(
      result.notices == [
        "square.webm is encoded to match swatch.mp4: it is VP9, 40x40, yuv444p instead of H.264, 96x64, yuv420p"
      ])
    let cut = try Swatches(result.path)
    #expect(cut.isBlack(5, 0.14, 0.2) && cut.isBlack(5, 0.86, 0.8) && cut.colour(5, 0.2, 0.2).min() > 0.95)
    #expect(cut.colour(5, 0.78, 0.8).isNear(Clip.swatchColour, within: 0.03))
    let refusal = failure { try splicing.export(splicing.request { $0.mode = .keyframe }) }
    #expect(refusal.contains("cannot be copied: square.webm is unlike swatch.mp4"))
  }

  @Test(arguments: [false, true]) func aTurnedFileIsShownUpright(isTurnedMain: Bool) throws {
    let splicing = try Splicing([Cutting(turning: .plainSwatch), Cutting(.plainSwatch)])
    let result = try splicing.export(splicing.request([isTurnedMain ? 0..<25 : 15..<40]))
    let cut = try Swatches(result.path)
    // A quarter turn takes the white corner to the top right.
    let (turned, plain) = isTurnedMain ? (0, 22) : (0, 10)
    #expect(
      result.copiedFrames == 20 && cut.colour(turned, 0.6, 0.4).min() > 0.95 && cut.colour(plain, 0.4, 0.4).min() > 0.95
    )
    #expect(isTurnedMain ? cut.isBlack(plain, 0.5, 0.1) : cut.isBlack(turned, 0.1, 0.5))
  }

  static let codings = [
    Clip.swatch("709.mp4", "scale=out_color_matrix=bt709,format=yuv420p", "-c:v libx264 -colorspace bt709"),
    Clip.swatch("full.mp4", "format=yuvj420p", "-c:v libx264"), Clip.swatch("rgb.mov", "format=rgb24", "-c:v png"),
    Clip.swatch("deep.mov", "format=yuv422p10le", "-c:v prores"),
  ]

  @Test(arguments: codings) func coloursAreConvertedBothWays(other: Clip) throws {
    let splicing = try Splicing(.plainSwatch, other)
    for range in [15..<40, 0..<25] {
      let result = try splicing.export(splicing.request([range], to: "out.mov"))
      let cut = try Swatches(result.path)
      #expect(result.copiedFrames == 20, "\(result.notices)")
      for frame in [0, 24] {
        #expect(
          cut.colour(frame, 0.8, 0.8).isNear(Clip.swatchColour, within: 0.02)
            && cut.colour(frame, 0.2, 0.2).min() > 0.97)
      }
    }
  }

  @Test func hdrIsToneMappedAndOrdinaryWhiteStaysComfortable() throws {
    let splicing = try Splicing(.plainSwatch, .hdrSwatch)
    let asHDR = try splicing.export(splicing.request([15..<40]))
    // 203 cd/m² is 58% of the signal.
    #expect(try Swatches(asHDR.path).colour(0, 0.2, 0.2).isNear(SIMD3(repeating: 0.58), within: 0.01))
    #expect(
      try MediaFile(asHDR.path).firstFrame.traits.dynamicRange == .perceptualQuantizer && asHDR.copiedFrames == 20)

    let mapped = try splicing.export(splicing.request([0..<25]))
    let still = try exportStill(
      Still(frame: 0), of: splicing.files[1],
      to: Destination(FilePath(splicing.folder.file("still.png")), ifTaken: .refuse), cancellation: Cancellation())
    #expect(try Swatches(mapped.path).colour(22, 0.8, 0.8).isNear(Swatches(still).colour(0, 0.8, 0.8), within: 0.03))
    #expect(mapped.copiedFrames == 20 && mapped.notices[0].contains("PQ HDR instead of"))
  }

  @Test func severalUnlikeFormatsAreSummedUpFirst() throws {
    let splicing = try Splicing(.plainSwatch, .hdrSwatch, .plain, .hdrSwatch)
    let notices = try estimateCut(
      of: splicing.files, request: splicing.request([0..<160, 161..<170]), cancellation: Cancellation()
    ).notices
    #expect(
      notices[0] == "3 of 4 files are encoded to match the format that plays longest: they differ in size, colours")
    #expect(notices.count == 3 && notices[2].hasPrefix("pq.mp4, with 1 more like it, is encoded to match plain.mp4"))
  }

  @Test func eachSeparateRangeHasItsOwnFormatAndEffects() throws {
    let splicing = try Splicing(.plainSwatch, .hdrSwatch)
    let request = splicing.request([0..<22, 25..<40], effects: splicing.effects(fades: 0.2)) { $0.isSeparate = true }
    let results = try exportCut(of: splicing.files, request: request, cancellation: Cancellation()) { _ in }
    #expect(try results.map { try MediaFile($0.path).firstFrame.bitDepth } == [8, 10])
    for (result, count) in zip(results, [22, 15]) {
      let cut = try Swatches(result.path)
      #expect(cut.count == count && cut.isBlack(0, 0.2, 0.2) && cut.isBlack(count - 1, 0.2, 0.2))
    }
  }

  @Test func keyframeModeWidensEachFileByItsOwnKeyframes() throws {
    let splicing = try Splicing(.plain, Self.pairs[0].1)
    let result = try splicing.export(splicing.request([100..<125]) { $0.mode = .keyframe })
    #expect(result.encodedFrames == 0 && result.ranges.map(\.frames) == [96..<120, 0..<24])
    #expect(result.composition.sources == [SourceID(0), SourceID(1)])
  }

  @Test func noSourceIsOverwritten() throws {
    let second = try Cutting(copying: .plainSwatch, as: "second.mp4")
    let splicing = try Splicing([Cutting(.plainSwatch), second])
    var request = splicing.request([0..<5])
    request.destination = Destination(second.file.path, ifTaken: .replace)
    #expect(failure { try splicing.export(request) }.contains("is the source"))
  }

  @Test func fewOfManySourcesAreOpenAtOnce() throws {
    let splicing = try Splicing(Array(repeating: Cutting(.plainSwatch), count: 12))
    let job = try CutJob(splicing.files, request: splicing.request(), cancellation: Cancellation())
    let sources = try splicing.join.parts.map { part in
      let source = try job.source(part.source)
      _ = try source.pictures.frame(3)
      return source
    }
    #expect(sources.filter(\.pictures.isOpen).map(\.id.number) == [0, 10, 11])
  }
}
