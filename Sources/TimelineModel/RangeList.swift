/// Why a list of ranges cannot be used. The text gives the line, the value and what to do about it.
package struct RangeListError: Error, Equatable, CustomStringConvertible {
  /// Nil when the fault is the whole file's.
  package let line: Int?
  private let problem: String

  init(line: Int?, _ problem: String) { (self.line, self.problem) = (line, problem) }

  package var description: String { (line.map { "line \($0): " } ?? "") + problem }
}

/// Ranges in LosslessCut's CSV form, `Start,End,Name`, also as spreadsheets save it.
package struct RangeList: Equatable, Sendable {
  package struct Row: Equatable, Sendable {
    /// Nil is the clip's beginning.
    package let start: Position?
    package let end: Position
    package let name: String
    /// Counted from 1.
    package let line: Int
  }

  /// At least one.
  package let rows: [Row]
  /// What was skipped or assumed, each starting with its line.
  package let notices: [String]

  package init(bytes: [UInt8]) throws(RangeListError) {
    let text = String(textFile: bytes)
    guard !text.utf8.contains(0) else {
      throw RangeListError(line: nil, "is not a text file; save the list as CSV")
    }
    let reader = try Reader(Table(text))
    (rows, notices) = (reader.rows, reader.notices)
  }

  /// The frames that each row names, in the list's order. They may overlap.
  package func selections(in index: FrameIndex) throws(RangeListError) -> [(selection: Selection, name: String)] {
    try rows.map { row throws(RangeListError) in
      do throws(SelectionError) {
        return (try index.selection(from: row.start, to: row.end), row.name)
      } catch {
        let (start, end) = (Self.shown(row.start ?? .time(.zero)), Self.shown(row.end))
        let problem =
          switch error {
          case .startPastEndOfClip:
            "the start \(start) is past the video's end, \(index.duration.clockText); "
              + "remove the row, or check that the list is for this video"
          case .endNotAfterStart: "\(start) to \(end) holds no frame; the end must come after the start"
          }
        throw RangeListError(line: row.line, problem)
      }
    }
  }

  private static func shown(_ position: Position) -> String {
    switch position {
    case .time(let time): time.clockText
    case .frame(let frame): "\(frame)f"
    }
  }
}
