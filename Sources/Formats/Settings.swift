import EditModel
import Support
import TimelineModel

/// The text of the settings file: `name = value` lines, and comments that start with `#`.
///
/// Changes are made line by line, so that the user's comments and order stay.
package struct Settings {
  private static let formatVersion: Int = 1
  /// In points, and as large as a window can be.
  private static let largestWindowSide: Int = 16_384
  private static let template: String = """
    # Settings of trimline. It keeps the volume, the background and the window's size up to date.
    version = \(formatVersion)

    # The filmstrip, in points. The handles can be PNG pictures; relative paths start in this folder.
    # handle-width = 12
    # thumbnail-height = 64
    # start-handle = start.png
    # end-handle = end.png

    # Room for previews on disk, or off; and where pictures are decoded: auto, off, vaapi or nvdec.
    # disk-cache = 2GB
    # hardware = auto

    # Whether dragging, stepping and playing backwards are heard.
    # scrub-sound = on

    """

  /// One for each line that could not be read, starting with its number.
  package private(set) var problems: [String] = []
  package private(set) var volume: Double?
  package private(set) var background: Colour?
  /// In points.
  package private(set) var windowSize: PixelSize?
  package private(set) var handleWidth: Double?
  package private(set) var thumbnailHeight: Double?
  package private(set) var handlePictures: [SelectionEdge: FilePath] = [:]
  package private(set) var diskCacheBytes: Int?
  package private(set) var hardware: PlaybackOptions.Hardware?
  package private(set) var waveformHeight: Double?
  package private(set) var hasScrubAudio: Bool?
  package private(set) var timeFormat: TimeFormat?
  private var lines: [String]
  private var lineOfName: [String: Int] = [:]

  /// Takes any usual encoding and line ending. No bytes give the template.
  package init(bytes: [UInt8]) {
    let text = bytes.isEmpty ? Self.template : String(textFile: bytes)
    lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map(String.init)
    if lines.count > 1, lines.last == "" { lines.removeLast() }
    for (lineIndex, line) in lines.enumerated() {
      if let problem = read(line, at: lineIndex) { problems.append("line \(lineIndex + 1): \(problem)") }
    }
  }

  package var text: String { lines.joined(separator: "\n") + "\n" }

  package mutating func set(_ name: String, to value: String) {
    guard let lineIndex = lineOfName[name] else {
      lineOfName[name] = lines.count
      return lines.append("\(name) = \(value)")
    }
    lines[lineIndex] = "\(name) = \(value)" + (Self.split(lines[lineIndex])?.comment ?? "")
  }

  private mutating func read(_ line: String, at lineIndex: Int) -> String? {
    guard let first = line.first(where: { !$0.isWhitespace }), first != "#", first != ";" else { return nil }
    guard let (name, value, _) = Self.split(line) else { return "expected 'name = value'" }
    if let earlier = lineOfName.updateValue(lineIndex, forKey: name) {
      return "\(name.printable) is set on line \(earlier + 1) too"
    }
    func number(in range: ClosedRange<Double>, unit: String) -> Double? {
      let digits = value.dropLast(value.lowercased().hasSuffix(unit) ? unit.count : 0).trimmed
      return Double(decimal: digits).flatMap { range.contains($0) ? $0 : nil }
    }
    func expecting(_ result: Any?, _ form: String) -> String? {
      result == nil ? "\(name): '\(value.printable)' is not \(form)" : nil
    }
    switch name {
    case "version":
      return expecting(number(in: 1...Double(Self.formatVersion), unit: ""), "a version that this trimline knows")
    case "volume":
      volume = number(in: 0...100, unit: "%").map { $0 / 100 }
      return expecting(volume, "a number from 0 to 100")
    case "background":
      background = Colour(value)
      return expecting(background, "a colour such as #203040")
    case "window":
      windowSize = PixelRect(value.filter { !$0.isWhitespace }).flatMap {
        max($0.size.width, $0.size.height) <= Self.largestWindowSide ? $0.size : nil
      }
      return expecting(windowSize, "a size such as 1280x720")
    case "handle-width":
      handleWidth = number(in: 6...48, unit: "px")
      return expecting(handleWidth, "a number from 6 to 48")
    case "thumbnail-height":
      thumbnailHeight = number(in: 32...160, unit: "px")
      return expecting(thumbnailHeight, "a number from 32 to 160")
    case "disk-cache":
      diskCacheBytes = PlaybackOptions.diskBytes(in: value)
      return expecting(diskCacheBytes, "a size such as 2GB, or off")
    case "hardware":
      hardware = PlaybackOptions.Hardware(rawValue: value.lowercased())
      return expecting(hardware, "auto, off, vaapi or nvdec")
    case "waveform-height":
      waveformHeight = number(in: 24...400, unit: "px")
      return expecting(waveformHeight, "a number from 24 to 400")
    case "time-format":
      timeFormat = TimeFormat(rawValue: value.lowercased())
      return expecting(timeFormat, "clock, frames or timecode")
    case "scrub-sound":
      let answers = [
        "on": true, "yes": true, "true": true, "1": true, "off": false, "no": false, "false": false, "0": false,
      ]
      hasScrubAudio = answers[value.lowercased()]
      return expecting(hasScrubAudio, "on or off")
    case "start-handle", "end-handle":
      handlePictures[name == "start-handle" ? .start : .end] = value.isEmpty ? nil : FilePath(value)
      return nil
    default:
      return "unknown setting '\(name.printable)'"
    }
  }

  /// A comment after a value needs a space on both sides of its `#`, which tells it from a colour.
  private static func split(_ line: String) -> (name: String, value: String, comment: String)? {
    guard let divider = line.firstIndex(where: { $0 == "=" || $0 == ":" }) else { return nil }
    let rest = Array(line[divider...].dropFirst())
    let end =
      rest.indices.dropLast(2).first { rest[$0].isWhitespace && rest[$0 + 1] == "#" && rest[$0 + 2].isWhitespace }
      ?? rest.count
    var value = Substring(rest[..<end]).trimmed
    if value.count >= 2, let first = value.first, let last = value.last, "\"'“‘".contains(first), "\"'”’".contains(last)
    {
      value = value.dropFirst().dropLast()
    }
    let name = line[..<divider].trimmed.lowercased().map { $0 == "_" || $0 == " " ? "-" : $0 }
    return (String(name), String(value), String(rest[end...]))
  }
}
