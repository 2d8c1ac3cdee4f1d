import EditModel
import TimelineModel

/// How spoken words become captions on a picture of some shape: two lines at most, broken at phrases.
package struct CaptionStyle: Sendable {
  private static let longestCaption: Time = Time(seconds: 7)
  /// A caption stays this long after its last word, if nothing follows sooner.
  private static let lingering: Time = Time(seconds: 0.5)

  package let lettersInLine: Int
  /// The height of a line, and the margin under the last, as shares of the picture's height.
  package let lineHeight: Double
  package let bottomMargin: Double

  /// `aspect` is the picture's width over its height.
  package init(aspect: Double) {
    lettersInLine = Int((aspect * 36).clamped(to: 20...42))
    // A bold letter is about half as wide as its line is high.
    lineHeight = min(0.072, aspect * 0.9 / (Double(lettersInLine) * 0.47))
    // Phones lay their own buttons over the foot of an upright video.
    bottomMargin = aspect < 1 ? 0.16 : 0.06
  }

  /// The captions of the words that are kept and not silenced, without fillers. None reaches across an edge of either.
  package func captions(of spoken: [Find], kept: [Range<Time>], silenced: [Range<Time>]) -> [Find] {
    let words = Self.withoutFillers(spoken)
    let audible = kept.merged.flatMap { silenced.gaps(in: $0) }
    let edges = Set((kept + silenced).flatMap { [$0.lowerBound, $0.upperBound] }).sorted()
    return zip(edges, edges.dropFirst()).flatMap { start, end -> [Find] in
      let inside = words[words.countLeading { $0.middle < start }..<words.countLeading { $0.middle < end }]
      let said = inside.filter { $0.isSaid(in: audible) }
      return audible.overlapping(start..<end).isEmpty ? [] : captions(of: said, within: start..<end)
    }
  }

  private func captions(of words: [Find], within bounds: Range<Time>) -> [Find] {
    let phrases = words.phrases { run in
      lines(of: run) != nil
        && run[run.endIndex - 1].span.upperBound - run[run.startIndex].span.lowerBound <= Self.longestCaption
    }
    return phrases.map { phrase in
      let start = words[phrase.lowerBound].span.lowerBound
      let next = phrase.upperBound < words.count ? words[phrase.upperBound].span.lowerBound : bounds.upperBound
      let end = max(start, min(next, words[phrase.upperBound - 1].span.upperBound + Self.lingering))
      return Find((start..<end).clamped(to: bounds), name: lines(of: words[phrase]) ?? words[phrase].text)
    }
  }

  /// One line, or the two that are most alike in length, preferably parted at a comma. Nil if they do not fit.
  private func lines(of words: ArraySlice<Find>) -> String? {
    if words.text.letterCount <= lettersInLine { return words.text }
    let choices = words.indices.dropFirst().compactMap { split -> (text: String, cost: Int)? in
      let (first, second) = (words[..<split].text, words[split...].text)
      let longest = max(first.letterCount, second.letterCount)
      guard longest <= lettersInLine else { return nil }
      return (first + "\n" + second, longest - (words[split - 1].endsPhrase ? lettersInLine / 4 : 0))
    }
    return choices.min { $0.cost < $1.cost }?.text
  }

  /// The word after "Um," at the start of a sentence gets the capital.
  private static func withoutFillers(_ words: [Find]) -> [Find] {
    words.indices.filter { !words[$0].isFiller }.map { number in
      var word = words[number]
      if number > 0, words[number - 1].isFiller, words[number - 1].name.first?.isUppercase == true {
        word.name = word.name.prefix(1).uppercased() + word.name.dropFirst()
      }
      return word
    }
  }
}
