import Export
import Foundation
import Support
import TestSupport
import Testing

/// Sound dropped, mixed, and written alone.
struct AudioTests {
  /// A mono tone of 300 Hz, and a stereo one of 1000 Hz at another rate. Together they would clip.
  static let twoTracks = Clip(
    "two-tracks.mkv",
    Clip.source(seconds: 2) + "-f lavfi -i aevalsrc=0.9*sin(600*PI*t):d=2:s=44100 "
      + "-f lavfi -i aevalsrc=0.7*sin(2000*PI*t):d=2:s=48000:c=stereo -map 0 -map 2 -map 3 -c:a flac "
      + "-metadata:s:a:0 title=Microphone -disposition:a:0 0 -disposition:a:1 default " + Clip.h264)

  /// The amplitudes of the two tones.
  private func tones(_ path: String) throws -> [Double] {
    let audio = try samples(path)[2000..<6000]
    return [300.0, 1000].map { pitch in
      let parts = [0, Double.pi / 2].map { phase in
        audio.indices.reduce(0.0) { $0 + Double(audio[$1]) * sin(phase + Double($1) * pitch * .pi / 4000) }
      }
      return hypot(parts[0], parts[1]) / 2000
    }
  }

  @Test func audioIsDroppedOrMixedWhileTheVideoIsCopied() throws {
    let cutting = try Cutting(Self.twoTracks)
    let silent = try cutting.share([0..<48]) { $0.audio = .drop }
    #expect(try probe(silent.path.text, "stream=codec_type") == ["video"])
    let mixed = try cutting.share([0..<48]) { $0.audio = .mix }
    #expect(try probe(mixed.path.text, "stream=codec_name,channels:stream_tags=title") == ["h264", "flac,2"])
    #expect(try tones(mixed.path.text).allSatisfy { $0 > 0.3 })
    #expect(try samples(mixed.path.text, "-vn").allSatisfy { abs($0) < 0.9 })
    for result in [silent, mixed] { #expect(result.encodedFrames == 0 && result.notices == []) }
  }

  @Test func aMixIsInSync() throws {
    let cutting = try Cutting(
      Clip("noise-and-silence.mp4", Clip.source() + "-f lavfi -i anullsrc=d=4 -map 0 -map 2 -map 1 " + Clip.h264))
    let cut = try Decoded(cutting.share([10..<40, 70..<110]) { $0.audio = .mix }.path.text)
    let source = try Cutting(.plain).decodeSource()
    for (time, due) in [(0.2, 0.2 + 1 / 3.0), (2, 1 + 7 / 3.0)] {
      #expect(abs(source.audioOffset(of: cut, at: time, due: due) ?? 1) < 0.002)
    }
  }

  @Test(arguments: [
    ("plain.mp4", "m4a", "aac", true), ("plain.mp4", "opus", "opus", false), ("plain.mp4", "wav", "pcm_s16le", false),
    ("live.webm", "opus", "opus", true), ("live.webm", "m4a", "aac", false), ("prores.mov", "wav", "pcm_s16le", true),
  ])
  func audioAloneStartsAndEndsWithItsRange(name: String, suffix: String, codec: String, isCopied: Bool) throws {
    let cutting = try Cutting(.awkward(name))
    let source = try cutting.decodeSource()
    for ranges in [[31..<91], [70..<100, 10..<40]] {
      let result = try cutting.share(ranges, to: "cut." + suffix) { $0.height = 50 }
      #expect(try probe(result.path.text, "stream=codec_name") == [codec])
      if ranges.count == 1 { #expect(result.notices.isEmpty == isCopied) }
      let cut = try Decoded(audio: samples(result.path.text))
      #expect(abs(cut.audioEnd - 2) < 0.025)
      let dues = [0.1 + Double(ranges[0].lowerBound) / 30, Double(ranges[ranges.count - 1].upperBound) / 30 - 0.2]
      #expect(abs(source.audioOffset(of: cut, at: 0.1, due: dues[0]) ?? 1) < 0.002)
      #expect(abs(source.audioOffset(of: cut, at: 1.8, due: dues[1]) ?? 1) < 0.011)
    }
  }

  @Test func aFormatOfOneTrackGetsTheDefaultOneOrTheMix() throws {
    let cutting = try Cutting(Self.twoTracks)
    let one = try cutting.share([0..<40], to: "one.wav")
    #expect(try tones(one.path.text).map { $0 > 0.3 } == [false, true])
    #expect(one.notices.last?.hasSuffix("WAV holds one track; mixing the sound would keep them all") == true)
    #expect(try tones(cutting.share([0..<40], to: "mix.opus") { $0.audio = .mix }.path.text).allSatisfy { $0 > 0.3 })
  }

  @Test(arguments: ["mkv", "wav"])
  func losslessAudioKeepsAllItsBits(suffix: String) throws {
    let cutting = try Cutting(Clip("deep-flac.mkv", Clip.source(seconds: 2) + Clip.h264 + " -c:a flac -sample_fmt s32"))
    let cut = try samples(cutting.share([0..<15, 30..<45], to: "cut." + suffix).path.text, "-vn")
    #expect(try cut.count == 48_000 && cut[..<23_900] == samples(cutting.file.path.text, "-vn")[..<23_900])
  }
}
