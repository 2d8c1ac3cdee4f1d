/// Which frames a preview track holds, and in which run.
struct RunTable {
  private(set) var frames: Swift.RangeSet<Int> = Swift.RangeSet()
  /// How many runs have turned out to be damaged.
  private(set) var dropCount: Int = 0
  private var runs: [StoredRun] = []
  /// An index into `runs` for each frame, or -1.
  private var runOfFrame: [Int32]

  init(frameCount: Int) { runOfFrame = Array(repeating: -1, count: frameCount) }

  func has(_ frame: Int) -> Bool { runOfFrame.indices.contains(frame) && runOfFrame[frame] >= 0 }

  subscript(frame: Int) -> StoredRun? { has(frame) ? runs[Int(runOfFrame[frame])] : nil }

  /// The held frame nearest to `frame`.
  func nearest(to frame: Int) -> Int? { frames.nearest(to: frame) }

  mutating func insert(_ run: StoredRun) {
    for frame in run.frames { runOfFrame[frame] = Int32(runs.count) }
    runs.append(run)
    frames.insert(contentsOf: run.frames)
  }

  mutating func drop(_ run: StoredRun) {
    dropCount += 1
    for frame in run.frames where self[frame] == run {
      runOfFrame[frame] = -1
      frames.remove(contentsOf: frame..<frame + 1)
    }
  }
}

extension Swift.RangeSet<Int> {
  /// The member nearest to `value`; of two, the later.
  func nearest(to value: Int) -> Int? {
    var low = 0
    var high = ranges.count
    while low < high {
      let middle = (low + high) / 2
      if ranges[middle].upperBound <= value { low = middle + 1 } else { high = middle }
    }
    let after = low < ranges.count ? Swift.max(value, ranges[low].lowerBound) : nil
    let before = low > 0 ? ranges[low - 1].upperBound - 1 : nil
    return [after, before].compactMap(\.self).min { abs($0 - value) < abs($1 - value) }
  }
}
