import EditModel
import Media
import Support
import TimelineModel

/// A source's side tracks, and what has been learnt about them. All files and passes of one export share it, so that
/// nothing is opened or examined twice. Owned by one thread.
final class SideSource {
  private struct SetupKey: Hashable {
    let track: Int
    let setup: Int
  }

  let chapters: ChapterList
  /// Why a copy of a sound track failed its check. It is converted until this is cleared. Only of the main source.
  var failedCopies: [JoinedTrack.ID: String] = [:]
  /// Only of the main source.
  let levels: AudioLevels = AudioLevels()
  private let contents: FileContents
  private let openTracks: () -> TrackSource
  private var opened: TrackSource?
  private var expected: [Int: Track] = [:]
  private var probedFormats: [SetupKey: StreamFormat] = [:]

  init(_ file: MediaFile, index: VideoIndex, contents: FileContents, cancellation: Cancellation) {
    openTracks = { TrackSource(file, index: index, cancellation: cancellation) }
    chapters = ChapterList(contents.chapters)
    self.contents = contents
  }

  var tracks: TrackSource {
    if let opened { return opened }
    let tracks = openTracks()
    expected.values.forEach(tracks.expect)
    opened = tracks
    return tracks
  }

  /// Says that a track will be read, so that one pass can serve it with the others.
  func expect(_ track: Track) {
    expected[track.number] = track
    opened?.expect(track)
  }

  /// The demuxers close with the last of their readers.
  func close() { opened = nil }

  /// A copy of the track's header, for the caller to change.
  func format(of track: Track) throws -> StreamFormat {
    let format = try contents.format(of: track) ?? tracks.format(of: track)
    format.metadata.removeStaleTags()
    return format
  }

  /// Like `format(of:)`, but true of one part of a sound that changes, or that the header does not describe.
  func format(of track: Track, in part: AudioOutline.Part) throws -> StreamFormat {
    let header = try format(of: track)
    let isDescribed = header.sampleRate > 0 && header.channels > 0
    guard !isDescribed || tracks.index.audioTracks[track.number]?.hasSeveralSetups == true else { return header }
    let key = SetupKey(track: track.number, setup: part.setup)
    if probedFormats[key] == nil {
      let probe = try AudioProbe(tracks.reader(for: track), header: header, at: part.span.lowerBound, setup: part.setup)
      probedFormats[key] = probe?.format
    }
    return StreamFormat(copying: probedFormats[key] ?? header)
  }
}

/// The side tracks of all sources of an export. Owned by one thread.
struct SideSources {
  let files: CutSources
  let main: SourceID

  /// Ask again for each stretch, since only the few sources that were asked for last stay open.
  func open(_ id: SourceID) throws -> SideSource { try files.source(id, main: main).sideSource }

  func index(of id: SourceID) -> SideIndex { files[id].sideIndex }
  func duration(of id: SourceID) -> Time { files[id].index.frames.duration }
  func name(of id: SourceID) -> String { files[id].file.path.local.name.description }

  func outline(of track: JoinedTrack, in source: SourceID) -> AudioOutline? {
    track.members[source].flatMap { index(of: source).audioTracks[$0.number] }
  }

  /// Such as "a.mp4, b.mp4 and 7 more files".
  func names(of ids: [SourceID]) -> String {
    var seen: Set<FilePath> = []
    let names = ids.filter { seen.insert(files[$0].file.path).inserted }.map(name)
    let listed = names.count > 3 ? names.prefix(2) + ["\(names.count - 2) more files"] : names
    guard let last = listed.last, listed.count > 1 else { return listed.joined() }
    return listed.dropLast().joined(separator: ", ") + " and " + last
  }
}

extension CutJob {
  var sideSources: SideSources { SideSources(files: sources, main: main.id) }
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
