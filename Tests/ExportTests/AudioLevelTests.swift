import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// Sound that must not drop out, get worse or change its level. The clips have ten frames a second.
struct AudioLevelTests {
  private static let tone = "0.4*sin(2*PI*440*t)"

  private func splitRecording(_ whole: Clip) throws -> Splicing {
    let folder = try ScratchFolder()
    try run(
      words("ffmpeg -v error -i \(whole.path()) -c copy -f segment -segment_times 1.5,3") + [folder.file("%d.ts")])
    return try Splicing((0...2).map { try Cutting(path: folder.file("\($0).ts"), folder: folder) })
  }

  @Test(arguments: [("-c:a aac", "mp4"), ("-c:a ac3", "mkv"), ("-c:a aac", "wav")])
  func thePartsOfOneRecordingJoinWithoutAHole(options: String, suffix: String) throws {
    let whole = Clip.sounding("whole.ts", Self.tone, seconds: 4.5, "-force_key_frames 1.5,3 " + options)
    let usual = try Heard(whole.path()).levels(0.1..<4.4)
    try #require(usual.lowest > 0.2)
    let splicing = try splitRecording(whole)
    for (ranges, effects) in [([], EditEffects()), ([12..<33], splicing.effects((.silence, 0..<13)))] {
      let path = try splicing.cut(ranges, effects: effects, to: "out." + suffix).path.text
      let cut = try Heard(path, followsTimestamps: true)
      let levels = cut.levels(0.15..<cut.seconds - 0.15)
      #expect(levels.lowest > usual.lowest - 0.02 && levels.highest < usual.highest + 0.02, "\(ranges)")
      if ranges.isEmpty, suffix == "mkv" {
        #expect(try copiedShare(of: path, from: splicing.files.map(\.file.path.text)) == 1)
      }
    }
  }

  @Test func soundThatStartsLateDoesNotLengthenItsFile() throws {
    let inputs = "-f lavfi -i color=s=32x18:r=10:d=1 -itsoffset 0.23 -f lavfi -i sine=r=32000:d=0.77 -c:a alac "
    #expect(try abs(Splicing(Clip("late.mov", inputs + Clip.h264)).join.index.duration.seconds - 1) < 0.001)
  }

