/// An interval mark on a ruler.
public struct RulerMark: Equatable, Sendable {
  public let time: Time
  /// Pixels from the rewind ruler's centre, or from the strip's left edge.
  public let offset: Double
  public let label: String?

  /// Marks at a round interval, starting with the last one before `start`. Every second one is labelled.
  static func marks(from start: Time, through end: Time, noCloserThan closest: Time, offset: (Time) -> Double)
    -> [RulerMark]
  {
    let milliseconds: [Int64] = [5, 10, 25, 50, 100, 250, 500]
    let seconds: [Int64] = [1, 2, 5, 10, 15, 30, 60, 150, 300, 600, 900, 1800, 3600, 7200, 21_600]
    let intervals = (milliseconds + seconds.map { $0 * 1000 }).map { $0 * Time.tolerance.ticks }
    let interval = intervals.first { $0 >= closest.ticks } ?? closest.ticks
    let labelMilliseconds = 2 * interval / Time.tolerance.ticks
    let decimals = labelMilliseconds % 1000 == 0 ? 0 : labelMilliseconds % 100 == 0 ? 1 : 2
    return stride(from: start.ticks / interval, through: end.ticks / interval, by: 1).map { step in
      let time = Time(ticks: step * interval)
      return RulerMark(
        time: time, offset: offset(time), label: step % 2 == 0 ? time.shortText(decimals: decimals) : nil)
    }
  }
}

extension StripViewport {
  /// The marks of a time ruler along the strip, at least `spacing` pixels apart.
  public func marks(spacing: Double) -> [RulerMark] {
    RulerMark.marks(from: start, through: end, noCloserThan: length(ofPixels: max(1, spacing)), offset: x(of:))
      .filter { $0.time >= start }
  }
}
