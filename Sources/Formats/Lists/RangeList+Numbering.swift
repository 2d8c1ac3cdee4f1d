import TimelineModel

extension RangeList {
  /// Tells rows that begin with their own number from rows that begin with their start.
  ///
  /// Taking a row's number for its start would keep just what the list was meant to remove.
  enum Numbering {
    private static let advice: String =
      "if the rows are numbered, head the columns 'No,Start,End,Name'; if not, write the start like 1s"

    /// Whether rows without a header can only be read as a number, a start and an end.
    static func isCertain(in rows: [Record]) -> Bool {
      guard rows.allSatisfy({ $0[0].rowNumber != nil }), rows.contains(where: { $0[2].position != nil }) else {
        return false
      }
      let areMarked = rows.allSatisfy { !$0[0].figures.allSatisfy(\.isDigit) }
      return areMarked || (countUp(rows) && rows.contains { $0[1].isClockTime && $0[2].isClockTime })
    }

    /// Refuses rows that are about to be read as a start, an end and a name, if they could be numbered instead.
    static func check(_ rows: [Record], under columns: Columns) throws(RangeListError) {
      let areCounted = rows.count > 1 && countUp(rows)
      for row in rows where row.couldBeNumbered {
        // A header is believed unless the rows speak against it.
        let isTooLong = row.cells.dropFirst(columns.count).contains { !$0.text.isEmpty }
        guard !columns.areFromHeader || areCounted || isTooLong || row[2].isClockTime else { continue }
        throw RangeListError(
          line: row.line,
          "the range could begin at \(row[0].shown), or be from \(row[1].shown) to \(row[2].shown); \(advice)")
      }
      // Such as chapters: every range would begin in the first seconds, and overlap all the others.
      if areCounted, rows.allSatisfy({ $0[1].isClockTime }),
        rows.contains(where: { $0[1].seconds > Double(rows.count + 1) })
      {
        throw RangeListError(
          line: rows[0].line,
          "the first column seems to number the rows; give each a start and an end, like 1,0:10,0:20, "
            + "or write the starts as times, like 0:01")
      }
    }

    private static func countUp(_ rows: [Record]) -> Bool {
      let first = rows.count > 1 && rows[0][0].rowNumber == 0 ? 0 : 1
      return zip(first..., rows).allSatisfy { $1[0].rowNumber == $0 }
    }
  }
}

extension RangeList.Record {
  /// Whether the first cell could be the row's number, and the next two a range.
  fileprivate var couldBeNumbered: Bool {
    // A spreadsheet may write the number as 1.0.
    if self[1].isClockTime, self[2].isClockTime, Double(decimal: self[0].figures) != nil { return true }
    guard self[0].rowNumber != nil, self[2].position != nil else { return false }
    return self[2].isClockTime || self[2].seconds >= self[1].seconds || self[1].seconds == .infinity
  }
}

extension RangeList.Cell {
  /// Of a cell such as `1`, `1.`, `1)`, `(1)` or `#1`.
  fileprivate var rowNumber: Int? {
    let rest = figures.drop { "#( ".contains($0) }
    let digits = rest.prefix(while: \.isDigit)
    return ["", ".", ")", ":"].contains(rest.dropFirst(digits.count)) ? Int(digits) : nil
  }

  fileprivate var isClockTime: Bool { figures.contains(":") && position != nil }

  /// Zero for an open start, and infinity for a frame number, which only the video could compare with a time.
  fileprivate var seconds: Double {
    if case .time(let time) = position ?? .time(.zero) { time.seconds } else { .infinity }
  }
}
