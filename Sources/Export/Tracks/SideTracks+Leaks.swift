import EditModel
import Media
import Support

/// Finds the tracks that could hand over what the export removes.
extension SideTracks {
  /// Why the track must be left out, if it must. `format` is its lead's.
  func leak(through track: JoinedTrack, _ format: StreamFormat) throws -> String? {
    let source = track.id.source
    if job.options.removesArea(of: composition), format.mayShowPicture { return "it could show what is hidden" }
    if format.mayBeFrame(of: job.sources[source].file.firstFrame), job.cutsAway(from: source, in: composition) {
      return "it could show what is cut away"
    }
    if format.mayHoldUncutWords, track.members.keys.contains(where: { job.removesWords(from: $0, in: composition) }) {
      return "it could hold cut or silenced words"
    }
    guard job.options.removesLocation(of: composition), try mayTellLocation(track, format) else { return nil }
    return "it could tell the location"
  }

  mutating func removeLocationTags() {
    let tags = [job.contents.metadata, job.contents.videoFormat().metadata] + tracks.map(\.format.metadata)
    if tags.contains(where: \.hasLocation) { notices.append("the tags that tell the location are left out") }
    for track in tracks { track.format.metadata.removeLocation() }
  }

  private func mayTellLocation(_ track: JoinedTrack, _ format: StreamFormat) throws -> Bool {
    switch track.lead.kind {
    case .data: track.lead.codec == .goProTelemetry
    case .subtitle: try format.codec.isTextSubtitle && track.members.contains(where: logsPositions)
    case .cover: try job.source(track.id.source).contents.picture(of: track.lead).map(Geotag.mayBeIn) ?? false
    // Under a limit it goes anyway.
    case .attachment: !format.isFont && job.compression == nil
    case .audio, .video: false
    }
  }

  private func logsPositions(of source: SourceID, track: Track) throws -> Bool {
    let cues = sources.index(of: source).cues[track.number]?.cues.filter { !$0.isBlank } ?? []
    let reader = try sources.open(source).tracks.reader(for: track)
    return try Geotag.isLog(cues) { try reader.packets(of: $0).flatMap(\.bytes) }
  }
}

extension StreamFormat {
  /// Of attached files, only fonts are sure not to.
  var mayShowPicture: Bool { kind == .video || kind == .cover || (kind == .attachment && !isFont) }

  /// The samples of closed captions bring words long before they are shown, and an attached file is kept whole.
  fileprivate var mayHoldUncutWords: Bool {
    guard kind == .attachment else { return codec == .closedCaptions }
    // FFmpeg does not know subtitles by their content if they are TTML, or are in UTF-16 without a byte order mark.
    let suffix = FilePath(metadata["filename"] ?? "").fileExtension
    let isSubtitles = isRecognizedFile || ["srt", "vtt", "ass", "ssa", "sub", "ttml", "dfxp"].contains(suffix)
    return !isFont && (!isText || isSubtitles)
  }

  private var isText: Bool { metadata["mimetype"]?.lowercased().hasPrefix("text/") == true }

  fileprivate var isFont: Bool {
    let type = metadata["mimetype"]?.lowercased() ?? ""
    return ["ttf", "otf"].contains(codec.name) || type.hasPrefix("font/") || type.hasPrefix("application/font-")
  }

  /// Which frame a cover was made from cannot be told, so it goes by its shape. Artwork is square or upright. A frame is
  /// about as wide as the video, or has been fitted into a wide thumbnail.
  fileprivate func mayBeFrame(of video: VideoFrame) -> Bool {
    if kind == .attachment { return !isFont && !isText }
    guard kind == .cover else { return false }
    guard let aspect = pictureSize?.aspect else { return true }
    return aspect > 1.1 || (0.8...1.25).contains(aspect / video.traits.aspect)
  }
}
