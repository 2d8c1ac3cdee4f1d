import EditModel
import Media
import Support
import TestSupport
import Testing
import TimelineModel
import VideoRendering

@testable import Export

/// A swatch is 96x64, with a white top left quarter.
struct RecipeTests {
  private let white = SIMD3<Double>(1, 1, 1)

  private func twoSwatches() throws -> Splicing { try Splicing(.plainSwatch, .plainSwatch) }

  private func crops(_ texts: String?...) -> [SourceID: PixelRect] {
    texts.enumerated().reduce(into: [:]) { $0[SourceID($1.offset)] = $1.element.flatMap { PixelRect($0) } }
  }

  @Test(arguments: ["out.mp4", "out.gif"]) func eachFileOfAJoinKeepsItsOwnCrop(name: String) throws {
    let splicing = try twoSwatches()
    let result = try splicing.export(splicing.request([0..<25], crops: crops("40x24+50+36", "40x24+3+3"), to: name))
    let cut = try Swatches(result.path)
    #expect(try MediaFile(result.path).firstFrame.displaySize == PixelSize(width: 40, height: 24))
    for (x, y) in [(0.05, 0.05), (0.95, 0.95)] {
      #expect(
        cut.colour(19, x, y).isNear(Clip.swatchColour, within: 0.06) && cut.colour(20, x, y).isNear(white, within: 0.06)
      )
    }
  }

  @Test func aCroppedFileIsFittedToTheWholeOneThatIsCopied() throws {
    let splicing = try twoSwatches()
    let box = try splicing.effects((.hide(splicing.box("48x32+48+32")), 22..<25))
    let result = try splicing.export(splicing.request([0..<25], effects: box, crops: crops(nil, "48x64+48+0")))
    let cut = try Swatches(result.path)
    #expect(
      result.copiedFrames == 20 && result.notices.contains { $0.contains("cropped to 48x64+48+0 instead of whole") })
    #expect(
      cut.isBlack(20, 0.1, 0.2) && cut.isBlack(20, 0.9, 0.2) && !cut.isBlack(21, 0.5, 0.8) && cut.isBlack(22, 0.5, 0.8))
    #expect(cut.colour(22, 0.3, 0.2).isNear(Clip.swatchColour, within: 0.05))
  }

  @Test func aWholeFileIsFittedIntoTheCropThatPlaysLongest() throws {
    let splicing = try twoSwatches()
    let box = try splicing.effects((.hide(splicing.box("48x32+48+32")), 22..<25))
    let result = try splicing.export(splicing.request([0..<25], effects: box, crops: crops("48x64+48+0")))
    let cut = try Swatches(result.path)
    #expect(cut.isBlack(20, 0.5, 0.1) && cut.colour(20, 0.1, 0.35).isNear(white, within: 0.05))
    #expect(!cut.isBlack(21, 0.8, 0.65) && cut.isBlack(22, 0.8, 0.65))
  }

  @Test(arguments: [0, 1]) func aSignStaysOnWhatItCoversUnderACrop(cropped: Int) throws {
    let splicing = try twoSwatches()
    let header = """
      [Script Info]
      ScriptType: v4.00+
      PlayResX: 96
      PlayResY: 64
      [V4+ Styles]
      Format: Name, Fontsize, PrimaryColour, Outline, Alignment
      Style: Default,16,&H00FF0000,0,2
      [Events]
      """
    let events = [#"{\an7\pos(72,8)\p1}m 0 0 l 16 0 16 16 0 16"#, #"{\p1}m 0 0 l 16 0 16 12 0 12"#].enumerated().map {
      (span: Time.zero..<Time(seconds: 2), text: "\($0),0,Default,,0,0,0,," + $1)
    }
    var request = splicing.request([0..<25], crops: [SourceID(cropped): try #require(PixelRect("48x64+48+0"))])
    request.burnedSubtitles = [
      SourceID(cropped): try SubtitleScript(events, codec: .ass, header: header, for: splicing.files[0].file)
    ]
    let cut = try Swatches(splicing.export(request).path)
    // The second file is fitted between bars.
    func isBlue(_ x: Double, _ y: Double) -> Bool {
      cut.colour(cropped * 20, cropped == 0 ? x : 0.25 + x / 2, y).isNear(SIMD3(0, 0, 1), within: 0.2)
    }
    #expect([0.42, 0.58, 0.75, 0.92].map { isBlue($0, 0.25) } == [false, true, true, false])
    #expect(isBlue(0.5, 0.92))
  }

  @Test func aCropThatCannotBeMadeIsRefusedInAnyFile() throws {
    let splicing = try twoSwatches()
    let outside = splicing.request([0..<25], crops: crops(nil, "48x64+60+0"))
    #expect(failure { try splicing.export(outside) }.hasSuffix("reaches outside the picture, which is 96x64"))
    for crops in [crops(nil, "48x64+0+0"), crops("48x64+0+0")] {
      let copy = splicing.request([0..<25], crops: crops) { $0.mode = .keyframe }
      #expect(failure { try splicing.export(copy) }.contains("crop"))
    }
  }

  @Test func aFrameThatStandsInForADamagedOneHasItsOwnBoxes() throws {
    let splicing = try Splicing(.plainSwatch)
    let source = splicing.files[0]
    let effects = PlacedEffects(try splicing.effects((.hide(splicing.box("48x32+0+0")), 4..<5)), in: splicing.join)
    let recipe = effects.recipe(ofFrame: 5, of: .first)
    let corners = try [4, 5].map { number in
      let decoded = try FrameDecoder(source.file, index: source.index).frame(number)
      let painted = try FramePainter(effects).paint(recipe, from: decoded, of: source.file)
      return try PictureConverter().bitmap(of: painted, size: painted.size).row(8)[8] & 255
    }
    #expect(recipe.isIdentity && corners[0] < 8 && corners[1] > 240)
  }

  @Test(arguments: 0..<12) func onlyFramesWhoseRecipeChangesNothingAreCopied(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let splicing = try twoSwatches()
    let first = Int.random(in: 0..<36, using: &random)
    let effects = try splicing.effects(
      (.hide(splicing.box("8x8+0+0")), first..<first + .random(in: 1...4, using: &random)),
      fades: .random(in: 0...0.4, using: &random))
    let request = splicing.request(effects: effects, crops: crops(nil, seed.isMultiple(of: 3) ? "48x32+0+0" : nil))
    let job = try CutJob(splicing.files, request: request, cancellation: Cancellation()).writing(request)
    let plan = try job.plan(request.composition)
    let copied = plan.parts.flatMap { if case .copy = $0 { Array($0.positions) } else { [Int]() } }
    #expect(!copied.isEmpty && copied.allSatisfy { plan.schedule.recipe(at: $0).isIdentity })
  }
}
