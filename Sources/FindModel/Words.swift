import EditModel
import TimelineModel

/// A spoken word is a `Find` whose name has its punctuation too.
extension Find {
  private static let fillers: Set<String> = ["um", "umm", "uh", "uhh", "uhm", "erm", "ähm", "äh", "euh", "hmm"]
  /// A word counts as said in a result that has at least this much of it.
  package static let leastSaidShare: Double = 0.6

  package var middle: Time { span.lowerBound + span.length * 0.5 }

  /// The engine sets fillers apart with a comma or a stop. In German and Portuguese "um" is a word, which can end a
  /// sentence.
  package var isFiller: Bool {
    name.utf8.count < 8 && name.last?.isPunctuation == true && !["um.", "um?", "um!"].contains(name)
      && Self.fillers.contains(name.lowercased().filter(\.isLetter))
  }

  var endsSentence: Bool { name.unicodeScalars.suffix(2).contains { ".?!。？！…؟".unicodeScalars.contains($0) } }
  var endsPhrase: Bool { name.unicodeScalars.suffix(2).contains(where: \.properties.isTerminalPunctuation) }

  /// `audible` is what is kept and not silenced, `merged`.
  package func isSaid(in audible: [Range<Time>]) -> Bool {
    audible.overlapping(span).reduce(Time.zero) { $0 + $1.clamped(to: span).length } >= span.length
      * Self.leastSaidShare
  }
}

extension String {
  /// Whether a space comes between this word and the next. Some scripts have none.
  package func isSpaced(from next: String) -> Bool {
    guard let last = unicodeScalars.last(where: \.properties.isAlphabetic), let first = next.unicodeScalars.first else {
      return !isEmpty
    }
    return !(SearchKey.isUnspaced(last) && SearchKey.isUnspaced(first))
  }

  /// As it takes room in a line, where a Chinese character is as wide as two letters.
  var letterCount: Int { reduce(0) { $0 + ($1.unicodeScalars.first?.value ?? 0 >= 0x2E80 ? 2 : 1) } }
}

extension Collection<Find> {
  /// Of words.
  package var text: String { reduce("") { $0 + ($0.isSpaced(from: $1.name) ? " " : "") + $1.name } }
}

extension [Find] {
  /// A longer pause between two words begins a new phrase.
  private static let longestPause: Time = Time(seconds: 0.8)

  /// With the text of each correction in place of the word that is spoken at its time. Both are in order.
  package func corrected(by corrections: [Marker]) -> [Find] {
    var words = self
    for correction in corrections {
      let number = countLeading { $0.span.upperBound <= correction.time }
      if number < count, self[number].span.contains(correction.time) { words[number].name = correction.name }
    }
    return words
  }

  /// The words in runs that `fit`. A run ends with a sentence or at a pause. Where that would be too long, it ends at a
  /// comma in its second half, and else leaves the next run enough not to be a single word.
  func phrases(where fit: (ArraySlice<Find>) -> Bool) -> [Range<Int>] {
    func mustBreak(before number: Int) -> Bool {
      number >= count || self[number - 1].endsSentence
        || self[number].span.lowerBound - self[number - 1].span.upperBound > Self.longestPause
    }
    var phrases: [Range<Int>] = []
    var start = 0
    while start < count {
      var end = start + 1
      while !mustBreak(before: end), fit(self[start...end]) { end += 1 }
      if !mustBreak(before: end) {
        let comma = (start + (end - start) * 2 / 5..<end).last { self[$0].endsPhrase }
        end = comma.map { $0 + 1 } ?? (mustBreak(before: end + 1) && end - start > 3 ? end - 2 : end)
      }
      phrases.append(start..<end)
      start = end
    }
    return phrases
  }
}
