import EditModel
import Export
import Foundation
import TestSupport
import Testing

extension Clip {
  /// Three tones that never line up, so that any shift or seam shows.
  static let chord = "0.2*sin(2*PI*211*t)+0.15*sin(2*PI*617*t+9*sin(t))+0.1*sin(2*PI*1733*t)"
  static let mute = sounding("mute.mp4", "0", "-an")

  /// A tiny picture at ten frames a second, with the sound of a formula.
  static func sounding(
    _ name: String, _ formula: String = chord, seconds: Double = 4, rate: Int = 48_000, _ options: String = ""
  )
    -> Clip
  {
    let picture = name.hasSuffix("webm") ? vp9 : h264
    return Clip(
      name,
      "-f lavfi -i testsrc2=s=64x36:r=10:d=\(seconds) -f lavfi -i aevalsrc='\(formula)':s=\(rate):d=\(seconds) \(picture) \(options)"
    )
  }
}

extension Splicing {
  /// With its sound.
  func cut(_ ranges: [Range<Int>] = [], effects: EditEffects = EditEffects(), to name: String) throws -> ExportResult {
    try export(request(ranges, effects: effects, to: name) { $0.audio = .keep })
  }
}

/// One sound track as the ffmpeg program decodes it: mono at 16 kHz, from the first picture on.
struct Heard {
  static let rate = 16_000

  let samples: [Float]

  /// Without `followsTimestamps`, the samples follow each other whatever their packets' times are.
  init(_ path: String, track: Int = 0, followsTimestamps: Bool = false) throws {
    let startsAtZero = ["mp4", "mov", "wav"].contains(where: path.hasSuffix)
    let stated = startsAtZero ? [] : try probe(path, "stream=start_time", "-select_streams V:0")
    let start = stated.first?.prefix { $0 != "," } ?? "0"
    let placing = followsTimestamps ? "min_hard_comp=0.0002" : "min_hard_comp=1000"
    let filter = "asetpts=PTS-\(start)/TB,aresample=\(Self.rate):async=1:first_pts=0:\(placing)"
    samples = try run(
      words("ffmpeg -v error -copyts -i") + [path] + words("-map 0:a:\(track) -af \(filter) -ac 1 -f f32le -")
    ).data.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
  }

  var seconds: Double { Double(samples.count) / Double(Self.rate) }

  subscript(span: Range<Double>) -> [Float] {
    Array(samples[Self.frame(span.lowerBound)..<min(samples.count, Self.frame(span.upperBound))])
  }

  /// The level of each hundredth of a second.
  func levels(_ span: Range<Double>) -> [Float] { self[span].levels }

  /// The level of what differs from another sound that is `shift` seconds later, for each hundredth of a second.
  func errors(_ span: Range<Double>, against other: Heard, shift: Double = 0) -> [Float] {
    zip(self[span], other[span.lowerBound + shift..<span.upperBound + shift]).map { $0 - $1 }.levels
  }

  /// The sharpest bend of the wave, which a click raises.
  func sharpestBend(_ span: Range<Double>) -> Float {
    let wave = self[span]
    return wave.indices.dropFirst(2).map { abs(wave[$0] - 2 * wave[$0 - 1] + wave[$0 - 2]) }.max() ?? .nan
  }

  /// Of a single tone.
  func pitch(_ span: Range<Double>) -> Double {
    let wave = self[span]
    return Double(zip(wave, wave.dropFirst()).count { $0 < 0 && $1 >= 0 }) / (span.upperBound - span.lowerBound)
  }

  private static func frame(_ seconds: Double) -> Int { Int((seconds * Double(rate)).rounded()) }
}

extension [Float] {
  fileprivate var levels: [Float] {
    let length = Heard.rate / 100
    return stride(from: 0, through: count - length, by: length).map {
      (self[$0..<$0 + length].reduce(0) { $0 + $1 * $1 } / Float(length)).squareRoot()
    }
  }

  var highest: Float { self.max() ?? .nan }
  var lowest: Float { self.min() ?? .nan }
}

/// The share of a cut's first sound track whose packets are, byte for byte, those of the sources.
func copiedShare(of path: String, from sources: [String]) throws -> Double {
  func digests(_ path: String) throws -> [Substring] {
    try probe(path, "packet=data_hash", "-select_streams a:0 -show_data_hash crc32").map {
      // A packet's side data follows on the same line.
      $0[...].word(after: "CRC32:").prefix(while: \.isHexDigit)
    }
    .filter { !$0.isEmpty }
  }
  let known = Set(try sources.flatMap(digests))
  let cut = try digests(path)
  return Double(cut.count(where: known.contains)) / Double(cut.count)
}

/// The loudness in LUFS and the true peak in dB of one track, by the ffmpeg program.
func loudness(of path: String, track: Int = 0) throws -> (level: Double, peak: Double) {
  let log = try run(words("ffmpeg -nostats -i") + [path] + words("-map 0:a:\(track) -af ebur128=peak=true -f null -"))
    .errors
  let summary = log[try #require(log.range(of: "Summary:", options: .backwards)).upperBound...]
  return (try #require(Double(summary.word(after: "I:"))), try #require(Double(summary.word(after: "Peak:"))))
}
