import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

/// Gains, delays and the sound of crossfades. The clips have ten frames a second.
struct LevelAndCrossfadeTests {
  private let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  private func export(_ splicing: Splicing, to name: String, _ change: (inout Edit) -> Void) throws -> String {
    var request = splicing.request(to: name) { $0.audio = .keep }
    var edit = Edit(sources: splicing.files.map { Edit.Source($0.file.path, duration: $0.index.frames.duration) })
    change(&edit)
    request.composition = Composition(edit, in: splicing.join)
    request.destination = Destination(FilePath(folder.file(name)), ifTaken: .number)
    let result = try splicing.export(request)
    #expect(result.notices == [])
    return result.path.text
  }

  private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

  @Test func gainsArePatchedInAndTheirPeaksLimited() throws {
    let clip = Clip.sounding("aac.mp4", seconds: 5)
    let path = try export(Splicing(clip), to: "out.mp4") {
      $0.effects.spans = [
        SpanEffect(.gain(-6), during: span(1, 1.6)), SpanEffect(.gain(-6), during: span(1.3, 1.6)),
        SpanEffect(.gain(20), during: span(3, 3.4)),
      ]
    }
    let (source, cut) = (try Heard(clip.path()), try Heard(path))
    func gain(_ span: Range<Double>) -> Float { cut.levels(span).highest / source.levels(span).highest }
    #expect(abs(gain(1.05..<1.25) - 0.5) < 0.02 && abs(gain(1.35..<1.55) - 0.25) < 0.02 && gain(3.1..<3.3) > 1.5)
    #expect([0.1..<0.95, 1.65..<2.95, 3.55..<4.9].allSatisfy { cut.errors($0, against: source).highest < 0.008 })
    #expect(cut.sharpestBend(0.9..<1.7) < source.sharpestBend(0.9..<1.7) * 1.2)
    #expect(try loudness(of: path).peak <= -1 && copiedShare(of: path, from: [clip.path()]) > 0.55)
  }

  @Test(arguments: [0.25, -0.25]) func delayedSoundIsCopiedAndKeepsItsSilence(delay: Double) throws {
    let clip = Clip.sounding("aac.mp4", seconds: 5)
    let path = try export(Splicing(clip), to: "out.mp4") {
      $0.effects.spans = [SpanEffect(.silence, during: span(2, 2.5))]
      $0.setAudioDelay(Time(seconds: delay), of: .first)
    }
    let (source, cut) = (try Heard(clip.path()), try Heard(path))
    #expect([0.4..<1.6, 2.9..<4.6].allSatisfy { cut.errors($0, against: source, shift: -delay).highest < 0.008 })
    #expect(cut.levels(2.03 + delay..<2.47 + delay).highest < 0.001)
    #expect(cut.levels(delay > 0 ? 0..<0.22 : 4.78..<5).highest < 0.001)
    #expect(try copiedShare(of: path, from: [clip.path()]) > 0.6)
  }

  /// What is cut away is far louder than what is kept.
  @Test func aCrossfadeKeepsThePowerAndUsesNothingThatIsCutAway() throws {
    let clip = Clip.sounding(
      "tones.mov", "if(lt(t,1.5),0.1*sin(2*PI*500*t),if(lt(t,2.5),0.9,0.1*sin(2*PI*1300*t)))", "-c:a pcm_s16le")
    let ranges = [Edit.NamedSpan(span(0, 1.5)), Edit.NamedSpan(span(2.5, 4), crossfade: Time(seconds: 0.6))]
    let (source, cut) = (
      try Heard(clip.path()), try Heard(export(Splicing(clip), to: "out.wav") { $0.ranges = ranges })
    )
    let levels = cut.levels(0.1..<2.3)
    #expect(abs(cut.seconds - 2.4) < 0.001 && levels.lowest > 0.069 && levels.highest < 0.0725)
    #expect(cut.errors(0.1..<0.91, against: source).highest < 0.002)
    #expect(cut.errors(1.5..<2.3, against: source, shift: 1.6).highest < 0.0001)
    #expect(cut.sharpestBend(0.8..<1.6) < source.sharpestBend(3..<3.5) * 1.05)

    let quiet = try Heard(
      export(Splicing(clip), to: "quiet.wav") {
        $0.ranges = ranges
        $0.effects.spans = [SpanEffect(.silence, during: span(1, 1.5)), SpanEffect(.silence, during: span(2.8, 3.5))]
      })
    #expect(quiet.levels(1.21..<1.89).highest == 0 && abs(quiet.pitch(1.02..<1.18) - 1300) < 20)
  }

  @Test func theSoundAroundACrossfadeIsCopied() throws {
    let clip = Clip.sounding("aac.mp4", seconds: 5)
    let path = try export(Splicing(clip), to: "out.m4a") {
      $0.ranges = [Edit.NamedSpan(span(0, 2.4)), Edit.NamedSpan(span(2.6, 5), crossfade: Time(seconds: 0.4))]
    }
    #expect(try copiedShare(of: path, from: [clip.path()]) > 0.7)
    #expect(try Heard(path).errors(0.1..<2.01, against: Heard(clip.path())).highest < 0.008)
  }
}
