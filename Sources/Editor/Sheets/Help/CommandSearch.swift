/// Finds rows of the command table by what the user has typed.
struct CommandSearch {
  /// They say nothing about a command, so "cut the middle" need not have its "the".
  private static let smallWords: Set<Substring> = ["a", "an", "the", "to", "of", "my", "this", "it", "how", "i"]

  private let text: String
  private let typed: [Substring]

  init(_ query: String) {
    text = query.lowercased().split(separator: " ").joined(separator: " ")
    let all = Self.words(in: text)
    let telling = all.filter { !Self.smallWords.contains($0) }
    typed = telling.isEmpty ? all : telling
  }

  var isEmpty: Bool { text.isEmpty }

  /// Lower is better. Nil for a row that is not found.
  func rank(of row: NamedCommand) -> Int? {
    let name = row.name.lowercased()
    if name == text { return 0 }
    if row.keys.contains(where: { $0.label.lowercased() == text }) { return 2 }
    guard !typed.isEmpty else { return nil }
    if name.hasPrefix(text) { return 1 }
    let own = Self.words(in: name)
    let known = own + Self.words(in: row.words)
    func isBegun(_ word: Substring, among words: [Substring]) -> Bool { words.contains { $0.hasPrefix(word) } }
    if typed.allSatisfy({ isBegun($0, among: own) }) { return 3 }
    if typed.allSatisfy({ isBegun($0, among: known) }) { return 4 }
    // "blurring" and "crops" have endings that the table lacks.
    let isInflected = typed.allSatisfy { word in
      isBegun(word, among: known) || known.contains { $0.count >= 4 && word.hasPrefix($0) }
    }
    return isInflected ? 5 : nil
  }

  private static func words(in text: String) -> [Substring] { text.split { !$0.isLetter && !$0.isNumber } }
}
