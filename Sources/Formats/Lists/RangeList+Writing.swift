import EditModel
import TimelineModel

extension RangeList {
  /// A list in UTF-8 that reads back as the same frames and names.
  ///
  /// Pass the clip's `index`: where frames lie within a millisecond of each other no time can name each of them, and
  /// such an edge is then written as a frame number.
  package static func csv(of ranges: [(selection: Selection, name: String)], in index: FrameIndex? = nil) -> [UInt8] {
    let rows = ranges.map { selection, name in
      let starts = [secondsText(selection.start), "\(selection.frames.lowerBound)f"]
      let ends = [secondsText(selection.end), "\(selection.frames.upperBound)f"]
      let spellings = starts.flatMap { start in ends.map { (start: start, end: $0) } }
      let (start, end) =
        spellings.first { (try? index?.selection(from: Position($0), to: Position($1)))?.frames == selection.frames }
        ?? spellings[0]
      return (start: start, end: end, name: name)
    }
    return table(of: rows)
  }

  package static func csv(of saved: [Edit.NamedSpan]) -> [UInt8] {
    table(of: saved.map { (secondsText($0.span.lowerBound), secondsText($0.span.upperBound), $0.name) })
  }

  /// Whole times get a decimal where the list could be taken for one of frame numbers, or a row for a numbered one.
  private static func table(of rows: [(start: String, end: String, name: String)]) -> [UInt8] {
    let isUnclear =
      rows.allSatisfy { ($0.start + $0.end).allSatisfy(\.isDigit) }
      || rows.contains { Cell(text: $0.name, isQuoted: false).position != nil }
    func text(_ time: String) -> String { isUnclear && time.allSatisfy(\.isDigit) ? time + ".0" : time }
    let lines = rows.map { "\(text($0.start)),\(text($0.end)),\(cellText($0.name))\n" }
    return Array(("Start,End,Name\n" + lines.joined()).utf8)
  }

  /// To the microsecond, without trailing zeros.
  private static func secondsText(_ time: Time) -> String {
    let microseconds = Int64((max(.zero, time).seconds * 1e6).rounded())
    var fraction = String(1_000_000 + microseconds % 1_000_000).dropFirst()
    while fraction.last == "0" { fraction.removeLast() }
    return "\(microseconds / 1_000_000)" + (fraction.isEmpty ? "" : ".\(fraction)")
  }

  private static func cellText(_ name: String) -> String {
    let scalars = FormulaGuard.added(to: name).unicodeScalars
    let needsQuotes =
      scalars.contains { $0 == "\"" || $0 == "," || FormulaGuard.breaksCell($0) }
      || scalars.first?.isBlank == true || scalars.last?.isBlank == true
    guard needsQuotes else { return String(scalars) }
    return "\"" + String(String.UnicodeScalarView(scalars.flatMap { $0 == "\"" ? [$0, $0] : [$0] })) + "\""
  }

  /// Keeps a spreadsheet from running a name, by the apostrophe that marks a cell as text.
  enum FormulaGuard {
    /// A spreadsheet that expects another separator ignores the quotes, and starts a new cell at one of these.
    static func breaksCell(_ scalar: Unicode.Scalar) -> Bool { scalar == ";" || scalar == "\t" || scalar.endsLine }

    static func added(to name: String) -> String { changingFormulas(in: name) { ["'"] + $0 } }

    static func removed(from name: String) -> String {
      changingFormulas(in: name) { $0.first == "'" ? $0.dropFirst() : $0 }
    }

    /// What has an apostrophe already counts as a formula too, so that adding and removing undo each other.
    private static func changingFormulas(
      in name: String, _ change: (ArraySlice<Unicode.Scalar>) -> ArraySlice<Unicode.Scalar>
    ) -> String {
      var rest = Array(name.unicodeScalars)[...]
      var result = String.UnicodeScalarView()
      while !rest.isEmpty {
        let piece = rest.prefix { !breaksCell($0) }
        let first = piece.first { $0 != "'" && $0 != "\"" && !$0.isBlank }
        result += first.map("=+-@＝＋－＠".unicodeScalars.contains) == true ? change(piece) : piece
        result += rest.dropFirst(piece.count).prefix(1)
        rest = rest.dropFirst(piece.count + 1)
      }
      return String(result)
    }
  }
}
