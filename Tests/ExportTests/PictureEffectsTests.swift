import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// Fades and changes of speed.
struct PictureEffectsTests {
  /// Its frames at 0 s and at 2.5 s stay for more than a second.
  static let held = Clip.swatch(
    "held.mp4", seconds: 4, "select='not(between(n,1,14)+between(n,26,38))',format=yuv420p",
    "-c:v libx264 -bf 0 -fps_mode vfr")

  @Test(arguments: ["plain.mp4", "open-gop-hevc.mp4", "av1.mkv", "live.webm", "mpeg2.ts", "prores.mov"])
  func onlyTouchedFramesAndTheirDependantsAreEncoded(name: String) throws {
    let splicing = try Splicing(.awkward(name))
    let effects = splicing.effects((.speed(4), 30..<46), (.speed(0.5), 46..<48), (.silence, 70..<80), fades: 0.2)
    let result = try splicing.export(splicing.request(effects: effects, to: name))
    let cut = try Decoded(result.path.text, withAudio: false)
    let source = try Decoded(splicing.files[0].file.path.text, withAudio: false)
    let wanted = Array(6..<30) + [30, 34, 38, 42, 46, 46, 47, 47] + Array(48..<114)
    #expect(cut.errors == [] && cut.numbers.count == 110 && Array(cut.numbers[6..<104]) == wanted)
    #expect(cut.times.enumerated().allSatisfy { abs($1 - Double($0) / 30) < 0.003 })
    #expect(cut.checksums[50..<100] == source.checksums[60..<110] && result.copiedFrames >= 60)
  }

  @Test func effectsOnAudioLeaveThePictureAlone() throws {
    let splicing = try Splicing(.plain)
    var effects = splicing.effects((.silence, 30..<40))
    effects.loudness = -16
    #expect(try splicing.export(splicing.request(effects: effects) { $0.mode = .keyframe }).encodedFrames == 0)
  }

  @Test func keyframeModeRefusesEffectsOnThePicture() throws {
    let splicing = try Splicing(.plain)
    let hide = splicing.effects((.hide(try splicing.box("8x8")), 0..<4))
    for effects in [hide, splicing.effects((.speed(2), 0..<9)), splicing.effects(fades: 1)] {
      let request = splicing.request(effects: effects) { $0.mode = .keyframe }
      #expect(failure { try splicing.export(request) }.contains("need encoding"))
    }
  }

  @Test(
    arguments: JoinedPictureTests.codings + [
      .plainSwatch, .swatch("packed.mov", "format=uyvy422", "-c:v rawvideo"),
      .swatch("palette.mov", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-c:v png"),
    ])
  func aFadeGoesToBlackAndKeepsTheColour(clip: Clip) throws {
    let splicing = try Splicing(clip)
    let cut = try Swatches(splicing.export(splicing.request(effects: splicing.effects(fades: 0.4), to: "out.mov")).path)
    for (frame, level) in [(0, 0), (1, 0.25), (2, 0.5), (4, 1), (15, 1), (17, 0.5), (19, 0)] {
      #expect(
        cut.colour(frame, 0.8, 0.8).isNear(Clip.swatchColour * level, within: level == 0 ? 0.004 : 0.02), "\(frame)")
    }
  }

  @Test func aFadeOfHDRDimsTheLightOfEveryColourAlike() throws {
    let splicing = try Splicing(.hdrSwatch)
    let cut = try Swatches(splicing.export(splicing.request(effects: splicing.effects(fades: 0.4))).path)
    func light(_ signal: Double) -> Double {
      let power = pow(signal, 1 / 78.84375)
      return pow((power - 0.835_937_5) / (18.851_562_5 - 18.6875 * power), 1 / 0.159_301_757_812_5)
    }
    for channel in 0..<3 {
      let share = light(cut.colour(2, 0.8, 0.8)[channel]) / light(cut.colour(10, 0.8, 0.8)[channel])
      #expect(abs(share / pow(0.5, 2.4) - 1) < 0.1)
    }
    #expect(cut.colour(0, 0.2, 0.2).max() < 0.004 && cut.colour(19, 0.8, 0.8).max() < 0.004)
  }

