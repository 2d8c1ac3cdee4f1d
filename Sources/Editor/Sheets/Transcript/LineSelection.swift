/// The lines of the transcript that are selected.
struct LineSelection: Sendable {
  private(set) var lines: Swift.RangeSet<Int> = Swift.RangeSet()
  /// Where a Shift-click or a drag reaches from, and what stays selected besides.
  private var anchor: (line: Int, others: Swift.RangeSet<Int>)?

  init() {}

  init(_ numbers: some Sequence<Int>) { lines = Swift.RangeSet(numbers.map { $0..<$0 + 1 }) }

  var numbers: [Int] { Array(lines.ranges.joined()) }

  mutating func select(_ line: Int) {
    anchor = (line, Swift.RangeSet())
    extend(to: line)
  }

  mutating func toggle(_ line: Int) {
    lines.formSymmetricDifference(Swift.RangeSet(line..<line + 1))
    anchor = (line, lines)
  }

  mutating func extend(to line: Int) {
    guard let anchor else { return select(line) }
    lines = anchor.others.union(Swift.RangeSet(min(anchor.line, line)..<max(anchor.line, line) + 1))
  }
}
