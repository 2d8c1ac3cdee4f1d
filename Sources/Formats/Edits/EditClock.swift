import EditModel
import Support
import TimelineModel

/// Spells the spans of a saved edit: `start` and `end` on the clock of the `file` that is named, or on the joined one.
struct EditClock {
  static let memberNames: [String] = ["file", "start", "end"]

  /// Where each file starts, and then where the last one ends.
  private let boundaries: [Time]

  init(_ sources: [Edit.Source]) {
    boundaries = sources.reduce(into: [.zero]) { $0.append($0[$0.count - 1] + $1.duration) }
  }

  private var fileCount: Int { boundaries.count - 1 }

  func members(of given: Range<Time>) -> JSONValue {
    // A frame that shares its timestamp with the next one takes no time.
    let span = given.isEmpty ? given.lowerBound..<given.lowerBound + Time(ticks: 1) : given
    let number = boundaries.countLeading { $0 <= span.lowerBound }
    guard fileCount > 1, (1...fileCount).contains(number), span.upperBound <= boundaries[number] else {
      let end = span.upperBound == Edit.Source.unknownDuration ? nil : JSONValue(span.upperBound)
      return .object(["start": JSONValue(span.lowerBound), "end": end])
    }
    let origin = boundaries[number - 1]
    return .object([
      "file": .number(Double(number)), "start": JSONValue(span.lowerBound - origin),
      "end": JSONValue(span.upperBound - origin),
    ])
  }

  /// On the joined clock. A time that is left out is that end of the file, and so is an end past it.
  func span(of object: EditObject) throws(EditError) -> Range<Time> {
    let number = try object.value("file", expected: "the number of a file, from 1 to \(fileCount)") { value in
      value.number.flatMap { Int(exactly: $0) }.flatMap { $0 >= 1 && $0 <= fileCount ? $0 : nil }
    }
    let origin = boundaries[(number ?? 1) - 1]
    let length = boundaries[number ?? fileCount] - origin
    let start = try object.time("start") ?? .zero
    let end = try object.time("end") ?? length
    guard start < length else {
      let whole = number.map { "file \($0)" } ?? (fileCount > 1 ? "the joined files" : "the file")
      throw object.error("the start \(start.clockText) is past the end of \(whole), \(length.clockText)")
    }
    guard start < end else { throw object.error("the start \(start.clockText) is not before the end \(end.clockText)") }
    return origin + start..<origin + min(end, length)
  }
}