  @Test func aFrameThatIsHeldFadesSmoothly() throws {
    let splicing = try Splicing(Self.held)
    let result = try splicing.export(splicing.request(effects: splicing.effects(fades: 0.4)))
    let cut = try Swatches(result.path)
    let times = try Decoded(result.path.text, withAudio: false).times.map { Int(($0 * 10).rounded()) }
    #expect(times == [0, 1, 2, 3, 4] + Array(15...25) + [36, 37, 38, 39] && result.copiedFrames > 0)
    let levels = (0..<cut.count).map { Int((cut.colour($0, 0.2, 0.2).x * 4).rounded()) }
    #expect(levels == [0, 1, 2, 3] + Array(repeating: 4, count: 12) + [3, 2, 1, 0])
  }

  @Test(arguments: ["out.mp4", "out.gif"]) func burnedSubtitlesComeAndGoInAHeldFrameAndOverACover(name: String) throws {
    let splicing = try Splicing(.plainSwatch, Self.held)
    let effects = splicing.effects((.hide(try splicing.box("96x64")), 0..<30))
    var request = splicing.request([18..<22], effects: effects, to: name) { $0.height = 240 }
    let cue = (span: Time(seconds: 0.5)..<Time(seconds: 0.9), text: "MMMMMMMMMMMM")
    request.burnedSubtitles = [
      SourceID(1): try SubtitleScript([cue], codec: .subRip, header: nil, for: splicing.files[1].file)
    ]
    let result = try splicing.export(request)
    let cut = try Swatches(result.path)
    #expect(
      try Decoded(result.path.text, withAudio: false).times.map { Int(($0 * 10).rounded()) } == [0, 1, 2, 7, 11, 17])
    #expect((0..<cut.count).filter { !cut.isBlack($0, 0.5, 0.92) } == [3])
  }

  @Test func burnedSubtitlesLackWhatIsCutOrSilenced() throws {
    let splicing = try Splicing(.plainSwatch)
    let effects = splicing.effects((.hide(try splicing.box("96x64")), 0..<20), (.silence, 17..<19))
    var request = splicing.request([0..<7, 12..<20], effects: effects) { $0.height = 240 }
    let cues = [0..<5, 5..<13, 13..<20].map { (span: splicing.join.index.selection(of: $0).span, text: "MMMMMMMMMMMM") }
    request.burnedSubtitles = [
      .first: try SubtitleScript(cues, codec: .subRip, header: nil, for: splicing.files[0].file)
    ]
    let cut = try Swatches(splicing.export(request).path)
    #expect((0..<cut.count).filter { !cut.isBlack($0, 0.5, 0.92) } == Array(0..<5))
  }

  @Test func aLongEffectIsEncodedThriftily() throws {
    let splicing = try Splicing(.plain)
    let result = try splicing.export(splicing.request(effects: splicing.effects((.speed(0.25), 24..<104))))
    let numbers = try Decoded(result.path.text, withAudio: false).numbers
    #expect(numbers == Array(0..<24) + (0..<320).map { 24 + $0 / 4 } + Array(104..<120) && result.copiedFrames == 24)
  }

  @Test func preparedEdgesServeOnlyTheirOwnEffectsAndFiles() throws {
    let splicing = try Splicing(.plainSwatch)
    let prepared = PreparedEdges()
    let effects = splicing.effects((.hide(try splicing.box("20x20")), 11..<13), fades: 0.2)
    try prepareCut(
      of: splicing.files, request: splicing.request(effects: effects), into: prepared, cancellation: Cancellation())
    let edges = prepared.additions.edges
    _ = try splicing.export(splicing.request(effects: effects), prepared: prepared)
    #expect(edges == 3 && prepared.additions.edges == edges)

    let moved = splicing.effects((.hide(try splicing.box("20x20+70+40")), 11..<13), fades: 0.4)
    let cut = try Swatches(splicing.export(splicing.request(effects: moved), prepared: prepared).path)
    #expect(cut.isBlack(11, 0.85, 0.8) && !cut.isBlack(11, 0.1, 0.1) && abs(cut.colour(1, 0.2, 0.2).x - 0.25) < 0.03)

    let other = try Splicing(.swatch("flipped.mp4", "hflip,format=yuv420p", "-c:v libx264"))
    let flipped = try Swatches(other.export(other.request(effects: effects), prepared: prepared).path)
    #expect(flipped.colour(3, 0.8, 0.2).min() > 0.95 && flipped.colour(13, 0.8, 0.2).min() > 0.95)
  }
}
