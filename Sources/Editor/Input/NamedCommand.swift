import Support

/// One row of the command table: something that the user can do, by its name, its keys or a gesture.
package struct NamedCommand: Sendable {
  enum Way: Sendable {
    case command(Command)
    /// The command depends on the open clip. Nil where the clip has no use for it.
    case forClip(@Sendable (Clip) -> Command?)
    /// Only the pointer, or a key in a sheet, does it. The text says how.
    case gesture(@Sendable (LongPress) -> String)
  }

  package let name: String
  /// Tips and menus show the first. The others are habits from other programs.
  package let keys: [KeyChord]
  let way: Way
  /// Other words that find it, with spaces between them.
  let words: String
  /// Whether the help opens on it.
  private(set) var isEssential: Bool = false

  init(_ name: String, _ command: Command, _ keys: KeyChord..., words: String = "") {
    self.init(name, way: .command(command), keys: keys, words: words)
  }

  init(_ name: String, words: String = "", forClip command: @escaping @Sendable (Clip) -> Command?) {
    self.init(name, way: .forClip(command), keys: [], words: words)
  }

  init(_ name: String, gesture: String, words: String = "") {
    self.init(name, way: .gesture { _ in gesture }, keys: [], words: words)
  }

  init(_ name: String, way: Way, keys: [KeyChord] = [], words: String) {
    self.name = name
    self.way = way
    self.keys = keys
    self.words = words
  }

  var essential: NamedCommand {
    var row = self
    row.isEssential = true
    return row
  }

  /// Nil for a gesture, and where `clip` has no use for it.
  func command(for clip: Clip?) -> Command? {
    switch way {
    case .command(let command): command
    case .forClip(let command): clip.flatMap(command)
    case .gesture: nil
    }
  }

  /// Nil for a row that can be run.
  func gesture(with longPress: LongPress) -> String? {
    if case .gesture(let text) = way { text(longPress) } else { nil }
  }
}

/// Short spellings for the command table.
extension KeyChord {
  static func key(_ key: Key) -> KeyChord { KeyChord(key) }
  static func shift(_ key: Key) -> KeyChord { KeyChord(key, .shift) }
  static func alt(_ key: Key) -> KeyChord { KeyChord(key, .alt) }
  static func control(_ key: Key) -> KeyChord { KeyChord(key, .control) }
  static func controlShift(_ key: Key) -> KeyChord { KeyChord(key, [.control, .shift]) }
}