  /// In the second case each file is the better in one way.
  @Test(arguments: [(16_000, 1, 48_000, 2), (16_000, 2, 48_000, 1), (48_000, 2, 48_000, 6)])
  func aJoinHasRoomForTheBetterSound(longRate: Int, longChannels: Int, rate: Int, channels: Int) throws {
    let long = Clip.sounding("long.mp4", Self.tone, seconds: 2, rate: longRate, "-ac \(longChannels)")
    let short = Clip.sounding("short.mp4", "0.2*sin(2*PI*9000*t)", seconds: 1, rate: rate, "-ac \(channels)")
    let splicing = try Splicing(long, short)
    defer { withExtendedLifetime(splicing) {} }
    let path = try splicing.cut(to: "out.mp4").path.text
    #expect(
      try probe(path, "stream=sample_rate,channels", "-select_streams a") == ["48000,\(max(longChannels, channels))"])
    let treble = try run(words("ffmpeg -v error -ss 2.2 -t 0.5 -i \(path) -vn -ac 1 -f f32le -")).data
    #expect(treble.withUnsafeBytes { $0.bindMemory(to: Float.self).map(abs).highest } > 0.1)
  }

  @Test func surroundThatIsMixedDownStaysAsLoud() throws {
    let film = Clip.sounding("centre.mkv", "0|0|0.2*sin(2*PI*700*t)|0|0|0", seconds: 1, "-c:a flac")
    let limited = try Splicing(film)
    let small = try limited.export(
      limited.request(to: "small.mp4") {
        $0.audio = .keep
        $0.byteLimit = 20_000
      }
    ).path.text
    #expect(try probe(small, "stream=channels", "-select_streams a") != ["6"])
    #expect(try abs(loudness(of: small).level - loudness(of: film.path()).level) < 1)
  }

  /// Its gain goes from -12 dB to +3 dB in the middle, which the second patch reaches over.
  @Test(arguments: [("ac3", 2, 48_000), ("ac3", 6, 44_100), ("eac3", 1, 48_000), ("eac3", 6, 48_000)])
  func dolbyKeepsItsLevelWithAndWithoutItsGains(codec: String, channels: Int, rate: Int) throws {
    let plain = Clip.sounding(
      "plain.mkv", Self.tone, seconds: 4, rate: rate, "-ac \(channels) -c:a \(codec) -b:a 320k -channel_coupling 0")
    let stream = try Array(run(words("ffmpeg -v error -i \(plain.path()) -vn -c copy -f \(codec) -")).data)
    let sizes = try probe(plain.path(), "packet=size", "-select_streams a").compactMap { Int($0.prefix { $0 != "," }) }
    var rest = stream[...]
    let stated = sizes.enumerated().flatMap { number, size in
      defer { rest = rest.dropFirst(size) }
      return DolbyFrame.stating(number < sizes.count / 2 ? 0.25 : 1.5, in: Array(rest.prefix(size)), sampleRate: rate)
    }
    let folder = try ScratchFolder()
    let source = folder.file("in.mkv")
    try run(
      words(
        "ffmpeg -v error -i \(plain.path()) -i \(folder.write(stated, to: "in." + codec)) -map 0:v -map 1 -c copy \(source)"
      ))
    let splicing = try Splicing([Cutting(path: source, folder: folder)])
    let result = try splicing.cut([2..<38], effects: splicing.effects((.speed(2), 16..<24)), to: "out.mp4")
    #expect(try copiedShare(of: result.path.text, from: [source]) > 0.5)
    for (scale, gains) in [(0, [1, 1]), (1, [0.25, 1.5])] as [(Int, [Float])] {
      let heard = folder.file("heard\(scale).wav")
      let decoding =
        "ffmpeg -v error -drc_scale \(scale) -err_detect crccheck+explode -i \(result.path.text) -ac 1 \(heard)"
      #expect(try run(words(decoding)).errors == "")
      let cut = try Heard(heard)
      let usual = cut.levels(0.7..<0.8).highest / gains[0]
      for (span, gain) in zip([0.02..<1.5, 1.7..<3.1], gains) {
        // Windows of 40 ms, since the slip after a speed cancels a pure tone for a moment.
        let starts = stride(from: span.lowerBound, to: span.upperBound, by: 0.04)
        let levels = starts.map { cut.levels($0..<$0 + 0.04).highest / usual / gain }
        #expect(levels.lowest > 0.85 && levels.highest < 1.1, "\(scale) \(span)")
      }
    }
  }

  @Test func gainTagsGoWhenTheLevelChanges() throws {
    let tags =
      "-metadata:s:a REPLAYGAIN_TRACK_GAIN=12 -metadata:s:a R128_TRACK_GAIN=9 -metadata REPLAYGAIN_ALBUM_GAIN=12"
    let clip = Clip.sounding("tagged.mkv", seconds: 1, "-c:a flac " + tags)
    var louder = EditEffects()
    louder.loudness = -16
    for (splicing, effects, count) in try [
      (Splicing(clip), EditEffects(), 3), (Splicing(clip), louder, 0), (Splicing(clip, clip), EditEffects(), 0),
    ] {
      let path = try splicing.cut(effects: effects, to: "out.mkv").path.text
      #expect(try contents(of: path).ranges(of: "_GAIN".utf8).count == count)
    }
  }

  @Test func aMixLeavesOutWhatCannotBeDecoded() throws {
    let clip = Clip.sounding("two.mov", seconds: 1, "-map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 alac")
    let folder = try ScratchFolder()
    let path = try folder.write(contents(of: clip.path()).replacing("alac".utf8, with: "apac".utf8), to: "spatial.mov")
    let splicing = try Splicing([Cutting(path: path, folder: folder)])
    let result = try splicing.export(splicing.request { $0.audio = .mix })
    #expect(result.notices == ["audio track 2 (APAC) is left out: this FFmpeg cannot decode it for the mix"])
    #expect(try Heard(result.path.text).levels(0.1..<0.9).lowest > 0.1)
  }

  @Test func sixteenChannelsTakeASpeedAndALoudness() throws {
    let formula = repeatElement("0.05*sin(2*PI*1000*t)", count: 16).joined(separator: "|")
    let splicing = try Splicing(.sounding("many.mkv", formula, seconds: 1, rate: 8000, "-c:a pcm_s16le"))
    var effects = splicing.effects((.speed(2), 0..<4))
    effects.loudness = -23
    let path = try splicing.cut(effects: effects, to: "out.mkv").path.text
    let samples = try run(words("ffmpeg -v error -i \(path) -vn -f f32le -")).data.withUnsafeBytes {
      Array($0.bindMemory(to: Float.self))
    }
    // Sixteen sines at 1 kHz of this height have -23 LUFS.
    #expect(samples.count == 16 * 6400 && abs(samples.suffix(16_000).highest - 0.025) < 0.002)
  }

  @Test(arguments: [0.5, 2]) func aSpeedKeepsThePitchOfChannelsInOppositePhase(speed: Double) throws {
    let clip = Clip.sounding(
      "opposite.mkv", "0.3*sin(2*PI*110*t)|-0.3*sin(2*PI*110*t)+random(1)/2000", seconds: 2, "-c:a flac")
    let splicing = try Splicing(clip)
    let path = try splicing.cut(effects: splicing.effects((.speed(speed), 0..<20)), to: "out.mkv").path.text
    let left = splicing.folder.file("left.wav")
    try run(words("ffmpeg -v error -i \(path) -af pan=mono|c0=c0 \(left)"))
    #expect(try abs(Heard(left).pitch(0.1..<0.9) - 110) < 2)
  }
}
