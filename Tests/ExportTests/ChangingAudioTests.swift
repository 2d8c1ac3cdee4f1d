import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// Sound whose format changes midway, and clocks that step back.
struct ChangingAudioTests {
  /// Two recordings of 2 s in one stream, with tones of 400 and 1000 Hz. The second's clock starts `step` s after the
  /// first's ends.
  static func spliced(_ first: String, _ second: String, step: Double = 0) throws -> Cutting {
    func part(_ pitch: Int, _ audio: String, at start: Double) throws -> Data {
      let inputs = "-f lavfi -i testsrc2=s=96x54:r=25:d=2 -f lavfi -i sine=\(pitch):d=1.96:r=48000 "
      return try contents(of: Clip("part.ts", inputs + Clip.h264 + " \(audio) -output_ts_offset \(start)").path())
    }
    let folder = try ScratchFolder()
    try (part(400, first, at: 100) + part(1000, second, at: 102 + step)).write(
      to: URL(filePath: folder.file("both.ts")))
    return try Cutting(path: folder.file("both.ts"), folder: folder)
  }

  /// The pitch of each half second, to the nearest 100 Hz, and measured in its middle.
  private func pitches(_ audio: [Float]) -> [Int] {
    stride(from: 1000, through: audio.count - 2000, by: 4000).map { start in
      let crossings = (start..<start + 1999).count { audio[$0] <= 0.01 && audio[$0 + 1] > 0.01 }
      return (crossings * 4 + 50) / 100 * 100
    }
  }

  private func decodingErrors(_ path: String) throws -> String {
    try run(words("ffmpeg -v error -i \(path) -vn -ac 1 -ar 8000 -f u8 -")).errors
  }

  /// FFmpeg 8 encodes only the profile of low complexity.
  static let hasMainProfile =
    (try? run(words("ffmpeg -f lavfi -i sine=d=0.1 -c:a aac -profile:a aac_main -f null -"))) != nil

  @Test(
    arguments: [
      ("-c:a aac -ac 2", "-c:a aac -ac 6", "mp4", "48000,6"), ("-c:a aac -ac 6", "-c:a aac -ac 1", "mkv", "48000,6"),
      ("-c:a aac -ar 24000", "-c:a aac", "mp4", "48000,1"), ("-c:a ac3 -ac 2", "-c:a ac3 -ac 6", "mkv", "48000,6"),
      ("-c:a mp2", "-c:a mp2 -ar 32000 -ac 2", "wav", "48000,2"),
      ("-c:a aac", "-c:a aac -profile:a aac_main", "m4a", "48000,1"),
      ("-c:a aac -mpegts_flags latm", "-c:a aac -ar 32000 -ac 2 -mpegts_flags latm", "mkv", "48000,2"),
    ].filter { hasMainProfile || !$0.1.contains("aac_main") })
  func audioThatChangesBecomesOneFormat(first: String, second: String, suffix: String, format: String) throws {
    let cutting = try Self.spliced(first, second)
    let result = try cutting.share([25..<75], to: "cut." + suffix)
    let audio = try samples(result.path.text)
    #expect(pitches(audio) == [400, 400, 1000, 1000] && abs(audio.count - 16_000) < 400)
    #expect(try probe(result.path.text, "stream=sample_rate,channels", "-select_streams a") == [format])
    #expect(try decodingErrors(result.path.text) == "")
    #expect(result.notices.contains { $0.hasPrefix("audio track 1") && !$0.contains("check") }, "\(result.notices)")
  }

  @Test(arguments: ["mp4", "mkv", "ts"])
  func aRangeOnOneSideOfAChangeIsCopiedWithItsOwnHeader(suffix: String) throws {
    let cutting = try Self.spliced("-c:a aac -ac 2", "-c:a aac -ac 6 -ar 32000")
    for (frames, format, pitch) in [(0..<50, "48000,2", 400), (50..<100, "32000,6", 1000)] {
      let result = try cutting.share([frames], to: "cut." + suffix)
      #expect(!result.notices.contains { $0.hasPrefix("audio") }, "\(result.notices)")
      #expect(try probe(result.path.text, "stream=sample_rate,channels", "-select_streams a").last == format)
      #expect(try pitches(samples(result.path.text)) == Array(repeating: pitch, count: 4))
      #expect(try decodingErrors(result.path.text) == "")
    }
  }

