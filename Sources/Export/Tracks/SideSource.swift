import Media
import Support
import TimelineModel

/// The source's side tracks, and what has been learnt about them. All files and passes of one export share it, so that
/// nothing is opened or examined twice. Owned by one thread.
final class SideSource {
  private struct SetupKey: Hashable {
    let track: Int
    let setup: Int
  }

  let tracks: TrackSource
  let chapters: ChapterList
  /// Why a copy of a sound track failed its check, by track number. It is converted until this is cleared.
  var failedCopies: [Int: String] = [:]
  private let contents: FileContents
  private var probedFormats: [SetupKey: StreamFormat] = [:]

  init(_ file: MediaFile, index: VideoIndex, contents: FileContents, cancellation: Cancellation) {
    tracks = TrackSource(file, index: index, cancellation: cancellation)
    chapters = ChapterList(contents.chapters)
    self.contents = contents
  }

  /// A copy of the track's header, for the caller to change.
  func format(of track: Track) throws -> StreamFormat {
    let format = try contents.format(of: track) ?? tracks.format(of: track)
    format.metadata.removeStaleTags()
    return format
  }

  /// Like `format(of:)`, but true of one part of a sound that changes, or that the header does not describe.
  func format(of track: Track, in part: SoundOutline.Part) throws -> StreamFormat {
    let header = try format(of: track)
    let isDescribed = header.sampleRate > 0 && header.channels > 0
    guard !isDescribed || tracks.index.sounds[track.number]?.hasSeveralSetups == true else { return header }
    let key = SetupKey(track: track.number, setup: part.setup)
    if probedFormats[key] == nil {
      let probe = try SoundProbe(tracks.reader(for: track), header: header, at: part.span.lowerBound, setup: part.setup)
      probedFormats[key] = probe?.format
    }
    return StreamFormat(copying: probedFormats[key] ?? header)
  }
}

extension Metadata {
  /// Removes what describes the old file's bytes or length, and would be false of a cut.
  mutating func removeStaleTags() {
    let stale: Set<Substring> = [
      "duration", "bps", "number_of_frames", "number_of_bytes", "major_brand", "minor_version", "compatible_brands",
      "itunsmpb", "variant_bitrate",
    ]
    // Matroska tags can end in a language, as in BPS-eng.
    remove { $0.hasPrefix("_statistics_") || stale.contains($0.prefix { $0 != "-" }) }
  }
}
