import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

struct PictureEngineTests {
  static let longGOP = Clip("long-gop.mp4", Clip.source(seconds: 30) + Clip.h264 + " -g 250")

  @Test(
    arguments: [longGOP, Clip("large.mp4", Clip.source(size: "1280x720", seconds: 1.2) + Clip.h264 + " -an")]
      + Clip.awkward.map(\.clip).filter {
        ["open-gop-hevc.mp4", "mpeg2.ts", "repeated-times.webm", "intra-refresh.mkv"].contains($0.description)
      })
  func atRestThePictureIsThatOfAStraightDecode(clip: Clip) throws {
    let bench = try Bench(clip.path())
    let straight = try FrameDecoder(bench.file, index: bench.index)
    let converter = PictureConverter()
    var frames: [VideoFrame] = []
    while let frame = try straight.next() { frames.append(frame) }
    var random = SeededGenerator(seed: 5)
    for round in 0..<12 {
      // A burst of motion of each kind first.
      var frame = Int.random(in: frames.indices, using: &random)
      for _ in 0..<10 {
        frame = (frame + Int.random(in: -9...9, using: &random)).clamped(to: 0...frames.count - 1)
        bench.want(frame) {
          $0.isDragging = round % 3 == 0
          $0.rate = round % 3 == 1 ? Double(round % 2 * 4 - 2) : 0
        }
        usleep(3000)
      }
      bench.want(frame)
      #expect(try bench.waitFor(frame, .full).bitmap.rows == converter.bitmap(of: frames[frame], size: Bench.size).rows)
    }
    #expect(bench.pictures.filter { $0.fidelity > .nearby && $0.bitmap.number != $0.frame }.map(\.frame) == [])
    #expect(bench.pictures.allSatisfy { $0.bitmap.number == $0.content.frame })
  }

  @Test func aJumpThatEndsAtItsFrameLosesNoneOfThoseBefore() throws {
    let footage = Footage(try IndexedFile(Clip.plain.path()))
    let cursor = DecodeCursor(
      PictureSource(footage: footage, card: nil, power: PowerSupply(), report: { _ in }), purpose: .exact)
    for frame in 25..<48 {
      var step: (frame: VideoFrame?, lost: [Int])
      repeat {
        step = try cursor.step(toward: Goal(frame: frame, dense: frame...frame, isLast: true))
        try #require(step.lost == [])
      } while step.frame?.number != frame
    }
  }

  /// Shrunk, enlarged, interlaced and tone-mapped.
  @Test(arguments: [
    (Clip.source(size: "384x216", seconds: 2), ""), (Clip.source(seconds: 2), ""),
    (Clip.source(size: "384x216", seconds: 2), " -flags +ildct+ilme -top 1"),
    (Clip.source(size: "384x216", seconds: 2), " -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc arib-std-b67"),
  ])
  func backwardPlayShowsThePicturesOfAStraightDecode(source: String, options: String) throws {
    let bench = try Bench(Clip("back.mp4", source + Clip.h264 + options + " -an").path(), cacheBytes: 2_500_000, at: 59)
    let straight = try FrameDecoder(bench.file, index: bench.index)
    let converter = PictureConverter(quality: .moving)
    let expected = try (0..<60).map { try converter.bitmap(of: straight.frame($0), size: Bench.size).rows }
    for frame in (0..<59).reversed() {
      try waitUntil("frame \(frame) is ready") { bench.engine.store.withLock { $0.scaled[frame] != nil } }
      bench.want(frame) { $0.rate = -1 }
      #expect(try bench.waitFor(frame, .quick).bitmap.rows == expected[frame], "frame \(frame)")
    }
  }

  @Test func idleTimeFillsTheStoreAndMotionDrawsOnIt() throws {
    let bench = try Bench(Self.longGOP.path())
    try waitUntil("every frame has a proxy") { bench.engine.proxyUse.frames == 900 }
    for frame in stride(from: 740, to: 700, by: -1) {
      bench.want(frame) { $0.rate = -2 }
      let picture = try bench.waitFor(frame, .proxy)
      #expect(picture.fidelity == .proxy && picture.bitmap.number == frame)
    }
  }

