import TimelineModel

/// The words of subtitles, without their markup. It never changes, so two are equal only if they are the same one.
package final class Transcript: Sendable, Equatable {
  /// A phrase is found across two lines unless this much lies between them.
  private static let longestPause: Time = Time(seconds: 2)

  /// In the order of their starts. Each has its text, on one line, as its name.
  package let lines: [Find]
  private let key: SearchKey
  /// Where each line ends in the key.
  private let ends: [Int]

  /// Lines without words are dropped, and so are repeats, which styled subtitles use for their layers.
  package init(_ all: [Find]) {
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
  }

  /// The numbers of the lines that hold `text`, or a part of it that goes on in the next line. Ascending.
  package func lineNumbers(of text: String) -> [Int] {
    var numbers: [Int] = []
    for range in key.ranges(of: SearchKey(text)) {
      let first = ends.countLeading { $0 <= range.lowerBound }
      let last = ends.countLeading { $0 < range.upperBound }
      numbers += (first...last).drop { $0 <= numbers.last ?? -1 }
    }
    return numbers
  }

  package func finds(of text: String) -> [Find] { lineNumbers(of: text).map { lines[$0] } }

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
