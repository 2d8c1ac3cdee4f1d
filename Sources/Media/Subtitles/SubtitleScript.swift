internal import CFFmpeg
import Support
import TimelineModel

/// One source's subtitles, from a track or from a file, on that source's clock. Any thread may draw them.
///
/// A track's cues stay in the source until they are needed, so making one reads nothing.
package struct SubtitleScript: Sendable {
  enum Storage {
    /// For each cue, its events as `DecodedCue` has them.
    case events([[String]])
    case track(Track, IndexedFile, [CueList.Cue])
  }

  /// Sizes are in 288ths of the picture's height, as FFmpeg's decoders assume. The encoding -1 makes libass find the
  /// direction in which each line is read.
  private static let plainHeader: String = """
    [Script Info]
    ScriptType: v4.00+
    PlayResX: 512
    PlayResY: 288
    ScaledBorderAndShadow: yes

    [V4+ Styles]
    Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BackColour, Bold, ScaleX, ScaleY, BorderStyle, \
    Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding
    Style: Default,Inter,17,&H00FFFFFF,&H00000000,&H80000000,0,100,100,1,1.1,0.4,2,16,16,14,-1

    [Events]
    Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text

    """
  private static let fontSignatures: [[UInt8]] = [[0, 1, 0, 0]] + ["OTTO", "true", "ttcf"].map { Array($0.utf8) }

  package let isText: Bool
  let storage: Storage
  /// Of each cue, in the order of their starts.
  let cueSpans: [Range<Time>]
  let index: SpanIndex
  /// Of an ASS script. Nil for subtitles that bring no styles.
  let styles: String?
  let fonts: [[UInt8]]
  /// The picture as it is stored, which picture subtitles and some ASS effects are measured on.
  let videoSize: PixelSize
  /// Nil unless the picture is stored as YCbCr.
  let videoCoding: ColourCoding?
  /// The numbers of the cues that are not drawn.
  private(set) var removed: Set<Int> = []

  /// Nil if the track is not subtitles that can be drawn, or the source has not been scanned.
  package init?(_ track: Track, of source: IndexedFile) {
    guard Self.canDraw(track), let list = source.index.sides.cues[track.number] else { return nil }
    isText = track.codec.isTextSubtitle
    storage = .track(track, source, list.cues)
    cueSpans = list.cues.map { $0.time..<max($0.time, $0.end) }
    index = list.index
    styles = track.codec == .ass ? String(decoding: track.configuration, as: UTF8.self) : nil
    fonts = Self.fonts(of: source.file)
    videoSize = source.file.firstFrame.size
    videoCoding = source.file.firstFrame.format.isYUV ? ColourCoding(source.file.firstFrame) : nil
  }

  /// The cues of a file. Each text is what a packet of `codec` would hold, and only ASS has a `header`.
  package init(_ cues: [(span: Range<Time>, text: String)], codec: Codec, header: String?, for file: MediaFile) throws {
    let decoder = try SubtitleDecoder(codec)
    let sorted = cues.sorted { $0.span.lowerBound < $1.span.lowerBound }
    isText = true
    storage = .events(sorted.map { decoder.decode(Packet(bytes: Array($0.text.utf8)))?.events ?? [] })
    cueSpans = sorted.map(\.span)
    index = SpanIndex(cueSpans)
    styles = header
    fonts = Self.fonts(of: file)
    videoSize = file.firstFrame.size
    videoCoding = file.firstFrame.format.isYUV ? ColourCoding(file.firstFrame) : nil
  }

  /// Teletext is left out: its packets are pages of a whole service, not cues.
  package static func canDraw(_ track: Track) -> Bool {
    track.kind == .subtitle
      && ([.bluRaySubtitle, .dvbSubtitle, .dvdSubtitle].contains(track.codec) || track.codec.isTextSubtitle)
  }

  /// When something is shown, in the order of their starts. They may overlap.
  package var spans: [Range<Time>] {
    guard case .track(_, _, let cues) = storage else { return cueSpans }
    return zip(cues, cueSpans).filter { !$0.0.isBlank }.map(\.1)
  }

  /// Draws only the cues that `isKept` accepts. It gets each one's span, as far as that lies in its source.
  package func keeping(where isKept: (Range<Time>) -> Bool) -> SubtitleScript {
    var spans = cueSpans
    if case .track(_, let source, _) = storage {
      spans = spans.map { $0.clamped(to: .zero..<source.index.frames.duration) }
    }
    var script = self
    script.removed = Set(spans.indices.filter { !isKept(spans[$0]) })
    return script
  }

  /// The words of each cue, without markup. For a track this reads through the source.
  package func lines(cancellation: Cancellation) throws -> [(span: Range<Time>, text: String)] {
    guard isText else { return [] }
    let reader = CueReader(self, cancellation: cancellation)
    return try cueSpans.indices.flatMap { number in
      try cancellation.check()
      return try reader.cue(number).events.map { (cueSpans[number], ASSEvent.words(of: $0)) }
    }
  }

  /// The first cue that would be drawn with a box for a letter, as no font has that. For a track this reads through the
  /// source.
  package func firstLineWithoutFont(cancellation: Cancellation) throws -> (time: Time, text: String)? {
    guard isText else { return nil }
    let reader = CueReader(self, cancellation: cancellation)
    let typesetter = try Typesetter(self)
    var known: Set<Unicode.Scalar> = []
    for (number, span) in cueSpans.enumerated() where !removed.contains(number) {
      try cancellation.check()
      for event in try reader.cue(number).events {
        let text = ASSEvent.words(of: event)
        guard !known.isSuperset(of: text.unicodeScalars) else { continue }
        known.formUnion(text.unicodeScalars)
        typesetter.show([(span, event)])
        _ = typesetter.overlay(at: span.lowerBound, size: videoSize)
        if typesetter.lacksGlyph { return (span.lowerBound, text) }
      }
    }
    return nil
  }

  var header: String { styles ?? Self.plainHeader }

  private static func fonts(of file: MediaFile) -> [[UInt8]] {
    file.tracks.filter { $0.kind == .attachment }.map(\.configuration).filter { bytes in
      fontSignatures.contains { bytes.starts(with: $0) }
    }
  }
}
