import EditModel
import Media
import Support
import TimelineModel

/// The chapters of a source. They may nest, overlap, leave gaps, or be markers without a length.
struct ChapterList {
  /// In the order of their starts, and of two that start together, the outer one first.
  private let originals: [Chapter]
  private let index: SpanIndex

  init(_ chapters: [Chapter]) {
    originals = chapters.sorted { ($0.start, $1.end) < ($1.start, $0.end) }
    index = SpanIndex(originals.map { $0.start..<max($0.start, $0.end) })
  }

  /// What is left of them in an uncut span, in the result's time, each with its number among the originals.
  func pieces(in uncut: UncutSpan) -> [(number: Int, chapter: Chapter)] {
    index.numbers(touching: uncut.sourceSpan).compactMap { number in
      var chapter = originals[number]
      let isMarker = chapter.end <= chapter.start
      let span = uncut.resultSpan(of: chapter.start..<max(chapter.start, chapter.end))
      chapter.start = span.lowerBound
      chapter.end = span.upperBound
      return isMarker || chapter.end - chapter.start > .tolerance ? (number, chapter) : nil
    }
  }
}

extension CutJob {
  /// The chapters to write, when the result's zero is at `lead` on the file's clock.
  func chapters(in composition: Composition, lead: Time) throws -> [Chapter] {
    let chapters = try chapters(in: composition).withDistinctStarts.map { chapter in
      var tags = chapter.metadata
      if options.removesLocation(of: composition) { tags.removeLocation() }
      return Chapter(start: chapter.start + lead, end: chapter.end + lead, metadata: tags)
    }
    return container.family == .quickTime ? chapters.endToEnd(until: composition.length + lead) : chapters
  }

  /// In the result's time, in the order of their starts.
  func chapters(in composition: Composition) throws -> [Chapter] {
    try usualChapters(in: composition).divided(at: composition.placing(markers), until: composition.length)
  }

  /// The named ranges, or else the files of a join, together with the sources' own.
  private func usualChapters(in composition: Composition) throws -> [Chapter] {
    let uncutSpans = composition.stretches.uncutSpans
    let own = try ownChapters(in: uncutSpans)
    let named = composition.namedChapters
    // The name of the only range says less than the chapters inside it.
    if let first = named.first, composition.ranges.count > 1 || own.count < 2 {
      let earlier = own.starting(in: .zero..<first.start)
      return earlier.map { Chapter(start: $0.start, end: min($0.end, first.start), metadata: $0.metadata) } + named
    }
    let areWhole = composition.keptStretches.uncutSpans.allSatisfy {
      $0.sourceSpan == .zero..<sideSources.duration(of: $0.source)
    }
    guard areWhole, composition.sources.count > 1 else { return own }
    // The names of the files are not the result's to give away.
    return zip(1..., uncutSpans).flatMap { number, uncut in
      let span = uncut.resultSpan(of: uncut.sourceSpan)
      return own.starting(in: span).headed(by: "Part \(number)", during: span)
    }
  }

  /// One that goes on over a join stays one.
  private func ownChapters(in uncutSpans: [UncutSpan]) throws -> [Chapter] {
    var kept: [Chapter] = []
    // For each original of each source, which of `kept` is its latest piece.
    var latestPieces: [SourceID: [Int: Int]] = [:]
    for uncut in uncutSpans {
      for (number, chapter) in try sideSources.open(uncut.source).chapters.pieces(in: uncut) {
        if chapter.end > chapter.start, let latest = latestPieces[uncut.source]?[number],
          kept[latest].end == chapter.start
        {
          kept[latest].end = chapter.end
        } else {
          latestPieces[uncut.source, default: [:]][number] = kept.count
          kept.append(chapter)
        }
      }
    }
    return kept
  }
}

extension Composition {
  /// One for each named range. It lasts until the next with another name, since a range that is cut in pieces leaves its
  /// name to the first.
  fileprivate var namedChapters: [Chapter] {
    var chapters: [Chapter] = []
    var reached = Time.zero
    for segment in segments {
      if !segment.name.isEmpty, segment.name != chapters.last?.metadata["title"] {
        chapters.append(Chapter(segment.name, during: reached..<reached))
      }
      if !segment.isTail { reached += segment.length }
      if !chapters.isEmpty { chapters[chapters.count - 1].end = reached }
    }
    return chapters
  }
}

