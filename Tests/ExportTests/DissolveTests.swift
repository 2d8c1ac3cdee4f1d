import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// The picture of crossfades.
struct DissolveTests {
  /// Red in the upper left quarter, as a share of white.
  private func lights(_ cut: Swatches, _ frames: Range<Int>) -> [Int] {
    frames.map { Int((cut.colour($0, 0.2, 0.2).x * 8).rounded()) }
  }

  @Test(arguments: ["plain.mp4", "live.webm"])
  func onlyTheOverlapAndTheRestOfItsGOPAreEncoded(name: String) throws {
    let splicing = try Splicing(.awkward(name))
    let result = try splicing.export(splicing.request([72..<120, 24..<72], crossfade: 0.4, to: name))
    let cut = try Decoded(result.path.text, withAudio: false)
    let source = try Decoded(splicing.files[0].file.path.text, withAudio: false)
    #expect(cut.errors == [] && cut.numbers.count == 84 && result.copiedFrames >= 57, "\(result.copiedFrames)")
    #expect(Array(cut.numbers[..<36]) == Array(72..<108) && Array(cut.numbers[48...]) == Array(36..<72))
    // Where one side has nearly all of the picture, its number can be read.
    #expect(Array(cut.numbers[36..<38]) == [108, 109] && Array(cut.numbers[46..<48]) == [34, 35])
    #expect(cut.checksums[60...] == source.checksums[48..<72])
    #expect(cut.times.enumerated().allSatisfy { abs($1 - Double($0) / 30) < 0.003 })
  }

  @Test(arguments: ["out.mp4", "out.gif"]) func aBoxHoldsOnEachSideOfUnlikeFiles(name: String) throws {
    let square = Clip.swatch("square.webm", size: "40x40", seconds: 3, "format=yuv444p", Clip.vp9)
    let splicing = try Splicing(.plainSwatch, square)
    let effects = splicing.effects(
      (.hide(try splicing.box("48x32")), 0..<20), (.hide(try splicing.box("20x20+20+20", of: 1)), 20..<50))
    let result = try splicing.export(splicing.request([0..<20, 20..<30], effects: effects, crossfade: 0.4, to: name))
    let cut = try Swatches(result.path)
    #expect(cut.count == 26 && lights(cut, 15..<21) == [0, 1, 3, 5, 7, 8])
    #expect(cut.colour(17, 0.7, 0.8).isNear(Clip.swatchColour * 0.625, within: 0.04) && cut.isBlack(20, 0.7, 0.8))
  }

  @Test func hdrDissolvesAsItFades() throws {
    let splicing = try Splicing(.hdrSwatch)
    let black = splicing.effects((.hide(try splicing.box("96x64")), 10..<20))
    let crossed = try Swatches(
      splicing.export(splicing.request([0..<10, 10..<20], effects: black, crossfade: 0.5)).path)
    let faded = try Swatches(splicing.export(splicing.request(effects: splicing.effects(fades: 0.4))).path)
    #expect(crossed.colour(7, 0.8, 0.8).isNear(faded.colour(2, 0.8, 0.8), within: 0.01))
    #expect(!crossed.colour(7, 0.8, 0.8).isNear(crossed.colour(0, 0.8, 0.8) * 0.5, within: 0.1))
  }

  @Test func aFrameThatIsHeldDissolvesSmoothly() throws {
    let splicing = try Splicing(.plainSwatch, PictureEffectsTests.held)
    let black = splicing.effects((.hide(try splicing.box("96x64")), 0..<20))
    let result = try splicing.export(splicing.request([0..<10, 20..<24], effects: black, crossfade: 0.4))
    let cut = try Swatches(result.path)
    let rising = (6..<cut.count).map { cut.colour($0, 0.2, 0.2).x }.prefix { $0 < 0.99 }
    #expect(rising.count >= 4 && zip(rising, rising.dropFirst()).allSatisfy { $0 < $1 && $1 - $0 < 0.3 }, "\(rising)")
  }

  @Test func burnedSubtitlesDissolveWithTheirOwnSide() throws {
    let splicing = try Splicing(.plainSwatch)
    let effects = splicing.effects((.hide(try splicing.box("96x64")), 0..<20))
    var request = splicing.request([0..<10, 12..<20], effects: effects, crossfade: 0.4) { $0.height = 240 }
    let cue = (span: splicing.join.index.selection(of: 4..<9).span, text: "MMMMMMMMMMMM")
    request.burnedSubtitles = [
      .first: try SubtitleScript([cue], codec: .subRip, header: nil, for: splicing.files[0].file)
    ]
    let cut = try Swatches(splicing.export(request).path)
    #expect((0..<cut.count).filter { !cut.isBlack($0, 0.5, 0.92) } == Array(4..<9))
  }
}
