import TimelineModel

/// Finds the frames at which a new shot begins. It takes consecutive frames, and holds only a few.
///
/// A cut is a change that motion does not explain, that stands out from the changes around it, and that lasts.
package struct SceneDetector {
  /// How many frames on each side of a cut are looked at. A verdict needs no others.
  package static let context: Int = 6
  /// A flash lasts no more frames than this.
  private static let longestFlash: Int = 4
  /// The least change that is a cut, as a share of the pictures' contrast, and its limits.
  private static let leastShareOfContrast: Double = 0.16
  private static let leastChange: ClosedRange<Double> = 3...8
  /// How many times the change in the frames around it a cut must be.
  private static let leastRise: Double = 2
  /// Pictures that are more alike than this show the same thing in another light.
  private static let mostLikeness: Double = 0.7
  /// A picture that stays no longer than this is one of a moving shot, in footage that repeats its frames.
  private static let longestRepeat: Time = Time(seconds: 0.21)
  /// A repeated picture differs by less, through its compression, or by less than a share of the change that brought it.
  private static let mostRepeatChange: Double = 1
  private static let mostRepeatShare: Double = 0.2
  private static let mostRepeats: Int = 64

  private struct Entry {
    let number: Int
    let print: Thumbprint
    /// From the frame before.
    let plainChange: Double
    /// The same without what motion explains. Worked out only when it is needed.
    var change: Double?
  }

  /// Ascending.
  package private(set) var cuts: [Int] = []
  private var entries: [Entry] = []
  /// The place in `entries` of the next frame to judge.
  private var next: Int = 1
  /// Frames that repeat the last entry. They count only if the picture stands for long.
  private var repeats: [Entry] = []
  private var lastChange: (time: Time, size: Double) = (.zero, 0)

  package init() {}

  package mutating func add(_ print: Thumbprint, number: Int, at time: Time) {
    let entry = Entry(
      number: number, print: print, plainChange: (repeats.last ?? entries.last)?.print.difference(from: print) ?? 0)
    let hasStood = time - lastChange.time > Self.longestRepeat || repeats.count > Self.mostRepeats
    if hasStood { entries += exchange(&repeats, with: []) }
    let mostChange =
      hasStood ? Self.mostRepeatChange : max(Self.mostRepeatChange, lastChange.size * Self.mostRepeatShare)
    if entries.isEmpty || entry.plainChange >= mostChange {
      lastChange = (time, entry.plainChange)
      repeats = []
      entries.append(entry)
    } else {
      repeats.append(entry)
    }
    judge(upTo: entries.count - Self.context)
  }

  /// Judges the last frames, which have fewer after them.
  package mutating func finish() { judge(upTo: entries.count) }

  private mutating func judge(upTo end: Int) {
    while next < end {
      if isCut(at: next) { cuts.append(entries[next].number) }
      next += 1
    }
    let spent = max(0, next - Self.context)
    entries.removeFirst(spent)
    next -= spent
  }

  private mutating func isCut(at place: Int) -> Bool {
    let plain = entries[place].plainChange
    guard plain >= Self.leastChange.lowerBound else { return false }
    let around = (place - 3...place + 3).filter { $0 != place && $0 > 0 && $0 < entries.count }
    guard plain >= 1.2 * Self.usual(around.map { entries[$0].plainChange }) else { return false }
    let before = entries[place - 1].print
    let after = entries[place].print
    let least = (Self.leastShareOfContrast * max(before.contrast, after.contrast))
    let change = change(at: place)
    guard change >= min(max(least, Self.leastChange.lowerBound), Self.leastChange.upperBound),
      change >= Self.leastRise * Self.usual(around.map { self.change(at: $0) }),
      before.likeness(to: after) <= Self.mostLikeness
    else { return false }
    return !comesBack(across: place, change: change) && !isOutdone(at: place, change: change)
  }

  /// The second largest, so that one other cut nearby does not count, but footage that repeats its frames does.
  private static func usual(_ changes: [Double]) -> Double { changes.sorted().dropLast().last ?? 0 }

  /// Whether the picture from before `place` is there again soon after it, as it is around a flash.
  private func comesBack(across place: Int, change: Double) -> Bool {
    (max(0, place - 1 - Self.longestFlash)..<place).contains { earlier in
      (place..<min(entries.count, earlier + Self.longestFlash + 2)).contains { later in
        later - earlier > 1 && entries[later].print.difference(movedFrom: entries[earlier].print) < change / 2
      }
    }
  }

  /// A cut can take two frames, where fields or frame rates were blended. It is counted once, at the larger step.
  private mutating func isOutdone(at place: Int, change: Double) -> Bool {
    func follows(_ place: Int) -> Bool {
      place < entries.count && entries[place].number == entries[place - 1].number + 1
    }
    return (place > 1 && follows(place) && self.change(at: place - 1) >= change)
      || (follows(place + 1) && self.change(at: place + 1) > change)
  }

  private mutating func change(at place: Int) -> Double {
    let change = entries[place].change ?? entries[place].print.difference(movedFrom: entries[place - 1].print)
    entries[place].change = change
    return change
  }
}
