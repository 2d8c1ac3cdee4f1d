/// The lines of the transcript that are selected. In speech, each word is a line.
struct LineSelection: Sendable {
  private(set) var lines: Swift.RangeSet<Int> = Swift.RangeSet()
  /// Where a Shift-click or a drag reaches from, and what stays selected besides.
  private var anchor: (lines: Range<Int>, others: Swift.RangeSet<Int>)?

  init() {}

  init(_ numbers: some Sequence<Int>) { lines = Swift.RangeSet(numbers.map { $0..<$0 + 1 }) }

  var numbers: [Int] { Array(lines.ranges.joined()) }
  var count: Int { lines.ranges.reduce(0) { $0 + $1.count } }

  mutating func select(_ run: Range<Int>) {
    anchor = (run, Swift.RangeSet())
    extend(to: run)
  }

  mutating func toggle(_ run: Range<Int>) {
    lines.formSymmetricDifference(Swift.RangeSet(run))
    anchor = (run, lines)
  }

  mutating func extend(to run: Range<Int>) {
    guard let anchor else { return select(run) }
    let reach = min(anchor.lines.lowerBound, run.lowerBound)..<max(anchor.lines.upperBound, run.upperBound)
    lines = anchor.others.union(Swift.RangeSet(reach))
  }

  /// For when more words have been heard, before or among these.
  mutating func renumber(_ number: (Int) -> Int) {
    func moved(_ run: Range<Int>) -> Range<Int> { number(run.lowerBound)..<number(run.upperBound - 1) + 1 }
    lines = Swift.RangeSet(lines.ranges.map(moved))
    anchor = anchor.map { (moved($0.lines), Swift.RangeSet($0.others.ranges.map(moved))) }
  }
}
