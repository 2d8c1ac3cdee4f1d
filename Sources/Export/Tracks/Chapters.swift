import EditModel
import Media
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

  /// What is left of them in the result's time. One that goes on over a join stays one.
  func chapters(in composition: Composition) -> [Chapter] {
    var kept: [Chapter] = []
    // For each original, which of `kept` is its latest piece.
    var latestPieces: [Int: Int] = [:]
    for stretch in composition.stretches {
      for number in index.numbers(touching: stretch.sourceSpan) {
        var chapter = originals[number]
        let isMarker = chapter.end <= chapter.start
        chapter.start = max(chapter.start, stretch.sourceSpan.lowerBound) - stretch.origin
        chapter.end = isMarker ? chapter.start : min(chapter.end, stretch.sourceSpan.upperBound) - stretch.origin
        guard isMarker || chapter.end - chapter.start > .tolerance else { continue }
        if !isMarker, let latest = latestPieces[number], kept[latest].end == chapter.start {
          kept[latest].end = chapter.end
        } else {
          latestPieces[number] = kept.count
          kept.append(chapter)
        }
      }
    }
    return kept
  }
}

extension CutJob {
  /// The chapters to write, when the result's zero is at `lead` on the file's clock.
  func chapters(in composition: Composition, lead: Time) -> [Chapter] {
    let chapters = sideSource.chapters.chapters(in: composition).withDistinctStarts.map {
      Chapter(start: $0.start + lead, end: $0.end + lead, metadata: $0.metadata)
    }
    return container.family == .quickTime ? chapters.endToEnd(until: composition.length + lead) : chapters
  }
}

extension [Chapter] {
  /// Whether one begins before the one before it has ended.
  var overlap: Bool { zip(self, dropFirst()).contains { $1.end > $1.start && $1.start + .tolerance < $0.end } }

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
