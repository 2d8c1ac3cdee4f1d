import Application
import Editor

/// trimline(1), from the option table and the key table.
enum ManPage {
  static var text: String {
    let sections: [(title: String, lines: [String])] = [
      ("NAME", ["trimline \\- look through a video and cut pieces out of it"]),
      (
        "SYNOPSIS",
        Mode.allCases.flatMap { item("\(bold($0.invocation)) \(plain($0.usage.operands))", $0.usage.summary) }
      ),
      ("DESCRIPTION", paragraphs(description)),
      ("OPTIONS", options), ("TIMES", paragraphs(times)), ("EDITS", paragraphs(edits)), ("KEYS", keys),
      ("EXIT STATUS", statuses.flatMap { item(bold("\($0.key.rawValue)"), $0.value) }),
      ("FILES", files.flatMap { item(bold($0.key), $0.value) }),
      ("EXAMPLES", examples.flatMap { item(bold($0.key), $0.value) }),
      ("SEE ALSO", paragraphs(["The full manual is installed in share/doc/trimline, under /usr or /usr/local."])),
    ]
    let title = ".TH TRIMLINE 1 \(versionDate) \"trimline \(version)\" \"User Commands\""
    return ([title, ".nh", ".ad l"] + sections.flatMap { [".SH \($0.title)"] + $0.lines }).joined(separator: "\n")
  }

  private static let description: [String] = [
    "Drag the handles under the picture, and press Ctrl+E to export what lies between them. Hold the left button on "
      + "the picture to rewind. An export has exactly the chosen frames: whole groups of pictures are copied "
      + "untouched, and only the edges are encoded. The source is never written to.",
    "Options come in any order, as --name value or --name=value, and -- ends them.",
  ]
  private static let times: [String] = [
    "A time T is written like \(Arguments.timeExamples).",
    "A time names the frame on screen at that moment, and frames count from 0. A range includes its start and not "
      + "its end.",
    spanHelp + " Files count from 1, and a time that is left out is that end. Effects name the source's times, "
      + "never the output's.",
  ]
  private static let edits: [String] = [
    editHelp(for: .cut),
    "An edit holds files, ranges in playing order, and effects. Ranges that are given with it replace its own. "
      + "--hide, --speed and --silence are added to its effects, and --fade-in, --fade-out and --loudness replace them.",
  ]
  private static let statuses: KeyValuePairs<ExitStatus, String> = [
    .success: "success", .failure: "a failure", .wrongCall: "a wrong call",
    .interrupted: "an interrupt; no partial file is left",
  ]
  private static let files: KeyValuePairs<String, String> = [
    "$XDG_CACHE_HOME/trimline/previews": "previews, which only save time; by default under ~/.cache",
    "$XDG_CONFIG_HOME/trimline/settings.conf": "the settings; by default under ~/.config",
    "$XDG_STATE_HOME/trimline/":
      "the ranges and effects that each video last had, and unsaved joins; by default under ~/.local/state",
  ]
  private static let examples: KeyValuePairs<String, String> = [
    "trimline cut talk.mp4 --start 1:30 --end 2:05.5 -o part.mp4": "export one range",
    "trimline cut talk.mp4 --keep 0..10 --keep 1:00..1:20 --size 10MB -o short.mp4": "join two, and fit a limit",
    "trimline cut a.mp4 b.mp4 --keep 2@5..9 --keep 1@0..3 -o reel.trimline": "save an edit of two files",
    "trimline cut reel.trimline --fade-out 1 -o reel.mp4": "export it, with a fade",
    "trimline cut bug.mp4 --hide 320x40+80+200@5..12 --speed 8@20..1:00 -o report.mp4":
      "cover a password, and hurry a wait",
    "trimline find talk.mp4 --words zebra | trimline cut talk.mp4 --ranges - -o zebras.mp4":
      "keep the lines of the subtitles that have a word",
  ]

  /// Under a heading for each set of commands that has options of its own.
  private static var options: [String] {
    var groups: [[Mode]] = []
    for modes in Option.allCases.map(\.details.modes) where !groups.contains(modes) { groups.append(modes) }
    return groups.flatMap { modes in
      let names = modes.map { $0 == .window ? "the window" : $0.rawValue }.joined(separator: ", ")
      return [".SS For \(modes == Mode.allCases ? "every command" : names)"]
        + Option.allCases.filter { $0.details.modes == modes }.flatMap { option in
          let value = option.details.value.map { " \\fI\(plain($0.name))\\fR" } ?? ""
          return item(option.spellings.map(bold).joined(separator: ", ") + value, option.details.meaning)
        }
    }
  }

  private static var keys: [String] {
    KeyMap.rows.flatMap { item($0.keys.map { bold($0.label) }.joined(separator: "  "), $0.name) }
  }

  private static func item(_ tag: String, _ meaning: String) -> [String] { [".TP", tag, "\\&" + plain(meaning)] }
  private static func paragraphs(_ texts: [String]) -> [String] {
    Array(texts.flatMap { [".PP", plain($0)] }.dropFirst())
  }
  private static func bold(_ text: String) -> String { "\\fB\(plain(text))\\fR" }

  /// Text that roff prints as it is, so that it can be copied into a shell.
  private static func plain(_ text: String) -> String {
    let names: [Unicode.Scalar: String] = ["\\": "\\e", "-": "\\-", "~": "\\(ti", "'": "\\(aq"]
    return text.unicodeScalars.map { scalar in
      let digits = String(scalar.value, radix: 16, uppercase: true)
      let padding = String(repeating: "0", count: max(0, 4 - digits.count))
      return names[scalar] ?? (scalar.isASCII ? String(scalar) : "\\[u\(padding)\(digits)]")
    }.joined()
  }
}
