internal import CFFmpeg
import TimelineModel

package struct Chapter: Sendable {
  package var start: Time
  package var end: Time
  package var metadata: Metadata

  package init(start: Time, end: Time, metadata: Metadata) {
    self.start = start
    self.end = end
    self.metadata = metadata
  }
}

extension IndexedFile {
  /// In clip time and in the file's order.
  package var chapters: [Chapter] {
    let shift = index.clock.runs.first?.shift ?? .zero
    return file.statedChapters.map { Chapter(start: $0.start + shift, end: $0.end + shift, metadata: $0.metadata) }
  }
}

extension Demuxer {
  var chapters: [Chapter] {
    (0..<Int(context.pointee.nb_chapters)).compactMap { context.pointee.chapters[$0]?.pointee }.map { chapter in
      let timeBase = TimeBase(chapter.time_base)
      return Chapter(
        start: timeBase.time(chapter.start), end: timeBase.time(chapter.end), metadata: Metadata(chapter.metadata))
    }
  }
}
