import EditModel
import Formats
import Media
import Support
import TimelineModel

func runInfo(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  Interrupts.catchSignals()
  let report = path.isSavedEdit ? try Report(ofEdit: path) : try Report(ofVideo: path)
  let table = report.rows.map { $0 + String(repeating: " ", count: max(1, 11 - $0.count)) + $1.printable }
  try Console.print(
    arguments.has(.json)
      ? String(decoding: encodeJSON(report.json, isPretty: true), as: UTF8.self) : table.joined(separator: "\n"))
}

/// What `trimline info` prints, as JSON or as a table.
struct Report {
  let json: JSONObject
  /// Each is a label and its text.
  var rows: [(String, String)]
}

extension Report {
  fileprivate init(ofVideo path: FilePath) throws {
    let source = try SourceFile(path, cancellation: Interrupts.cancellation)
    let opened = try Console.showingProgress("Indexing") { try IndexedFile(scanning: source, progress: $0) }
    let file = opened.file
    let frames = opened.index.frames
    let traits = file.firstFrame.traits
    // As shown: upright, with square pixels.
    let size = file.firstFrame.displaySize
    json = [
      "file": file.path.text,
      "container": file.format,
      "duration": frames.duration.seconds,
      "frames": frames.frameCount,
      "keyframes": frames.keyframes.count,
      "frameRate": frames.meanFrameRate,
      "videoTrack": file.video.number,
      "width": size.width,
      "height": size.height,
      "rotation": traits.orientation.rotation,
      "mirrored": traits.orientation.isMirrored,
      "interlaced": traits.isInterlaced,
      "pixelFormat": file.firstFrame.pixelFormat,
      "dynamicRange": traits.dynamicRange.rawValue,
      "tracks": file.tracks.map(\.json),
      "notices": opened.index.notices,
    ]
    let picture: [String?] = [
      size.text, file.firstFrame.pixelFormat, traits.dynamicRange.rawValue,
      traits.orientation.rotation == 0 ? nil : "rotated \(traits.orientation.rotation) degrees",
      traits.orientation.isMirrored ? "mirrored" : nil, traits.isInterlaced ? "interlaced" : nil,
    ]
    rows = [
      ("file", file.path.text), ("container", file.format), ("duration", frames.duration.clockText),
      ("frames", "\(frames.frameCount), \(rateText(frames.meanFrameRate)) a second"),
      ("keyframes", "\(frames.keyframes.count)"), ("picture", picture.compactMap(\.self).joined(separator: ", ")),
    ]
    rows += file.tracks.map { ("track \($0.number)", $0.text + ($0.number == file.video.number ? " (shown)" : "")) }
  }
}

extension Track {
  fileprivate var json: JSONObject {
    [
      "index": number, "type": kind.rawValue, "codec": codec.name, "language": language, "title": title,
      "width": stated(width), "height": stated(height), "sampleRate": stated(sampleRate), "channels": stated(channels),
    ]
  }

  fileprivate var text: String {
    let facts = [
      codec.name, stated(width).map { "\($0)x\(height)" }, stated(sampleRate).map { "\($0) Hz" },
      stated(channels).map { counted($0, "channel") }, language, title.map { "\"\($0)\"" },
    ]
    return "\(kind.rawValue): \(facts.compactMap(\.self).joined(separator: ", "))"
  }

  private func stated(_ number: Int) -> Int? { number > 0 ? number : nil }
}
