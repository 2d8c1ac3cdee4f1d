import TimelineModel

/// Finds the spans that touch a given one, without looking at all of them. Spans may overlap, and may be empty.
package struct SpanIndex: Sendable, Codable {
  private let spans: [Range<Time>]
  /// For each span, the number of the nearest one before it that ends later; -1 if there is none.
  private let earlierAndLonger: [Int]

  /// `spans` must be in the order of their starts.
  package init(_ spans: [Range<Time>]) {
    var links: [Int] = []
    for (number, span) in spans.enumerated() {
      var earlier = number - 1
      while earlier >= 0, spans[earlier].upperBound <= span.upperBound { earlier = links[earlier] }
      links.append(earlier)
    }
    self.spans = spans
    earlierAndLonger = links
  }

  /// In rising order: those that are under way when `span` begins, and those that begin inside it.
  package func numbers(touching span: Range<Time>) -> [Int] {
    let firstInside = count(startingBefore: span.lowerBound)
    var underWay: [Int] = []
    var number = firstInside - 1
    while number >= 0 {
      if spans[number].upperBound > span.lowerBound {
        underWay.append(number)
        number -= 1
      } else {
        number = earlierAndLonger[number]
      }
    }
    return underWay.reversed() + (firstInside..<count(startingBefore: span.upperBound))
  }

  package func count(startingBefore time: Time) -> Int { spans.countLeading { $0.lowerBound < time } }
}
