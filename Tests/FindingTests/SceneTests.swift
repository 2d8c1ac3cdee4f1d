import EditModel
import FindModel
import Finding
import Support
import TestSupport
import Testing
import TimelineModel

@Suite struct SceneTests {
  /// A view of a random landscape of soft blocks.
  func view(_ seed: Int, shift: Int = 0, light: Double = 1) throws -> Thumbprint {
    var random = SeededGenerator(seed: seed)
    let blocks = (0..<9 * 64).map { _ in Double.random(in: 30...130, using: &random) }
    let luma = (0..<64 * 36).map { UInt8(blocks[$0 / 256 * 64 + ($0 % 64 + shift) / 4 % 64] * light) }
    return try #require(Thumbprint(samples: luma + repeatElement(128, count: 2 * luma.count)))
  }

  func cuts(_ frames: [Thumbprint]) -> [Int] {
    var detector = SceneDetector()
    for (number, frame) in frames.enumerated() {
      detector.add(frame, number: number, at: Time(seconds: Double(number) / 25))
    }
    detector.finish()
    return detector.cuts
  }

  @Test func findsCutsAtTheEndsAndCloseTogether() throws {
    #expect(cuts(try [1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5].map { try view($0) }) == [1, 8, 11, 17])
  }

  @Test func findsACutInTheDark() throws {
    #expect(cuts(try (0..<12).map { try view($0 / 6, light: 0.3) }) == [6])
  }

  @Test func lightAndRepeatedFramesAreNoCuts() throws {
    #expect(cuts(try (0..<12).map { try view(1, light: $0 < 6 ? 1 : 1.8) }).isEmpty)
    #expect(cuts(try (0..<12).map { try view(1, shift: $0 / 4 * 4) }).isEmpty)
  }

  @Test(arguments: [2, 5]) func aNewPictureAfterRepeatedOnesIsNoCut(repeats: Int) throws {
    // Each picture is further on than motion can explain.
    let frames = try (0..<16 * repeats).map { try view($0 / repeats / 8, shift: $0 / repeats * 6) }
    #expect(cuts(frames).allSatisfy { $0 == 8 * repeats })
    #expect(cuts(try (0..<16 * repeats).map { try view($0 / repeats / 8, shift: $0 / repeats * 2) }) == [8 * repeats])
  }

  @Test func findsShotsButNotFlashesOrPans() throws {
    let (files, join) = try open(Clips.shots.path(), Clips.talk.path())
    let shots = try findScenes(in: files, join: join, cancellation: Cancellation())
    #expect(shots.map(\.span) == [span(0, 1), span(1, 2), span(2, 2.5), span(2.5, 3), span(3, 7)])
  }
}
