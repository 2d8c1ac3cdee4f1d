import EditModel
import Export
import Support
import TimelineModel

/// A range as the user named it, before the file is known. Nil means that end of the clip.
struct KeptSpan: Equatable {
  var start: Position?
  var end: Position?
  /// Where it was named, for messages; nil if there is only one range.
  var origin: String?

  func selection(in index: FrameIndex, of path: FilePath) throws -> Selection {
    do {
      return try index.selection(from: start, to: end)
    } catch {
      throw Failure(path, (origin.map { "\($0): " } ?? "") + error.explanation(for: index))
    }
  }
}

extension Arguments {
  /// The ranges of `--keep`, or the one of `--start` and `--end`. Empty if none of these is given.
  func keptSpans() throws(UsageError) -> [KeptSpan] {
    let edge = [Option.start, .end].first(where: has)
    let ways = [edge, has(.keep) ? .keep : nil, has(.ranges) ? .ranges : nil].compactMap { $0?.rawValue }
    guard ways.count < 2 else { throw UsageError("--\(ways[1]) cannot be combined with --\(ways[0])") }
    guard edge == nil else {
      let (start, end) = try range(.start, .end, allowingEqual: false)
      return [KeptSpan(start: start, end: end)]
    }
    try checkNumbers(in: .keep)
    return try texts(.keep).map(Self.span)
  }

  func exportOptions() throws(UsageError) -> ExportOptions {
    guard !has(.noAudio) || !has(.mixAudio) else { throw UsageError("--mix-audio cannot be combined with --no-audio") }
    var options = ExportOptions()
    options.mode = try choice(.mode) ?? .exact
    options.isSeparate = has(.separate)
    options.byteLimit = try byteCount(.size)
    guard options.byteLimit != 0 else { throw UsageError("--size must be more than 0") }
    options.crop = try value(.crop, expected: "a part such as 640x360+100+50") { PixelRect($0) }
    options.rotation =
      try value(.rotate, expected: "a multiple of 90 degrees") { text in
        Int(text).flatMap { $0.isMultiple(of: 90) ? ($0 % 360 + 360) % 360 : nil }
      } ?? 0
    options.height = try value(.height, expected: "a number of pixels from 2 to 16384") { text in
      Int(text.lowercased().last == "p" ? text.dropLast() : text[...]).flatMap { (2...16_384).contains($0) ? $0 : nil }
    }
    options.watermark = try path(.watermark)
    options.sound = has(.noAudio) ? .drop : has(.mixAudio) ? .mix : .keep
    if let contradiction = options.contradiction(writing: try path(.output)) { throw UsageError(contradiction) }
    return options
  }

  private static func span(_ text: String) throws(UsageError) -> KeptSpan {
    let origin = "--keep \(text.printable)"
    let sides = text.split(separator: "..", omittingEmptySubsequences: false)
    let ends = sides.map { Position($0) }
    // With three dots, either side could own the third.
    guard sides.count == 2, sides[1].first != ".", zip(sides, ends).allSatisfy({ $0.isEmpty || $1 != nil }) else {
      throw UsageError(
        "--keep: '\(text.printable)' is not a range such as 1:30..2:00; write times like \(timeExamples)")
    }
    switch (ends[0], ends[1]) {
    case (.time(let start), .time(let end)) where start >= end: break
    case (.frame(let start), .frame(let end)) where start >= end: break
    default: return KeptSpan(start: ends[0], end: ends[1], origin: origin)
    }
    throw UsageError("\(origin): its start is not before its end")
  }
}
