import Foundation
import TestSupport

/// A file's frames and first sound track as the ffmpeg program decodes them, with no code shared with trimline.
struct Decoded {
  static let sampleRate = 8000

  /// The numbers that the frames show.
  let numbers: [Int?]
  let checksums: [Substring]
  /// Seconds from the first frame.
  let times: [Double]
  let errors: [Substring]
  let audio: [Float]
  /// When the sound starts, in seconds from the first frame.
  let audioStart: Double

  /// Sound alone, from time zero.
  init(audio: [Float]) {
    self.audio = audio
    audioStart = 0
    numbers = []
    checksums = []
    times = []
    errors = []
  }

  /// Without `followsTimestamps`, the samples follow each other whatever their packets' times are.
  init(_ path: String, withAudio: Bool = true, followsTimestamps: Bool = true, seekingTo start: Double? = nil) throws {
    let folder = try ScratchFolder()
    let placing = followsTimestamps ? ":async=1:min_hard_comp=0.004" : ""
    // One graph, since newer ffmpeg gives each its own thread, and their lines would run into each other.
    let graph =
      "[0:V:0]settb=1/1000000,showinfo,scale=12:5:flags=area,format=gray[picture]"
      + (withAudio ? ";[0:a:0]aresample=\(Self.sampleRate)\(placing),ashowinfo[sound]" : "")
    let result = try run(
      words("ffmpeg -nostdin -nostats -v level+info -copyts" + (start.map { " -ss \($0)" } ?? "")) + [
        "-i", "file:" + path,
      ]
        + words("-filter_complex \(graph) -map [picture] -fps_mode passthrough -f rawvideo -")
        + (withAudio ? words("-map [sound] -ac 1 -f f32le") + [folder.file("sound")] : []))
    let lines = result.errors.utf8.split(separator: 10).map(Substring.init)
    let frames = lines.filter { $0.hasPrefix("[Parsed_showinfo") && $0.contains(" pts:") }
    let stamps = frames.map { (Double($0.word(after: " pts:")) ?? .nan) / 1e6 }
    let origin = stamps.first ?? 0
    let levels = Array(result.data)
    numbers = stride(from: 0, to: levels.count, by: 60).map { start in
      Clip.frameNumber { x, _ in Int(levels[start + 24 + Int(x * 12)]) }
    }
    checksums = frames.map { $0.word(after: " checksum:") }
    times = stamps.map { $0 - origin }
    // The raw output complains of repeated timestamps, which says nothing about the input.
    errors = lines.filter { !$0.hasPrefix("[Parsed") && !$0.hasPrefix("[rawvideo") && $0.contains("[error]") }
    let samples = FileManager.default.contents(atPath: folder.file("sound")) ?? Data()
    audio = samples.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
    let firstBlock = lines.first { $0.hasPrefix("[Parsed_ashowinfo") }
    audioStart = (firstBlock.flatMap { Double($0.word(after: " pts:")) } ?? 0) / Double(Self.sampleRate) - origin
  }

  var audioEnd: Double { audioStart + Double(audio.count) / Double(Self.sampleRate) }

  /// How many seconds after `due` this file has the sound that `cut` has at `time`. Nil if it is not within 40 ms.
  func audioOffset(of cut: Decoded, at time: Double, due: Double) -> Double? {
    let length = 320
    let reach = 320
    let from = Int((time - cut.audioStart) * Double(Self.sampleRate))
    let centre = Int((due - audioStart) * Double(Self.sampleRate))
    guard from >= 0, from + length < cut.audio.count, centre >= reach, centre + reach + length < audio.count else {
      return nil
    }
    // Differences of neighbouring samples, because pink noise resembles itself over long shifts.
    let piece = (from..<from + length).map { cut.audio[$0 + 1] - cut.audio[$0] }
    let around = (centre - reach..<centre + reach + length).map { audio[$0 + 1] - audio[$0] }
    let energy = piece.reduce(0) { $0 + $1 * $1 }
    var best: (shift: Int, match: Float) = (0, 0)
    for shift in 0...2 * reach {
      var sum: Float = 0
      var place: Int = 0
      while place < length {
        sum = sum + piece[place] * around[shift + place]
        place = place + 1
      }
      if sum > best.match { best = (shift, sum) }
    }
    return best.match > energy * 0.35 ? Double(best.shift - reach) / Double(Self.sampleRate) : nil
  }
}

/// The first sound track, whatever its timestamps say.
func samples(_ path: String, _ options: String = "-ac 1 -ar 8000") throws -> [Float] {
  try run(["ffmpeg", "-v", "error", "-i", path] + words("-map 0:a:0 \(options) -f f32le -")).data.withUnsafeBytes {
    Array($0.bindMemory(to: Float.self))
  }
}

func words(_ text: String) -> [String] { text.split(separator: " ").map(String.init) }

/// The lines that ffprobe prints for `entries`.
func probe(_ path: String, _ entries: String, _ options: String = "") throws -> [String] {
  try run(words("ffprobe -v error -of csv=p=0 \(options) -show_entries \(entries)") + ["file:" + path])
    .output.split(separator: "\n").map(String.init)
}

extension Substring {
  func word(after label: String) -> Substring {
    range(of: label).map { self[$0.upperBound...].drop { $0 == " " }.prefix { $0 != " " } } ?? ""
  }
}
