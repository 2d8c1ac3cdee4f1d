import Media
import Support
import TimelineModel

/// Decides for each track beside the picture whether it is copied, converted or left out, and says so.
struct SideTracks {
  private(set) var tracks: [any SideTrack] = []
  private(set) var notices: [String] = []
  private(set) var hasCover: Bool = false
  private let job: CutJob
  private let selection: Selection
  /// The sound to keep, in the cut's time.
  private let span: Range<Time>

  private var container: Container { job.container }

  /// `soundStart` is zero, or earlier where the container shows its first picture late.
  init(_ job: CutJob, selection: Selection, soundStart: Time) throws {
    (self.job, self.selection) = (job, selection)
    span = soundStart..<max(soundStart, selection.length)
    for track in job.file.tracks where track.number != job.file.video.number {
      try job.cancellation.check()
      guard let format = job.contents.format(of: track) else {
        leaveOut(track, "it cannot be read")
        continue
      }
      format.metadata.removeStaleTags()
      switch track.kind {
      case .audio: try addSound(track, format)
      case .subtitle: try addSubtitles(track, format)
      case .data: try addData(track, format)
      case .cover: addCover(track, format)
      case .attachment: container.muxer == "matroska" ? tracks.append(FixedTrack(format)) : leaveOut(track)
      case .video: leaveOut(track, "only one video track is cut")
      }
    }
  }

  private mutating func addSound(_ track: Track, _ format: StreamFormat) throws {
    guard format.sampleRate > 0 else { return leaveOut(track, "it is empty or unreadable") }
    var reason = "\(container.name) cannot hold it"
    if container.holds(format) {
      let sound = try CopiedSound(
        reader(track), format: format, origin: selection.start, span: span,
        hidesPreRoll: container.hidesPreRoll(of: format.codec))
      guard sound.start != nil else { return leaveOut(track, "it has no sound in this range") }
      if container.family != .avi || sound.startWithoutPreRoll() { return tracks.append(sound) }
      reason = "AVI could not keep it in sync"
    }
    guard let sound = try ConvertedSound(track, original: format, origin: selection.start, span: span, job: job) else {
      return leaveOut(track, "\(reason), and this FFmpeg cannot convert it")
    }
    let mix = sound.format.channels < format.channels ? " with \(sound.format.channels) channels" : ""
    notices.append("\(Self.name(of: track)) was converted to \(sound.format.codec.uppercased())\(mix): \(reason)")
    tracks.append(sound)
  }

  private mutating func addSubtitles(_ track: Track, _ format: StreamFormat) throws {
    if container.family != .avi, container.holds(format) {
      return tracks.append(try CueTrack(reader(track), format: format, selection: selection))
    }
    guard format.isTextSubtitle, let encoder = container.subtitleEncoder,
      let converter = try? SubtitleConverter(format, to: EncoderRecipe(encoder))
    else { return leaveOut(track) }
    tracks.append(try CueTrack(reader(track), format: format, selection: selection, converter: converter))
    notices.append("\(Self.name(of: track)) was converted to \(encoder.uppercased()): \(container.name) cannot hold it")
  }

  private mutating func addData(_ track: Track, _ format: StreamFormat) throws {
    // The muxer makes these two anew, from the timecode tag and the chapters.
    if track.codec == "tmcd" || (track.codec == "text" && !job.contents.chapters.isEmpty) { return }
    guard track.codec == "gpmd" else { return leaveOut(track, "data of this kind cannot be cut") }
    guard ["mp4", "mov"].contains(container.muxer) else { return leaveOut(track) }
    tracks.append(try CueTrack(reader(track), format: format, selection: selection))
  }

  private mutating func addCover(_ track: Track, _ format: StreamFormat) {
    guard let picture = job.contents.picture(of: track) else { return leaveOut(track, "it is empty") }
    if container.muxer == "matroska" {
      format.becomeAttachment(picture)
      tracks.append(FixedTrack(format))
    } else if container.muxer == "mp4", ["mjpeg", "png", "bmp"].contains(format.codec) {
      tracks.append(FixedTrack(format, content: picture))
      hasCover = true
    } else {
      leaveOut(track)
    }
  }

  private func reader(_ track: Track) throws -> TrackReader {
    try TrackReader(job.file, index: job.index, track: track, cancellation: job.cancellation)
  }

  private mutating func leaveOut(_ track: Track, _ reason: String? = nil) {
    notices.append("\(Self.name(of: track)) was left out: \(reason ?? "\(container.name) cannot hold it")")
  }

  private static func name(of track: Track) -> String {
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
