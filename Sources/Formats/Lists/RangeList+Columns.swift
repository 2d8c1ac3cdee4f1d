extension RangeList {
  /// Where a row has its start, end and name.
  struct Columns {
    enum Unit {
      case seconds
      case frames
    }

    private static let startWords: [String] = ["start", "in", "from", "begin"]
    private static let endWords: [String] = ["end", "out", "to", "stop"]
    private static let nameWords: [String] = ["name", "label", "title"]
    private static let secondWords: Set<String> = ["s", "sec", "secs", "seconds"]
    private static let frameWords: Set<String> = ["frame", "frames"]
    private static let fillerWords: Set<String> = secondWords.union(["time", "segment", "point"])
    /// A heading with one of these does not hold a start or an end in seconds.
    private static let otherMeasures: Set<String> = [
      "duration", "length", "frame", "frames", "ms", "milliseconds", "min", "minutes",
    ]

    private(set) var start: Int = 0
    private(set) var end: Int = 1
    private(set) var name: Int? = 2
    private(set) var count: Int = 3
    private(set) var areFromHeader: Bool = false
    /// What the header says that bare numbers count, if it says so.
    private(set) var unit: Unit?
    /// Whether the header is `Start,End,Name`, which LosslessCut writes over seconds and frame numbers alike.
    private(set) var arePlain: Bool = false

    /// Those of a list without a header.
    init(afterRowNumber: Bool = false) { if afterRowNumber { (start, end, name, count) = (1, 2, 3, 4) } }

    init?(header: Record) {
      guard !header.startsWithTimes else { return nil }
      let words = header.cells.map(Self.words)
      let headings = words.map { $0.filter { !Self.fillerWords.contains($0) }.joined() }
      func column(_ names: [String], endings: [String] = ["", "time"]) -> Int? {
        names.lazy.compactMap { name in headings.firstIndex { heading in endings.contains { heading == name + $0 } } }
          .first
      }
      if let start = column(Self.startWords), let end = column(Self.endWords) {
        self.start = start
        self.end = end
        unit = Self.secondWords.isDisjoint(with: words[start]) ? nil : .seconds
      } else if let start = column(Self.startWords, endings: Array(Self.frameWords)),
        let end = column(Self.endWords, endings: Array(Self.frameWords))
      {
        self.start = start
        self.end = end
        unit = .frames
      } else {
        return nil
      }
      count = header.cells.count
      areFromHeader = true
      arePlain = words[start] == ["start"] && words[end] == ["end"] && words.contains(["name"])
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
