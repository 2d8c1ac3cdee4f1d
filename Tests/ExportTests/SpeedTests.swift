import EditModel
import Media
import Support
import TestSupport
import Testing
import TimelineModel

struct SpeedTests {
  /// A burst of four frames, and then one every 0.5 or 0.7 s.
  private static let sparse = Clip(
    "sparse.mp4",
    Clip.source(filter: "select='lt(n,4)+not(mod(n,36))+eq(mod(n,36),15)'") + Clip.h264 + " -fps_mode vfr -an")

  @Test(arguments: [(0.5, "mp4"), (1.5, "mkv"), (2.0, "avi"), (16.0, "mp4")])
  func aRecordingOfChangesKeepsEachPictureThatCanBeSeen(speed: Double, format: String) throws {
    let splicing = try Splicing(Self.sparse)
    let index = splicing.join.index
    let result = try splicing.export(
      splicing.request(effects: splicing.effects((.speed(speed), 0..<index.frameCount)), to: "out." + format))
    let source = try frameNumbers(in: Self.sparse.path())
    let shown = try frameNumbers(in: result.path.text)
    // The first three and the last are on screen for a thirtieth of a second.
    guard speed <= 2 else { return #expect(Set(shown).isSuperset(of: source.dropFirst(3).dropLast())) }
    #expect(shown == source)
    let written = try VideoIndex(scanning: MediaFile(result.path)).frames
    for back in 1...7 {
      let due = index.start(of: index.frameCount - back).seconds / speed
      #expect(abs(written.start(of: written.frameCount - back).seconds - due) < 0.03)
    }
  }

  @Test(arguments: [("top", "tff", 0.5), ("bottom", "bff", 0.25), ("top", "tff", 0.75)])
  func slowMotionNeverStepsBackBetweenFields(first: String, order: String, speed: Double) throws {
    let fields =
      "nullsrc=s=64x64:r=50:d=0.8,geq=lum=30+5*N:cb=128:cr=128 -vf tinterlace=interleave_\(first),setfield=\(order)"
    let clip = Clip("\(order).mp4", "-f lavfi -i \(fields) -c:v libx264 -crf 5 -g 5 -flags +ildct -pix_fmt yuv420p")
    let splicing = try Splicing(clip)
    let result = try splicing.export(splicing.request(effects: splicing.effects((.speed(speed), 5..<15))))
    let levels = try run(
      words("ffmpeg -v error -i") + [result.path.text]
        + words("-vf separatefields,scale=1:1 -pix_fmt gray -fps_mode passthrough -f rawvideo -")
    ).data.map(Int.init)
    #expect(result.copiedFrames == 10 && zip(levels, levels.dropFirst()).allSatisfy { $1 >= $0 - 2 }, "\(levels)")
    // Each field has its turn.
    #expect(speed > 0.5 || zip(levels, levels.dropFirst()).allSatisfy { $1 <= $0 + 9 }, "\(levels)")
  }
}
