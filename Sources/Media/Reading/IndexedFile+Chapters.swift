internal import CFFmpeg
import TimelineModel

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