  @Test func theStoreKeepsToItsBudgetAndComesToRest() throws {
    let bench = try Bench(Self.longGOP.path(), cacheBytes: 4 * 600_000)
    for frame in [100, 800] {
      bench.want(frame)
      _ = try bench.waitFor(frame, .full)
      try bench.waitUntilSettled()
      let use = bench.engine.proxyUse
      #expect((400_000...600_000).contains(use.bytes) && use.frames < 450)
      #expect((1...3 * 600_000).contains(bench.engine.store.withLock { $0.scaled.byteCount }))
    }
  }

  @Test func playingForwardsDecodesEveryFrameAndTurnsAtTheLoop() throws {
    let bench = try Bench(Self.longGOP.path())
    for frame in Array(200..<260) + Array(200..<210) {
      bench.want(frame) {
        $0.rate = 1
        $0.jump = .init(from: 200..<260, to: 200..<260)
      }
      #expect(try bench.waitFor(frame, .quick).bitmap.number == frame)
    }
  }

  @Test func thumbnailsShowTheirOwnFrames() throws {
    let bench = try Bench(Self.longGOP.path())
    let wanted = [500, 77, 899, 260]
    bench.want(0) {
      $0.thumbnails = wanted
      $0.thumbnailHeight = 54
      $0.rate = 1
    }
    try waitUntil("all thumbnails have come") { bench.thumbnails.count == wanted.count }
    #expect(bench.thumbnails.allSatisfy { $1.number == $0 && $1.size == PixelSize(width: 96, height: 54) })
  }

  @Test(arguments: [0.0, 1]) func skimmingShowsTheExactFrameAndLeavesTheMainPictureAlone(rate: Double) throws {
    // Too little memory for the proxy generator to get there first.
    let bench = try Bench(Self.longGOP.path(), cacheBytes: 100_000)
    for frame in [701, 333, 334] {
      bench.want(0) {
        $0.rate = rate
        $0.skim = .init(frame: frame, size: PixelSize(width: 96, height: 54))
      }
      try waitUntil("frame \(frame) is skimmed") { bench.skims.last?.frame == frame }
    }
    #expect(bench.skims.allSatisfy { $0.bitmap.number == $0.frame && $0.bitmap.size.width == 96 })
    #expect(bench.pictures.allSatisfy { $0.bitmap.number == 0 })
  }

  @Test func aFrameLostToDamageIsStoodInFor() throws {
    var data = try Data(contentsOf: URL(filePath: Clip.plain.path()))
    data.resetBytes(in: data.count * 4 / 10..<data.count / 2)
    let folder = try ScratchFolder()
    try data.write(to: URL(filePath: folder.file("damaged.mp4")))
    let bench = try Bench(folder.file("damaged.mp4"))
    let straight = try FrameDecoder(bench.file, index: bench.index)
    var survivors: Set<Int> = []
    while let frame = try straight.next() { survivors.insert(frame.number) }
    let lost = (0..<120).filter { !survivors.contains($0) }
    try #require(lost.count > 3 && lost.allSatisfy((24..<72).contains), "the damage cost \(lost)")

    var numbers: [Int: Int] = [:]
    for frame in (0..<120).reversed() {
      bench.want(frame)
      numbers[frame] = try bench.waitFor(frame, .full).bitmap.number
    }
    // The GOPs without damage are exact, and a lost frame shows the last one before it that was not.
    #expect((Array(0..<24) + Array(72..<120)).filter { numbers[$0] != $0 } == [])
    for frame in lost { #expect(numbers[frame] == numbers[survivors.filter { $0 < frame }.max()!], "frame \(frame)") }
    #expect(numbers[lost[0]] == lost[0] - 1)
  }
}
