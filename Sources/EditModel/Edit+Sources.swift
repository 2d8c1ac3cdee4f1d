import Support
import TimelineModel

/// Changing which sources an edit has. Joining, parting, inserting and removing are all `rearranged`.
extension Edit {
  /// What takes one place among the sources.
  package enum Slot: Sendable {
    /// The source with this number.
    case kept(Int)
    /// The sources of another edit, with its ranges. Their durations must be known.
    case added(Edit)
  }

  /// The edits end to end. The first one's fade-in and the last one's fade-out become the whole's.
  package init(joining edits: [Edit]) {
    self = edits.count == 1 ? edits[0] : Edit(sources: []).rearranged(edits.map(Slot.added))
    fadeIn = edits.first?.fadeIn ?? .zero
    fadeOut = edits.last?.fadeOut ?? .zero
    loudness = edits.lazy.compactMap(\.loudness).first
  }

  /// Whether any range is of this file.
  package func plays(_ path: FilePath) -> Bool {
    zip(sources, sourceSpans).contains { source, span in
      source.path == path && (ranges.isEmpty || ranges.contains { $0.span.overlaps(span) })
    }
  }

  /// What the edit does with one file, however often it has that. If none of it plays, the part has no ranges, which
  /// stands for all of it.
  package func part(of path: FilePath) -> Edit {
    let pieces = sources.indices.filter { sources[$0].path == path }.map { rearranged([.kept($0)]) }
    guard var part = pieces.first else { return Edit(sources: [Source(path)]) }
    for piece in pieces.dropFirst() {
      part.ranges += piece.ranges
      part.sources[0].markers = part.sources[0].markers.uniting(piece.sources[0].markers)
      part.sources[0].corrections = part.sources[0].corrections.uniting(
        piece.sources[0].delayed(by: part.sources[0].audioDelay).corrections)
      part.addRedactions(of: piece.sources[0], toSource: 0)
    }
    if sources.first?.path != path { part.fadeIn = .zero }
    if sources.last?.path != path { part.fadeOut = .zero }
    return part
  }

  /// Ranges stay with their sources. Those of a new source play after the range before it on the joined clock.
  package func rearranged(_ slots: [Slot]) -> Edit {
    var result = self
    result.sources = []
    var end = Time.zero
    var newStarts: [Int: Time] = [:]
    var additions: [(span: Range<Time>, edit: Edit)] = []
    var lastID = lastEffectID
    for slot in slots {
      switch slot {
      case .kept(let number):
        newStarts[number] = end
        result.sources.append(sources[number])
        end += sources[number].duration
      case .added(let other):
        let start = end
        result.sources += other.sources.map { $0.renumberingEffects(after: lastID) }
        result.burnsSubtitles = result.burnsSubtitles || other.burnsSubtitles
        result.captions = result.captions ?? other.captions
        result.music = result.music ?? other.music
        lastID += other.lastEffectID
        end = other.sources.reduce(end) { $0 + $1.duration }
        additions.append((start..<end, other))
      }
    }
    // An effect that has been parted in two needs a second id.
    result.effects = result.effects
    result.extendFollowing(from: [self] + additions.map(\.edit))
    guard !ranges.isEmpty || additions.contains(where: { !$0.edit.ranges.isEmpty }) else { return result }

    let oldSpans = sourceSpans
    let old = listedRanges
    result.ranges = old.flatMap { range in
      let pieces = range.span.pieces(in: oldSpans).compactMap { piece in newStarts[piece.number].map(piece.span.moved) }
      return pieces.joiningNeighbours.map(range.lasting)
    }
    if old.map(\.span.lowerBound) == old.map(\.span.lowerBound).sorted() {
      result.ranges.sort { $0.span.lowerBound < $1.span.lowerBound }
    }
    // What follows straight after another newcomer plays after all of that.
    var last: (end: Time, place: Int)?
    for (span, other) in additions {
      let added = other.listedRanges.map { $0.lasting($0.span.moved(by: span.lowerBound)) }
      let place = last.flatMap { $0.end == span.lowerBound ? $0.place : nil } ?? result.place(after: span.lowerBound)
      result.ranges.insert(contentsOf: added, at: place)
      last = (span.upperBound, place + added.count)
    }
    return result
  }

