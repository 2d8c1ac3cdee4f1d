import EditModel
import FindModel
import Media
import TimelineModel

/// The chapters of all sources on the joined clock, in the order of their starts. They may nest and leave gaps.
package func findChapters(in files: [IndexedFile?], join: Join) -> [Find] {
  zip(files, join.parts).flatMap { file, part in
    let chapters = (file?.chapters ?? []).sorted { ($0.start, $1.end) < ($1.start, $0.end) }
    return chapters.enumerated().compactMap { number, chapter -> Find? in
      // A marker has no length of its own, and lasts until the next.
      let end =
        chapter.end > chapter.start
        ? chapter.end : chapters[number...].first { $0.start > chapter.start }?.start ?? part.index.duration
      let span = (chapter.start..<max(chapter.start, end)).moved(by: part.start).clamped(to: part.span)
      let title = chapter.metadata["title"] ?? ""
      return span.length > .tolerance ? Find(span, name: title.isEmpty ? "Chapter \(number + 1)" : title) : nil
    }
  }
}
