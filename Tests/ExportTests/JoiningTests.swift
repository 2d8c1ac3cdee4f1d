import Export
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

/// Several ranges in one file, or in one file each.
struct JoiningTests {
  static let long = Clip.source(size: "96x54", seconds: 16)

  /// The first sound track as a player hears it that ignores timestamps, from the first picture on.
  private func countedAudio(_ path: String) throws -> Decoded {
    try Decoded(path, followsTimestamps: false)
  }

  @Test(arguments: [
    ("aac.mp4", Clip.h264, true), ("aac.mkv", Clip.h264 + " -c:a aac -ar 44100", true),
    ("ac3.ts", Clip.h264 + " -c:a ac3", true), ("opus.webm", Clip.vp9 + " -lag-in-frames 0", true),
    ("pcm.mov", Clip.h264 + " -c:a pcm_s16le", true), ("mp3.mp4", Clip.h264 + " -c:a libmp3lame", false),
  ])
  func twentyRangesDoNotDrift(name: String, codecs: String, copiesAudio: Bool) throws {
    let cutting = try Cutting(Clip("long-" + name, Self.long + codecs))
    // All of one length, so that any rounding of it would add up.
    let ranges = (0..<20).map { 5 + $0 * 23..<5 + $0 * 23 + 13 }
    let result = try cutting.share(ranges)
    #expect(result.notices.isEmpty == copiesAudio && result.copiedFrames > 30, "\(result.notices)")
    let source = try cutting.decodeSource()
    let cut = try Decoded(result.path.text)
    #expect(cut.errors == [] && cut.numbers == ranges.flatMap { $0 })
    #expect(cut.times.enumerated().allSatisfy { abs($1 - Double($0) / 30) < 0.002 })
    let counted = try countedAudio(result.path.text)
    #expect(abs(counted.audioEnd - 260.0 / 30) < 0.05)
    for (number, range) in ranges.enumerated() {
      let time = Double(number * 13) / 30 + 0.2
      let due = Double(range.lowerBound) / 30 + 0.2
      #expect(abs(source.audioOffset(of: cut, at: time, due: due) ?? 1) < 0.0055, "range \(number)")
      // Half a packet, which is longest in AC-3.
      #expect(
        abs(source.audioOffset(of: counted, at: time, due: due) ?? 1) < (copiesAudio ? 0.0175 : 0.002),
        "range \(number)"
      )
    }
  }

  @Test(
    arguments: [
      ("plain.mp4", "mp4"), ("open-gop-hevc.mp4", "mp4"), ("mpeg2.ts", "ts"), ("vp8.webm", "webm"),
      ("variable-rate.mp4", "mkv"), ("open-gop.mp4", "mp4"), ("plain.mp4", "avi"),
      ("theora.ogv", "ogv"),
    ].filter { Clip.isAvailable($0.0) })
  func rangesInAnyOrderAreExact(name: String, suffix: String) throws {
    let cutting = try Cutting(.awkward(name))
    let frames = cutting.index.frames
    let count = frames.frameCount
    let key = frames.keyframes[min(1, frames.keyframes.count - 1)]
    // A copy meets a copy, an edge meets an edge, and one range overlaps another.
    let ranges = [count / 2..<count, key..<count * 3 / 4, 3..<4, 1..<count / 2, 0..<2]
    let result = try cutting.share(ranges, to: "cut." + suffix)
    let source = try cutting.decodeSource()
    let cut = try Decoded(result.path.text)
    let kept = ranges.flatMap { $0 }
    #expect(cut.errors == [] && cut.numbers == kept.map { source.numbers[$0] })
    #expect(zip(cut.checksums, kept).count { $0 == source.checksums[$1] } >= result.copiedFrames)
    #expect((result.copiedFrames > 0) == !["avi", "ogv"].contains(suffix))
    #expect(!result.notices.contains { $0.contains("failed its check") || $0.contains("refused") }, "\(result.notices)")
    var start = 0.0
    var position = 0
    for range in result.ranges {
      #expect(abs(cut.times[position] - start) < 0.0025)
      if range.length.seconds > 0.5 {
        #expect(abs(source.audioOffset(of: cut, at: start + 0.2, due: range.start.seconds + 0.2) ?? 1) < 0.01)
      }
      start += range.length.seconds
      position += range.frames.count
    }
  }

  @Test func rangesThatTouchAreCopiedStraightThrough() throws {
    let cutting = try Cutting(.plain)
    let result = try cutting.share([0..<31, 31..<77, 77..<120])
    #expect(try result.encodedFrames == 0 && result.bytes == cutting.cut(0..<120).bytes)
  }

  @Test func keyframeModeShowsNoFrameTwice() throws {
    let cutting = try Cutting(.plain)
    let result = try cutting.share([3..<10, 15..<30, 100..<110]) { $0.mode = .keyframe }
    #expect(result.ranges.map(\.frames) == [0..<48, 96..<120] && result.encodedFrames == 0)
    #expect(try Decoded(result.path.text).numbers == Array(0..<48) + Array(96..<120))
  }

  @Test func aRangeWithoutAudioIsFilledWithSilence() throws {
    let cutting = try Cutting(Clip("short-sound.mp4", Clip.source() + Clip.h264 + " -af atrim=end=2"))
    let path = try cutting.share([0..<30, 90..<120, 30..<54]).path.text
    let source = try cutting.decodeSource()
    let timed = try Decoded(audio: samples(path, "-ac 1 -af aresample=8000:async=1:min_hard_comp=0.0002"))
    #expect(abs(source.audioOffset(of: timed, at: 2.2, due: 1.2) ?? 1) < 0.002)
    let cut = try countedAudio(path)
    // Half a packet.
    #expect(abs(source.audioOffset(of: cut, at: 2.2, due: 1.2) ?? 1) < 0.011)
    #expect(cut.audio[9000..<15_000].allSatisfy { abs($0) < 0.001 })
  }

  @Test(arguments: [("mov", 30..<90), ("wav", 90..<120)]) func audioThatEndsBeforeAJoinIsFilledUp(
    suffix: String, first: Range<Int>
  ) throws {
    let cutting = try Cutting(Clip("short-sound.mov", Clip.source() + Clip.h264 + " -af atrim=end=2 -c:a pcm_s16le"))
    let result = try cutting.export(cutting.request([first, 0..<30], to: "out." + suffix))
    let cut = try Decoded(audio: samples(result.path.text))
    let time = Double(first.count) / 30 + 0.2
    #expect(try abs(cutting.decodeSource().audioOffset(of: cut, at: time, due: 0.2) ?? 1) < 0.002)
  }

  @Test func aNameThatIsTakenMeanwhileFailsTheWholeSet() throws {
    let cutting = try Cutting(.plain)
    var request = cutting.request([0..<24, 48..<72]) { $0.isSeparate = true }
    request.destination = Destination(FilePath(cutting.folder.file("part.mp4")), ifTaken: .refuse)
    #expect(throws: Failure.self) {
      try exportCut(of: cutting.file, index: cutting.index, request: request, cancellation: Cancellation()) {
        if $0 > 0.6 { _ = FileManager.default.createFile(atPath: cutting.folder.file("part-2.mp4"), contents: nil) }
      }
    }
    #expect(cutting.folder.names == ["part-2.mp4"])
  }

  @Test func separateFilesAppearTogetherOrNotAtAll() throws {
    let cutting = try Cutting(.plain)
    let cancellation = Cancellation()
    let request = cutting.request([50..<90, 3..<20], to: "part.mp4") { $0.isSeparate = true }
    #expect(throws: Failure.cancelled) {
      try exportCut(of: cutting.file, index: cutting.index, request: request, cancellation: cancellation) {
        if $0 > 0.6 { cancellation.cancel() }
      }
    }
    #expect(cutting.folder.names == [])
    var shares: [Double] = []
    let results = try exportCut(of: cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    {
      shares.append($0)
    }
    #expect(cutting.folder.names == ["part-1.mp4", "part-2.mp4"] && shares == shares.sorted() && shares.last == 1)
    #expect(try results.map { try Decoded($0.path.text).numbers } == [Array(50..<90), Array(3..<20)])
    #expect(try cutting.estimate(request).copiedFrames == results[0].copiedFrames + results[1].copiedFrames)
  }
}
