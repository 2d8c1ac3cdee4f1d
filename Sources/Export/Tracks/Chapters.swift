import EditModel
import Media
import TimelineModel

extension Composition {
  /// What is left of the source's chapters, when the composition starts at `lead`. One that goes on over a join stays one.
  func chapters(_ originals: [Chapter], lead: Time) -> [Chapter] {
    var kept: [(chapter: Chapter, source: Int)] = []
    for stretch in stretches {
      for (number, original) in originals.enumerated() {
        var chapter = original
        chapter.start = max(original.start, stretch.sourceSpan.lowerBound) - stretch.origin + lead
        chapter.end = min(original.end, stretch.sourceSpan.upperBound) - stretch.origin + lead
        let isMarker = original.end <= original.start && stretch.sourceSpan.contains(original.start)
        if isMarker { chapter.end = chapter.start }
        guard isMarker || chapter.end - chapter.start > .tolerance else { continue }
        if !isMarker, let last = kept.last, last.source == number, last.chapter.end == chapter.start {
          kept[kept.count - 1].chapter.end = chapter.end
        } else {
          kept.append((chapter, number))
        }
      }
    }
    return kept.map(\.chapter)
  }
}
