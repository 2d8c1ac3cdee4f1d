import TimelineModel

/// SubRip and WebVTT, whose cues are a line of times and the text under it.
///
/// Only the lines of times are trusted, because numbers and empty lines go missing, and empty lines turn up in texts.
extension SubtitleFile {
  static func readBlocks(_ lines: [Substring], as format: Format, report: (Int, String) -> Void) -> SubtitleFile {
    let timeLines = lines.indices.filter { givesTimes(lines[$0]) }
    var cues: [Cue] = []
    for (line, next) in zip(timeLines, timeLines.dropFirst() + [lines.count]) {
      guard let (start, end, settings) = times(in: lines[line]) else {
        report(line, "\(lines[line].quoted) is not a start and an end like 00:00:01,000 --> 00:00:03,000")
        continue
      }
      guard start <= end else {
        report(line, "\(lines[line].quoted) ends before it starts")
        continue
      }
      let number = lines[..<line].last { !$0.isBlank }.flatMap { Int($0.trimmed) }
      let text = text(of: lines[line + 1..<next], in: format, number: number, isLast: next == lines.count)
      if !text.isEmpty, start < end { cues.append(Cue(span: start..<end, text: text, settings: settings)) }
    }
    let header = format == .webVTT ? webVTTHeader(lines[..<(timeLines.first ?? 0)]) : ""
    return SubtitleFile(format: format, header: header, cues: cues)
  }

  var blockText: String {
    let blocks = cues.enumerated().map { number, cue in
      let times = [cue.span.lowerBound, cue.span.upperBound].map { CueTime.text(of: $0, in: format) }
      // In WebVTT an arrow would end the cue.
      let text = format == .webVTT ? cue.text.replacing("-->", with: "--&gt;") : cue.text
      return (format == .subRip ? "\(number + 1)\n" : "") + times.joined(separator: " --> ")
        + (cue.settings.isEmpty ? "" : " " + cue.settings) + "\n\(text)\n\n"
    }
    return header + blocks.joined()
  }

  /// Whether a line is meant to give a cue's times, even if it fails to.
  private static func givesTimes(_ line: Substring) -> Bool {
    let bytes = line.trimmed.utf8
    let colons = bytes.count { $0 == UInt8(ascii: ":") }
    guard colons > 0, let first = bytes.first, (0x30...0x39).contains(first) || first == UInt8(ascii: "-") else {
      return false
    }
    let hasOnlyTimes = colons >= 4 && !line.contains(where: \.isLetter)
    return hasOnlyTimes || (line.contains("-->") && (colons >= 2 || first != UInt8(ascii: "-")))
      || times(in: line) != nil
  }

  private static func times(in line: Substring) -> (start: Time, end: Time, settings: String)? {
    // Word processors turn the arrow's hyphens into a dash, or all of it into one sign.
    guard let head = line.firstIndex(where: { $0 == ">" || $0 == "→" }) else { return nil }
    var start = line[..<head]
    while let last = start.last, last.isWhitespace || "-–—".contains(last) { start.removeLast() }
    let rest = line[head...].dropFirst().trimmed
    let end = rest.prefix { !$0.isWhitespace }
    guard let start = CueTime.read(start), let endTime = CueTime.read(end) else { return nil }
    return (start, endTime, String(rest[end.endIndex...].trimmed))
  }

  /// `lines` reach up to the next cue's times, so they may end with its number or name.
  private static func text(of lines: ArraySlice<Substring>, in format: Format, number: Int?, isLast: Bool) -> String {
    var blocks = lines.map(\.trimmed).split(whereSeparator: \.isEmpty)
    if !isLast, let label = blocks.last?.last {
      let standsAlone = blocks.last?.count == 1 && (blocks.count > 1 || lines.first?.isBlank == true)
      let touchesTimes = lines.last?.isBlank == false
      let isNumber = CueTime.isNumber(label)
      let isNextNumber = isNumber && Int(label).map { $0 - 1 } == number
      if (standsAlone && touchesTimes && (isNumber || format == .webVTT))
        || (isNextNumber && (touchesTimes || standsAlone))
      {
        blocks[blocks.count - 1].removeLast()
      }
    }
    if format == .webVTT {
      // Only the block right under the times is text whatever it begins with.
      let own = lines.first?.isBlank == false ? 1 : 0
      blocks = blocks.prefix(own) + blocks.dropFirst(own).prefix { $0.first?.hasPrefix("NOTE") != true }
    }
    return blocks.joined().joined(separator: "\n")
  }

  /// Only styles and regions are kept: the first block's other lines tie the times to a stream that a cut has left.
  private static func webVTTHeader(_ lines: ArraySlice<Substring>) -> String {
    let blocks = lines.split(whereSeparator: \.isBlank).filter { ["STYLE", "REGION"].contains($0.first?.trimmed) }
    return "WEBVTT\n\n" + blocks.map { $0.joined(separator: "\n") + "\n\n" }.joined()
  }
}
