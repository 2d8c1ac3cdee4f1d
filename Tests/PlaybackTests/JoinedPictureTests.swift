import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

struct JoinedPictureTests {
  /// 25 frames, of another size, rate and codec than `Clip.plain`, and without sound.
  static let unlike = Clip("unlike.webm", Clip.source(size: "96x120", rate: "25", seconds: 1) + Clip.vp9 + " -an")
  /// Frames 0..<120, 120..<145, 145..<175 and 175..<295.
  private static let clips: [Clip?] = [.plain, unlike, nil, .plain]

  /// What the bars of a joined frame say. Black has none that are lit.
  private func number(_ frame: Int, in footage: Footage) -> Int {
    let part = footage.join.part(ofFrame: frame)
    return footage[part] == nil ? 0 : frame - part.firstFrame
  }

  @Test func stepsPlayAndReversePlayCrossEveryBoundary() throws {
    let bench = Bench(try Footage(joining: Self.clips))
    let route = Array(112..<183)
    for (frames, rate, fidelity) in [
      (route, 1.0, Picture.Fidelity.quick), (route.reversed(), -1, .proxy), (route.reversed(), 0, .full),
      ([294, 120, 175, 119, 160, 144], 0, .full),
    ] {
      for frame in frames {
        bench.want(frame) { $0.rate = rate }
        #expect(try bench.waitFor(frame, fidelity).bitmap.number == number(frame, in: bench.footage), "at rate \(rate)")
      }
    }
    #expect(bench.pictures.last?.aspect == 0.8)
  }

  @Test func thumbnailsAndSkimsComeFromTheirOwnFiles() throws {
    let bench = Bench(try Footage(joining: Self.clips))
    let wanted = [250, 130, 150, 77]
    bench.want(0) {
      $0.thumbnails = wanted
      $0.skim = .init(frame: 133, size: PixelSize(width: 192, height: 60))
    }
    try waitUntil("all have come") { bench.thumbnails.count == wanted.count && bench.skims.last?.frame == 133 }
    #expect(bench.thumbnails.allSatisfy { $1.number == number($0, in: bench.footage) })
    // The upright picture stands between bars.
    let skim = try #require(bench.skims.last?.bitmap)
    #expect(skim.cropped(to: PixelRect(x: 72, y: 0, size: PixelSize(width: 48, height: 60))).number == 13)
    #expect(skim.rows.allSatisfy { $0[..<72].allSatisfy { $0 == 0xFF00_0000 } })
  }

  @Test func eachFileKeepsItsOwnPreviewsWhereverItLies() throws {
    let folder = try ScratchFolder()
    let cache = PreviewCache(under: FilePath(folder.path), budget: 100_000_000)
    let first = Bench(try Footage(joining: Self.clips, cache: cache))
    try waitUntil("all that is there is prepared", seconds: 60) { first.prepared.last == [0..<145, 175..<295] }
    #expect(try FileManager.default.contentsOfDirectory(atPath: cache.path.text).count == 2)

    let reordered = Bench(try Footage(joining: [Self.unlike, .plain], cache: cache))
    try reordered.waitUntilPrepared()
    #expect(reordered.prepared.count == 1)
    for frame in (0..<145).reversed() {
      #expect(try reordered.proxyPicture(of: frame).bitmap.number == number(frame, in: reordered.footage))
    }
  }

  @Test func whatFollowsTheNextBreakIsKnownAhead() throws {
    let footage = try Footage(joining: Self.clips)
    func firstAfterBreak(at frame: Int, rate: Double = 1, _ jump: PictureDemand.Jump? = nil) -> Int? {
      var demand = PictureDemand(frame: frame, size: Bench.size)
      demand.rate = rate
      demand.jump = jump
      let firstFrames = footage.sources.map { $0?.file.firstFrame }
      return FrameStore(join: footage.join, firstFrames: firstFrames, demand: demand, cacheBytes: 1 << 20)
        .framesAfterBreak?.first
    }
    #expect(firstAfterBreak(at: 50) == 120 && firstAfterBreak(at: 200) == nil)
    #expect(firstAfterBreak(at: 50, .init(from: 40..<130, to: 5..<9)) == 120)
    #expect(firstAfterBreak(at: 125, .init(from: 40..<130, to: 5..<9)) == 5)
    // A change of speed is no break, unless the decoder has been left behind.
    #expect(firstAfterBreak(at: 200, .init(from: 180..<220, to: 220..<260)) == nil)
    #expect(firstAfterBreak(at: 200, rate: 16, .init(from: 180..<220, to: 220..<260)) == 220)
  }

  @Test func theLoaderAnswersEveryPathAndKeepsNoPictures() throws {
    let plain = FilePath(try Clip.plain.path())
    let open = try IndexedFile(Self.unlike.path())
    let paths = [plain, FilePath("/nowhere/gone.mp4"), FilePath("/nowhere/moved.webm"), plain]
    let answers = try openSources(paths, reusing: [paths[2]: open], cache: nil, cancellation: Cancellation()) { _ in }
    let results = answers.map(\.result)
    #expect(answers.map(\.path) == Array(paths.prefix(3)))
    #expect(results.map { try? $0.get().index.frames.frameCount } == [120, nil, 25])
    #expect(throws: Failure(paths[1], Failure.text(ofErrno: ENOENT))) { try results[1].get() }
    let opened = try results[0].get()

    let blank = opened.file.firstFrame
    let real = try #require(IndexedFile(plain.text).file.firstPicture)
    #expect(opened.file.firstPicture == nil && blank.checksum != real.checksum)
    #expect(blank.size == real.size && blank.traits == real.traits && blank.pixelFormat == real.pixelFormat)
  }
}
