import Support

/// One line of text that is being typed.
package struct TextField: Equatable, Sendable {
  private static let longest: Int = 1024

  private var characters: [Character]
  private var caret: Int
  /// While set, typing replaces all of it.
  package var isSelected: Bool

  init(_ text: String, isSelected: Bool = false) {
    characters = Array(text)
    caret = text.count
    self.isSelected = isSelected && !text.isEmpty
  }

  package var text: String { String(characters) }
  package var textBeforeCaret: String { String(characters[..<caret]) }

  /// False for a key that has no meaning in a field.
  mutating func handle(_ chord: KeyChord, text: String) -> Bool {
    if chord == KeyChord("a", .control) {
      self = TextField(self.text, isSelected: true)
      return true
    }
    guard chord.modifiers.isDisjoint(with: [.control, .alt]) else { return false }
    switch chord.key {
    case .left: caret = isSelected ? 0 : max(0, caret - 1)
    case .right: caret = min(characters.count, caret + 1)
    case .home: caret = 0
    case .end: caret = characters.count
    case .backspace: replace(max(0, caret - 1)..<caret, with: "")
    case .delete: replace(caret..<min(characters.count, caret + 1), with: "")
    case _ where !text.isEmpty: if characters.count < Self.longest { replace(caret..<caret, with: text) }
    default: return false
    }
    isSelected = false
    return true
  }

  private mutating func replace(_ part: Range<Int>, with text: String) {
    let replaced = isSelected ? characters.indices : part
    characters.replaceSubrange(replaced, with: text)
    caret = replaced.lowerBound + text.count
  }
}