  /// The same edit on sources that now have these lengths.
  ///
  /// Every time stays with its own source. An end at a source's end stays there, and what lies past a shorter
  /// source's end is dropped.
  package func refitted(to durations: [Time]) -> Edit {
    guard durations.count == sources.count, durations != sources.map(\.duration) else { return self }
    func fitted(_ span: Range<Time>, in number: Int) -> Range<Time>? {
      let end =
        span.upperBound >= sources[number].duration ? durations[number] : min(span.upperBound, durations[number])
      return span.lowerBound < end ? span.lowerBound..<end : nil
    }
    var result = self
    for (number, source) in sources.enumerated() {
      result.sources[number].duration = durations[number]
      let effects = source.effects.compactMap { effect in
        let span = fitted(effect.span, in: number)
        if span == nil, effect.kind.redacts { result.sources[number].hasLostParts = true }
        return span.map(effect.lasting)
      }
      result.sources[number].effects = effects
    }
    let oldSpans = sourceSpans
    let newSpans = result.sourceSpans
    result.ranges = ranges.compactMap { range in
      let pieces = range.span.pieces(in: oldSpans).compactMap { piece in
        fitted(piece.span, in: piece.number)?.moved(by: newSpans[piece.number].lowerBound)
      }
      return pieces.joiningNeighbours.first.map(range.lasting)
    }
    // No range stands for everything.
    for number in sources.indices where result.ranges.isEmpty != ranges.isEmpty {
      result.sources[number].hasLostParts = true
    }
    return result
  }

  /// An edit of one source that was made on an estimate of its index, with its edges on the real frames.
  package func refined(from estimate: FrameIndex, to exact: FrameIndex) -> Edit {
    var result = self
    let kept = keptRanges(in: estimate).map { old in
      let selection = exact.selection(like: old.selection, of: estimate)
      result.moveEffects(from: old.selection.span, to: selection.span)
      return old.with(selection)
    }
    result = result.refitted(to: [exact.duration])
    result.keep(kept, in: exact)
    return result
  }

  private var listedRanges: [NamedSpan] {
    ranges.isEmpty ? sourceSpans.suffix(1).map { NamedSpan(.zero..<$0.upperBound) } : ranges
  }

  /// In the playing order, behind the range that ends last before `time`.
  private func place(after time: Time) -> Int {
    let earlier = ranges.indices.filter { ranges[$0].span.upperBound <= time }
    return earlier.max { (ranges[$0].span.upperBound, $0) < (ranges[$1].span.upperBound, $1) }.map { $0 + 1 } ?? 0
  }
}

extension Range<Time> {
  /// Its part in each source, on that source's own clock. `sourceSpans` lie end to end.
  func pieces(in sourceSpans: [Range<Time>]) -> [(number: Int, span: Range<Time>)] {
    let first = sourceSpans.countLeading { $0.upperBound <= lowerBound }
    return sourceSpans.indices[first...].prefix { $0 == first || sourceSpans[$0].lowerBound < upperBound }.map {
      ($0, clamped(to: sourceSpans[$0]).moved(by: .zero - sourceSpans[$0].lowerBound))
    }
  }
}

extension [Range<Time>] {
  /// Each that begins where the one before it ends becomes part of that.
  fileprivate var joiningNeighbours: Self {
    reduce(into: []) { joined, span in
      guard let last = joined.last, last.upperBound == span.lowerBound else { return joined.append(span) }
      joined[joined.count - 1] = last.lowerBound..<span.upperBound
    }
  }
}
