import EditModel
import Media
import Support
import TimelineModel

/// Decides for each track beside the picture whether it is copied, converted or left out, and says so.
struct SideTracks {
  var tracks: [any SideTrack] = []
  var notices: [String] = []
  var audioCount: Int = 0
  private(set) var hasCoverArt: Bool = false
  let job: CutJob
  let composition: Composition
  /// Zero, or earlier where the container shows its first picture late.
  let audioStart: Time

  var container: Container { job.container }
  var sources: SideSources { job.sideSources }

  init(_ job: CutJob, composition: Composition, audioStart: Time) throws {
    self.job = job
    self.composition = composition
    self.audioStart = audioStart
    var toMix: [KeptAudio] = []
    for track in wanted(of: try JoinedTrack.all(in: composition, sources: sources)) {
      try job.cancellation.check()
      let format = try sources.open(track.id.source).format(of: track.lead)
      if let reason = try leak(through: track, format) {
        leaveOut(track, reason)
        continue
      }
      switch track.lead.kind {
      case .audio where job.options.audio == .mix:
        toMix.append(try KeptAudio(track, in: composition, sources: sources))
      case .audio where audioCount == container.mostAudioTracks:
        let most = audioCount == 1 ? "one track" : "\(audioCount) tracks"
        leaveOut(track, "\(container.name) holds \(most); mixing the sound would keep them all")
      case .audio: try addAudio(KeptAudio(track, in: composition, sources: sources))
      case .video: leaveOut(track, "only one video track is cut")
      case .data where try isStructure(track): break
      case .data where job.options.keepsLocation == true: try addData(track, format)
      case _ where job.compression != nil && !format.codec.isTextSubtitle:
        leaveOut(track, "the size limit needs the room")
      // Its muxer switches a subtitle track on, whatever it is told.
      case .subtitle where !job.burnedSubtitles.isEmpty && container.family == .quickTime:
        leaveOut(track, "players would show it on top of the subtitles that are burned in")
      case .subtitle: try addSubtitles(track, format)
      case .data: try addData(track, format)
      case .cover: try addCoverArt(track, format)
      case .attachment: container.holdsAttachments ? tracks.append(FixedTrack(format)) : leaveOut(track)
      }
    }
    try addMix(of: toMix)
    try addMusicIfUnheard()
    for track in tracks where track.origin != nil && track.format.kind != .data {
      track.format.moveName(into: container)
    }
    if job.options.removesLocation(of: composition) { removeLocationTags() }
    guard container.content != .audio || audioCount > 0 else {
      let cause = notices.isEmpty ? "has no sound" : "has no sound to write: " + notices.joined(separator: "; ")
      throw Failure(job.file.path, cause)
    }
  }

  /// What the user did not ask to be rid of. Where not all sound fits, the track that players choose comes first.
  private func wanted(of all: [JoinedTrack]) -> [JoinedTrack] {
    var audioTracks = all.filter { $0.lead.kind == .audio }
    let others = all.filter { $0.lead.kind != .audio }
    guard container.content == .audio || job.options.audio != .drop else { return others }
    guard container.content == .audio || container.mostAudioTracks != nil else { return all }
    if container.mostAudioTracks != nil {
      audioTracks = audioTracks.filter(\.lead.isDefault) + audioTracks.filter { !$0.lead.isDefault }
    }
    guard container.content == .audio else { return audioTracks + others }
    return container.holdsOneAudioTrack || audioTracks.isEmpty
      ? audioTracks : audioTracks + others.filter { $0.lead.kind == .cover }
  }

  /// Whether a data track is only how its container stores the timecode, the chapters or its own index.
  private func isStructure(_ track: JoinedTrack) throws -> Bool {
    if [.timecode, .dvdNavigation].contains(track.lead.codec) { return true }
    return try track.lead.codec == .plainText && !job.source(track.id.source).contents.chapters.isEmpty
  }

