/// At least one range, in order and without overlaps, and which of them is being edited.
struct RangeSet: Equatable, Sendable {
  private(set) var all: [KeptRange]
  var active: Int = 0
  /// The ranges' numbers as they play, each at least once. Nil while they play once each, from left to right.
  var order: [Int]?
  /// The starts of ranges that have their crossfade only where they are jumped to. Straight after the range that ends
  /// there they play on, as the pieces of a range do that was divided at an overlap.
  var seams: Set<Time> = []

  /// Sorts `wanted`, joins those that overlap and fits each to the limits. The one at `time` becomes active.
  init(_ wanted: [KeptRange], rules: TrimRules, activeAt time: Time) {
    all = []
    for range in wanted.sorted(by: { $0.selection.start < $1.selection.start }) {
      guard var last = all.last, range.selection.start < last.selection.end else {
        all.append(range)
        continue
      }
      if range.selection.end > last.selection.end {
        last.selection = last.selection.replacing(.end, from: range.selection)
      }
      if last.name.isEmpty { last.name = range.name }
      last.crossfade = max(last.crossfade, range.selection == last.selection ? range.crossfade : .zero)
      all[all.count - 1] = last
    }
    if all.isEmpty { all = [KeptRange(rules.index.everything)] }
    for number in all.indices {
      active = number
      selection = rules.confined(to: room(in: rules.index)).fitting(selection, keeping: .start)
    }
    active = max(0, all.countLeading { $0.selection.start <= time } - 1)
  }

  /// The active range. A value that would overlap a neighbour is ignored.
  var selection: Selection {
    get { all[active].selection }
    set {
      guard active == 0 || all[active - 1].selection.end <= newValue.start,
        active == all.count - 1 || newValue.end <= all[active + 1].selection.start
      else { return }
      all[active].selection = newValue
    }
  }

  /// The span between the active range's neighbours.
  func room(in index: FrameIndex) -> ClosedRange<Time> {
    gap(before: active, in: index).lowerBound...gap(before: active + 1, in: index).upperBound
  }

  /// What lies between a range and the one before it; `all.count` gives the rest of the clip.
  func gap(before number: Int, in index: FrameIndex) -> ClosedRange<Time> {
    let start = number > 0 ? all[number - 1].selection.end : .zero
    let end = number < all.count ? all[number].selection.start : index.duration
    return start...end
  }

  /// How many ranges are over at `time`.
  func count(before time: Time) -> Int { all.countLeading { $0.selection.end <= time } }

  func number(containing time: Time) -> Int? {
    let number = count(before: time)
    return number < all.count && all[number].selection.start <= time ? number : nil
  }

  /// Puts a new, active range into the gap before `number`. False if it does not fit there.
  mutating func insert(_ selection: Selection, at number: Int, in index: FrameIndex) -> Bool {
    let gap = gap(before: number, in: index)
    guard selection.length > .zero, gap.contains(selection.start), gap.contains(selection.end) else { return false }
    all.insert(KeptRange(selection), at: number)
    active = number
    return true
  }

  mutating func rename(_ number: Int, to name: String) { all[number].name = name }

  /// Call only while there are several.
  mutating func removeActive() {
    all.remove(at: active)
    active = min(active, all.count - 1)
  }
}
