import EditModel
import Media
import Support
import TimelineModel

/// Decides for each track beside the picture whether it is copied, converted or left out, and says so.
struct SideTracks {
  var tracks: [any SideTrack] = []
  var notices: [String] = []
  var soundCount: Int = 0
  private(set) var hasCover: Bool = false
  let job: CutJob
  let composition: Composition
  /// Zero, or earlier where the container shows its first picture late.
  let soundStart: Time

  var container: Container { job.container }

  init(_ job: CutJob, composition: Composition, soundStart: Time) throws {
    (self.job, self.composition, self.soundStart) = (job, composition, soundStart)
    var toMix: [Sound] = []
    for track in wantedTracks {
      try job.cancellation.check()
      guard let format = job.contents.format(of: track) else {
        leaveOut(track, "it cannot be read")
        continue
      }
      format.metadata.removeStaleTags()
      switch track.kind {
      case .audio where format.sampleRate <= 0: leaveOut(track, "it is empty or unreadable")
      case .audio where job.options.sound == .mix: toMix.append((track, format))
      case .audio where container.holdsOneSoundTrack && soundCount > 0:
        leaveOut(track, "\(container.name) holds one track; --mix-audio joins them")
      case .audio: try addSound((track, format))
      case .video: leaveOut(track, "only one video track is cut")
      // The muxer makes these two anew, from the timecode tag and the chapters.
      case .data where track.codec == .timecode || (track.codec == .plainText && !job.contents.chapters.isEmpty): break
      case _ where job.squeeze != nil && !format.isTextSubtitle: leaveOut(track, "the size limit needs the room")
      case .subtitle: try addSubtitles(track, format)
      case .data: try addData(track, format)
      case .cover: addCover(track, format)
      case .attachment: container.muxer == "matroska" ? tracks.append(FixedTrack(format)) : leaveOut(track)
      }
    }
    try addMix(of: toMix)
    guard container.content != .sound || soundCount > 0 else {
      let cause =
        job.file.soundTracks.isEmpty ? "has no sound" : "has no sound to write: " + notices.joined(separator: "; ")
      throw Failure(job.file.path, cause)
    }
  }

  /// What the user did not ask to be rid of. Where only one sound fits, the one that players choose comes first.
  private var wantedTracks: [Track] {
    let others = job.file.tracks.filter { $0.number != job.file.video.number }
    guard container.content == .sound else { return others.filter { $0.kind != .audio || job.options.sound != .drop } }
    let sounds = job.file.soundTracks
    guard container.holdsOneSoundTrack else { return sounds + others.filter { $0.kind == .cover } }
    return sounds.filter(\.isDefault) + sounds.filter { !$0.isDefault }
  }

  private mutating func addSubtitles(_ track: Track, _ format: StreamFormat) throws {
    if container.holds(format) {
      return tracks.append(try CueTrack(reader(track), format: format, composition: composition))
    }
    guard format.isTextSubtitle, let codec = container.subtitles.conversions.first,
      let converter = try? SubtitleConverter(format, to: EncoderRecipe(codec.name))
    else { return leaveOut(track) }
    tracks.append(try CueTrack(reader(track), format: format, composition: composition, converter: converter))
    notices.append("\(Self.name(of: track)) is converted to \(codec.title): \(container.name) cannot hold it")
  }

  private mutating func addData(_ track: Track, _ format: StreamFormat) throws {
    guard track.codec == .goProTelemetry else { return leaveOut(track, "data of this kind cannot be cut") }
    guard ["mp4", "mov"].contains(container.muxer) else { return leaveOut(track) }
    tracks.append(try CueTrack(reader(track), format: format, composition: composition))
  }

  private mutating func addCover(_ track: Track, _ format: StreamFormat) {
    guard let picture = job.contents.picture(of: track) else { return leaveOut(track, "it is empty") }
    if container.muxer == "matroska" {
      format.becomeAttachment(picture)
      tracks.append(FixedTrack(format))
    } else if container.muxer == "mp4", [.mjpeg, .png, .bmp].contains(format.codec) {
      tracks.append(FixedTrack(format, content: picture))
      hasCover = true
    } else {
      leaveOut(track)
    }
  }

  func reader(_ track: Track) throws -> TrackReader {
    try TrackReader(job.file, index: job.index, track: track, cancellation: job.cancellation)
  }

  mutating func leaveOut(_ track: Track, _ reason: String? = nil) {
    notices.append("\(Self.name(of: track)) is left out: \(reason ?? "\(container.name) cannot hold it")")
  }

  static func name(of track: Track) -> String {
    let details = [track.codecName, track.language, track.title].compactMap { $0 }.joined(separator: ", ")
    return "\(track.kind.rawValue) track \(track.number) (\(details.printable))"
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
