import Media
import Support

/// A kind of file that a cut can be written as, and what it can hold.
struct Container: Sendable {
  enum Family: Sendable {
    case quickTime
    case matroska
    case transportStream
    case avi
    case ogg
    case gif
    case wave
  }

  enum Content: Sendable {
    case film
    /// Pictures alone.
    case animation
    case sound
  }

  /// As people call it.
  let name: String
  let family: Family
  /// FFmpeg's name.
  let muxer: String
  let extensions: [String]
  var content: Content = .film
  /// What the picture is converted to, best first.
  var videoCodecs: [String] = ["h264", "mpeg4"]
  /// FFmpeg's encoders that sound is converted with, best first.
  var soundEncoders: [String] = ["aac"]
  var subtitleEncoder: String?
  /// Where the muxer takes more than players can read back: the codecs that really work.
  var playableCodecs: Set<String>?

  static let all: [Container] = [
    Container(name: "MP4", family: .quickTime, muxer: "mp4", extensions: ["mp4", "m4v"], subtitleEncoder: "mov_text"),
    Container(name: "MOV", family: .quickTime, muxer: "mov", extensions: ["mov"], subtitleEncoder: "mov_text"),
    Container(
      name: "Matroska", family: .matroska, muxer: "matroska", extensions: ["mkv"], soundEncoders: ["flac"],
      subtitleEncoder: "ass"),
    Container(
      name: "WebM", family: .matroska, muxer: "webm", extensions: ["webm"], videoCodecs: ["vp9", "vp8"],
      soundEncoders: ["libopus", "libvorbis"], subtitleEncoder: "webvtt"),
    Container(
      name: "MPEG-TS", family: .transportStream, muxer: "mpegts", extensions: ["ts", "mts", "m2ts"],
      videoCodecs: ["h264", "mpeg2video"],
      playableCodecs: [
        "h264", "hevc", "mpeg2video", "mpeg1video", "aac", "aac_latm", "mp2", "mp3", "ac3", "eac3", "dts", "opus",
        "s302m", "dvb_subtitle", "dvb_teletext",
      ]),
    Container(name: "AVI", family: .avi, muxer: "avi", extensions: ["avi"], soundEncoders: ["pcm_s16le"]),
    Container(name: "3GP", family: .quickTime, muxer: "3gp", extensions: ["3gp"], subtitleEncoder: "mov_text"),
    Container(
      name: "Ogg", family: .ogg, muxer: "ogg", extensions: ["ogv"], videoCodecs: ["theora"],
      soundEncoders: ["libvorbis", "libopus"], playableCodecs: ["theora", "vorbis", "opus", "flac", "speex"]),
    Container(name: "GIF", family: .gif, muxer: "gif", extensions: ["gif"], content: .animation),
    Container(
      name: "M4A", family: .quickTime, muxer: "mp4", extensions: ["m4a"], content: .sound,
      playableCodecs: ["aac", "alac"]),
    Container(
      name: "Ogg Opus", family: .ogg, muxer: "opus", extensions: ["opus"], content: .sound, soundEncoders: ["libopus"],
      playableCodecs: ["opus"]),
    Container(
      name: "WAV", family: .wave, muxer: "wav", extensions: ["wav"], content: .sound, soundEncoders: ["pcm_s16le"],
      playableCodecs: ["pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le"]),
  ]

  func holds(_ format: StreamFormat) -> Bool {
    playableCodecs?.contains(format.codec) != false && Muxer.accepts(format, format: muxer)
  }

  var holdsRotation: Bool { family == .quickTime || (family == .matroska && StreamFormat.matroskaHoldsRotation) }
  /// Whether H.264 and HEVC are stored with start codes, and headers in the stream rather than beside it.
  var usesStartCodes: Bool { family == .transportStream || family == .avi }
  /// Whether a frame's time is only its place in a sequence of evenly spaced slots.
  var countsFrames: Bool { family == .avi || family == .ogg }
  /// Whether a packet of sound has no time but the samples before it.
  var countsSamples: Bool { countsFrames || family == .wave }
  var holdsOneSoundTrack: Bool { content == .sound && family != .quickTime }
  var allowsEqualTimes: Bool { family == .matroska }

  /// The encoder for sound that must keep to a bit rate.
  var compactSoundEncoder: String? {
    switch family {
    case .quickTime, .transportStream: "aac"
    case .matroska, .ogg: "libopus"
    case .avi: "libmp3lame"
    case .gif, .wave: nil
    }
  }

  /// Whether sound can start before the picture without being played, by an edit list or a codec delay.
  func hidesPreRoll(of codec: String) -> Bool {
    family == .quickTime || family == .ogg || (family == .matroska && codec == "opus")
  }

  func muxerOptions(keepsCustomTags: Bool) -> [String: String] {
    switch family {
    case .quickTime where content == .sound: ["movflags": "+faststart", "brand": "M4A "]
    case .quickTime: ["movflags": keepsCustomTags ? "+faststart+use_metadata_tags" : "+faststart"]
    case .matroska: ["default_mode": "passthrough"]
    // Players need packets to arrive ahead of their time; the delay is in microseconds.
    case .transportStream: ["max_delay": "700000"]
    // Plain WAV ends at 4 GB.
    case .wave: ["rf64": "auto"]
    case .avi, .ogg, .gif: [:]
    }
  }
}

extension Container {
  /// The container that the extension of `path` stands for.
  init(for path: FilePath) throws {
    guard let found = Self.all.first(where: { $0.extensions.contains(path.fileExtension) }) else {
      let known = Self.all.flatMap(\.extensions).map { ".\($0)" }.joined(separator: ", ")
      throw Failure(path, "the extension does not name a format that can be written; use one of \(known)")
    }
    self = found
  }
}

/// `NAME-trim.EXT` beside the source. Matroska, which holds nearly anything, stands in for what cannot be written.
package func defaultCutPath(for file: MediaFile) -> FilePath {
  let isWritable = (try? Container(for: file.path.local)).map { $0.content != .sound } ?? false
  return file.path.local.addingToStem("-trim", extension: isWritable ? nil : file.format == "mov" ? "mp4" : "mkv")
}
