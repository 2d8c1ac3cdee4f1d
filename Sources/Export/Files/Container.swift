import EditModel
import Media
import Support

/// A kind of file that a cut can be written as. `Container+Table.swift` lists them.
struct Container: Sendable {
  /// Containers of one family keep time in the same way. The raw value is FFmpeg's name for what reads them.
  enum Family: String, Sendable {
    case quickTime = "mov"
    case matroska
    case transportStream = "mpegts"
    case programStream = "mpeg"
    case flash = "flv"
    case asf
    case nut
    case mxf
    case dv
    case avi
    case ogg
    case gif
    case wave = "wav"
  }

  typealias Content = OutputFormat.Content

  /// What a container takes of one kind of track.
  struct Codecs: Sendable {
    static let none: Codecs = Codecs(only: [], convertingTo: [])

    /// Whether the container's players take a codec. FFmpeg's muxers tolerate many that they do not.
    let isPlayed: @Sendable (Codec) -> Bool
    /// What any other is converted to, best first.
    let conversions: [Codec]

    init(only played: Set<Codec>, or more: (@Sendable (Codec) -> Bool)? = nil, convertingTo conversions: [Codec]) {
      isPlayed = { played.contains($0) || conversions.contains($0) || more?($0) == true }
      self.conversions = conversions
    }

    /// For containers whose players take whatever can be stored in them.
    init(anyConvertingTo conversions: [Codec]) {
      isPlayed = { _ in true }
      self.conversions = conversions
    }
  }

  /// As people call it.
  let name: String
  let family: Family
  /// FFmpeg's name.
  let muxer: String
  let extensions: [String]
  var content: Content = .film
  var video: Codecs = .none
  var audio: Codecs = .none
  var subtitles: Codecs = .none
  /// For sound that must keep to a bit rate; nil where nothing is smaller than the usual conversion.
  var compactAudio: Codec?
  /// Nil for no limit.
  var mostAudioTracks: Int?
  /// The only sample rate and number of channels that it takes, if it is that strict.
  var fixedSampleRate: Int?
  var fixedChannels: Int?
  var muxerOptions: [String: String] = [:]
  /// Whether a preset has taken codecs away from it.
  var isNarrowed: Bool = false

  /// The container that the extension of `path` stands for.
  static func named(by path: FilePath) throws -> Container {
    guard let found = all.first(where: { $0.extensions.contains(path.fileExtension) }) else {
      let known = all.flatMap(\.extensions).map { ".\($0)" }.joined(separator: ", ")
      throw Failure(path, "the extension does not name a format that can be written; use one of \(known)")
    }
    return found
  }

  /// With only H.264 and AAC, as far as it takes them.
  var playingAnywhere: Container {
    var narrow = self
    narrow.isNarrowed = true
    if video.isPlayed(.h264) { narrow.video = Codecs(only: [], convertingTo: [.h264]) }
    if audio.isPlayed(.aac) {
      narrow.audio = Codecs(only: [], convertingTo: [.aac])
      narrow.compactAudio = .aac
    }
    return narrow
  }

  /// Whether such a track can be stored in it, and its players take it.
  func holds(_ format: StreamFormat) -> Bool {
    let codecs: Codecs =
      switch format.kind {
      case .video: video
      case .audio: audio
      case .subtitle: subtitles
      case .cover, .attachment, .data: Codecs(anyConvertingTo: [])
      }
    return codecs.isPlayed(format.codec) && stores(format)
  }

  /// Whether FFmpeg can put such a track in it, whatever players make of that.
  func stores(_ format: StreamFormat) -> Bool {
    guard format.isAudio else { return Muxer.accepts(format, format: muxer, options: muxerOptions) }
    guard fixedSampleRate ?? format.sampleRate == format.sampleRate, fixedChannels ?? format.channels == format.channels
    else { return false }
    // These muxers cannot be asked about sound that has no picture beside it.
    return family == .mxf || family == .dv || Muxer.accepts(format, format: muxer, options: muxerOptions)
  }

  /// Whether `file` is in this container, by its name as well as its content.
  func isContainer(of file: MediaFile) -> Bool {
    extensions.contains(file.path.local.fileExtension) && family.rawValue == file.format
  }

  var holdsRotation: Bool { family == .quickTime || (family == .matroska && StreamFormat.matroskaHoldsRotation) }
  var holdsOneAudioTrack: Bool { mostAudioTracks == 1 }
  var allowsEqualTimes: Bool { family == .matroska }

  /// Whether H.264 and HEVC are stored with start codes, and headers in the stream rather than beside it.
  var usesStartCodes: Bool { [.transportStream, .programStream, .avi, .asf, .mxf].contains(family) }
  /// Whether a frame's time is only its number in a sequence of evenly spaced slots.
  var countsFrames: Bool { [.avi, .ogg, .mxf, .dv].contains(family) }
  /// Whether every frame lasts equally long.
  var hasFixedRate: Bool { family == .mxf || family == .dv }
  /// Whether a packet of sound has no time but the samples before it.
  var countsSamples: Bool { countsFrames || family == .wave }

  /// Whether it knows when a frame is shown, and not only when it is decoded.
  func storesDisplayTimes(of codec: Codec) -> Bool {
    // FFmpeg's MXF muxer reads the order from the pictures themselves, and only from MPEG-2's.
    family == .mxf ? codec == .mpeg2 : ![.avi, .ogg, .asf, .dv].contains(family)
  }

  /// Whether a frame may be decoded before time zero. Elsewhere the whole file is moved later to make room.
  var hasNegativeDecodeTimes: Bool { [.quickTime, .matroska, .ogg, .mxf, .dv].contains(family) }

  /// Whether sound can start before the picture without being played, by an edit list or a codec delay.
  func hidesPreRoll(of codec: Codec) -> Bool {
    family == .quickTime || family == .ogg || (family == .matroska && codec == .opus)
  }

  /// MP4 has two forms of tags. One holds the keys of phones and cameras; the other, cover art. With `indexRoom`
  /// bytes left for its index, the file need not be moved to put that at the front.
  func muxerOptions(keepsCustomTags: Bool, indexRoom: Int? = nil) -> [String: String] {
    guard family == .quickTime, content == .film else { return muxerOptions }
    var options = muxerOptions
    if let indexRoom {
      options["movflags"] = nil
      options["moov_size"] = "\(indexRoom)"
    }
    if keepsCustomTags { options["movflags", default: ""] += "+use_metadata_tags" }
    return options
  }
}

/// `NAME-trim.EXT` beside the source. Matroska, which holds nearly anything, stands in for what cannot be written.
package func defaultCutPath(for file: MediaFile) -> FilePath {
  let isWritable = (try? Container.named(by: file.path.local)).map { $0.content != .audio } ?? false
  return file.path.local.addingToStem("-trim", extension: isWritable ? nil : file.format == "mov" ? "mp4" : "mkv")
}
