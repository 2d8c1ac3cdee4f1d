import Support
import TimelineModel

/// Making an edit from several files, and changing which files it has.
extension Edit {
  /// The files end to end, each with what is marked in it. A file with no range is kept whole.
  ///
  /// The first file's fade-in and loudness and the last one's fade-out become the edit's.
  package init(joining files: [(source: Source, index: FrameIndex, marks: Marks)]) {
    self.init(sources: files.map(\.source))
    var start = Time.zero
    for file in files {
      let whole = Time.zero..<file.index.duration
      let marked = file.marks.ranges.compactMap { $0.range(in: file.index) }
      ranges += (marked.isEmpty ? [KeptRange(file.index.everything)] : marked).map {
        NamedSpan($0.selection.span.moved(by: start), name: $0.name)
      }
      effects.spans += file.marks.effects.spans.filter { $0.span.overlaps(whole) }.map {
        SpanEffect($0.kind, during: $0.span.clamped(to: whole).moved(by: start))
      }
      start += file.index.duration
    }
    if files.allSatisfy(\.marks.ranges.isEmpty) { ranges = [] }
    effects.fadeIn = files.first?.marks.effects.fadeIn ?? .zero
    effects.fadeOut = files.last?.marks.effects.fadeOut ?? .zero
    effects.loudness = files.lazy.compactMap(\.marks.effects.loudness).first
  }

  /// Where a source lies on the edit's clock.
  package func span(ofSource number: Int) -> Range<Time> {
    let start = sources[..<number].reduce(Time.zero) { $0 + $1.duration }
    return start..<start + sources[number].duration
  }

  /// Makes sure that a source which was just inserted plays: after the range before it, unless one covers it.
  package mutating func keep(source number: Int) {
    let span = span(ofSource: number)
    guard !ranges.isEmpty, !ranges.contains(where: { $0.span.overlaps(span) }) else { return }
    let earlier = ranges.indices.filter { ranges[$0].span.upperBound <= span.lowerBound }
    let before = earlier.max { (ranges[$0].span.upperBound, $0) < (ranges[$1].span.upperBound, $1) }
    ranges.insert(NamedSpan(span), at: before.map { $0 + 1 } ?? 0)
  }

  /// Without that source, and without what is marked in it.
  package func removing(source number: Int) -> Edit {
    var shortened = sources
    shortened[number].duration = .zero
    var result = refitted(to: shortened)
    result.sources.remove(at: number)
    return result
  }
}
