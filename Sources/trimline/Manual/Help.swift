func helpText(for mode: Mode) -> String {
  func table(_ rows: [(String, String)]) -> String {
    let width = rows.map(\.0.count).max() ?? 0
    let lines = rows.map { "  " + $0.0 + String(repeating: " ", count: width - $0.0.count + 2) + $0.1 }
    return lines.joined(separator: "\n")
  }
  let usages = (mode == .window ? Mode.allCases : [mode]).map {
    ("\($0.invocation) \($0.usage.operands)", $0.usage.summary)
  }
  let options = mode.options.map {
    ($0.spellings.joined(separator: ", ") + ($0.details.value.map { " \($0.name)" } ?? ""), $0.details.meaning)
  }
  let times = [.info, .demo, .find].contains(mode) ? "" : "\n\nA time T is written like \(Arguments.timeExamples)."
  let spans = mode.options.contains(.hide) ? "\n" + spanHelp : ""
  let edits = mode == .demo ? "" : (times.isEmpty ? "\n\n" : "\n") + editHelp(for: mode)
  let keys = mode == .window ? "\nPress ? in the window for the keys and gestures." : ""
  return "Usage:\n\(table(usages))\n\nOptions:\n\(table(options))\(times)\(spans)\(edits)\(keys)"
}

let spanHelp: String = "A span A..B is on the clock of the joined files, and N@A..B on that of the Nth file."

func editHelp(for mode: Mode) -> String {
  "NAME.trimline is a saved edit, and stands where FILE does."
    + (mode == .cut ? " -o NAME.trimline saves one, and -o NAME.otio OpenTimelineIO." : "")
}

/// What `--generate` prints, and `make install` saves.
enum Manual: String, CaseIterable {
  case man, bash, zsh, fish

  var text: String {
    switch self {
    case .man: ManPage.text
    case .bash: Completions.bash
    case .zsh: Completions.zsh
    case .fish: Completions.fish
    }
  }
}
