import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// No hidden pixel survives.
struct HidingTests {
  @Test(arguments: [
    "plain.mp4", "open-gop-hevc.mp4", "mpeg2.ts", "edit-list.mp4", "interlaced.ts", "vp8.webm", "mpeg4.avi",
  ])
  func theBoxIsBlackForItsSpanAndNoLonger(name: String) throws {
    let splicing = try Splicing(.awkward(name))
    // It ends among the leading frames of an open GOP.
    let effects = splicing.effects((.hide(try splicing.box("61x27+3+5")), 30..<47))
    let result = try splicing.export(splicing.request(effects: effects, to: name))
    let cut = try Swatches(result.path)
    #expect((0..<cut.count).filter { cut.isBlack($0, 0.25, 0.18) } == Array(30..<47) && !cut.isBlack(35, 0.4, 0.18))
    #expect(name == "mpeg4.avi" || result.copiedFrames > cut.count / 3)
  }

  static let changes: [(name: String, x: Double, y: Double, change: @Sendable (inout ExportOptions) -> Void)] = [
    ("encoded.mp4", 0.25, 0.25, { $0.mode = .encode }), ("turned.mp4", 0.75, 0.25, { $0.rotation = 90 }),
    ("out.gif", 0.75, 0.75, { $0.rotation = 180 }), ("small.mp4", 0.25, 0.25, { $0.byteLimit = 12_000 }),
    (
      "cropped.webm", 0.2, 0.8,
      {
        $0.crop = PixelRect("96x60+20+10")
        $0.rotation = 270
        $0.height = 200
      }
    ),
  ]

  @Test(arguments: changes.indices) func everyWayOfExportingHidesAndFadesAcrossUnlikeFiles(number: Int) throws {
    let (name, x, y, change) = Self.changes[number]
    let splicing = try Splicing(.plain, .plainSwatch)
    let effects = splicing.effects((.hide(try splicing.box("80x40+8+4")), 110..<123), fades: 0.03)
    let cut = try Swatches(splicing.export(splicing.request([90..<126], effects: effects, to: name, change)).path)
    #expect((0..<cut.count).filter { cut.colour($0, x, y).max() < 0.1 } == [0] + Array(20..<33) + [cut.count - 1])
  }

