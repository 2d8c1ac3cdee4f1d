internal import CFFmpeg
import TimelineModel

extension IndexedFile {
  /// In clip time and in the file's order. It reads only the header, and nothing of containers that have none.
  package func chapters() throws -> [Chapter] {
    guard ["mov", "matroska", "ogg", "asf", "nut"].contains(file.format) else { return [] }
    return try Demuxer(file.source, probing: .pictureOnly).chapters(clock: index.clock)
  }
}

extension Demuxer {
  func chapters(clock: ClockMap) -> [Chapter] {
    let shift = clock.runs.first?.shift ?? .zero
    return (0..<Int(context.pointee.nb_chapters)).compactMap { context.pointee.chapters[$0]?.pointee }.map { chapter in
      let timeBase = TimeBase(chapter.time_base)
      return Chapter(
        start: timeBase.time(chapter.start) + shift, end: timeBase.time(chapter.end) + shift,
        metadata: Metadata(chapter.metadata))
    }
  }
}
