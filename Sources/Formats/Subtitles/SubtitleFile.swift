import Support
import TimelineModel

/// A SubRip, WebVTT or ASS file. The text of its cues stays as it was written, markup included.
package struct SubtitleFile: Equatable, Sendable {
  package enum Format: String, CaseIterable, Sendable {
    case subRip = "srt"
    case webVTT = "vtt"
    case ass = "ass"

    package var fileExtension: String { rawValue }
  }

  package struct Cue: Equatable, Sendable {
    package var span: Range<Time>
    package var text: String
    /// What follows the times. In ASS that is `Style,Name,MarginL,MarginR,MarginV,Effect`.
    package var settings: String = ""
    /// Only ASS has layers.
    package var layer: Int = 0
  }

  package static let mostBytes: Int = 64 << 20
  private static let mostNotices: Int = 5

  package let format: Format
  /// Styles, and all else that holds for the whole file.
  package let header: String
  /// In the file's order, which for ASS is also the order of drawing.
  package var cues: [Cue]
  /// What was skipped, each with its line.
  package private(set) var notices: [String] = []

  init(format: Format, header: String, cues: [Cue]) {
    self.format = format
    self.header = header
    self.cues = cues
  }

  /// A file without styles, whose cues show each text as it is.
  package init(_ format: Format, showing lines: [(span: Range<Time>, text: String)]) {
    self.init(format: format, header: format == .webVTT ? "WEBVTT\n\n" : "", cues: [])
    cues = lines.map { plainCue($0.text, during: $0.span) }
  }

  /// The content decides the format. `path` names the file in messages.
  package init(bytes: [UInt8], named path: FilePath) throws(Failure) {
    let lines = Self.lines(of: String(textFile: bytes))
    var problems: [String] = []
    let report = { (line: Int, problem: String) in problems.append("line \(line + 1): \(problem)") }
    if lines.contains(where: Self.isASSHeading) {
      self = Self.readASS(lines, report: report)
    } else {
      let isWebVTT = lines.first { !$0.isBlank }?.trimmed.uppercased().hasPrefix("WEBVTT") == true
      self = Self.readBlocks(lines, as: isWebVTT || path.fileExtension == "vtt" ? .webVTT : .subRip, report: report)
      cues = cues.unrolled
    }
    guard !cues.isEmpty else {
      let advice = "has no subtitles: no line gives times like 00:00:01,000 --> 00:00:03,000 for a text"
      throw Failure(path, problems.first ?? advice)
    }
    notices = problems.prefix(Self.mostNotices).map { "\(path): \($0); that subtitle is skipped" }
    if problems.count > notices.count { notices.append("\(path): and \(problems.count - notices.count) more") }
  }

  /// In UTF-8.
  package var bytes: [UInt8] { Array((format == .ass ? assText : blockText).utf8) }

  private static func lines(of text: String) -> [Substring] {
    // Files that were converted twice end their lines with two returns and a line feed.
    let hasFeeds = text.utf8.contains(UInt8(ascii: "\n"))
    return text.utf8.split(separator: UInt8(ascii: hasFeeds ? "\n" : "\r"), omittingEmptySubsequences: false).map {
      // Files that were joined have a byte order mark at the start of each.
      Substring(Substring($0).unicodeScalars.filter { !["\r", "\u{FEFF}", "\u{1A}", "\0"].contains($0) })
    }
  }
}

extension Substring {
  var isBlank: Bool { allSatisfy(\.isWhitespace) }

  var trimmed: Substring {
    var rest = drop(while: \.isWhitespace)
    while rest.last?.isWhitespace == true { rest.removeLast() }
    return rest
  }

  /// For a message.
  var quoted: String { "'\(String(trimmed.prefix(60)).printable)'" }
}
