import Support
import TimelineModel

extension RangeList {
  struct Cell {
    let text: String
    let isQuoted: Bool

    /// What a time or a number is read from.
    var figures: String { text.halfWidth }

    /// The cell as a time, if it is one. A spreadsheet may write seconds as `1.5E+00`.
    var position: Position? {
      let text = figures
      if let typed = Position(text) { return typed }
      return text.first?.isDigit == true ? Double(decimal: text).map { .time(Time(seconds: $0)) } : nil
    }

    /// Whether it leaves a time open. LosslessCut writes the end of a marker as `undefined`.
    var namesNoTime: Bool { text.allSatisfy(\.isWhitespace) || text.lowercased() == "undefined" }

    /// For a message: in quotes, short, and unable to steer a terminal.
    var shown: String {
      let start = String(text.unicodeScalars.prefix(40))
      return "'\(start.printable)\(text.unicodeScalars.count > 40 ? "…" : "")'"
    }
  }

  /// One row of cells. Quoted line breaks can make it longer than a line.
  struct Record {
    let line: Int
    var cells: [Cell]
    /// As it stands in the file, with its line end.
    var source: ArraySlice<Unicode.Scalar> = []

    /// Cells that the row lacks are empty.
    subscript(column: Int) -> Cell { column < cells.count ? cells[column] : Cell(text: "", isQuoted: false) }

    /// Whether it starts with two cells that make a range or a marker.
    var startsWithTimes: Bool {
      let filled = cells.prefix(2).filter { !$0.namesNoTime }
      return cells.count > 1 && !filled.isEmpty && filled.allSatisfy { $0.position != nil }
    }
  }

  /// CSV text as rows of cells, without the empty rows.
  struct Table {
    private(set) var separator: Unicode.Scalar
    private(set) var records: [Record] = []
    private var fault: RangeListError?

    /// The separator is the one that a `sep=` line names, or else the one that makes sense of the most rows.
    init(_ text: String) throws(RangeListError) {
      let scalars = Array(text.unicodeScalars)
      if let (separator, length) = Self.declaredSeparator(in: scalars) {
        self.init(scalars.dropFirst(length), separator: separator)
      } else {
        self.init(scalars[...], separator: ",")
        for other in [";", "\t", "，", "|"] as [Unicode.Scalar] where scalars.contains(other) {
          var rival = Table(scalars[...], separator: other)
          if other == "|" { rival.removeMarkdownBorders() }
          if rival.sense > sense { self = rival }
        }
      }
      if let fault { throw fault }
      readTypedLines()
    }

    /// Only where they are no row of the table, and its columns are theirs.
    private mutating func readTypedLines() {
      let reader = TypedLineReader()
      var takesTyped = !records.contains { Columns(header: $0) != nil }
      records = records.flatMap { record -> [Record] in
        let line = String(String.UnicodeScalarView(record.source))[...].trimmed
        // The fence of a Markdown code block.
        if line.hasPrefix("```") || line.hasPrefix("~~~") { return [] }
        if let header = Columns(header: record) { takesTyped = (header.start, header.end, header.name) == (0, 1, 2) }
        // Decimal commas split a typed line into cells that can look like times.
        let isRow = record.startsWithTimes || (separator != "," && record.cells.count { $0.position != nil } > 1)
        guard takesTyped, !isRow else { return [record] }
        return reader.records(in: String(line), number: record.line) ?? [record]
      }
    }

    private mutating func removeMarkdownBorders() {
      records.removeAll { $0.cells.allSatisfy { $0.text.allSatisfy("-:".contains) } }
      for number in records.indices where records[number].cells.count > 3 {
        let cells = records[number].cells
        if cells[0].text.isEmpty, cells[cells.count - 1].text.isEmpty {
          records[number].cells = cells.dropFirst().dropLast()
        }
      }
    }

    private init(_ text: ArraySlice<Unicode.Scalar>, separator: Unicode.Scalar) {
      self.separator = separator
      var scanner = Scanner(rest: text, separator: separator)
      do {
        while let record = try scanner.nextRecord() {
          if record.cells.contains(where: { !$0.text.isEmpty }) { records.append(record) }
        }
      } catch {
        fault = error
      }
    }

    /// A header settles it, as the times under it can be in any column.
    private var sense: (headers: Int, rows: Int, splitRows: Int) {
      (
        records.prefix(20).contains { Columns(header: $0) != nil } ? 1 : 0, records.filter(\.startsWithTimes).count,
        records.filter { $0.cells.count > 1 }.count
      )
    }

    private static func declaredSeparator(in text: [Unicode.Scalar]) -> (Unicode.Scalar, length: Int)? {
      let line = text.prefix { !$0.endsLine }
      let bare = line.first == "\"" ? line.dropFirst() : line
      guard String(String.UnicodeScalarView(bare.prefix(4))).lowercased() == "sep=" else { return nil }
      return bare.dropFirst(4).first.map { ($0, line.count) }
    }
  }

  private struct Scanner {
    var rest: ArraySlice<Unicode.Scalar>
    let separator: Unicode.Scalar
    var line: Int = 1

    /// The second half of a CRLF comes as an empty record.
    mutating func nextRecord() throws(RangeListError) -> Record? {
      guard !rest.isEmpty else { return nil }
      let (firstLine, start) = (line, rest)
      var cells: [Cell] = []
      repeat { cells.append(try quotedCell() ?? plainCell()) } while take() == separator
      return Record(line: firstLine, cells: cells, source: start.dropLast(rest.count))
    }

    private mutating func plainCell() -> Cell {
      var text = rest.prefix { !endsCell($0) }
      rest = rest.dropFirst(text.count)
      while text.last?.isBlank == true { text.removeLast() }
      return Cell(text: String(String.UnicodeScalarView(text.drop(while: \.isBlank))), isQuoted: false)
    }

    /// Nil, with nothing taken, unless the whole cell is in quotes.
    private mutating func quotedCell() throws(RangeListError) -> Cell? {
      var ahead = self
      ahead.skipBlanks()
      guard ahead.take() == "\"" else { return nil }
      var text = String.UnicodeScalarView()
      while let scalar = ahead.take() {
        if scalar != "\"" || ahead.rest.first == "\"" {
          text.append(scalar)
          if scalar == "\"" { ahead.rest.removeFirst() }
          continue
        }
        ahead.skipBlanks()
        if ahead.rest.first.map(endsCell) ?? true {
          self = ahead
          return Cell(text: String(text), isQuoted: true)
        }
        // Within one line this is a name such as `"Best" take`. Across lines, it would swallow rows.
        if ahead.line == line { return nil }
        break
      }
      let start = Cell(text: "\"" + String(String.UnicodeScalarView(text.prefix { !$0.endsLine })), isQuoted: false)
      throw RangeListError(line: line, "the quote in \(start.shown) is not closed; end the cell with \"")
    }

    private func endsCell(_ scalar: Unicode.Scalar) -> Bool { scalar == separator || scalar.endsLine }

    private mutating func skipBlanks() {
      while let next = rest.first, next.isBlank, !endsCell(next) { rest.removeFirst() }
    }

    private mutating func take() -> Unicode.Scalar? {
      let scalar = rest.popFirst()
      if scalar == "\n" || (scalar == "\r" && rest.first != "\n") { line += 1 }
      return scalar
    }
  }
}

extension Unicode.Scalar {
  var endsLine: Bool { self == "\n" || self == "\r" }

  /// Lists that were joined end to end have byte order marks inside.
  var isBlank: Bool { properties.isWhitespace || self == "\u{FEFF}" }
}