  @Test func aStreamKeepsItsChangesAndPlaysThrough() throws {
    let cutting = try Self.spliced("-c:a aac -ac 2", "-c:a aac -ac 6 -ar 24000")
    let result = try cutting.share([25..<75])
    #expect(try result.notices == [] && pitches(samples(result.path.text)) == [400, 400, 1000, 1000])
    let decoder = try AudioDecoder(
      cutting.file, index: cutting.index, track: cutting.file.audioTracks[0], sampleRate: 8000, channels: 1)
    for (start, expected) in [(2.5, [1000, 1000]), (1, [400, 400, 1000, 1000]), (0, [400])] {
      try decoder.seek(to: Time(seconds: start))
      #expect(try pitches(decoder.read(count: expected.count * 4000)) == expected)
    }
  }

  /// FLV announces each new configuration, which a seek passes over.
  @Test func aConfigurationThatASeekSkipsStillApplies() throws {
    func part(_ pitch: Int, _ audio: String, at start: Int) throws -> Data {
      let inputs = "-f lavfi -i testsrc2=s=96x54:r=25:d=4 -f lavfi -i sine=\(pitch):d=3.96:r=48000 "
      return try contents(
        of: Clip("part.flv", inputs + Clip.h264 + " -bf 0 -c:a aac \(audio) -output_ts_offset \(start)").path())
    }
    let folder = try ScratchFolder()
    let fileHeader = 13
    try (part(400, "-ac 1", at: 1) + part(1000, "-ac 6 -ar 32000", at: 5).dropFirst(fileHeader))
      .write(to: URL(filePath: folder.file("both.flv")))
    let cutting = try Cutting(path: folder.file("both.flv"), folder: folder)
    let late = try cutting.share([170..<195], to: "late.mp4").path.text
    #expect(try probe(late, "stream=sample_rate,channels", "-select_streams a") == ["32000,6"])
    #expect(try pitches(samples(late)) == [1000, 1000] && decodingErrors(late) == "")
    #expect(
      try pitches(samples(cutting.share([170..<195, 50..<75], to: "both.wav").path.text)) == [1000, 1000, 400, 400])
  }

  @Test func oneDamagedTimestampLosesNoAudio() throws {
    let clip = Clip(
      "tone.ts", "-f lavfi -i testsrc2=s=96x54:r=25:d=3 -f lavfi -i sine=400:d=3:r=48000 -c:a mp2 " + Clip.h264)
    let cutting = try Cutting(copying: clip, as: "damaged.ts") { bytes in
      let headers = bytes.ranges(of: Data([0, 0, 1, 0xC0]))
      // The second byte of the timestamp counts steps of 47 s.
      bytes[headers[headers.count / 2].lowerBound + 10] += 1
    }
    #expect(abs(cutting.index.frames.duration.seconds - 3) < 0.06)
    for name in ["cut.mkv", "cut.wav"] {
      #expect(try pitches(samples(cutting.share([0..<75], to: name).path.text)) == Array(repeating: 400, count: 6))
    }
  }

  @Test(arguments: [-0.04, -0.2, -1, -2, -50, 500])
  func audioFollowsThePictureAcrossAStepOfTheClock(step: Double) throws {
    let cutting = try Self.spliced("-c:a aac", "-c:a aac", step: step)
    #expect(abs(cutting.index.frames.duration.seconds - 4) < 0.01)
    let copied = try cutting.share([25..<75], to: "cut.mkv")
    #expect(!copied.notices.contains { $0.hasPrefix("audio") }, "\(copied.notices)")
    #expect(try pitches(samples(copied.path.text)) == [400, 400, 1000, 1000])
    #expect(
      try pitches(samples(cutting.share([70..<95, 20..<45], to: "cut.wav").path.text)) == [1000, 1000, 400, 400])
  }
}
