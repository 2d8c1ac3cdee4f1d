import EditModel
import Formats
import Media
import Support
import TimelineModel

func runInfo(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  Interrupts.catchSignals()
  let report: any Report = path.isSavedEdit ? try EditReport(of: path) : try FileReport(of: path)
  let table = report.rows.map { $0 + String(repeating: " ", count: max(1, 11 - $0.count)) + $1.printable }
  try Console.print(
    arguments.has(.json)
      ? String(decoding: encodeJSON(report, isPretty: true), as: UTF8.self) : table.joined(separator: "\n"))
}

/// What `trimline info` prints, as JSON or as a table.
protocol Report: Encodable {
  /// Each is a label and its text.
  var rows: [(String, String)] { get }
}

/// The report on a video. The members' names are the JSON's.
private struct FileReport: Report {
  struct TrackReport: Encodable {
    let index: Int
    let type: String
    let codec: String
    let width: Int?
    let height: Int?
    let sampleRate: Int?
    let channels: Int?
    let language: String?
    let title: String?

    init(_ track: Track) {
      func stated(_ number: Int) -> Int? { number > 0 ? number : nil }
      index = track.number
      type = track.kind.rawValue
      codec = track.codec.name
      language = track.language
      title = track.title
      width = stated(track.width)
      height = stated(track.height)
      sampleRate = stated(track.sampleRate)
      channels = stated(track.channels)
    }

    var text: String {
      let facts = [
        codec, width.map { "\($0)x\(height ?? 0)" }, sampleRate.map { "\($0) Hz" },
        channels.map { counted($0, "channel") },
        language, title.map { "\"\($0)\"" },
      ]
      return "\(type): \(facts.compactMap(\.self).joined(separator: ", "))"
    }
  }

  let file: String
  let container: String
  let duration: Double
  let frames: Int
  let keyframes: Int
  let frameRate: Double
  let videoTrack: Int
  /// As shown: upright, with square pixels.
  let width: Int
  let height: Int
  let rotation: Int
  let mirrored: Bool
  let interlaced: Bool
  let pixelFormat: String
  let dynamicRange: String
  let tracks: [TrackReport]
  let notices: [String]

  init(of path: FilePath) throws {
    let source = try SourceFile(path, cancellation: Interrupts.cancellation)
    let opened = try Console.showingProgress("Indexing") { try IndexedFile(scanning: source, progress: $0) }
    let file = opened.file
    let index = opened.index
    let frame = file.firstFrame
    let traits = file.firstFrame.traits
    self.file = file.path.text
    container = file.format
    duration = index.frames.duration.seconds
    frames = index.frames.frameCount
    keyframes = index.frames.keyframes.count
    frameRate = index.frames.meanFrameRate
    videoTrack = file.video.number
    width = frame.displaySize.width
    height = frame.displaySize.height
    rotation = traits.orientation.rotation
    mirrored = traits.orientation.isMirrored
    interlaced = traits.isInterlaced
    pixelFormat = frame.pixelFormat
    dynamicRange = traits.dynamicRange.rawValue
    tracks = file.tracks.map(TrackReport.init)
    notices = index.notices
  }

  var rows: [(String, String)] {
    let picture = [
      "\(width)x\(height)", pixelFormat, dynamicRange, rotation == 0 ? nil : "rotated \(rotation) degrees",
      mirrored ? "mirrored" : nil, interlaced ? "interlaced" : nil,
    ]
    return [
      ("file", file), ("container", container), ("duration", Time(seconds: duration).clockText),
      ("frames", "\(frames), \(rateText(frameRate)) a second"), ("keyframes", "\(keyframes)"),
      ("picture", picture.compactMap(\.self).joined(separator: ", ")),
    ] + tracks.map { ("track \($0.index)", $0.text + ($0.index == videoTrack ? " (shown)" : "")) }
  }
}
