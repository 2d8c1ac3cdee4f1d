import Foundation

/// A clip that the ffmpeg program generates on first use.
///
/// Its picture shows the frame's number in binary, as 12 black or white bars across the middle fifth, and its sound
/// is noise that never repeats.
public struct Clip: Sendable, CustomStringConvertible {
  public static let h264 = "-c:v libx264 -preset veryfast -g 24 -sc_threshold 0 -pix_fmt yuv420p"
  public static let hevc =
    "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=24:min-keyint=24:scenecut=0"
  public static let vp9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 24 -b:v 400k"
  /// 4 s at 30 fps, 192x108, with AAC sound.
  public static let plain = Clip("plain.mp4", source() + h264)

  public let description: String
  private let steps: [String]

  /// Each step is ffmpeg's arguments, split at spaces, without the output. `{0}` is the result of step 0, and so on.
  public init(_ name: String, _ steps: String...) { self.init(name, steps: steps) }

  public init(_ name: String, steps: [String]) {
    description = name
    self.steps = steps
  }

  /// The inputs of a first step. `filter` is applied to the finished picture.
  public static func source(size: String = "192x108", rate: String = "30", seconds: Double = 4, filter: String = "null")
    -> String
  {
    let bars = "nullsrc=s=12x2:r=\(rate),format=gray,geq=lum='255*gt(bitand(N,pow(2,11-X)),0)'"
    let width = size.prefix { $0 != "x" }
    let height = Int(size.drop { $0 != "x" }.dropFirst()) ?? 0
    return
      "-f lavfi -i testsrc2=s=\(size):r=\(rate):d=\(seconds)[picture];\(bars),scale=\(width):\(height / 5):flags=neighbor[bars];"
      + "[picture][bars]overlay=0:H*2/5:shortest=1,format=yuv420p,\(filter) -f lavfi -i anoisesrc=d=\(seconds):c=pink:seed=3:a=0.5:r=48000 "
  }

  /// Reads the bars. `brightness` gives 0...255 at a point in shares of the picture's width and height.
  public static func frameNumber(brightness: (Double, Double) -> Int) -> Int? {
    let levels = (0..<12).map { brightness((Double($0) + 0.5) / 12, 0.5) }
    return levels.allSatisfy { $0 < 64 || $0 > 192 } ? levels.reduce(0) { $0 * 2 + ($1 > 128 ? 1 : 0) } : nil
  }

  /// The file. Clips are kept beside the test program, under a digest of their recipe; never write to one.
  public func path() throws -> String {
    let digest = steps.joined().utf8.reduce(UInt64(5381)) { $0 &* 33 ^ UInt64($1) }
    let folder = Bundle.main.bundlePath + "/test-clips/" + String(digest, radix: 36)
    let path = folder + "/" + description
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    // Only a test that wants this very clip waits, whichever thread or process is making it.
    let lock = open(folder, O_RDONLY | O_CLOEXEC)
    defer { close(lock) }
    flock(lock, LOCK_EX)
    if FileManager.default.fileExists(atPath: path) { return path }
    let outputs = steps.indices.map { "\(folder)/step\($0)-\(description)" }
    for (step, output) in zip(steps, outputs) {
      let words = step.split(separator: " ").map { word in
        outputs.indices.reduce(String(word)) { $0.replacingOccurrences(of: "{\($1)}", with: outputs[$1]) }
      }
      try run(["ffmpeg", "-nostdin", "-v", "error", "-y"] + words + [output], within: 900)
    }
    try FileManager.default.moveItem(atPath: outputs[outputs.count - 1], toPath: path)
    return path
  }
}

/// The numbers in the pictures of a generated clip, as the ffmpeg program decodes it.
public func frameNumbers(in path: String) throws -> [Int?] {
  let data = try run([
    "ffmpeg", "-v", "error", "-i", "file:" + path, "-s", "96x40", "-pix_fmt", "gray", "-fps_mode", "passthrough", "-f",
    "rawvideo", "-",
  ]).data
  return stride(from: 0, to: data.count, by: 96 * 40).map { start in
    Clip.frameNumber { Int(data[start + Int($1 * 40) * 96 + Int($0 * 96)]) }
  }
}
