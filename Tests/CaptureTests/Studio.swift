import EditModel
import Foundation
import Media
import Support
import TestSupport
import TimelineModel

@testable import Capture

/// A capture whose devices all lie in a scratch folder or on a private desktop, and all that it has reported.
final class Studio {
  struct Ending {
    let path: FilePath?
    let notices: [String]
    let failure: Failure?
  }

  let folder: ScratchFolder
  let capture: LiveCapture
  private let log = Monitor<[CaptureEvent]>([])

  init(_ source: CaptureSource, on desktop: Desktop? = nil, recordsAudio: Bool = false) throws {
    folder = try ScratchFolder()
    var devices = CaptureDevices()
    devices.cameraFolder = FilePath(folder.path)
    devices.display = desktop?.environment["DISPLAY"]
    devices.audioServer = desktop?.environment["PULSE_SERVER"] ?? "unix:" + folder.file("no-server")
    capture = LiveCapture(
      source: source, recordsAudio: recordsAudio, previewSize: PixelSize(width: 96, height: 96), devices: devices
    ) { [log] event in log.withLock { $0.append(event) } }
  }

  /// Not every build of FFmpeg can record the screen.
  static let canRecordScreen = (try? run(["ffmpeg", "-devices"]).output.contains("x11grab")) != false

  /// Pictures that show their number, as those of a generated clip do.
  static let numbered = CaptureSource.graph(
    "nullsrc=s=12x2:r=30,format=gray,geq=lum='255*gt(bitand(N,pow(2,11-X)),0)',scale=192:108:flags=neighbor,"
      + "format=yuv420p,setsar=1")

  var events: [CaptureEvent] { log.withLock { $0 } }
  var pictureCount: Int { events.count { $0 == .pictureReady } }

  var elapsed: Double {
    events.compactMap { if case .takeProgressed(let time) = $0 { time.seconds } else { nil } }.last ?? 0
  }

  func wait<Value>(for what: String, _ pick: (CaptureEvent) -> Value?) throws -> Value {
    try waitUntil("\(what): \(events.filter { $0 != .pictureReady })") { events.contains { pick($0) != nil } }
    guard let value = events.compactMap(pick).first else { throw TestFailure(what) }
    return value
  }

  func waitForPictures(_ count: Int) throws {
    let goal = pictureCount + count
    try waitUntil("\(count) pictures come: \(events.suffix(2))") { pictureCount >= goal }
  }

  func record(until seconds: Double) throws {
    try waitUntil("\(seconds) s are recorded: \(events.suffix(3))") { elapsed >= seconds }
  }

  @discardableResult
  func start() throws -> FilePath {
    log.withLock { $0 = [] }
    capture.startTake(in: FilePath(folder.path))
    return try wait(for: "the take begins") { if case .takeBegan(let path) = $0 { path } else { nil } }
  }

  func ending() throws -> Ending {
    try wait(for: "the take ends") {
      guard case .takeEnded(let path, let notices, let failure) = $0 else { return nil }
      return Ending(path: path, notices: notices, failure: failure)
    }
  }

  @discardableResult
  func stop() throws -> Ending {
    capture.stopTake()
    return try ending()
  }

  func failure() throws -> String {
    try wait(for: "the source fails") { if case .failed(let failure) = $0 { "\(failure)" } else { nil } }
  }
}

extension Studio.Ending {
  /// Not zero on a busy machine.
  var dropped: Int { notices.first { $0.hasSuffix("dropped") }.flatMap { Int($0.prefix { $0 != " " }) } ?? 0 }
}

/// A file as the ffmpeg program reads it.
struct Footage {
  static let width = 192
  static let height = 108

  let path: String
  let times: [Double]
  private let pixels: [UInt8]

  init(_ path: FilePath) throws {
    self.path = path.text
    let probe = "ffprobe -v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1"
    times = try run(probe.components(separatedBy: " ") + [path.text]).output.split(separator: "\n")
      .compactMap { Double($0) }
    pixels = try Array(
      Self.decode(path.text, "-fps_mode passthrough -s \(Self.width)x\(Self.height) -pix_fmt rgb24 -f rawvideo"))
  }

  var numbers: [Int?] { times.indices.map { frame in Clip.frameNumber { colour(frame, $0, $1)[1] } } }

  /// At these shares of the width and the height.
  func colour(_ frame: Int, _ across: Double, _ down: Double) -> [Int] {
    let row = frame * Self.height + Int(down * Double(Self.height))
    let start = (row * Self.width + Int(across * Double(Self.width))) * 3
    return pixels[start..<start + 3].map(Int.init)
  }

  /// The left channel at 48 kHz, from time zero.
  func audio() throws -> [Float] {
    try Self.decode(path, "-vn -af aresample=48000:async=1:first_pts=0,pan=mono|c0=c0 -f f32le").withUnsafeBytes {
      Array($0.bindMemory(to: Float.self))
    }
  }

  private static func decode(_ path: String, _ options: String) throws -> Data {
    try run(["ffmpeg", "-v", "error", "-copyts", "-i", path] + options.components(separatedBy: " ") + ["-"]).data
  }
}

func isNear(_ colour: [Int], _ expected: [Int]) -> Bool { zip(colour, expected).allSatisfy { abs($0 - $1) <= 12 } }

/// The amplitude of one frequency in samples at 48 kHz.
func strength(of hertz: Double, in samples: ArraySlice<Float>) -> Double {
  var real = 0.0
  var imaginary = 0.0
  for (number, sample) in samples.enumerated() {
    let angle = 2 * Double.pi * hertz * Double(number) / 48_000
    real = real + Double(sample) * cos(angle)
    imaginary = imaginary + Double(sample) * sin(angle)
  }
  return 2 * hypot(real, imaginary) / Double(samples.count)
}
