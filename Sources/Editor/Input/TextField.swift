import Support
import TimelineModel

/// One line of text that is being typed. Its indices count characters as people see them.
package struct TextField: Equatable, Sendable {
  private static let longest: Int = 2000

  package private(set) var caret: Int
  /// The other end of the selection.
  private var anchor: Int
  private var characters: [Character]

  init(_ text: String, isSelected: Bool = false) {
    characters = Array(text)
    caret = characters.count
    anchor = isSelected ? 0 : caret
  }

  package var text: String { String(characters) }
  package var count: Int { characters.count }
  package var selection: Range<Int> { min(caret, anchor)..<max(caret, anchor) }
  var selectedText: String { String(characters[selection]) }

  package func text(before index: Int) -> String { String(characters.prefix(index)) }

  /// False for a key that has no meaning in a field. `Editor` handles the clipboard's keys.
  mutating func handle(_ chord: KeyChord, text: String) -> Bool {
    guard !chord.modifiers.contains(.alt) else { return false }
    let byWords = chord.modifiers.contains(.control)
    let extends = chord.modifiers.contains(.shift)
    let before = byWords ? wordStart : caret - 1
    let after = byWords ? wordEnd : caret + 1
    let collapses = !selection.isEmpty && !extends && !byWords
    switch chord.key {
    case .left: moveCaret(to: collapses ? selection.lowerBound : before, extending: extends)
    case .right: moveCaret(to: collapses ? selection.upperBound : after, extending: extends)
    case .home: moveCaret(to: 0, extending: extends)
    case .end: moveCaret(to: count, extending: extends)
    case .backspace, .delete:
      if selection.isEmpty { moveCaret(to: chord.key == .delete ? after : before, extending: true) }
      insert("")
    case "a" where chord.modifiers == .control: selectAll()
    case _ where !text.isEmpty && !byWords: insert(text)
    default: return false
    }
    return true
  }

  mutating func moveCaret(to index: Int, extending: Bool) {
    caret = index.clamped(to: 0...count)
    if !extending { anchor = caret }
  }

  mutating func selectAll() { self = TextField(text, isSelected: true) }

  /// In place of the selection. False, with nothing changed, if the field would grow too long.
  @discardableResult
  mutating func insert(_ new: String) -> Bool {
    guard new.isEmpty || count - selection.count + new.count <= Self.longest else { return false }
    // Joined as text, so that a combining accent becomes one character with its letter.
    let head = text(before: selection.lowerBound) + new
    characters = Array(head + String(characters[selection.upperBound...]))
    moveCaret(to: head.count, extending: false)
    return true
  }

  private var wordStart: Int {
    caret - Self.wordLength(in: characters[..<caret].reversed())
  }

  private var wordEnd: Int { caret + Self.wordLength(in: Array(characters[caret...])) }

  /// Up to the end of the first word.
  private static func wordLength(in text: [Character]) -> Int {
    func isInWord(_ character: Character) -> Bool { character.isLetter || character.isNumber }
    return text.count - text.drop { !isInWord($0) }.drop(while: isInWord).count
  }
}
