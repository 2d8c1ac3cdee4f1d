import Formats
import Media
import Support
import TimelineModel

/// One choice of subtitles for a source: a file, or one of its tracks.
package struct Subtitles: Sendable {
  /// For people: the file's name, or the track's title and language.
  package let name: String
  package let script: SubtitleScript
  /// Nil for a track. Its cues are on the source's clock.
  let file: SubtitleFile?
  /// Whether it is shown unless the user chooses otherwise.
  package let isDefault: Bool

  /// `start` is the file's time at which the source begins, and `end` that at which the last source ends.
  init(_ whole: SubtitleFile, named path: FilePath, for source: IndexedFile, start: Time, end: Time) throws {
    var file = whole
    let span = start..<start + source.index.frames.duration
    file.cues = whole.cues.filter { $0.span.overlaps(span) }.map { cue in
      var moved = cue
      moved.span = cue.span.clamped(to: .zero..<end).moved(by: .zero - start)
      if whole.format == .webVTT, start != .zero { moved.text = SubtitleFile.retimingWords(cue.text) { $0 - start } }
      return moved
    }
    let codec: Codec =
      switch file.format {
      case .subRip: .subRip
      case .webVTT: .webVTT
      case .ass: .ass
      }
    let packets = file.cues.enumerated().map { number, cue in
      (span: cue.span, text: codec == .ass ? "\(number),\(cue.layer),\(cue.settings),\(cue.text)" : cue.text)
    }
    name = path.name.description
    script = try SubtitleScript(packets, codec: codec, header: codec == .ass ? file.header : nil, for: source.file)
    self.file = file
    isDefault = true
  }

  private init?(_ track: Track, number: Int, of source: IndexedFile) {
    guard let script = SubtitleScript(track, of: source) else { return nil }
    let labels = [track.title, track.language].compactMap(\.self).map(\.printable)
    name = "track \(number + 1)" + (labels.isEmpty ? "" : " (\(labels.joined(separator: ", ")))")
    self.script = script
    file = nil
    isDefault = track.isDefault
  }

  /// The files at `paths`, and then the source's tracks. A file that cannot be used adds to `notices`.
  static func choices(for source: IndexedFile, paths: [FilePath], notices: inout [String]) -> [Subtitles] {
    let files = paths.compactMap { path -> Subtitles? in
      do {
        let file = try SubtitleFile(reading: path)
        notices += file.notices
        return try Subtitles(
          file, named: path, for: source, start: source.subtitleLead,
          end: source.subtitleLead + source.index.frames.duration)
      } catch {
        notices.append("\(error)")
        return nil
      }
    }
    let tracks = TrackSource(source.file, index: source.index).tracks.filter(SubtitleScript.canDraw)
    return files + tracks.enumerated().compactMap { Subtitles($1, number: $0, of: source) }
  }
}

extension SubtitleFile {
  init(reading path: FilePath) throws(Failure) {
    try self.init(bytes: path.readSmallFile("subtitles", limit: Self.mostBytes), named: path)
  }
}

extension IndexedFile {
  /// The time in a subtitle file at which the picture begins. A muxer often puts the picture a packet or two late, to make
  /// room for the sound's encoder delay; the subtitles were timed before that.
  var subtitleLead: Time { lead < Time(seconds: 0.1) ? .zero : lead }
}
