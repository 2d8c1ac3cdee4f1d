extension RangeList {
  /// Where a row has its start, end and name.
  struct Columns {
    private static let startWords: [String] = ["start", "in", "from", "begin"]
    private static let endWords: [String] = ["end", "out", "to", "stop"]
    private static let nameWords: [String] = ["name", "label", "title"]
    private static let fillerWords: Set<String> = ["time", "segment", "point", "s", "sec", "secs", "seconds"]
    /// A heading with one of these does not hold a start or an end in seconds.
    private static let otherMeasures: Set<String> = [
      "duration", "length", "frame", "frames", "ms", "milliseconds", "min", "minutes",
    ]

    private(set) var start: Int = 0
    private(set) var end: Int = 1
    private(set) var name: Int? = 2
    private(set) var count: Int = 3
    private(set) var areFromHeader: Bool = false

    /// Those of a list without a header.
    init() {}

    init?(header: Record) {
      guard !header.startsWithTimes else { return nil }
      let headings = header.cells.map { Self.words(of: $0).filter { !Self.fillerWords.contains($0) }.joined() }
      func column(_ names: [String]) -> Int? {
        names.lazy.compactMap { name in headings.firstIndex { $0 == name || $0 == name + "time" } }.first
      }
      guard let start = column(Self.startWords), let end = column(Self.endWords) else { return nil }
      (self.start, self.end, count, areFromHeader) = (start, end, header.cells.count, true)
      name = column(Self.nameWords) ?? (max(start, end) == 1 ? 2 : nil)
    }

    /// In a row that is no usable header, a heading that shows the columns not to be a start and an end in seconds.
    static func misleadingHeading(in record: Record) -> Cell? {
      guard record.cells.filter({ !$0.text.isEmpty }).count > 1 else { return nil }
      return record.cells.prefix(2).first { !otherMeasures.isDisjoint(with: words(of: $0)) }
    }

    private static func words(of cell: Cell) -> [String] {
      cell.text.lowercased().split { !$0.isLetter }.map(String.init)
    }
  }
}
