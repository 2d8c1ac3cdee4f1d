import EditModel
import Export
import Foundation
import TestSupport
import Testing

/// No packet holds sound from outside the ranges. The clips have ten frames a second.
struct CutAwayAudioTests {
  /// A soft tone, but for a loud one in what is cut away: before 1 s, from 3 s to 4 s, and after 5.5 s.
  /// It keeps its distance by as much as some encoders delay their sound without saying so.
  private static let formula =
    "0.05*sin(2*PI*470*t)+0.8*sin(2*PI*1500*t)*not(between(t,0.988,3.012)+between(t,3.988,5.512))"

  /// Of all that is stored, whatever edit lists and codec delays hide.
  private func storedSamples(_ path: String) throws -> [Float] {
    let options = words(
      "-flags2 +skip_manual" + (["mp4", "mov", "m4a"].contains(where: path.hasSuffix) ? " -ignore_editlist 1" : ""))
    return try run(words("ffmpeg -v error") + options + ["-i", path] + words("-vn -ac 1 -ar 8000 -f f32le -")).data
      .withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
  }

  /// `copied` is the least share of a plain cut's packets that must be the source's.
  @Test(arguments: [
    ("aac.mp4", "", "mp4", 0.8), ("slow.mp4", "-ar 16000", "m4a", 0.5), ("aac.ts", "-c:a aac", "ts", 0.8),
    ("latm.ts", "-c:a aac -mpegts_flags latm", "ts", 1), ("ac3.mkv", "-c:a ac3", "mkv", 0.7),
    ("eac3.mp4", "-c:a eac3", "mp4", 0.7), ("mp2.ts", "-c:a mp2", "ts", 0.8), ("opus.webm", "", "opus", 0.8),
    ("long.webm", "-frame_duration 60", "webm", 0.5), ("dts.mkv", "-c:a dca -strict -2", "mkv", 1),
    ("mp3.mkv", "-c:a libmp3lame", "mkv", 0), ("vorbis.webm", "-c:a libvorbis", "webm", 0),
    ("flac.mkv", "-c:a flac", "mkv", 0), ("pcm.mov", "-c:a pcm_s16le", "avi", 0),
  ])
  func whatIsCutAwayIsInNoPacket(name: String, options: String, suffix: String, copied: Double) throws {
    let clip = Clip.sounding("loud-" + name, Self.formula, seconds: 6, options)
    let splicing = try Splicing(clip)
    for ranges in [[10..<30], [40..<55, 10..<30, 42..<44]] {
      let result = try splicing.cut(ranges, to: "out." + suffix)
      let samples = try storedSamples(result.path.text)
      let length = Double(ranges.joined().count) / 10
      #expect(samples.map(abs).highest < 0.15, "\(ranges) \(result.notices)")
      // The soft tone is above half its height for two thirds of the time.
      #expect(abs(Double(samples.count { abs($0) > 0.025 }) / 8000 * 1.5 - length) < length * 0.1, "\(ranges)")
      #expect(!result.notices.joined().contains("check"), "\(result.notices)")
      if ranges.count == 1 { #expect(try copiedShare(of: result.path.text, from: [clip.path()]) >= copied) }
    }
  }

  @Test(arguments: [("aac.mp4", ""), ("opus.webm", ""), ("ac3.mkv", "-c:a ac3")])
  func theKeptAudioReachesBothEdges(name: String, options: String) throws {
    let clip = Clip.sounding(name, seconds: 5, options)
    let splicing = try Splicing(clip)
    let cut = try Heard(splicing.cut([13..<37], to: name).path.text)
    let source = try Heard(clip.path())
    let levels = zip(cut.levels(0..<2.4), source.levels(1.3..<3.7)).map { $0 / $1 }
    #expect(levels.count == 240 && levels.lowest > 0.85 && levels.highest < 1.15)
  }

  @Test(arguments: [("aac.mp4", ""), ("mp3.mkv", "-c:a libmp3lame")])
  func aFilesOwnEndsAreCopied(name: String, options: String) throws {
    let clip = Clip.sounding(name, seconds: 5, options)
    let splicing = try Splicing(clip)
    let result = try splicing.cut(to: name)
    #expect(try result.notices == [] && copiedShare(of: result.path.text, from: [clip.path()]) == 1)
  }

  @Test(arguments: [("flac.mkv", "-c:a flac"), ("alac.mov", "-c:a alac")])
  func losslessAudioIsCutAtTheSample(name: String, options: String) throws {
    let clip = Clip.sounding("cd-" + name, rate: 44_100, options)
    let splicing = try Splicing(clip)
    let result = try splicing.cut([13..<37], to: name)
    #expect(result.notices == [])
    #expect(try samples(result.path.text, "-vn") == Array(samples(clip.path(), "-vn")[13 * 4410..<37 * 4410]))
  }
}