extension Chapter {
  fileprivate init(_ title: String, during span: Range<Time>) {
    self.init(start: span.lowerBound, end: span.upperBound, metadata: Metadata())
    metadata["title"] = title
  }
}

extension [Chapter] {
  /// Whether one begins before the one before it has ended.
  var overlap: Bool { zip(self, dropFirst()).contains { $1.end > $1.start && $1.start + .tolerance < $0.end } }

  /// They must be in the order of their starts.
  fileprivate func starting(in span: Range<Time>) -> [Chapter] {
    Array(self[countLeading { $0.start < span.lowerBound }..<countLeading { $0.start < span.upperBound }])
  }

  /// With one for each marker, which ends any chapter that it lies in, and lasts until the next begins.
  fileprivate func divided(at markers: [Marker], until end: Time) -> [Chapter] {
    guard !markers.isEmpty else { return self }
    let starts = (map(\.start) + markers.map(\.time)).sorted()
    let added = zip(1..., markers).map { number, marker in
      let next = starts.dropFirst(starts.countLeading { $0 <= marker.time }).first ?? end
      return Chapter(
        marker.name.isEmpty ? "Marker \(number)" : marker.name, during: marker.time..<Swift.max(marker.time, next))
    }
    let shortened = map { chapter in
      let next = markers.dropFirst(markers.countLeading { $0.time < chapter.start }).first?.time ?? chapter.end
      return Chapter(start: chapter.start, end: Swift.min(chapter.end, next), metadata: chapter.metadata)
    }
    return (shortened + added).sorted { $0.start < $1.start }
  }

  /// The chapters of one file, led by one with its title. If the first starts with the file, it gets both titles.
  fileprivate func headed(by title: String, during span: Range<Time>) -> [Chapter] {
    guard var opening = first, opening.start <= span.lowerBound + .tolerance else {
      return [Chapter(title, during: span.lowerBound..<(first?.start ?? span.upperBound))] + self
    }
    opening.metadata["title"] = [title, opening.metadata["title"] ?? ""].filter { !$0.isEmpty }.joined(separator: ": ")
    return [opening] + dropFirst()
  }

  /// Readers drop a chapter that starts together with the one before, so it starts a millisecond later.
  fileprivate var withDistinctStarts: [Chapter] {
    var chapters = self
    for number in indices.dropFirst() {
      chapters[number].start = Swift.max(chapters[number].start, chapters[number - 1].start + .tolerance)
      chapters[number].end = Swift.max(chapters[number].end, chapters[number].start)
    }
    return chapters
  }

  /// MP4's chapters are the samples of a track: they start at zero, and each lasts until the next. So a nameless one
  /// fills the time before the first, and an outer chapter is taken up again where an inner one ends.
  fileprivate func endToEnd(until end: Time) -> [Chapter] {
    guard let first else { return [] }
    var chapters = first.start >= .tolerance ? [Chapter(start: .zero, end: first.start, metadata: Metadata())] : []
    var outer: [Chapter] = []
    for (number, chapter) in enumerated() {
      let nextStart = number + 1 < count ? self[number + 1].start : end
      chapters.append(chapter)
      var reached = chapter.end > chapter.start ? chapter.end : nextStart
      while reached + .tolerance < nextStart, var resumed = outer.popLast() {
        guard resumed.end > reached + .tolerance else { continue }
        resumed.start = reached
        reached = resumed.end
        chapters.append(resumed)
        if resumed.end > nextStart { outer.append(resumed) }
      }
      if chapter.end > nextStart { outer.append(chapter) }
    }
    for number in chapters.indices {
      chapters[number].end = Swift.max(
        chapters[number].start, number + 1 < chapters.count ? chapters[number + 1].start : end)
      // The muxer passes over a chapter without a title, which would move all later ones.
      chapters[number].metadata["title"] = chapters[number].metadata["title"] ?? ""
    }
    return chapters
  }
}
