import EditModel
import Export
import Foundation
import TestSupport
import Testing
import TimelineModel

/// Silences, fades, speeds and loudness. The clips have ten frames a second.
struct AudioEffectsTests {
  @Test(arguments: [
    ("aac.mp4", ""), ("aac.ts", "-c:a aac -ac 2"), ("opus.webm", ""),
    ("ac3.mp4", "-c:a ac3 -ac 6 -dialnorm -24"), ("mp2.ts", "-c:a mp2"),
  ])
  func onlyTouchedPacketsAreEncodedAndNoSeamIsHeard(name: String, options: String) throws {
    let clip = Clip.sounding(name, seconds: 5, options)
    let splicing = try Splicing(clip)
    let result = try splicing.cut(effects: splicing.effects((.silence, 23..<27), fades: 0.4), to: name)
    #expect(try result.notices == [] && copiedShare(of: result.path.text, from: [clip.path()]) > 0.6)
    let source = try Heard(clip.path())
    let cut = try Heard(result.path.text)
    let usual = source.levels(1..<2).highest
    #expect(abs(cut.seconds - 5) < 0.04)
    #expect(cut.levels(2.35..<2.65).highest < usual * 0.003)
    #expect(cut.levels(0..<0.04).highest < usual * 0.12 && cut.levels(4.96..<5).highest < usual * 0.12)
    #expect(abs(cut.levels(0.19..<0.21).highest / source.levels(0.19..<0.21).highest - 0.5) < 0.06)
    let shift = try shift(of: cut, against: source, during: 1..<1.05)
    for span in [0.42..<2.28, 2.72..<4.58] {
      let error = cut.errors(span, against: source, shift: shift).highest / usual
      #expect(error < 0.04, "\(span) \(shift)")
    }
  }

