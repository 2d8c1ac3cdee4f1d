import EditModel
import Support
import TimelineModel

extension SpanSketch {
  /// Reads `A..B` or `N@A..B`, which is all or the end of `value`. A time that is left out is that end of the file.
  init(_ text: Substring, in value: String, of option: Option) throws(UsageError) {
    let origin = "--\(option.rawValue) \(value.printable)"
    let parts = text.split(separator: "@", omittingEmptySubsequences: false)
    let sides = parts[parts.count - 1].split(separator: "..", omittingEmptySubsequences: false)
    let ends = sides.map { Position($0) }
    // With three dots, either side could own the third.
    guard parts.count <= 2, sides.count == 2, sides[1].first != ".",
      zip(sides, ends).allSatisfy({ $0.isEmpty || $1 != nil })
    else {
      throw UsageError(
        "--\(option.rawValue): '\(String(text).printable)' is not a range such as 1:30..2:00, or 2@1:30..2:00 in the "
          + "second file; write times like \(Arguments.timeExamples)")
    }
    self.init(start: ends[0], end: ends[1])
    self.option = origin
    if parts.count == 2 {
      guard let number = Int32(parts[0]), number >= 1 else {
        throw UsageError("\(origin): '\(String(parts[0]).printable)' is not a file's number; files count from 1")
      }
      source = SourceID(Int(number) - 1)
    }
    switch (ends[0], ends[1]) {
    case (.time(let start), .time(let end)) where start >= end: break
    case (.frame(let start), .frame(let end)) where start >= end: break
    default: return
    }
    throw UsageError("\(origin): its start is not before its end")
  }
}

extension Arguments {
  /// The ranges of `--keep`, or the one of `--start` and `--end`. Empty if none of these is given.
  func keptSpans() throws(UsageError) -> [SpanSketch] {
    let edge = [Option.start, .end].first(where: has)
    let ways = [edge, has(.keep) ? .keep : nil, has(.ranges) ? .ranges : nil].compactMap { $0?.rawValue }
    guard ways.count < 2 else { throw UsageError("--\(ways[1]) cannot be combined with --\(ways[0])") }
    guard edge == nil else {
      let (start, end) = try range(.start, .end, allowingEqual: false)
      return [SpanSketch(start: start, end: end)]
    }
    try checkNumbers(in: .keep)
    return try texts(.keep).map { text throws(UsageError) in try SpanSketch(text[...], in: text, of: .keep) }
  }
}
