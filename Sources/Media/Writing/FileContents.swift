internal import CFFmpeg

/// All that a file holds beside its packets, probed well enough to copy its tracks. Owned by one thread.
package struct FileContents {
  package let metadata: Metadata
  /// In clip time.
  package let chapters: [Chapter]
  /// The usual distance between two frames, as the file states it.
  package let frameStep: TimeBase
  /// By track number. They are shared; `format(of:)` gives a copy to change.
  package let formats: [StreamFormat]
  private let covers: [Int: [UInt8]]
  private let video: StreamFormat

  package init(_ file: MediaFile, index: VideoIndex) throws {
    let demuxer = try Demuxer(file.source, probing: .thorough)
    let stream = try demuxer.stream(file.video.number)
    metadata = Metadata(demuxer.context.pointee.metadata)
    formats = demuxer.namedFormats
    video = formats[file.video.number]
    chapters = IndexedFile(file: file, index: index).chapters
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

/// What a finished file without a picture says about its tracks and chapters.
package struct AudioFileContents {
  package let metadata: Metadata
  package let formats: [StreamFormat]
  package let chapterCount: Int

  package init(_ file: SourceFile) throws {
    let demuxer = try Demuxer(file, probing: .audio)
    formats = demuxer.namedFormats
    metadata = Metadata(demuxer.context.pointee.metadata)
    chapterCount = Int(demuxer.context.pointee.nb_chapters)
  }
}

extension Demuxer {
  /// Every track's header, with the name of an MP4 track as its title. FFmpeg reads that as another tag, or not at all.
  fileprivate var namedFormats: [StreamFormat] {
    let formats = streams.map(StreamFormat.init)
    guard format == "mov" else { return formats }
    // Cover art is listed among the tracks, but is not one in the file.
    for (format, name) in zip(formats.filter { $0.kind != .cover }, source.trackNames) {
      guard let name else { continue }
      format.metadata["name"] = nil
      format.metadata["title"] = name
    }
    return formats
  }
}
