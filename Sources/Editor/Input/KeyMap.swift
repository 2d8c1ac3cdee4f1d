import Support

/// The keys of the command table, looked up both ways.
package enum KeyMap {
  /// The rows that have a key, in the table's order.
  package static let rows: [NamedCommand] = CommandTopic.allCases.flatMap(\.rows).filter { !$0.keys.isEmpty }

  private static let ofTrimScreen: [KeyChord: Command] = commands(preferring: .trim)
  private static let ofBoard: [KeyChord: Command] = commands(preferring: .board)

  /// A key that only the other screen has still gives its command, so that this one can say where it works.
  static func command(for chord: KeyChord, on screen: Screen = .trim) -> Command? {
    let commands = screen == .trim ? ofTrimScreen : ofBoard
    // Letters are printed as capitals, so a letter with Shift means the same, unless it has a row of its own.
    return commands[chord]
      ?? (chord.character != nil && chord.modifiers == .shift ? commands[KeyChord(chord.key)] : nil)
  }

  static func label(for command: Command) -> String? {
    rows.first { $0.command(for: nil) == command }?.keys.first?.label
  }

  private static func commands(preferring screen: Screen) -> [KeyChord: Command] {
    let pairs = (CommandTopic.all(on: screen).flatMap(\.rows) + rows).flatMap { row in
      row.keys.compactMap { chord in row.command(for: nil).map { (chord, $0) } }
    }
    return Dictionary(pairs) { first, _ in first }
  }
}
