import TimelineModel

/// Turns the timestamps of any track into clip times, across the places where a file's clock wraps or jumps.
struct ClockMap: Sendable {
  /// A stretch of the file over which the clock runs steadily.
  struct Run: Sendable {
    /// Where it begins, in bytes.
    let position: Int64
    /// Added to a timestamp to give the clip time.
    let offset: Time
    /// The clip times of its video.
    let times: ClosedRange<Time>
  }

  let runs: [Run]

  var isSteady: Bool { runs.count <= 1 }

  func time(of stamp: Time, at position: Int64) -> Time {
    guard !isSteady else { return stamp + (runs.first?.offset ?? .zero) }
    // Sound is stored a little before or after its picture, so near a jump it may belong to the neighbouring run.
    let here = max(0, runs.countLeading { $0.position <= position } - 1)
    func misfit(_ run: Run) -> Int64 { abs((stamp + run.offset - (stamp + run.offset).clamped(to: run.times)).ticks) }
    let best = [here, here - 1, here + 1].filter(runs.indices.contains).map { runs[$0] }.min { misfit($0) < misfit($1) }
    return stamp + (best?.offset ?? .zero)
  }
}

extension ClockMap {
  init(origin: Time) {
    self.init(runs: [Run(position: 0, offset: .zero - origin, times: .zero ... .zero)])
  }
}
