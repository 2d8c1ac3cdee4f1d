import Media
import TestSupport
import Testing
import TimelineModel

struct SeekingTests {
  @Test(arguments: Clip.awkward)
  func indexNumbersEveryFrameThatDecodes(clip: Clip, count: Int, firstNumber: Int?) throws {
    let opened = try Opened(clip)
    let frames = try opened.straightDecode()
    #expect(opened.index.frames.frameCount == count)
    #expect(frames.map(\.number) == Array(0..<count))
    #expect(opened.file.firstFrame.checksum == frames.first?.checksum)
    #expect(opened.index.notices.isEmpty)
    if let firstNumber {
      #expect(try frames.map { try $0.numberInPicture() } == Array(firstNumber..<firstNumber + count))
      #expect(abs(opened.index.frames.duration.seconds - Double(count) / 30) < 0.17)
    }
  }

  @Test(arguments: Clip.awkward.map(\.clip))
  func shuffledAndReversedFetchesMatchAStraightDecode(clip: Clip) throws {
    let opened = try Opened(clip)
    let checksums = try opened.straightDecode().map(\.checksum)
    var random = SeededGenerator(seed: 1)
    let decoder = try opened.decoder()
    let order = checksums.indices.shuffled(using: &random) + checksums.indices.suffix(30).reversed()
    let wrong = try order.filter { try decoder.frame($0).checksum != checksums[$0] }
    #expect(wrong == [])
  }

  @Test(arguments: Clip.awkward.map(\.clip))
  func aKeyframeDecodesAlone(clip: Clip) throws {
    let opened = try Opened(clip)
    let checksums = try opened.straightDecode().map(\.checksum)
    let decoder = try opened.decoder()
    for keyframe in opened.index.frames.keyframes.reversed().prefix(8) {
      let frame = try #require(try decoder.keyframe(atOrBefore: keyframe))
      #expect(frame.checksum == checksums[frame.number])
      #expect(frame.number == keyframe || clip.description == "intra-refresh.mkv")
    }
  }

  @Test(arguments: 49...56)
  func theLastFramesDecodeFromAnOpenKeyframeJustBeforeThem(count: Int) throws {
    let opened = try Opened(Clip("tail.mp4", Clip.source(seconds: 2) + Clip.hevc + " -an -frames:v \(count)"))
    for first in 48..<count {
      let decoder = try opened.decoder()
      #expect(try (first..<count).map { try decoder.frame($0).number } == Array(first..<count))
    }
  }

  @Test(arguments: [11, 12, 14, 16])
  func noFrameOfOpenGOPH264IsLostAtTheEnd(count: Int) throws {
    let settings = " -an -x264-params open-gop=1:b-adapt=0:keyint=5 -frames:v \(count)"
    let opened = try Opened(Clip("tail.mp4", Clip.source(size: "96x60", seconds: 1) + Clip.h264 + settings))
    for first in 5..<count {
      let decoder = try opened.decoder()
      #expect(try (first..<count).map { try decoder.frame($0).numberInPicture() } == Array(first..<count))
    }
  }

  /// The hold comes at each place among the B-frames. Without sound, only a frame on its far side tells a long one from a jump.
  @Test(arguments: [(2, 9, false), (2, 10, false), (2, 12, false), (12, 10, false), (12, 9, true), (12, 12, true)])
  func aHeldFrameInATransportStreamIsNoJumpOfItsClock(seconds: Int, after: Int, hasAudio: Bool) throws {
    let picture = Clip.source(size: "96x60", seconds: 1, filter: "setpts=PTS+gte(N\\,\(after))*\(seconds)/TB")
    let audio = hasAudio ? "-f lavfi -i sine=r=8000:d=\(seconds + 1) -map 0 -map 2 -c:a aac " : "-an "
    let opened = try Opened(Clip("held.ts", picture + audio + Clip.h264 + " -x264-params b-adapt=0 -fps_mode vfr"))
    let starts = (0..<30).map { Double($0) / 30 + ($0 < after ? 0 : Double(seconds)) }
    #expect((0..<30).filter { abs(opened.index.frames.start(of: $0).seconds - starts[$0]) > 0.001 } == [])
    #expect(try opened.straightDecode().map { try $0.numberInPicture() } == Array(0..<30))
  }

  @Test func framesThatAreReorderedAfterAJumpKeepTheirOrder() throws {
    let picture = Clip.source(size: "96x60", seconds: 1, filter: "setpts=PTS+gte(N\\,9)*60/TB")
    let opened = try Opened(Clip("leap.ts", picture + Clip.h264 + " -an -x264-params b-adapt=0 -fps_mode vfr"))
    #expect(try opened.straightDecode().map { try $0.numberInPicture() } == Array(0..<30))
    #expect(abs(opened.index.frames.duration.seconds - 1) < 0.01)
  }

  @Test(arguments: ["plain.mp4", "ntsc.mkv", "late-start.ts", "open-gop-hevc.mp4", "edit-list.mp4"])
  func anEstimatedIndexFindsEvenlySpacedFrames(name: String) throws {
    let (clip, count, first) = try #require(Clip.awkward.first { $0.clip.description == name })
    let file = try Opened(clip).file
    let estimate = try #require(VideoIndex(estimating: file))
    #expect(abs(estimate.frames.frameCount - count) <= 1)
    let decoder = try FrameDecoder(file, index: estimate)
    for number in [80, 3, 47, 48, 0, 71] {
      #expect(try decoder.frame(number).numberInPicture() == number + (first ?? 0))
    }
  }

  @Test(arguments: ["clock-wrap.ts", "clock-restart.ts", "mpeg4.avi", "h264.avi", "program-stream.mpg"])
  func framesAreEvenlySpacedDespiteTheClock(name: String) throws {
    let frames = try Opened(#require(Clip.awkward.first { $0.clip.description == name }).clip).index.frames
    #expect((0..<120).filter { abs(frames.start(of: $0).seconds - Double($0) / 30) > 0.001 } == [])
  }
}
