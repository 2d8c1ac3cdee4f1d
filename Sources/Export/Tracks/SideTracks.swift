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
    self.job = job
    self.composition = composition
    self.soundStart = soundStart
    var toMix: [KeptSound] = []
    for track in wantedTracks {
      try job.cancellation.check()
      let format = try job.sideSource.format(of: track)
      switch track.kind {
      case .audio where job.options.sound == .mix:
        toMix.append(try KeptSound(track, in: composition, source: job.sideSource))
      case .audio where soundCount == container.mostSoundTracks:
        let most = soundCount == 1 ? "one track" : "\(soundCount) tracks"
        leaveOut(track, "\(container.name) holds \(most); mixing the sound would keep them all")
      case .audio: try addSound(KeptSound(track, in: composition, source: job.sideSource))
      case .video: leaveOut(track, "only one video track is cut")
      case .data where isStructure(track): break
      case _ where job.squeeze != nil && !format.isTextSubtitle: leaveOut(track, "the size limit needs the room")
      case .subtitle: addSubtitles(track, format)
      case .data: addData(track, format)
      case .cover: addCover(track, format)
      case .attachment: container.holdsAttachments ? tracks.append(FixedTrack(format)) : leaveOut(track)
      }
    }
    try addMix(of: toMix)
    for track in tracks where track.origin != nil && track.format.kind != .data {
      track.format.moveName(into: container)
    }
    guard container.content != .sound || soundCount > 0 else {
      let cause =
        notices.isEmpty ? "has no sound" : "has no sound to write: " + notices.joined(separator: "; ")
      throw Failure(job.file.path, cause)
    }
  }

  /// What the user did not ask to be rid of. Where not all sound fits, the track that players choose comes first.
  private var wantedTracks: [Track] {
    let all = job.sideSource.tracks.tracks.filter { $0.number != job.file.video.number }
    var sounds = all.filter { $0.kind == .audio }
    guard container.content == .sound || job.options.sound != .drop else { return all.filter { $0.kind != .audio } }
    guard container.content == .sound || container.mostSoundTracks != nil else { return all }
    if container.mostSoundTracks != nil { sounds = sounds.filter(\.isDefault) + sounds.filter { !$0.isDefault } }
    guard container.content == .sound else { return sounds + all.filter { $0.kind != .audio } }
    return container.holdsOneSoundTrack || sounds.isEmpty ? sounds : sounds + all.filter { $0.kind == .cover }
  }

  /// Whether a data track is only how its container stores the timecode, the chapters or its own index.
  private func isStructure(_ track: Track) -> Bool {
    [.timecode, .dvdNavigation].contains(track.codec) || (track.codec == .plainText && !job.contents.chapters.isEmpty)
  }

  private mutating func addSubtitles(_ track: Track, _ format: StreamFormat) {
    if container.holdsSubtitles(format) { return addCues(track, format) }
    guard format.isTextSubtitle, let codec = container.subtitles.conversions.first,
      let converter = try? SubtitleConverter(format, to: EncoderRecipe(codec.name))
    else { return leaveOut(track) }
    notices.append("\(track.label) is converted to \(codec.title): \(container.name) cannot hold it")
    addCues(track, format, converter: converter)
  }

  private mutating func addData(_ track: Track, _ format: StreamFormat) {
    guard track.codec == .goProTelemetry else { return leaveOut(track, "data of this kind cannot be cut") }
    guard ["mp4", "mov"].contains(container.muxer) else { return leaveOut(track) }
    addCues(track, format)
  }

  private mutating func addCues(_ track: Track, _ format: StreamFormat, converter: SubtitleConverter? = nil) {
    let source = job.sideSource.tracks
    guard let cues = source.index.cues[track.number], cues.isComplete else {
      return leaveOut(track, "it has more than \(CueList.mostCues) cues, which is the limit")
    }
    tracks.append(
      CueTrack(
        source.reader(for: track), cues: cues, format: format, converter: converter, composition: composition,
        container: container))
  }

  private mutating func addCover(_ track: Track, _ format: StreamFormat) {
    guard let picture = job.contents.picture(of: track) else { return leaveOut(track, "it is empty") }
    if container.holdsAttachments {
      format.becomeAttachment(picture)
      tracks.append(FixedTrack(format))
    } else if container.muxer == "mp4", [.mjpeg, .png, .bmp].contains(format.codec) {
      tracks.append(FixedTrack(format, content: picture))
      hasCover = true
    } else {
      leaveOut(track)
    }
  }

  mutating func leaveOut(_ track: Track, _ reason: String? = nil) {
    notices.append("\(track.label) is left out: \(reason ?? "\(container.name) cannot hold it")")
  }
}

extension Container {
  fileprivate var holdsAttachments: Bool { muxer == "matroska" }

  /// The muxers of streams take any subtitles, but say that they do not when they are asked.
  fileprivate func holdsSubtitles(_ format: StreamFormat) -> Bool {
    family == .transportStream || family == .programStream ? subtitles.isPlayed(format.codec) : holds(format)
  }
}
