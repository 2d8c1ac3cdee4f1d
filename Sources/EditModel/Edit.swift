import Support
import TimelineModel

/// The one description of the user's work: sources end to end, what is done to each, and the ranges in playing order.
///
/// One file is an edit with one source. It needs no open file.
package struct Edit: Equatable, Sendable {
  /// A video with all that is done to it. That goes wherever the source goes: into a join, a reel or a cell.
  package struct Source: Equatable, Sendable {
    /// Of a file that has not been opened yet. A span that ends there ends with the file.
    package static let unknownDuration: Time = Time(ticks: .max)
    /// In seconds.
    package static let audioDelayRange: ClosedRange<Double> = -10...10

    package var path: FilePath
    package var duration: Time
    /// Stands for the content that the edit was made for. Nil if that is not known.
    package var fingerprint: String?
    /// On its own clock. The pieces of an effect that goes on into the next source share their id.
    package internal(set) var effects: [SpanEffect] = []
    /// Of each box that follows what it hides, by its first pin.
    package var trails: [Pin: Trail] = [:]
    /// The part that is kept of its picture as it is shown: upright, with square pixels.
    package var crop: PixelRect?
    /// Nil for those beside the video or inside it.
    package var subtitles: SubtitleReference?
    /// On its own clock, in order, and no two at one time.
    package var markers: [Marker] = []
    /// Of words that were misheard, each at the middle of its word. On its own clock, in order.
    package var corrections: [Marker] = []
    /// How much later its sound plays than the file has it. Negative is earlier.
    package var audioDelay: Time = .zero
    /// Whether a range, a box or a silence lay past the end of the file as it is now. It is not stored.
    var hasLostParts: Bool = false

    package init(_ path: FilePath, duration: Time = unknownDuration, fingerprint: String? = nil) {
      self.path = path
      self.duration = duration
      self.fingerprint = fingerprint
    }

    /// Whether a box, a crop or a silence removes something, which could be elsewhere in other content.
    package var isRedacted: Bool { hasLostParts || crop != nil || effects.contains(where: \.kind.redacts) }
  }

  /// A subtitle file that the user named or dropped.
  package struct SubtitleReference: Hashable, Sendable {
    package var path: FilePath
    /// The file's time at which the source begins.
    package var start: Time

    package init(_ path: FilePath, start: Time = .zero) {
      self.path = path
      self.start = start
    }
  }

  /// A range, on the clock that the sources make when they lie end to end.
  package struct NamedSpan: Hashable, Sendable {
    package let span: Range<Time>
    package var name: String
    /// How long it overlaps the range before it.
    package var crossfade: Time
    /// Set only where frames share a timestamp, so that the span alone would name others. It is not stored.
    private var frames: Range<Int>?

    package init(_ span: Range<Time>, name: String = "", crossfade: Time = .zero) {
      self.span = span
      self.name = name
      self.crossfade = crossfade
    }

    /// The same range for another span.
    package func lasting(_ span: Range<Time>) -> NamedSpan { NamedSpan(span, name: name, crossfade: crossfade) }

    init(_ range: KeptRange, in index: FrameIndex) {
      self.init(range.selection.span, name: range.name, crossfade: range.crossfade)
      if self.range(in: index) != range { frames = range.selection.frames }
    }

    func range(in index: FrameIndex) -> KeptRange {
      let exact = frames.map { index.selection(of: $0, during: span) }
      let selection = exact ?? index.selection(start: span.lowerBound, end: span.upperBound)
      return KeptRange(selection, name: name, crossfade: crossfade)
    }
  }

  package static let fileExtension: String = "trimline"
  package static let openTimelineExtension: String = "otio"

  package var sources: [Source]
  /// They may repeat and overlap. None stands for everything.
  package var ranges: [NamedSpan]
  /// From and to black and silence, at the ends of the result and on its clock.
  package var fadeIn: Time = .zero
  package var fadeOut: Time = .zero
  /// The EBU R 128 loudness that the sound is brought to, in LUFS.
  package var loudness: Double?
  package var music: Music?
  /// Whether exports draw the subtitles into the picture.
  package var burnsSubtitles: Bool = false
  /// Set if the subtitles are captions, made from the words that are spoken in what is kept.
  package var captions: SpeechOptions?

  package init(sources: [Source], ranges: [NamedSpan] = []) {
    self.sources = sources
    self.ranges = ranges
  }

  package var paths: [FilePath] { sources.map(\.path) }

  package var crops: [SourceID: PixelRect] {
    sources.indices.reduce(into: [:]) { $0[SourceID($1)] = sources[$1].crop }
  }

  /// Whether nothing has been done to the sources.
  package var isBlank: Bool {
    self == Edit(sources: sources.map { Source($0.path, duration: $0.duration, fingerprint: $0.fingerprint) })
  }

  /// Whether it has ranges or effects, which is what puts a file into a reel.
  package var isMarked: Bool { !ranges.isEmpty || !effects.isEmpty }

  /// Where each source lies on the joined clock.
  package var sourceSpans: [Range<Time>] {
    var end = Time.zero
    return sources.map { source in
      defer { end += source.duration }
      return end..<end + source.duration
    }
  }

  /// The ranges' frames, in playing order. `index` is that of the joined sources.
  package func keptRanges(in index: FrameIndex) -> [KeptRange] {
    ranges.isEmpty ? [KeptRange(index.everything)] : ranges.map { $0.range(in: index) }
  }

  package mutating func keep(_ kept: [KeptRange], in index: FrameIndex) {
    ranges = kept == [KeptRange(index.everything)] ? [] : kept.map { NamedSpan($0, in: index) }
  }

  /// Gives all sources one subtitle file, which is timed on the joined clock.
  package mutating func useSubtitles(_ path: FilePath?) {
    for (number, span) in sourceSpans.enumerated() {
      sources[number].subtitles = path.map { SubtitleReference($0, start: span.lowerBound) }
    }
  }

  /// Crops one source, and with it those that were cropped alike. `sizes` are the sources' pictures as they are shown.
  package mutating func setCrop(_ crop: PixelRect?, of source: SourceID, sizes: [PixelSize]) {
    let model = sizes[source.number]
    let old = sources[source.number].crop
    for (number, size) in sizes.enumerated() {
      let own = sources[number].crop
      // Either of the two may have been worked out from the other.
      guard own == old?.inPicture(size, fittedInto: model) || old == own?.inPicture(model, fittedInto: size) else {
        continue
      }
      sources[number].crop = crop?.inPicture(size, fittedInto: model)
    }
  }
}

/// What an edit was begun from, and is stored under.
package enum EditOrigin: Hashable, Sendable {
  case video(FilePath)
  /// Videos, or folders of them.
  case join([FilePath])
  /// A `NAME.trimline`.
  case savedEdit(FilePath)

  /// A video or a saved edit, by its name.
  package init(_ path: FilePath) { self = path.isSavedEdit ? .savedEdit(path) : .video(path) }

  package var paths: [FilePath] {
    switch self {
    case .video(let path), .savedEdit(let path): [path]
    case .join(let paths): paths
    }
  }
}

extension FilePath {
  package var isSavedEdit: Bool { !isURL && fileExtension == Edit.fileExtension }
}

extension PixelRect {
  /// This part of `frame`, in the pixels of a picture that is fitted into that frame between bars.
  package func inPicture(_ picture: PixelSize, fittedInto frame: PixelSize) -> PixelRect {
    guard picture != frame else { return self }
    let fitted = frame.fitting(aspect: picture.aspect)
    let inside = PixelRect(
      x: x - (frame.width - fitted.width) / 2, y: y - (frame.height - fitted.height) / 2, size: size)
    return RedactionBox(inside, in: fitted).area(in: picture)
  }
}