  private mutating func addSubtitles(_ track: JoinedTrack, _ format: StreamFormat) throws {
    if container.holdsSubtitles(format) { return try addCues(track, format) }
    guard format.codec.isTextSubtitle, let codec = container.subtitles.conversions.first,
      let converter = try? SubtitleConverter(format, to: codec)
    else { return leaveOut(track) }
    notices.append("\(track.label) is converted to \(codec.title): \(container.name) cannot hold it")
    try addCues(track, converter.format)
  }

  private mutating func addData(_ track: JoinedTrack, _ format: StreamFormat) throws {
    guard track.lead.codec == .goProTelemetry else { return leaveOut(track, "data of this kind cannot be cut") }
    guard ["mp4", "mov"].contains(container.muxer) else { return leaveOut(track) }
    try addCues(track, format)
  }

  /// `format` is the result's.
  private mutating func addCues(_ track: JoinedTrack, _ format: StreamFormat) throws {
    guard track.members.allSatisfy({ sources.index(of: $0).cues[$1.number]?.isComplete == true }) else {
      return leaveOut(track, "it has more than \(CueList.mostCues) cues, which is the limit")
    }
    let kept = format.codec.isTextSubtitle ? try matchingText(of: track, to: format) : track
    // Players would draw it on top of what is burned in.
    if format.kind == .subtitle, !job.burnedSubtitles.isEmpty { format.becomeOptional() }
    tracks.append(try CueTrack(kept, format: format, sources: sources, composition: composition, container: container))
  }

  /// The track without the sources whose text cannot be brought into `format`. It says what becomes of the others'.
  private mutating func matchingText(of track: JoinedTrack, to format: StreamFormat) throws -> JoinedTrack {
    var kept = track
    var fates: [String: [SourceID]] = [:]
    for (source, member) in track.members.sorted(by: { $0.key < $1.key }) where source != track.id.source {
      let own = try sources.open(source).format(of: member)
      if own.codec != format.codec, (try? SubtitleConverter(own, to: format.codec)) == nil {
        kept.members[source] = nil
        fates["are left out: they cannot be converted to match", default: []].append(source)
      } else if own.codec != format.codec, own.codec != track.lead.codec {
        fates["are converted to \(format.codec.title) to match", default: []].append(source)
      } else if own.codec == .ass, format.codec == .ass, own.styleLines != format.styleLines {
        fates["lose their own styles, and take those of", default: []].append(source)
      }
    }
    notices += fates.map { "the subtitles of \(sources.names(of: $1)) \($0) \(track.label)" }.sorted()
    return kept
  }

  private mutating func addCoverArt(_ track: JoinedTrack, _ format: StreamFormat) throws {
    guard let picture = try job.source(track.id.source).contents.picture(of: track.lead) else {
      return leaveOut(track, "it is empty")
    }
    if container.holdsAttachments {
      format.becomeAttachment(picture)
      tracks.append(FixedTrack(format))
    } else if container.muxer == "mp4", [.mjpeg, .png, .bmp].contains(format.codec) {
      tracks.append(FixedTrack(format, content: picture))
      hasCoverArt = true
    } else {
      leaveOut(track)
    }
  }

  mutating func leaveOut(_ track: JoinedTrack, _ reason: String? = nil) {
    notices.append("\(track.label) is left out: \(reason ?? "\(container.name) cannot hold it")")
  }
}

extension StreamFormat {
  /// What the header of ASS says about the look of its lines.
  fileprivate var styleLines: [ArraySlice<UInt8>] {
    configuration.split { $0 < UInt8(ascii: " ") }.filter {
      $0.starts(with: "Style:".utf8) || $0.starts(with: "PlayRes".utf8)
    }
  }
}

extension Container {
  fileprivate var holdsAttachments: Bool { muxer == "matroska" }

  /// The muxers of streams take any subtitles, but say that they do not when they are asked.
  fileprivate func holdsSubtitles(_ format: StreamFormat) -> Bool {
    family == .transportStream || family == .programStream ? subtitles.isPlayed(format.codec) : holds(format)
  }
}
