import EditModel

/// Two windows' edits of one video, put together. `known` is what this window last loaded or saved, so whatever else
/// is `stored` is the other window's.
extension [SavedRanges.Entry] {
  /// A range, told apart from its repeats.
  private struct Occurrence: Hashable {
    let entry: SavedRanges.Entry
    let number: Int
  }

  /// These ranges with the other window's, except for those that overlap these. Each window's ranges keep their
  /// playing order. Of those that both have, the order comes from the window that changed it.
  package func merging(_ stored: Self, known: Self) -> (all: Self, replacedCount: Int) {
    guard stored != known else { return (self, 0) }
    let mine = occurrences
    let own = Set(self)
    let seen = Set(known.occurrences + mine)
    let others = stored.occurrences.filter { !seen.contains($0) }
    let kept = others.filter { other in
      own.contains(other.entry) || !contains { $0.start < other.entry.end && other.entry.start < $0.end }
    }
    let wanted = Set(mine + kept)
    let theirs = stored.occurrences.filter(wanted.contains)
    let hasReordered = mine.filter(Set(known.occurrences).contains) != known.occurrences.filter(Set(mine).contains)
    let all = (hasReordered ? Self.weave(theirs, into: mine) : Self.weave(mine, into: theirs)).map(\.entry)
    let isByTime = isInTimeOrder && stored.isInTimeOrder
    return (isByTime ? all.sorted { $0.start < $1.start } : all, others.count - kept.count)
  }

  private var isInTimeOrder: Bool { zip(self, dropFirst()).allSatisfy { $0.start <= $1.start } }

  private var occurrences: [Occurrence] {
    var counts: [SavedRanges.Entry: Int] = [:]
    return map { entry in
      counts[entry, default: 0] += 1
      return Occurrence(entry: entry, number: counts[entry, default: 0])
    }
  }

  /// `order`, with each range that only `extra` has behind the one that it follows there.
  private static func weave(_ extra: [Occurrence], into order: [Occurrence]) -> [Occurrence] {
    let shared = Set(order)
    var followers: [Occurrence?: [Occurrence]] = [:]
    var anchor: Occurrence?
    for item in extra {
      if shared.contains(item) { anchor = item } else { followers[anchor, default: []].append(item) }
    }
    let woven = order.flatMap { [$0] + followers[$0, default: []] }
    return anchor == nil ? woven + extra : followers[nil, default: []] + woven
  }
}

extension EditEffects {
  /// These effects with the other window's. A fade or the loudness is the other's unless this window has changed it.
  package func merging(_ stored: EditEffects, known: EditEffects) -> EditEffects {
    let seen = Set(known.spans + spans)
    var all = self
    // Of two speeds the later one holds, which is this window's.
    all.spans = stored.spans.filter { !seen.contains($0) } + spans
    if fadeIn == known.fadeIn { all.fadeIn = stored.fadeIn }
    if fadeOut == known.fadeOut { all.fadeOut = stored.fadeOut }
    if loudness == known.loudness { all.loudness = stored.loudness }
    return all
  }
}
