import EditModel
import Media
import TimelineModel

/// The timestamps of a cut's frames in the time base of its track. The first frame is at zero.
struct FrameStamps {
  let timeBase: TimeBase
  /// How much earlier than it is shown the nth frame must be decoded, for every part of the cut alike.
  let decodeDelay: Int64
  /// One for each frame in display order, and then the end of the last.
  private let stamps: [Int64]

  init(_ schedule: FrameSchedule, timeBase: TimeBase, reorderDepth: Int, allowsEqual: Bool) {
    var stamps: [Int64] = [0]
    for start in schedule.starts.dropFirst() {
      let earliest = stamps[stamps.count - 1] + (allowsEqual ? 0 : 1)
      stamps.append(max(earliest, timeBase.timestamp(start)))
    }
    decodeDelay = stamps.indices.lazy.map { stamps[$0] - stamps[max(0, $0 - reorderDepth)] }.max() ?? 0
    stamps.append(max(stamps[stamps.count - 1] + 1, timeBase.timestamp(schedule.composition.length)))
    self.stamps = stamps
    self.timeBase = timeBase
  }

  var count: Int { stamps.count - 1 }

  /// Positions count the cut's frames from zero. `count` gives the end.
  subscript(position: Int) -> Int64 { stamps[position.clamped(to: 0...count)] }

  func duration(of position: Int) -> Int64 { self[position + 1] - self[position] }

  func time(of position: Int) -> Time { timeBase.time(self[position]) }

  /// For containers that count frames: `frameStep` if every frame starts on a multiple of it, or else a fine grid.
  static func grid(for schedule: FrameSchedule, frameStep: TimeBase) -> TimeBase {
    let stamps = FrameStamps(schedule, timeBase: frameStep, reorderDepth: 0, allowsEqual: false)
    let fits = schedule.starts.enumerated().allSatisfy { position, start in
      abs((stamps.time(of: position) - start).ticks) <= Time.tolerance.ticks
    }
    return fits ? frameStep : TimeBase(perSecond: 600)
  }
}
