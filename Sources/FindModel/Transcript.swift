import TimelineModel

/// The lines of subtitles without their markup, or spoken words, each of which then counts as a line. It never changes, so two are equal only if they are the same one.
package final class Transcript: Sendable, Equatable {
  /// A phrase is found across two lines unless this much lies between them.
  private static let longestPause: Time = Time(seconds: 2)

  private static let lettersInPhrase: Int = 52
  /// How far a cut reaches into the pause beside a word, and the least pause that parts a filler from a word.
  private static let reachIntoPause: Time = Time(seconds: 0.12)
  private static let clearance: Time = Time(seconds: 0.05)

  /// In the order of their starts. Each has its text, on one line, as its name.
  package let lines: [Find]
  /// For speech, the words of each phrase that is shown as one row. Nil for subtitles.
  package let phrases: [Range<Int>]?
  /// The numbers of the spoken words that are fillers.
  package let fillers: [Int]
  private let key: SearchKey
  /// Where each line ends in the key.
  private let ends: [Int]

  /// Lines without words are dropped, and so are repeats, which styled subtitles use for their layers.
  package init(_ all: [Find], areWords: Bool = false) {
    var lines: [Find] = []
    var key = SearchKey()
    var ends: [Int] = []
    for var line in all.sorted(by: { $0.span.lowerBound < $1.span.lowerBound }) {
      line.name = line.name.split(whereSeparator: \.isWhitespace).joined(separator: " ")
      guard !line.name.isEmpty, line != lines.last else { continue }
      if let last = lines.last, line.span.lowerBound - last.span.upperBound > Self.longestPause { key.appendBreak() }
      key.append(line.name)
      lines.append(line)
      ends.append(key.bytes.count)
    }
    self.lines = lines
    self.key = key
    self.ends = ends
    phrases = areWords ? lines.phrases { $0.text.letterCount <= Self.lettersInPhrase } : nil
    fillers = areWords ? lines.indices.filter { lines[$0].isFiller } : []
  }

  package var isSpeech: Bool { phrases != nil }
  package var rowCount: Int { phrases?.count ?? lines.count }

  package func lineNumbers(inRow row: Int) -> Range<Int> { phrases?[row] ?? row..<row + 1 }
  package func row(ofLine line: Int) -> Int { phrases?.countLeading { $0.upperBound <= line } ?? line }

  /// The lines of each place that holds `text`, in order: the words of a phrase, or one subtitle with a part of it.
  package func places(of text: String) -> [Range<Int>] {
    var places: [Range<Int>] = []
    for range in key.ranges(of: SearchKey(text)) {
      let first = ends.countLeading { $0 <= range.lowerBound }
      let last = ends.countLeading { $0 < range.upperBound }
      let fresh = (first..<last + 1).drop { $0 < places.last?.upperBound ?? 0 }
      places += isSpeech ? [fresh].filter { !$0.isEmpty } : fresh.map { $0..<$0 + 1 }
    }
    return places
  }

  package func lineNumbers(of text: String) -> [Int] { Array(places(of: text).joined()) }

  package func finds(of text: String) -> [Find] {
    places(of: text).map { Find(span(of: $0), name: lines[$0].text) }
  }

  /// What to cut for these spoken words: each run of them, with a little of the pauses around it.
  package func cuts(ofWords numbers: [Int]) -> [Range<Time>] {
    Swift.RangeSet(numbers.filter(lines.indices.contains).map { $0..<$0 + 1 }).ranges.map { run in
      let (before, after) = pauses(around: run)
      let span = span(of: run)
      return span.lowerBound - min(Self.reachIntoPause, before * 0.5)..<span.upperBound
        + min(Self.reachIntoPause, after * 0.5)
    }
  }

  /// The fillers that can go without touching a word, as they have a pause on both sides.
  package var fillerCuts: [Find] {
    Swift.RangeSet(fillers.map { $0..<$0 + 1 }).ranges.filter { run in
      let (before, after) = pauses(around: run)
      return (run.lowerBound == 0 || before >= Self.clearance) && after >= Self.clearance
    }.flatMap { run in cuts(ofWords: Array(run)).map { Find($0, name: lines[run].text) } }
  }

  private func span(of run: Range<Int>) -> Range<Time> {
    lines[run.lowerBound].span.lowerBound..<lines[run].map(\.span.upperBound).reduce(.zero, max)
  }

  private func pauses(around run: Range<Int>) -> (before: Time, after: Time) {
    let span = span(of: run)
    let previous = run.lowerBound > 0 ? lines[run.lowerBound - 1].span.upperBound : .zero
    let next =
      run.upperBound < lines.count ? lines[run.upperBound].span.lowerBound : span.upperBound + Self.longestPause
    return (max(.zero, span.lowerBound - previous), max(.zero, next - span.upperBound))
  }

  /// One span for each run of consecutive lines, with the pauses between them. `numbers` are ascending.
  package func spans(ofLines numbers: [Int]) -> [Range<Time>] {
    var spans: [Range<Time>] = []
    var previous: Int?
    for number in numbers where lines.indices.contains(number) {
      let span = lines[number].span
      let run = previous == number - 1 ? spans.removeLast() : span
      spans.append(run.lowerBound..<max(run.upperBound, span.upperBound))
      previous = number
    }
    return spans
  }

  /// The last line that has begun by `time`.
  package func lineNumber(at time: Time) -> Int? {
    let begun = lines.countLeading { $0.span.lowerBound <= time + .tolerance }
    return begun > 0 ? begun - 1 : nil
  }

  package static func == (left: Transcript, right: Transcript) -> Bool { left === right }
}
