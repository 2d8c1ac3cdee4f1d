import TimelineModel

extension RangeList {
  /// Reads a line as people type it in notes and chats: `0:10-0:20 name`, `- 10..20`, `Intro: 0:10 to 0:20`.
  struct TypedLineReader {
    /// In characters. It bounds the search for the times in a line.
    private static let longestLine: Int = 500

    /// A start, what parts it from the end, the end, and what parts that from a name.
    private let range: Regex<(Substring, Substring, Substring, Substring)> =
      #/
      [\[(]?
      (\d++ (?: [:.,]\d++ | (?:ms|min|[hmsf])\d*+ )*+)
      (\s* (?: -+>? | [–—−~〜→…] | \.{2,3} | to ) \s* | \s+)
      (\d++ (?: [:.,]\d++ | (?:ms|min|[hmsf])\d*+ )*+)
      [\])]?
      (?: $ | [\s,;:|、]+ (?: [\-–—]\s+ )? )
      /#
    private let bullet: Regex<Substring> = /\s*(?:[-*+•・]|#?\d+[.)])?\s*/
    private let clockTime: Regex<Substring> = /\d:\d\d/

    /// One record for each range in the line. Nil unless it has just one such reading.
    func records(in line: String, number: Int) -> [Record]? {
      guard line.count <= Self.longestLine else { return nil }
      let plain = line.halfWidth
      for start in plain.indices where start == plain.startIndex || plain[plain.index(before: start)].isWhitespace {
        let before = plain[..<start]
        guard !before.contains(clockTime), let (times, after) = ranges(startingIn: plain[start...]) else { continue }
        var name = line.suffix(after.count).trimmed
        if before.wholeMatch(of: bullet) == nil {
          // Only clock times stand out from other text, and text on both sides of them may be any sentence.
          let hasWords = before.contains(where: \.isLetter)
          guard times.joined().allSatisfy({ $0.contains(":") }), !hasWords || name.isEmpty else { continue }
          if hasWords { name = line.prefix(before.count).dropFirst(before.prefixMatch(of: bullet)?.count ?? 0) }
          while hasWords, let last = name.last, last.isWhitespace || ":：,;|-–—".contains(last) { name.removeLast() }
        }
        return times.map { pair in
          Record(
            line: number,
            cells: pair.map { Cell(text: $0, isQuoted: false) } + [Cell(text: String(name), isQuoted: true)])
        }
      }
      return nil
    }

    /// The ranges that `text` begins with, and what follows them. Nil if that could be more times.
    private func ranges(startingIn text: Substring) -> (times: [[String]], rest: Substring)? {
      var times: [[String]] = []
      var rest = text
      while let match = rest.prefixMatch(of: range),
        !match.2.isBlank || (match.1.contains(":") && match.3.contains(":"))
      {
        times.append([String(match.1), String(match.3)])
        rest = rest[match.range.upperBound...]
        // Other numbers after a range are its name, such as a score.
        guard rest.prefix(while: { !$0.isWhitespace }).contains(clockTime) else { break }
      }
      let startsWithTime = rest.prefix { !$0.isWhitespace }.contains(clockTime)
      return times.isEmpty || startsWithTime || rest.matches(of: clockTime).count > 1 ? nil : (times, rest)
    }
  }
}

extension String {
  /// With ASCII for the full-width digits and signs of East Asian keyboards. It has as many characters.
  var halfWidth: String {
    guard !utf8.allSatisfy({ $0 < 0x80 }) else { return self }
    return String(
      UnicodeScalarView(
        unicodeScalars.map { (0xFF01...0xFF5E).contains($0.value) ? Unicode.Scalar(UInt8($0.value - 0xFEE0)) : $0 }))
  }
}
