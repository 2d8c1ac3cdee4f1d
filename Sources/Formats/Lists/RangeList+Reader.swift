import TimelineModel

extension RangeList {
  /// Turns a table's records into rows, and refuses or points out what could be read in two ways.
  struct Reader {
    private(set) var rows: [Row] = []
    private(set) var notices: [String] = []
    private let separator: Unicode.Scalar
    private var columns: Columns = Columns()
    private var timeCells: [(cell: Cell, line: Int)] = []
    private var assumptionsMade: Set<String> = []

    init(_ table: Table) throws(RangeListError) {
      separator = table.separator
      let firstHeader = table.records.firstIndex { Columns(header: $0) != nil } ?? 0
      var section: [Record] = []
      for (number, record) in table.records.enumerated() {
        if let header = Columns(header: record) {
          try read(exchange(&section, with: []))
          columns = header
        } else if number < firstHeader, section.isEmpty, !record.startsWithTimes || record[1].namesNoTime {
          continue  // A title above the header.
        } else if !columns.areFromHeader, section.isEmpty, record.isHeading {
          try skip(heading: record)
        } else {
          section.append(record)
        }
      }
      try read(section)
      try checkThousands()
      guard rows.isEmpty else { return }
      throw RangeListError(
        at: table.records.first { Columns(header: $0) == nil }.map { .line($0.line) },
        "no range found; each row needs a start and an end, like 1.5,4,name")
    }

    /// Whether nothing in the list says that its numbers are seconds.
    var hasOnlyBareNumbers: Bool {
      columns.unit == nil && timeCells.allSatisfy { $0.cell.figures.allSatisfy(\.isDigit) }
    }
    var hasPlainHeader: Bool { columns.arePlain }

    private mutating func skip(heading record: Record) throws(RangeListError) {
      if let heading = Columns.misleadingHeading(in: record) {
        throw RangeListError(
          line: record.line,
          "the column \(heading.shown) cannot be used; give columns Start and End, in seconds or as clock times")
      }
      let first = record.cells.first { !$0.text.isEmpty } ?? record[0]
      notices.append("line \(record.line): \(first.shown) is skipped; the times are taken as start and end")
    }

    /// The rows under one header, or under none.
    private mutating func read(_ section: [Record]) throws(RangeListError) {
      if !columns.areFromHeader { columns = Columns(afterRowNumber: Numbering.isCertain(in: section)) }
      for record in section { try read(record) }
      if (columns.start, columns.end) == (0, 1) { try Numbering.check(section, under: columns) }
    }

    private mutating func read(_ record: Record) throws(RangeListError) {
      if columns.start > 0, columns.name != 0, ["total", "sum"].contains(record[0].text.lowercased()) {
        return notices.append("line \(record.line): \(record[0].shown) is not a range, and is skipped")
      }
      try checkForSplitCells(in: record)
      let start = try time(record, columns.start, "start")
      let end = try time(record, columns.end, "end")
      let name = columns.name.map { FormulaGuard.removed(from: record[$0].text) } ?? ""
      if let end {
        return rows.append(Row(sketch: RangeSketch(start: start, end: end, name: name), origin: .line(record.line)))
      }
      let label = columns.name.flatMap { name.isEmpty ? nil : record[$0] } ?? record[columns.start]
      notices.append("line \(record.line): \(label.shown) has no end, so it is a marker and is skipped")
    }

    private mutating func time(_ record: Record, _ column: Int, _ role: String) throws(RangeListError) -> Position? {
      let cell = record[column]
      guard !cell.namesNoTime else { return nil }
      if columns.unit == .frames {
        guard let frame = Position(cell.figures + "f") ?? cell.position, case .frame = frame else {
          throw RangeListError(line: record.line, "the \(role) \(cell.shown) is not a frame number; write it like 1234")
        }
        return frame
      }
      guard let position = cell.position else {
        let hasBothMarks = cell.figures.contains(",") && cell.figures.contains(".")
        throw RangeListError(
          line: record.line,
          "the \(role) \(cell.shown) is not a time; write it like 1234.5 or 00:20:34.500"
            + (hasBothMarks ? ", with no mark between thousands" : ""))
      }
      timeCells.append((cell, record.line))
      return position
    }

    /// A separator inside a number or a name that is not quoted moves every later cell along.
    private mutating func checkForSplitCells(in record: Record) throws(RangeListError) {
      let later = record.cells.dropFirst(max(columns.start, columns.end) + 1)
      let isShifted = separator == "," || max(columns.start, columns.end) > 1
      let stray = later.first.flatMap { isShifted && !$0.isQuoted && $0.position != nil ? $0 : nil }
      let couldBeSplit = (columns.start, columns.end) != (0, 1) || record.cells.prefix(2).contains(where: \.isWhole)
      if stray != nil, couldBeSplit, record.cells.count > columns.count {
        let row = Cell(text: record.cells.map(\.text).joined(separator: String(separator)), isQuoted: false)
        throw RangeListError(
          line: record.line,
          "\(row.shown) has \(record.cells.count) cells for \(columns.count) columns, so its times are unclear; "
            + "write decimals with a point, or put cells that hold '\(separator)' in quotes"
            + (columns.start == 0 ? "; if the rows are numbered, head the columns 'No,Start,End,Name'" : ""))
      } else if let stray, couldBeSplit, !columns.areFromHeader {
        assume("number", line: record.line, "\(stray.shown) is taken as a name; if it is a time, use decimal points")
      } else if let extra = record.cells.dropFirst(max(3, columns.count)).first(where: { !$0.text.isEmpty }) {
        assume("extra", line: record.line, "\(extra.shown) is in no column and is left out; put a long name in quotes")
      }
    }

    /// `1,234` is a little over a second to some and twenty minutes to others. The list's other times can tell.
    private mutating func checkThousands() throws(RangeListError) {
      let decimalMarks = Set(timeCells.filter { AmbiguousNumber($0.cell.figures) == nil }.flatMap(\.cell.figures))
      for (cell, line) in timeCells {
        guard let number = AmbiguousNumber(cell.figures), !decimalMarks.contains(number.mark) else { continue }
        let mark = number.mark
        let isUsual = (mark == ",") == (separator == ";")
        if decimalMarks.contains(mark == "," ? "." : ",") || (mark == "," && !isUsual) {
          throw RangeListError(
            line: line,
            "\(cell.shown) could be \(number.readings) seconds; write all times with the same decimal point, "
              + "and no mark between thousands")
        }
        if !isUsual { assume("point", line: line, "the point in \(cell.shown) is taken as a decimal point") }
      }
    }

    /// Each kind of assumption is pointed out once.
    private mutating func assume(_ kind: String, line: Int, _ text: String) {
      if assumptionsMade.insert(kind).inserted { notices.append("line \(line): \(text)") }
    }
  }
}

extension RangeList.Record {
  /// Words where the times belong. Anything that starts like a number is a mistyped time instead.
  fileprivate var isHeading: Bool {
    let filled = cells.prefix(2).filter { !$0.namesNoTime }
    return !filled.isEmpty && filled.allSatisfy { $0.position == nil && $0.text.first?.isNumber == false }
  }
}

extension RangeList.Cell {
  /// Whether a comma after it could have been its decimal mark.
  fileprivate var isWhole: Bool { !isQuoted && !text.isEmpty && !figures.contains(".") }
}
