import TimelineModel

extension Edit {
  /// This edit of one video, with what another window has stored for it meanwhile.
  ///
  /// `known` is what this window last loaded or saved, so whatever else is `stored` is the other window's. That stays,
  /// but for ranges that overlap these and for settings that this window has changed too.
  package func merging(_ stored: Edit, known: Edit) -> (edit: Edit, replacesRanges: Bool) {
    // Silences and gains can be compared only under one delay of the sound.
    let delay = (sources[0].audioDelay == known.sources[0].audioDelay ? stored : self).sources[0].audioDelay
    func delayed(_ edit: Edit) -> Edit {
      var result = edit
      result.setAudioDelay(delay, of: .first)
      return result
    }
    return delayed(self).merging(inStep: delayed(stored), known: delayed(known))
  }

  private func merging(inStep stored: Edit, known: Edit) -> (edit: Edit, replacesRanges: Bool) {
    var merged = self
    func takeOver<Value: Equatable>(_ setting: WritableKeyPath<Edit, Value>) {
      if self[keyPath: setting] == known[keyPath: setting] { merged[keyPath: setting] = stored[keyPath: setting] }
    }
    let spans = effects.spans.merging(stored.effects.spans, known: known.effects.spans)
    merged.sources[0].trails.merge(stored.sources[0].trails) { own, _ in own }
    merged.effects.spans = spans.map { SpanEffect($0.kind, during: $0.span) }
    takeOver(\.fadeIn)
    takeOver(\.fadeOut)
    takeOver(\.loudness)
    takeOver(\.music)
    takeOver(\.burnsSubtitles)
    takeOver(\.captions)
    takeOver(\.sources[0].crop)
    takeOver(\.sources[0].subtitles)
    merged.sources[0].markers = sources[0].markers.merging(stored.sources[0].markers, known: known.sources[0].markers)
    merged.sources[0].corrections = sources[0].corrections.merging(
      stored.sources[0].corrections, known: known.sources[0].corrections)
    let all = ranges.merging(stored.ranges, known: known.ranges)
    merged.ranges = all.ranges
    return (merged, all.replacedCount > 0)
  }
}

extension [SpanEffect] {
  /// These effects with the other window's. Gains add up, so of two versions of one only the newer stays.
  fileprivate func merging(_ stored: Self, known: Self) -> Self {
    let (own, old, theirs) = (Set(self), Set(known), Set(stored))
    let regained = Set(filter { $0.kind.gain != nil && !old.contains($0) }.map(\.span))
    let others = stored.filter {
      !own.contains($0) && !old.contains($0) && ($0.kind.gain == nil || !regained.contains($0.span))
    }
    let newGains = others.filter { $0.kind.gain != nil }.map(\.span).merged
    // Of two speeds the later one holds, which is this window's.
    return others
      + filter {
        $0.kind.gain == nil || !old.contains($0) || theirs.contains($0) || newGains.overlapping($0.span).isEmpty
      }
  }
}

extension [Edit.NamedSpan] {
  /// A range, told apart from its repeats.
  private struct Occurrence: Hashable {
    let entry: Edit.NamedSpan
    let number: Int
  }

  /// These ranges with the other window's, except for those that overlap these. Each window's ranges keep their
  /// playing order. Of those that both have, the order comes from the window that changed it.
  fileprivate func merging(_ stored: Self, known: Self) -> (ranges: Self, replacedCount: Int) {
    guard stored != known else { return (self, 0) }
    let mine = occurrences
    let own = Set(self)
    let seen = Set(known.occurrences + mine)
    let others = stored.occurrences.filter { !seen.contains($0) }
    let kept = others.filter { other in
      own.contains(other.entry) || !contains { $0.span.overlaps(other.entry.span) }
    }
    let wanted = Set(mine + kept)
    let theirs = stored.occurrences.filter(wanted.contains)
    let hasReordered = mine.filter(Set(known.occurrences).contains) != known.occurrences.filter(Set(mine).contains)
    let all = (hasReordered ? Self.weave(theirs, into: mine) : Self.weave(mine, into: theirs)).map(\.entry)
    let isByTime = isInTimeOrder && stored.isInTimeOrder
    return (isByTime ? all.sorted { $0.span.lowerBound < $1.span.lowerBound } : all, others.count - kept.count)
  }

  private var isInTimeOrder: Bool { zip(self, dropFirst()).allSatisfy { $0.span.lowerBound <= $1.span.lowerBound } }

  private var occurrences: [Occurrence] {
    var counts: [Edit.NamedSpan: Int] = [:]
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
