import TimelineModel

/// Why a list of ranges cannot be used. The text gives the line, the value and what to do about it.
package struct RangeListError: Error, Equatable, CustomStringConvertible {
  package let description: String

  /// A fault of the whole file has no `origin`.
  init(at origin: RangeList.Origin?, _ problem: String) { description = (origin.map { "\($0): " } ?? "") + problem }

  init(line: Int, _ problem: String) { self.init(at: .line(line), problem) }
}

/// Ranges from a table of `Start,End,Name`, as LosslessCut and spreadsheets save it, or from a LosslessCut project.
package struct RangeList: Equatable, Sendable {
  /// Where the file names a range, counted from 1.
  package enum Origin: Equatable, Sendable, CustomStringConvertible {
    case line(Int)
    case projectSegment(Int)

    package var description: String {
      switch self {
      case .line(let number): "line \(number)"
      case .projectSegment(let number): "segment \(number)"
      }
    }
  }

  package struct Row: Equatable, Sendable {
    package let sketch: RangeSketch
    package let origin: Origin

    fileprivate var lastNumber: Double { sketch.span?.upperBound.seconds ?? 0 }
  }

  private static let mostNotices: Int = 10
  /// A range of this many frames is about half a second. Lists with only shorter ones are hardly lists of frames.
  private static let shortestLikelyFrameCount: Double = 12
  /// A second of film. People cut few parts that are shorter, so a list whose ranges average less is not of frames.
  private static let shortestMeanFrameCount: Double = 24
  /// A typed end may overshoot the video's by this factor, as people round it up.
  private static let mostOvershoot: Double = 1.1
  private static let howToNameFrames: String = "head the columns 'Start frame,End frame,Name'"
  private static let howToNameUnit: String =
    "for frames, \(howToNameFrames); for seconds, head them 'Start (s),End (s),Name'"

  /// At least one.
  package private(set) var rows: [Row]
  /// What was skipped or assumed.
  package let notices: [String]
  /// Whether every time is a whole number without a unit. LosslessCut writes frame numbers that way too.
  package let hasOnlyBareNumbers: Bool

  package init(bytes: [UInt8]) throws(RangeListError) {
    let text = String(textFile: bytes)
    guard !text.utf8.contains(0) else { throw RangeListError(at: nil, "is not a text file; save the list as CSV") }
    if Project.isProject(text) {
      try self.init(Project(text))
    } else {
      let reader = try Reader(Table(text))
      self.init(rows: reader.rows, notices: reader.notices, hasOnlyBareNumbers: reader.hasOnlyBareNumbers)
      let meanLength = sketches.compactMap(\.span?.length.seconds).reduce(0, +) / Double(rows.count)
      if hasOnlyBareNumbers, reader.hasPlainHeader, meanLength >= Self.shortestMeanFrameCount {
        throw RangeListError(at: nil, "its whole numbers could be frames or seconds; \(Self.howToNameUnit)")
      }
    }
  }

  init(rows: [Row], notices: [String], hasOnlyBareNumbers: Bool = false) {
    var shown = Array(notices.prefix(Self.mostNotices))
    if notices.count > shown.count { shown.append("and \(notices.count - shown.count) more like these") }
    let lengths = rows.lazy.compactMap(\.sketch.span).map { $0.length.seconds }
    if hasOnlyBareNumbers, lengths.contains(where: { $0 >= Self.shortestLikelyFrameCount }) {
      shown.append("the whole numbers are taken as seconds; if they are frame numbers, \(Self.howToNameFrames)")
    }
    self.rows = rows
    self.notices = shown
    self.hasOnlyBareNumbers = hasOnlyBareNumbers
  }

  package var sketches: [RangeSketch] { rows.map(\.sketch) }

  /// Whether its times count from the start of the file, which can lie before the first picture.
  package var countsFromFileStart: Bool {
    if case .projectSegment = rows.first?.origin { true } else { false }
  }

  /// With times that count from the first picture, which comes `lead` after the start of the file.
  package func fromFirstPicture(lead: Time) -> RangeList {
    func moved(_ position: Position?) -> Position? {
      if case .time(let time) = position, countsFromFileStart { .time(max(.zero, time - lead)) } else { position }
    }
    var list = self
    list.rows = rows.map {
      Row(
        sketch: RangeSketch(start: moved($0.sketch.start), end: moved($0.sketch.end), name: $0.sketch.name),
        origin: $0.origin)
    }
    return list
  }

  /// Refuses whole numbers that run past the video's end as seconds, but would all fit it as frames.
  package func checkUnit(for index: FrameIndex) throws(RangeListError) {
    guard hasOnlyBareNumbers, let last = rows.max(by: { $0.lastNumber < $1.lastNumber }),
      last.lastNumber > index.duration.seconds * Self.mostOvershoot + 1, last.lastNumber <= Double(index.frameCount + 1)
    else { return }
    throw RangeListError(
      at: last.origin,
      "\(Int(last.lastNumber)) seconds is past the video's end, \(index.duration.clockText), so the numbers may be frames; "
        + Self.howToNameUnit)
  }

  /// The frames that each row names, in the list's order. They may overlap.
  package func selections(in index: FrameIndex) throws(RangeListError) -> [(selection: Selection, name: String)] {
    try checkUnit(for: index)
    return try rows.map { row throws(RangeListError) in
      do throws(SelectionError) {
        return (try index.selection(from: row.sketch.start, to: row.sketch.end), row.sketch.name)
      } catch {
        throw RangeListError(at: row.origin, explanation(of: error, for: row.sketch, in: index))
      }
    }
  }

  private func explanation(of error: SelectionError, for sketch: RangeSketch, in index: FrameIndex) -> String {
    let start = Self.shown(sketch.start ?? .time(.zero))
    switch error {
    case .startPastEndOfClip:
      let advice = "remove it, or check that the list is for this video"
      return "the start \(start) is past the video's end, \(index.duration.clockText); \(advice)"
    case .endNotAfterStart:
      let end = Self.shown(sketch.end ?? .time(index.duration))
      return "\(start) to \(end) holds no frame; the end must come after the start"
    }
  }

  private static func shown(_ position: Position) -> String {
    switch position {
    case .time(let time): time.clockText
    case .frame(let frame): "\(frame)f"
    }
  }
}