  /// A few of Opus's packets are off by 2 dB and more after another encoder's, so the seams are put at many. Any
  /// packet can be off by half a decibel.
  @Test func noSeamOfOpusIsHeardWhereverItFalls() throws {
    let clip = Clip.sounding("opus.webm", seconds: 5)
    let splicing = try Splicing(clip)
    var effects = EditEffects()
    let source = try Heard(clip.path())
    let usual = source.levels(1..<2).highest
    for step in 0..<8 {
      let starts = (0..<6).map { 0.5 + 0.7 * Double($0) + 0.08 * Double(step) }
      effects.spans = starts.map { SpanEffect(.silence, during: Time(seconds: $0)..<Time(seconds: $0 + 0.02)) }
      let cut = try Heard(splicing.cut(effects: effects, to: "out.webm").path.text)
      let shift = try shift(of: cut, against: source, during: 0.1..<0.15)
      for start in starts.dropLast() {
        #expect(
          cut.errors(start + 0.05..<start + 0.67, against: source, shift: shift).highest / usual < 0.06, "\(start)")
      }
    }
  }

  /// Matroska rounds the first packet's time, which may move all of the sound by some samples.
  private func shift(of cut: Heard, against source: Heard, during span: Range<Double>) throws -> Double {
    try #require(
      (-12...12).map { Double($0) / Double(Heard.rate) }.min {
        cut.errors(span, against: source, shift: $0).highest < cut.errors(span, against: source, shift: $1).highest
      })
  }

  @Test func roundedTimesDoNotMoveAPatch() throws {
    // By way of a broadcast stream, so that no FFmpeg states a delay, which Matroska would round as well.
    let stream = Clip.sounding("rounded.ts", rate: 44_100, "-c:a aac")
    let clip = Clip("rounded.mkv", "-i \(try stream.path()) -c copy")
    let splicing = try Splicing(clip)
    let result = try splicing.cut(effects: splicing.effects((.silence, 13..<17)), to: "out.mkv")
    let source = try Heard(clip.path())
    let cut = try Heard(result.path.text)
    #expect((cut.errors(0.1..<1.28, against: source) + cut.errors(1.72..<3.9, against: source)).highest < 0.005)
  }

  @Test(arguments: [("mp3.mp4", "-c:a libmp3lame", 1), ("pcm.mov", "-c:a pcm_s16le", 0)])
  func otherCodecsAreEncodedWhole(name: String, options: String, notices: Int) throws {
    let clip = Clip.sounding(name, Clip.chord, options)
    let splicing = try Splicing(clip)
    let result = try splicing.cut(effects: splicing.effects((.silence, 10..<20)), to: name)
    #expect(result.notices.count { $0.hasSuffix("is encoded again: the effects change it") } == notices)
    let source = try Heard(clip.path())
    let cut = try Heard(result.path.text)
    #expect(cut.levels(1.05..<1.95).highest < 0.0002 && cut.errors(2.02..<3.9, against: source).highest < 0.02)
    #expect(cut.sharpestBend(0.9..<2.1) < source.sharpestBend(0.9..<2.1) * 1.2)
  }

  @Test(arguments: [0.25, 16]) func aSpeedKeepsThePitchAndTheExactLength(speed: Double) throws {
    let formula = "0.4*sin(2*PI*if(between(t,1,2.6),500,1300)*t)"
    let clip = Clip.sounding("tones.mov", formula, "-c:a pcm_s16le")
    let splicing = try Splicing(clip)
    let path = try splicing.cut(effects: splicing.effects((.speed(speed), 10..<26)), to: "out.wav").path.text
    let end = 1 + 1.6 / speed
    #expect(try samples(path, "-vn").count == Int(((end + 1.4) * 48_000).rounded()))
    let cut = try Heard(path)
    #expect(abs(cut.pitch(1..<end) - 500) < 25 && cut.levels(0.9..<end + 0.1).lowest > 0.12)
    #expect(try cut.errors(end + 0.01..<end + 1.3, against: Heard(clip.path()), shift: 2.6 - end).highest < 0.0001)
  }

  @Test func audioAroundAFastPartIsCopiedAndInSync() throws {
    let clip = Clip.sounding("aac.mp4", seconds: 5)
    let splicing = try Splicing(clip)
    let effects = splicing.effects((.speed(2), 15..<35), (.silence, 22..<28))
    let path = try splicing.cut(effects: effects, to: "out.mp4").path.text
    let source = try Heard(clip.path())
    let cut = try Heard(path, followsTimestamps: true)
    #expect(try copiedShare(of: path, from: [clip.path()]) > 0.65 && cut.levels(1.88..<2.12).highest < 0.001)
    #expect(cut.errors(0.1..<1.35, against: source).highest < 0.01)
    #expect(cut.errors(2.7..<3.9, against: source, shift: 1).highest < 0.01)
    #expect(try Heard(path).levels(2.2..<3.9).lowest > 0.06)
  }

  @Test func eachTrackGetsItsOwnGainAndASilentOneIsLeftAlone() throws {
    let spiky = "aevalsrc='sin(2*PI*3000*t)*if(lt(mod(t,0.5),0.01),0.5,0.02)':s=16000:d=3"
    let clip = Clip(
      "three.mp4",
      "-f lavfi -i testsrc2=s=64x36:r=10:d=3 -f lavfi -i anoisesrc=d=3:c=pink:seed=3:a=0.02:r=16000 -f lavfi -i \(spiky) "
        + "-f lavfi -i aevalsrc=0:s=16000:d=3 -map 0 -map 1 -map 2 -map 3 " + Clip.h264)
    var effects = EditEffects()
    effects.loudness = -16
    let splicing = try Splicing(clip)
    let result = try splicing.cut(effects: effects, to: "out.mp4")
    for track in 0...1 {
      let (level, peak) = try loudness(of: result.path.text, track: track)
      #expect(abs(level + 16) < 0.6 && peak <= -1, "track \(track)")
    }
    #expect(result.encodedFrames == 0 && result.notices.count == 3)
    #expect(result.notices.last == "audio track 3 (AAC) keeps its level: it is silent, or too short to measure")
  }

  @Test func aMixThatIsSqueezedHardKeepsItsLoudnessAndPeak() throws {
    let noise = "-f lavfi -i anoisesrc=d=3:c=pink:a=0.1:r=32000:seed="
    let splicing = try Splicing(
      Clip("two.mp4", "-f lavfi -i testsrc2=s=64x36:r=10:d=3 \(noise)1 \(noise)2 -map 0 -map 1 -map 2 " + Clip.h264))
    var effects = EditEffects()
    effects.loudness = -14
    let result = try splicing.export(
      splicing.request(effects: effects, to: "out.m4a") {
        $0.audio = .mix
        $0.byteLimit = 14_000
      })
    let (level, peak) = try loudness(of: result.path.text)
    #expect(try abs(level + 14) <= 1 && peak <= -1 && result.bytes <= 14_000, "\(result.notices)")
  }
}
