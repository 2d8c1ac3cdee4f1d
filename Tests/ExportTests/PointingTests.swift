import EditModel
import Media
import Support
import TestSupport
import Testing
import TimelineModel
import VideoRendering

@testable import Export

struct PointingTests {
  private static let accent: SIMD3<Double> = SIMD3(255, 197, 61) / 255

  /// The picture is stored on its side, with pixels that are not square.
  @Test func aCutAStillAGIFAndTheScreenShowOneZoomWithItsBoxAndItsMark() throws {
    let splicing = try Splicing([Cutting(turning: .swatch("wide.mp4", "setsar=2,format=yuv420p", "-c:v libx264"))])
    let size = splicing.files[0].file.firstFrame.displaySize
    let effects = splicing.effects(
      (.zoom(try splicing.box("16x48+24+72")), 5..<15), (.hide(try splicing.box("4x12+24+72")), 5..<15),
      (.mark(Mark(.label(PixelPoint(x: 33, y: 102), "|          |"), in: size)), 5..<15))
    let result = try splicing.export(splicing.request(effects: effects))
    let gif = try splicing.export(splicing.request([10..<11], effects: effects, to: "out.gif"))
    let still = try exportStill(
      Still(frame: 10, effects: result.composition.effects), of: splicing.files[0],
      to: Destination(FilePath(splicing.folder.file("still.png")), ifTaken: .refuse), cancellation: Cancellation())
    let decoded = try FrameDecoder(splicing.files[0].file, index: splicing.files[0].index).frame(10)
    let plain = try PictureConverter().bitmap(of: decoded, size: size)
    let screen = Bitmap(size: size)
    BitmapPainter().paint(
      result.composition.effects.recipe(ofFrame: 10, of: .first), from: plain, in: PixelRect(x: 0, y: 0, size: size),
      into: screen)
    #expect(result.copiedFrames == 10)
    let written = try [(result.path, 10), (gif.path, 0), (still, 0)].map { (try Swatches($0), $1) }
    let expected: [(x: Double, y: Double, colour: SIMD3<Double>)] = [
      (0.1, 0.1, .zero), (0.75, 0.25, .one), (0.25, 0.45, Clip.swatchColour),
    ]
    for (x, y, colour) in expected {
      let pixel = screen.row(Int(y * 192))[Int(x * 64)]
      let shown = SIMD3(Double(pixel >> 16 & 255), Double(pixel >> 8 & 255), Double(pixel & 255)) / 255
      #expect(
        ([shown] + written.map { $0.colour($1, x, y) }).allSatisfy { $0.isNear(colour, within: 0.1) }, "\(x), \(y)")
    }
    #expect(screen.row(150)[58] == MarkPainter.accent)
    #expect(written.allSatisfy { $0.colour($1, 0.9, 0.78).isNear(Self.accent, within: 0.1) })
  }

  @Test func aZoomOnAHeldFrameGetsFramesOfItsOwn() throws {
    let held = Clip.swatch("held.mp4", seconds: 3, "select='not(between(n,2,27))'", "-fps_mode vfr -c:v libx264 -bf 0")
    let splicing = try Splicing(held)
    var effects = EditEffects()
    effects.spans = [
      SpanEffect(.zoom(try splicing.box("24x16+0+0")), during: Time(seconds: 0.5)..<Time(seconds: 2.5))
    ]
    let cut = try Swatches(splicing.export(splicing.request(effects: effects)).path)
    let whiteness = (0..<cut.count).map { frame in
      (0..<48).count { cut.colour(frame, Double($0) / 48, 0.1).min() > 0.8 }
    }
    #expect(cut.count > 30 && Set(whiteness).count > 6 && whiteness.max() == 48)
    #expect(whiteness[1] == 24 && whiteness[cut.count - 3] == 24)
  }

  /// In PQ, 203 cd/m² is 58% of the signal.
  @Test func aMarkInHDRIsNoBrighterThanWhitePaper() throws {
    let splicing = try Splicing(.hdrSwatch)
    let label = Mark(.label(PixelPoint(x: 50, y: 36), "|          |"), in: PixelSize(width: 96, height: 64))
    let effects = splicing.effects((.mark(label), 0..<20), (.zoom(try splicing.box("12x8+50+35")), 0..<20))
    let colour = try Swatches(splicing.export(splicing.request([10..<11], effects: effects)).path).colour(0, 0.45, 0.4)
    #expect((0.52...0.6).contains(colour.x) && colour.z < colour.y, "\(colour)")
  }
}
