import Support
import TimelineModel

/// A whole edit as it is saved: files, ranges in playing order, and effects. It needs no open file.
///
/// Its times are on the clock that the sources' `duration`s make when they lie end to end.
package struct Edit: Equatable, Sendable {
  package struct Source: Equatable, Sendable {
    package var path: FilePath
    package var duration: Time
    /// Stands for the file's content, to tell whether it has changed. Nil if that is not known.
    package var fingerprint: String?

    package init(_ path: FilePath, duration: Time, fingerprint: String? = nil) {
      self.path = path
      self.duration = duration
      self.fingerprint = fingerprint
    }
  }

  package struct NamedSpan: Equatable, Sendable {
    package var span: Range<Time>
    package var name: String

    package init(_ span: Range<Time>, name: String = "") {
      self.span = span
      self.name = name
    }
  }

  package static let fileExtension: String = "trimline"
  package static let openTimelineExtension: String = "otio"

  package var sources: [Source]
  /// They may repeat and overlap. None stands for everything.
  package var ranges: [NamedSpan]
  package var effects: EditEffects

  package init(sources: [Source], ranges: [NamedSpan] = [], effects: EditEffects = EditEffects()) {
    self.sources = sources
    self.ranges = ranges
    self.effects = effects
  }

  /// The same edit on sources that now have other lengths, one for each of `sources`.
  ///
  /// Every time stays with its own source. An end at a source's end stays there, and what lies past a shorter
  /// source's end is dropped.
  package func refitted(to newSources: [Source]) -> Edit {
    guard newSources.count == sources.count, !sources.isEmpty else { return self }
    let oldStarts = Self.starts(of: sources)
    let newStarts = Self.starts(of: newSources)
    func moved(_ time: Time, in number: Int) -> Time {
      let inside = time - oldStarts[number]
      let length = newSources[number].duration
      return newStarts[number] + (inside >= sources[number].duration ? length : min(inside, length))
    }
    func moved(_ span: Range<Time>) -> Range<Time>? {
      let start = moved(span.lowerBound, in: max(0, oldStarts.countLeading { $0 <= span.lowerBound } - 1))
      let end = moved(span.upperBound, in: max(0, oldStarts.countLeading { $0 < span.upperBound } - 1))
      return start < end ? start..<end : nil
    }
    var result = self
    result.sources = newSources
    result.ranges = ranges.compactMap { range in moved(range.span).map { NamedSpan($0, name: range.name) } }
    result.effects.spans = effects.spans.compactMap { effect in
      moved(effect.span).map { SpanEffect(effect.kind, during: $0) }
    }
    return result
  }

  /// The ranges' frames, in playing order. `join` must have the sources' durations.
  package func keptRanges(in join: Join) -> [KeptRange] {
    guard !ranges.isEmpty else { return [KeptRange(join.index.everything)] }
    return ranges.map {
      KeptRange(join.index.selection(start: $0.span.lowerBound, end: $0.span.upperBound), name: $0.name)
    }
  }

  private static func starts(of sources: [Source]) -> [Time] {
    var end = Time.zero
    return sources.map { source in
      defer { end += source.duration }
      return end
    }
  }
}
