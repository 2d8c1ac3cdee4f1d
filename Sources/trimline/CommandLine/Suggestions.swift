import Support

extension Option {
  /// What other video tools call the same thing.
  private static let habits: [String: Option] = [
    "ss": .start, "from": .start, "begin": .start, "to": .end, "stop": .end, "an": .noAudio, "y": .force,
    "overwrite": .force, "concat": .join, "merge": .join, "blur": .hide, "redact": .hide, "normalize": .loudness,
    "lufs": .loudness, "pause": .paused, "fs": .fullscreen, "v": .version,
  ]

  /// The option that `typed` was most likely meant to be. Those of `mode` come first.
  static func nearest(to typed: String, in mode: Mode) -> Option? {
    let name = typed.drop { $0 == "-" }.prefix { $0 != "=" }.lowercased()
    return Option(rawValue: name) ?? habits[name] ?? mode.options.nearest(to: name) ?? allCases.nearest(to: name)
  }
}

extension Arguments {
  /// Without this, a mistyped command would open a window on a file of that name.
  func checkForMistypedCommand() throws(UsageError) {
    guard mode == .window, let first = operands.first, first.text.allSatisfy(\.isLetter), first.resolved == nil,
      let command = Mode.commands.nearest(to: first.text.lowercased())
    else { return }
    throw UsageError("there is no file or command '\(first)'; did you mean '\(command.invocation)'?")
  }
}

extension Array where Element: RawRepresentable<String> {
  /// The name that `typed` begins, or else the one that the fewest added and removed letters make of it.
  fileprivate func nearest(to typed: String) -> Element? {
    func edits(_ name: Element) -> Int { name.rawValue.difference(from: typed.prefix(40)).count }
    return first { typed.count > 2 && $0.rawValue.hasPrefix(typed) }
      ?? filter { edits($0) <= Swift.min(2 + typed.count / 8, typed.count - 1) }.min { edits($0) < edits($1) }
  }
}
