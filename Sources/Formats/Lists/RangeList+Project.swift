import Support
import TimelineModel

extension RangeList {
  /// A LosslessCut project, `.llc`, which is JSON5. Times are seconds.
  struct Project: Decodable {
    struct Segment: Decodable {
      let start: Double?
      let end: Double?
      let name: String?
      /// LosslessCut exports only the selected segments.
      let selected: Bool?
    }

    private static let knownVersions: ClosedRange<Int> = 1...2

    let version: Int
    let cutSegments: [Segment]

    static func isProject(_ text: String) -> Bool {
      let first = text.first { !$0.isWhitespace }
      return (first == "{" || first == "/") && text.contains("cutSegments")
    }

    init(_ text: String) throws(RangeListError) {
      do {
        self = try decodeJSON(text.utf8, subject: "it", allowsJSON5: true)
      } catch {
        throw RangeListError(at: nil, "is a damaged LosslessCut project: \(error.message)")
      }
      guard Self.knownVersions.contains(version) else {
        throw RangeListError(
          at: nil, "is a LosslessCut project of version \(version), which this trimline does not know; export it as CSV"
        )
      }
    }
  }

  init(_ project: Project) throws(RangeListError) {
    var rows: [Row] = []
    var notices: [String] = []
    for (number, segment) in zip(1..., project.cutSegments) {
      let origin = Origin.projectSegment(number)
      let name = segment.name ?? ""
      let label = name.isEmpty ? "it" : Cell(text: name, isQuoted: true).shown
      // In version 1, which has no markers, a segment without an end runs to the end of the video.
      if segment.end == nil, project.version > 1 {
        notices.append("\(origin): \(label) has no end, so it is a marker and is skipped")
      } else if segment.selected == false {
        notices.append("\(origin): \(label) is not selected, and is skipped")
      } else {
        let start = try Self.position(segment.start, at: origin)
        let end = try Self.position(segment.end, at: origin)
        rows.append(Row(sketch: RangeSketch(start: start, end: end, name: name), origin: origin))
      }
    }
    guard !rows.isEmpty else {
      throw RangeListError(at: nil, "no range found; the project has no selected segment with a start and an end")
    }
    self.init(rows: rows, notices: notices)
  }

  private static func position(_ seconds: Double?, at origin: Origin) throws(RangeListError) -> Position? {
    guard let seconds else { return nil }
    guard seconds.isFinite, seconds >= 0 else { throw RangeListError(at: origin, "\(seconds) is not a time") }
    return .time(Time(seconds: seconds))
  }
}
