import EditModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

struct PosterTests {
  /// The clip has 120 frames, and a keyframe every 24.
  @Test(arguments: [([], 24), ([80..<110], 96), ([0..<3, 50..<70], 62), ([26..<40], 26)] as [([Range<Int>], Int)])
  func aPosterIsAFrameThatIsKept(ranges: [Range<Int>], frame: Int) throws {
    let spans = ranges.map { Time(seconds: Double($0.lowerBound) / 30)..<Time(seconds: Double($0.upperBound) / 30) }
    let reported = Monitor<Poster?>(nil)
    let maker = PosterMaker(
      size: PixelSize(width: 192, height: 108),
      edit: { Edit(sources: [Edit.Source($0.path)], ranges: spans.map { Edit.NamedSpan($0) }) },
      report: { _, poster in reported.update { $0 = poster } })
    maker.want([FilePath(try Clip.plain.path())])
    let bitmap = try #require(reported.wait(until: .now + .seconds(60)) { $0 }).bitmap
    withExtendedLifetime(maker) {}
    #expect(Clip.frameNumber { Int(bitmap.row(Int($1 * 108))[Int($0 * 192)] & 255) } == frame)
  }
}
