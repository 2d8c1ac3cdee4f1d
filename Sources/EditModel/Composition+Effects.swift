import Support
import TimelineModel

/// An edit's effects on the clocks of its sources. They reach outside the ranges too, because what is hidden or
/// silenced there must not get into the result as a reference frame or as pre-roll.
package struct PlacedEffects: Equatable, Sendable {
  package struct Redaction: Hashable, Sendable {
    package let source: SourceID
    /// Every frame that is on screen during any part of the effect's span.
    package let frames: Range<Int>
    package let box: RedactionBox
  }

  package struct Silence: Hashable, Sendable {
    package let source: SourceID
    package let span: Range<Time>
  }

  package struct Gain: Hashable, Sendable {
    package let source: SourceID
    package let span: Range<Time>
    package let decibels: Double
  }

  package var redactions: [Redaction] = []
  package var followed: [Followed] = []
  package var pointings: [Pointing] = []
  package var silences: [Silence] = []
  package var gains: [Gain] = []
  /// Only those that are not zero.
  package var audioDelays: [SourceID: Time] = [:]
  /// Whether the subtitles are captions, which move with the sound.
  package var hasCaptions: Bool = false
  package var crops: [SourceID: PixelRect] = [:]
  package var fadeIn: Time = .zero
  package var fadeOut: Time = .zero
  /// In LUFS.
  package var loudness: Double?
  package var music: Music?
  /// In an excerpt: where the whole result, under which the music lies, is on the excerpt's clock.
  package var wholeSpan: Range<Time>?

  package init() {}

  /// `sources` are those of the join, and have the trails.
  package init(_ effects: EditEffects, sources: [Edit.Source] = [], in join: Join) {
    for effect in effects.spans {
      guard let selection = join.index.selection(during: effect.span) else { continue }
      for piece in join.pieces(of: selection) {
        switch effect.kind {
        case .hide(let box):
          redactions.append(Redaction(source: piece.source, frames: piece.selection.frames, box: box))
        case .follow(let key):
          followed.append(
            Followed(effect, key: key, frames: piece.selection.frames, of: join[piece.source], among: sources))
        case .mark, .zoom:
          let part = join[piece.source]
          pointings.append(
            Pointing(
              source: piece.source, frames: piece.selection.frames,
              effect: effect.lasting(effect.span.moved(by: .zero - part.start)), index: part.index))
        case .silence: silences.append(Silence(source: piece.source, span: piece.selection.span))
        case .gain(let decibels):
          gains.append(Gain(source: piece.source, span: piece.selection.span, decibels: decibels))
        case .speed: break
        }
      }
    }
    fadeIn = effects.fadeIn
    fadeOut = effects.fadeOut
    loudness = effects.loudness
    music = effects.music
    audioDelays = sources.audioDelays
  }

  /// For subtitles that no delay moves. They may be in step with the picture or with the file's own sound, so each
  /// silence also counts where the file has its words.
  package var silencesOfSubtitles: [Silence] {
    silences
      + silences.compactMap { silence in
        audioDelays[silence.source].map { Silence(source: silence.source, span: silence.span.moved(by: .zero - $0)) }
      }
  }

  /// Those that the frames of these sources have wherever they play.
  package func onFrames(of sources: Set<SourceID>) -> PlacedEffects {
    var effects = PlacedEffects()
    effects.redactions = redactions.filter { sources.contains($0.source) }
    effects.followed = followed.filter { sources.contains($0.source) }
    effects.pointings = pointings.filter { sources.contains($0.source) }
    effects.crops = crops
    return effects
  }

  package var hasBoxes: Bool { !redactions.isEmpty || !followed.isEmpty }

  /// Whether any frame is painted on or zoomed.
  package var paintsFrames: Bool { hasBoxes || !pointings.isEmpty }

  /// The frames of a source that have a box, in no order. They may overlap.
  package func hiddenFrames(of source: SourceID) -> [Range<Int>] {
    redactions.filter { $0.source == source }.map(\.frames)
      + followed.filter { $0.source == source }.flatMap(\.coveredFrames)
  }

  /// Nothing may be written of frames that could show a secret which has yet to be found.
  package func checkSearches(writing path: FilePath) throws(Failure) {
    if followed.contains(where: \.awaitsSearch) { throw Failure(path, "what a box follows has not been searched for") }
  }
}

extension Composition {
  /// `join` must have the durations of the edit's sources.
  package init(_ edit: Edit, in join: Join) {
    self.init(
      edit.keptRanges(in: join.index), effects: edit.effects, sources: edit.sources, hasCaptions: edit.captions != nil,
      in: join)
  }

  /// `ranges` are on the joined clock, in playing order. They are divided at boundaries, at changes of speed
  /// and where a crossfade begins. `sources` have the crops and the trails.
  package init(
    _ ranges: [KeptRange], effects: EditEffects = EditEffects(), sources: [Edit.Source] = [], hasCaptions: Bool = false,
    in join: Join
  ) {
    let segments = Segmenter(effects.spans, in: join).segments(of: ranges)
    var placed = PlacedEffects(effects, sources: sources, in: join)
    placed.hasCaptions = hasCaptions
    for (number, source) in sources.enumerated() { placed.crops[SourceID(number)] = source.crop }
    self.init(segments, effects: placed)
  }

  /// The source that sets the result's format: the first of the kind that plays longest.
  package func mainSource<Kind: Hashable>(kind: (SourceID) -> Kind) -> SourceID {
    let lengths = Dictionary(keptStretches.map { (kind($0.source), $0.resultSpan.length) }, uniquingKeysWith: +)
    return sources.max { lengths[kind($0), default: .zero] < lengths[kind($1), default: .zero] } ?? .first
  }

  /// What the fades leave of light and sound at a time of the result: 0 is black and silent, 1 is untouched.
  package func level(at time: Time) -> Double {
    let rising = effects.fadeIn > .zero ? time / effects.fadeIn : 1
    let falling = effects.fadeOut > .zero ? (length - time) / effects.fadeOut : 1
    return min(rising, falling).clamped(to: 0...1)
  }

  /// The level of the frame that is on screen for `span` of the result. The first and the last frame are black, and
  /// a frame that only touches a fade is untouched.
  package func level(during span: Range<Time>) -> Double {
    let rising = span.lowerBound + .tolerance < effects.fadeIn ? level(at: span.lowerBound) : 1
    let falling = span.upperBound - .tolerance > length - effects.fadeOut ? level(at: span.upperBound) : 1
    return min(rising, falling)
  }

  /// Where the result is silenced, in no order. They may overlap.
  package var silencedSpans: [Range<Time>] {
    effects.silences.flatMap { silence in
      stretches.filter { $0.source == silence.source && $0.sourceSpan.overlaps(silence.span) }.map { stretch in
        let inside = silence.span.clamped(to: stretch.sourceSpan)
        return stretch.resultTime(of: inside.lowerBound)..<stretch.resultTime(of: inside.upperBound)
      }
    }
  }

  package var hasFades: Bool { effects.fadeIn > .zero || effects.fadeOut > .zero }
  package var isRetimed: Bool { segments.contains { $0.retiming != nil } }
  package var hasPictureEffects: Bool { hasFades || !crossfades.isEmpty || isRetimed || effects.paintsFrames }
}

extension FrameIndex {
  /// The frames that are on screen during a span. Nil if it lies outside the clip.
  package func selection(during span: Range<Time>) -> Selection? {
    guard span.overlaps(.zero..<duration) else { return nil }
    return selection(start: span.lowerBound, end: span.upperBound)
  }
}
