import TimelineModel

/// Divides ranges into segments: at the boundaries of files, at changes of speed, and where a crossfade begins.
struct Segmenter {
  private typealias Run = (selection: Selection, speed: Double)

  /// How far a crossfade's start moves to lie between two frames. A screen recording can hold one for much longer.
  private static let furthestSnap: Time = Time(seconds: 0.05)

  private let join: Join
  private let speeds: SpeedMap

  init(_ effects: [SpanEffect], in join: Join) {
    self.join = join
    speeds = SpeedMap(effects, in: join.index)
  }

  /// How long a part of the join plays.
  func length(of selection: Selection) -> Time { speeds.runs(in: selection).flatMap { segments(of: $0) }.length }

  /// `ranges` are on the joined clock, in playing order. Crossfades that have no room are shortened.
  func segments(of ranges: [KeptRange]) -> [Segment] {
    let wanted = crossfades(of: ranges)
    var backwards: [[Segment]] = []
    // How long the next range plays before a tail of its own begins.
    var room = Time.zero
    for (number, range) in ranges.enumerated().reversed() {
      let (lead, tail) = runs(in: range.selection, withTailOf: wanted[number + 1], atMost: room)
      let leading = lead.flatMap { segments(of: $0) }
      var all = leading + tail.flatMap { segments(of: $0, isTail: true) }
      for place in all.indices {
        all[place].name = range.name
        all[place].continuesRange = place > 0
      }
      backwards.append(all)
      room = leading.length
    }
    return Array(backwards.reversed().joined())
  }

  /// Before each range, and after the last. The two ends of a range that is too short for both share it fairly.
  private func crossfades(of ranges: [KeptRange]) -> [Time] {
    let asked = [.zero] + ranges.dropFirst().map(\.crossfade) + [.zero]
    var fitted = asked
    for (number, range) in ranges.enumerated() where asked[number] + asked[number + 1] > .zero {
      let share = min(1, length(of: range.selection) / (asked[number] + asked[number + 1]))
      for end in number...number + 1 { fitted[end] = min(fitted[end], asked[end] * share) }
    }
    return fitted
  }

  private func runs(in selection: Selection, withTailOf length: Time, atMost room: Time) -> (lead: [Run], tail: [Run]) {
    var lead = speeds.runs(in: selection)
    var tail: [Run] = []
    var wanted = min(length, room)
    let spare = room - wanted
    while wanted > .tolerance, let (whole, speed) = lead.popLast() {
      let start = tailStart(near: whole.end - wanted * speed, notBefore: whole.end - (wanted + spare) * speed)
      guard start > whole.start + .tolerance else {
        tail.insert((whole, speed), at: 0)
        wanted = wanted - whole.length * (1 / speed)
        continue
      }
      guard start < whole.end - .tolerance else { return (lead + [(whole, speed)], tail) }
      let (before, after) = (
        join.index.selection(start: whole.start, end: start), join.index.selection(start: start, end: whole.end)
      )
      return (lead + [(before, speed)], [(after, speed)] + tail)
    }
    return (lead, tail)
  }

  /// A frame boundary if one is near, so that the frame rate stays even.
  private func tailStart(near time: Time, notBefore earliest: Time) -> Time {
    var boundary = join.index.nearestBoundary(to: time)
    if boundary < earliest - .tolerance { boundary = join.index.start(of: join.index.frame(at: time) + 1) }
    return max(boundary - time, time - boundary) <= Self.furthestSnap ? boundary : time
  }

  private func segments(of run: Run, isTail: Bool = false) -> [Segment] {
    join.pieces(of: run.selection).map { source, selection in
      let retiming = run.speed == 1 ? nil : Retiming(selection, of: join[source].index, speed: run.speed)
      return Segment(source: source, selection: selection, retiming: retiming, isTail: isTail)
    }
  }
}
