import Support

/// A key with the modifiers held.
package struct KeyChord: Hashable, Sendable {
  package let key: Key
  package let modifiers: Modifiers

  /// Letters count in lower case. For other characters Shift is dropped: layouts differ in which ones need it.
  package init(_ key: Key, _ modifiers: Modifiers = []) {
    guard case .character(let character) = key else {
      self.key = key
      self.modifiers = modifiers
      return
    }
    self.key = .character(character.lowercased().first ?? character)
    self.modifiers = character.isLetter ? modifiers : modifiers.subtracting(.shift)
  }

  var character: Character? {
    if case .character(let character) = key { character } else { nil }
  }

  /// The keys that walk through a list or a text.
  var isMovement: Bool { [.left, .right, .up, .down, .pageUp, .pageDown].contains(key) }

  /// The keys that add to a field or take from it.
  var isTyping: Bool {
    [.backspace, .delete, .other].contains(key) || (character != nil && modifiers.isDisjoint(with: [.control, .alt]))
  }

  /// As printed on a keyboard.
  package var label: String {
    let prefixes: KeyValuePairs<Modifiers, String> = [.control: "Ctrl+", .alt: "Alt+", .shift: "Shift+"]
    return prefixes.filter { modifiers.contains($0.key) }.map(\.value).joined() + keyLabel
  }

  private var keyLabel: String {
    switch key {
    case " ": "Space"
    case "-": "−"
    case .character(let character): character.uppercased()
    case .left: "←"
    case .right: "→"
    case .up: "↑"
    case .down: "↓"
    case .home: "Home"
    case .end: "End"
    case .pageUp: "PgUp"
    case .pageDown: "PgDn"
    case .insert: "Insert"
    case .delete: "Delete"
    case .backspace: "Backspace"
    case .tab: "Tab"
    case .enter: "Enter"
    case .escape: "Esc"
    case .function(let number): "F\(number)"
    case .media(let key): key.rawValue.sentenceCased
    case .other: ""
    }
  }
}
