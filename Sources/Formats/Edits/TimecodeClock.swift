import TimelineModel

/// How an editing program counts the frames of a source: at a steady rate, from its start timecode.
package struct TimecodeClock: Equatable, Sendable {
  private static let ntscRates: [Double] = [24, 30, 48, 60, 120, 240].map { $0 * 1000 / 1001 }

  /// Frames a second.
  package let rate: Double
  /// The number of the first frame, counted from midnight.
  package let firstFrame: Int

  /// A `timecode` that cannot be read counts as none.
  package init(rate stated: Double, timecode: String?) {
    // Files state the NTSC rates in many roundings, and programs know only the exact ones.
    let known = Self.ntscRates + [stated.rounded()]
    rate = known.first { abs($0 / stated - 1) < 2e-4 } ?? stated
    firstFrame = timecode.flatMap { Self.frameNumber(of: $0, perSecond: Int(exactly: stated.rounded()) ?? 0) } ?? 0
  }

  /// For frames that keep no rate. Their mean may be a few a second, too coarse for an edge and known to no program.
  var standardized: TimecodeClock {
    let isKnown = rate >= 23 && (rate == rate.rounded() || Self.ntscRates.contains(rate))
    return isKnown ? self : TimecodeClock(rate: rate > 30 ? 60 : 30, timecode: nil)
  }

  /// The frames that are on screen during a span, counted from the source's first. At least one.
  func frames(during span: Range<Time>) -> Range<Int> {
    let first = Int(((span.lowerBound + .tolerance).seconds * rate).rounded(.down))
    return first..<max(first + 1, Int(((span.upperBound - .tolerance).seconds * rate).rounded(.up)))
  }

  /// Reads `01:00:00:00`. Any other mark before the frames, usually `;`, means drop-frame.
  private static func frameNumber(of timecode: String, perSecond: Int) -> Int? {
    let fields = timecode.split { ":;.,".contains($0) }.map { UInt16($0).map(Int.init) }
    guard fields.count == 4, let hours = fields[0], let minutes = fields[1], let seconds = fields[2],
      let frames = fields[3]
    else { return nil }
    let allMinutes = hours * 60 + minutes
    let drops = timecode.count { $0 == ":" } < 3 && perSecond.isMultiple(of: 30)
    // Drop-frame skips two numbers in 30 at the start of each minute, except every tenth.
    let skipped = drops ? perSecond / 15 * (allMinutes - allMinutes / 10) : 0
    return (allMinutes * 60 + seconds) * perSecond + frames - skipped
  }
}
