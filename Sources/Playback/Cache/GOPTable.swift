import TimelineModel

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
    let low = ranges.countLeading { $0.upperBound <= value }
    let after = low < ranges.count ? Swift.max(value, ranges[low].lowerBound) : nil
    let before = low > 0 ? ranges[low - 1].upperBound - 1 : nil
    return [after, before].compactMap(\.self).min { abs($0 - value) < abs($1 - value) }
  }
}
