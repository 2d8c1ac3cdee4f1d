import TimelineModel

/// Turns the timestamps of one sound track into clip times.
///
/// Sound is stored a little before or after its picture. So where the file's clock jumps, the track changes to the new
/// run at its own jump, and not at the picture's. Timestamps cannot tell the runs apart, as they may be used twice.
struct TrackClock: Sendable, Codable {
  private struct Repair: Codable {
    let offsets: ClosedRange<Int64>
    let correction: Time
  }

  /// How far the sound's first timestamp after a jump can be from the picture's.
  private static let farthestJump: Time = Time(seconds: 2)
  /// Sound that is farther than this from its run's pictures belongs to another run.
  private static let longestOverhang: Time = Time(seconds: 60)
  private static let longestStray: Time = Time(seconds: 1)

  private let clock: ClockMap
  /// The offset at which the track enters each run.
  private let entries: [Int64]
  private let repairs: [Repair]

  /// `parts` are in the order in which they are stored.
  init(_ parts: [AudioScan.Part], following clock: ClockMap) {
    var entries: [Int64] = []
    for run in clock.runs.indices {
      entries.append(max(entries.last ?? 0, Self.entry(into: run, of: clock, parts: parts) ?? clock.runs[run].offset))
    }
    self.clock = clock
    self.entries = entries
    repairs = parts.indices.dropFirst().dropLast().compactMap {
      Self.repair(of: parts[$0], after: parts[$0 - 1], before: parts[$0 + 1])
    }
  }

  func time(of stamp: Time, at offset: Int64) -> Time {
    var stamp = stamp
    if !repairs.isEmpty {
      let repair = repairs[max(0, repairs.countLeading { $0.offsets.lowerBound <= offset } - 1)]
      if repair.offsets.contains(offset) { stamp += repair.correction }
    }
    let run = entries.count > 1 ? entries.countLeading { $0 <= offset } - 1 : 0
    return clock.time(of: stamp, inRun: run, orNeighbourBeyond: Self.longestOverhang)
  }

  /// The offset of the break in the sound that matches the jump before `run`, if there is one.
  private static func entry(into run: Int, of clock: ClockMap, parts: [AudioScan.Part]) -> Int64? {
    guard run > 0 else { return nil }
    let after = clock.runs[run]
    let jump = clock.runs[run - 1].shift - after.shift
    func distance(_ number: Int) -> Int64 { abs((parts[number].start + after.shift - after.times.lowerBound).ticks) }
    let nearest = parts.countLeading { $0.firstOffset < after.offset }
    let nearby = (nearest - 4..<nearest + 4).filter { $0 > 0 && $0 < parts.count }
    let matching = nearby.filter { number in
      let step = parts[number].start - parts[number - 1].end
      return distance(number) < farthestJump.ticks && abs((step - jump).ticks) < abs(step.ticks)
    }
    // Several runs can start at one timestamp, so the nearest in the file is taken.
    return matching.map { parts[$0].firstOffset }.min { abs($0 - after.offset) < abs($1 - after.offset) }
  }

  /// One damaged timestamp sends a few packets far away, between neighbours that leave just the room for them.
  private static func repair(of part: AudioScan.Part, after last: AudioScan.Part, before next: AudioScan.Part)
    -> Repair?
  {
    let length = part.end - part.start
    let correction = last.end - part.start
    guard length < longestStray, abs(correction.ticks) > longestStray.ticks,
      abs((next.start - last.end - length).seconds) < 0.005,
      last.lastOffset < part.firstOffset, part.firstOffset <= part.lastOffset, part.lastOffset < next.firstOffset
    else { return nil }
    return Repair(offsets: part.firstOffset...part.lastOffset, correction: correction)
  }
}