  @Test func aBoxFollowsATurnAndThePixelsShape() throws {
    let splicing = try Splicing([Cutting(turning: .swatch("wide.mp4", "setsar=2,format=yuv420p", "-c:v libx264"))])
    let box = try splicing.box("16x48+40+24")
    let result = try splicing.export(splicing.request(effects: splicing.effects((.hide(box), 5..<10))))
    let still = try exportStill(
      Still(frame: 5, effects: result.composition.effects), of: splicing.files[0],
      to: Destination(FilePath(splicing.folder.file("still.png")), ifTaken: .refuse), cancellation: Cancellation())
    #expect(box.picture == PixelSize(width: 64, height: 192) && result.copiedFrames == 15)
    for (cut, frame) in [(try Swatches(result.path), 5), (try Swatches(still), 0)] {
      #expect(cut.isBlack(frame, 0.66, 0.15) && cut.isBlack(frame, 0.85, 0.35))
      #expect(
        [(0.58, 0.25), (0.92, 0.25), (0.75, 0.09), (0.75, 0.41)].allSatisfy { cut.colour(frame, $0, $1).min() > 0.9 })
    }
  }

  @Test(arguments: ["dnxhd -profile:v dnxhr_lb", "prores -profile:v 0", "libx265 -preset ultrafast", "flv", "mjpeg"])
  func theRipplesOfACoarseEncoderAreNoLeak(encoder: String) throws {
    let noise = "-f lavfi -i color=white:s=256x128:r=25:d=0.24,noise=alls=100:allf=t -c:v "
    let splicing = try Splicing(Clip("noise.mov", noise + encoder))
    let effects = splicing.effects(
      (.hide(try splicing.box("61x41+21+11")), 2..<5), (.hide(try splicing.box("3x3+131+75")), 2..<5))
    let result = try splicing.export(splicing.request(effects: effects, to: "out.mov") { $0.mode = .encode })
    #expect(try Swatches(result.path).isBlack(3, 0.2, 0.24))
  }

  @Test func aBoxIsOpaque() throws {
    let splicing = try Splicing(.swatch("alpha.mov", "format=rgba,colorchannelmixer=aa=0.3", "-c:v png"))
    let effects = splicing.effects((.hide(try splicing.box("20x20")), 0..<3))
    let alpha = try Swatches(
      splicing.export(splicing.request(effects: effects, to: "out.mov")).path, filter: "alphaextract")
    #expect(alpha.colour(0, 0.1, 0.1).x > 0.99 && alpha.colour(0, 0.5, 0.5).x < 0.4)
  }

  /// libvpx makes invisible pictures only in a second pass, whose log the first leaves beside its output.
  static func lookingAhead(_ name: String, _ encoder: String) -> Clip {
    let step =
      Clip.source(size: "96x60", seconds: 1.6) + encoder
      + " -g 24 -keyint_min 24 -auto-alt-ref 1 -lag-in-frames 16 -b:v 60k -an -passlogfile {0} -pass "
    return Clip(name, step + "1", step + "2")
  }

  @Test(arguments: [
    lookingAhead("ahead-vp8.webm", "-c:v libvpx"), lookingAhead("ahead-vp9.webm", "-c:v libvpx-vp9 -cpu-used 4"),
    OtherReadersTests.kinds[3],
  ])
  func noInvisiblePictureOfAHiddenOrCutFrameIsCopied(clip: Clip) throws {
    let splicing = try Splicing(clip)
    /// The first frame from 24 on that comes with or after one that is not shown before `end`.
    func invisible(in path: FilePath, before end: Int) throws -> Int? {
      let file = try MediaFile(path)
      let index = try VideoIndex(scanning: file)
      let reader = try VideoReader(file, index: index)
      try reader.seek(toPacket: index.packet(ofFrame: 24))
      return try reader.firstInvisiblePicture(among: 24..<end, codec: file.video.codec)
    }
    let source = splicing.files[0].file.path
    let end = try #require((33..<47).first { try invisible(in: source, before: $0) != nil })
    let first = try #require(try invisible(in: source, before: end))
    let box = splicing.effects((.hide(try splicing.box("20x20")), end..<47))
    for request in [splicing.request(effects: box, to: "out.mkv"), splicing.request([0..<end, 0..<24], to: "out.mkv")] {
      let result = try splicing.export(request)
      #expect(try invisible(in: result.path, before: end) == nil)
      #expect(
        try Decoded(result.path.text, withAudio: false).checksums.starts(
          with: Decoded(source.text, withAudio: false).checksums[..<first]))
    }
  }

  @Test(arguments: ["out.mp4", "out.gif"]) func aCutThatShowsAnythingInTheBoxIsNotHandedOver(name: String) throws {
    let splicing = try Splicing(.plainSwatch)
    // The cover of this one leaves a strip of the box open.
    let narrower = splicing.effects((.hide(try splicing.box("38x20")), 5..<10))
    let leaky = try contents(
      of: splicing.export(splicing.request(effects: narrower, to: name) { $0.mode = .encode }).path.text)
    let effects = splicing.effects((.hide(try splicing.box("44x20")), 5..<10))
    let exporter = try splicing.exporter(splicing.request(effects: effects, to: name) { $0.mode = .encode })
    exporter.willVerify = { descriptor, _ in
      #expect(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, Array(leaky), leaky.count, 0) == leaky.count)
    }
    #expect(failure { try exporter.draft { _ in } }.contains("frame 5 shows something in a hidden area"))
  }
}
