import TimelineModel

/// Turns timestamps into clip times, across the points where a file's clock wraps or jumps.
struct ClockMap: Sendable, Codable {
  /// A part of the file over which the picture's clock runs steadily.
  struct Epoch: Sendable, Codable {
    /// Where it begins in the file.
    let offset: Int64
    /// Added to a timestamp to give the clip time.
    let shift: Time
    /// The clip times of its pictures.
    let times: ClosedRange<Time>

    func distance(to stamp: Time) -> Time {
      max(.zero, times.lowerBound - stamp - shift, stamp + shift - times.upperBound)
    }
  }

  /// How far from its run's pictures a packet can be timed, and still belong to the run that it is stored in.
  private static let usualOverhang: Time = Time(seconds: 2)

  let runs: [Epoch]

  var isSteady: Bool { runs.count <= 1 }

  /// For a packet that is stored at `offset`. Sound has a `TrackClock`, which is surer near a jump.
  func time(of stamp: Time, at offset: Int64) -> Time {
    time(of: stamp, inRun: runs.countLeading { $0.offset <= offset } - 1, orNeighbourBeyond: Self.usualOverhang)
  }

  func time(of stamp: Time, inRun number: Int, orNeighbourBeyond overhang: Time) -> Time {
    guard !isSteady else { return stamp + (runs.first?.shift ?? .zero) }
    let number = number.clamped(to: 0...runs.count - 1)
    let candidates = [number, number - 1, number + 1].lazy.filter(runs.indices.contains)
    return stamp + runs[candidates.first { runs[$0].distance(to: stamp) <= overhang } ?? number].shift
  }
}

extension ClockMap {
  /// A steady clock on which the clip begins at `origin`.
  init(origin: Time) {
    self.init(runs: [Epoch(offset: 0, shift: .zero - origin, times: .zero ... .zero)])
  }
}
