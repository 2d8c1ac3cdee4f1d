internal import CFFmpeg
import TimelineModel

package struct Chapter: Sendable {
  package var start: Time
  package var end: Time
  package let metadata: Metadata
}

/// All that a file holds beside its packets, probed well enough to copy its tracks. Owned by one thread.
package struct FileContents {
  package let metadata: Metadata
  /// In clip time.
  package let chapters: [Chapter]
  /// The usual distance between two frames, as the file states it.
  package let frameStep: TimeBase
  private let formats: [StreamFormat]
  private let covers: [Int: [UInt8]]
  private let video: StreamFormat

  package init(_ file: MediaFile, index: VideoIndex) throws {
    let demuxer = try Demuxer(file.source, probing: .thorough)
    let context = demuxer.context.pointee
    let stream = try demuxer.stream(file.video.number)
    (metadata, formats, video) = (
      Metadata(context.metadata), demuxer.streams.map(StreamFormat.init), StreamFormat(stream)
    )
    chapters = (0..<Int(context.nb_chapters)).compactMap { context.chapters[$0]?.pointee }.map { chapter in
      let (start, end) = (
        TimeBase(chapter.time_base).time(chapter.start), TimeBase(chapter.time_base).time(chapter.end)
      )
      return Chapter(
        start: index.clock.time(of: start, at: 0), end: index.clock.time(of: end, at: 0),
        metadata: Metadata(chapter.metadata))
    }
    covers = demuxer.streams.reduce(into: [:]) { covers, stream in
      let picture = stream.pointee.attached_pic
      guard picture.size > 0 else { return }
      covers[Int(stream.pointee.index)] = Array(UnsafeBufferPointer(start: picture.data, count: Int(picture.size)))
    }
    let rates = [av_guess_frame_rate(demuxer.context, stream, nil), stream.pointee.avg_frame_rate]
    let rate = rates.first { (1...300).contains($0.positiveValue ?? 0) }
    frameStep = rate.map { TimeBase(av_inv_q($0)) } ?? TimeBase(perSecond: 30)
  }

  /// The SMPTE timecode of the first frame, wherever the file keeps it.
  package var timecode: String? {
    ([video.metadata, metadata] + formats.map(\.metadata)).lazy.compactMap { $0["timecode"] }.first
  }

  /// A copy, for the caller to change.
  package func videoFormat() -> StreamFormat { StreamFormat(copying: video) }

  /// A copy, for the caller to change.
  package func format(of track: Track) -> StreamFormat? {
    formats.indices.contains(track.number) ? StreamFormat(copying: formats[track.number]) : nil
  }

  /// The picture file of a cover track.
  package func picture(of track: Track) -> [UInt8]? { covers[track.number] }
}
