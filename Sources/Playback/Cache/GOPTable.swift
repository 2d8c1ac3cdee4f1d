/// Which frames a preview track holds, and in which GOP.
struct GOPTable {
  private(set) var frames: Swift.RangeSet<Int> = Swift.RangeSet()
  /// How many GOPs have turned out to be damaged.
  private(set) var dropCount: Int = 0
  private var gops: [StoredGOP] = []
  /// An index into `gops` for each frame, or -1.
  private var gopOfFrame: [Int32]

  init(frameCount: Int) { gopOfFrame = Array(repeating: -1, count: frameCount) }

  func has(_ frame: Int) -> Bool { gopOfFrame.indices.contains(frame) && gopOfFrame[frame] >= 0 }

  subscript(frame: Int) -> StoredGOP? { has(frame) ? gops[Int(gopOfFrame[frame])] : nil }

  /// The held frame nearest to `frame`.
  func nearest(to frame: Int) -> Int? { frames.nearest(to: frame) }

  mutating func insert(_ gop: StoredGOP) {
    for frame in gop.frames { gopOfFrame[frame] = Int32(gops.count) }
    gops.append(gop)
    frames.insert(contentsOf: gop.frames)
  }

  mutating func drop(_ gop: StoredGOP) {
    dropCount += 1
    for frame in gop.frames where self[frame] == gop {
      gopOfFrame[frame] = -1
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
