import TimelineModel

/// ASS and the older SSA. Events are read in the file's order of columns, and written in the usual one.
extension SubtitleFile {
  static let plainASSSettings: String = "Default,,0,0,0,"
  private static let columns: String = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"

  static func isASSHeading(_ line: Substring) -> Bool {
    line.utf8.count < 40 && ["[script info]", "[events]"].contains(line.trimmed.lowercased())
  }

  static func readASS(_ lines: [Substring], report: (Int, String) -> Void) -> SubtitleFile {
    var header: [Substring] = []
    var cues: [Cue] = []
    var names = columnNames(columns[...])
    var isInEvents = false
    for (number, line) in lines.lazy.map(\.trimmed).enumerated() {
      if line.hasPrefix("["), line.hasSuffix("]") { isInEvents = line.lowercased() == "[events]" }
      let key = line.prefix { $0 != ":" }
      let value = line[key.endIndex...].dropFirst()
      switch key.trimmed.lowercased() {
      case "format" where isInEvents:
        names = columnNames(value)
      case "dialogue":
        let values = value.split(separator: ",", maxSplits: max(0, names.count - 1), omittingEmptySubsequences: false)
        let fields = Dictionary(zip(names, values)) { first, _ in first }
        guard let start = fields["start"].flatMap(CueTime.read), let end = fields["end"].flatMap(CueTime.read),
          let text = fields["text"]
        else {
          report(number, "\(line.quoted) lacks its text, or a start and an end like 0:00:01.00")
          continue
        }
        if end < start { report(number, "\(line.quoted) ends before it starts") }
        guard start < end else { continue }
        let settings = ["style", "name", "marginl", "marginr", "marginv", "effect"].map { fields[$0]?.trimmed ?? "" }
        cues.append(
          Cue(
            span: start..<end, text: String(text), settings: settings.joined(separator: ","),
            layer: fields["layer"].flatMap { Int($0.trimmed) } ?? 0))
      default:
        if !isInEvents { header.append(line) }
      }
    }
    let text = header.joined(separator: "\n")[...].trimmed + "\n\n[Events]\nFormat: \(columns)\n"
    return SubtitleFile(format: .ass, header: String(text), cues: cues)
  }

  var assText: String {
    let events = cues.map { cue in
      let times = [cue.span.lowerBound, cue.span.upperBound].map { CueTime.text(of: $0, in: .ass) }
      return "Dialogue: \(cue.layer),\(times.joined(separator: ",")),\(cue.settings),\(cue.text)\n"
    }
    return header + events.joined()
  }

  private static func columnNames(_ text: Substring) -> [String] {
    text.split(separator: ",").map { $0.trimmed.lowercased() }.map { $0 == "actor" ? "name" : $0 }
  }
}
