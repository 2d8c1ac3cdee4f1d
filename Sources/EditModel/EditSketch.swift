import Support
import TimelineModel

/// A span as it is typed, before any file is open: `A..B` on the joined clock, or `N@A..B` on one source's.
package struct SpanSketch: Hashable, Sendable {
  package var source: SourceID?
  /// Nil means that end of the source, or of the join.
  package var start: Position?
  package var end: Position?
  package var name: String
  /// The option that named it, with its value, for messages. Nil for `--start`, `--end` and the rows of a list.
  package var option: String?

  package init(source: SourceID? = nil, start: Position? = nil, end: Position? = nil, name: String = "") {
    self.source = source
    self.start = start
    self.end = end
    self.name = name
  }

  fileprivate var prefix: String { option.map { "\($0): " } ?? "" }

  /// Throws if it names a file past the last.
  package func check(fileCount: Int) throws(UsageError) {
    guard let number = source?.number, number >= fileCount else { return }
    let count = fileCount == 1 ? "there is only one" : "there are \(fileCount), counted from 1"
    throw UsageError("\(option ?? "a span"): there is no file \(number + 1); \(count)")
  }
}

/// A span effect as it is typed.
package struct EffectSketch: Hashable, Sendable {
  package enum Kind: Hashable, Sendable {
    /// Measured on the picture of the source in which the span begins.
    case hide(PixelRect)
    case mark(Mark.Shape)
    case zoom(PixelRect)
    /// What the area shows on the span's first frame is hidden throughout.
    case follow(PixelRect)
    /// One that needs nothing of its source.
    case plain(SpanEffect.Kind)
  }

  package let kind: Kind
  package let span: SpanSketch

  package init(_ kind: Kind, during span: SpanSketch) {
    self.kind = kind
    self.span = span
  }
}

/// What the command line says of an edit. The window and the commands lay it over an edit in the same way.
package struct EditSketch: Equatable, Sendable {
  /// A typed part that cannot be what the user meant.
  package struct Mistake: Error {
    /// A `UsageError` or a `Failure`.
    package let error: any Error
    /// Whether something would stay in the result that was to be removed.
    package var leaks: Bool = false

    package var message: String { (error as? UsageError)?.message ?? "\(error)" }
  }

  /// In playing order. They take the place of the edit's own.
  package var ranges: [SpanSketch] = []
  /// They are added.
  package var effects: [EffectSketch] = []
  /// The rest takes the place of the edit's own, where it is typed. A loudness that is turned off is `.some(nil)`.
  package var fadeIn: Time?
  package var fadeOut: Time?
  package var crossfade: Time?
  package var loudness: Double??
  /// Music that is dropped is `.some(nil)`.
  package var music: FilePath??
  package var musicLevel: Double?
  package var musicStart: Time?
  /// The one for nil holds for all other sources.
  package var audioDelays: [SourceID?: Time] = [:]
  /// `apply` leaves this to whoever can listen to the sources.
  package var evensOut: Bool = false
  /// Measured on the picture of the source that sets the result's format.
  package var crop: PixelRect?
  /// It narrows the crop that there is.
  package var cropShape: CropShape?
  package var subtitles: FilePath?
  package var burnsSubtitles: Bool = false
  package var captions: SpeechOptions?
  /// The files that typed effects have been laid on, until the user edits them. No store has those effects.
  package var redacted: [Edit.Source] = []

  package init() {}

  /// An edit with just what is typed for every file of a queue, and not only for the first.
  package func applied(toQueued edit: Edit) -> Edit {
    var result = edit
    for number in edit.sources.indices { result.sources[number].crop = crop ?? edit.sources[number].crop }
    for source in redacted {
      for number in edit.sources.indices where edit.sources[number].path == source.path {
        result.addRedactions(of: source, toSource: number)
      }
    }
    result.burnsSubtitles = edit.burnsSubtitles || burnsSubtitles
    result.captions = captions ?? edit.captions
    return result
  }

  /// Applies all that it can. `join` and `pictures` are those of the edit's sources.
  package func apply(to edit: inout Edit, in join: Join, pictures: [SourcePicture]) -> [Mistake] {
    var mistakes: [Mistake] = []
    let kept = ranges.compactMap { range in
      do { return KeptRange(try join.selection(range, of: edit), name: range.name) } catch {
        mistakes.append(Mistake(error: error))
        return nil
      }
    }
    // With no range left, everything would be kept.
    if kept.isEmpty, !mistakes.isEmpty { mistakes[0].leaks = true }
    if !ranges.isEmpty { edit.keep(kept, in: join.index) }
    let keptFrames = edit.keptRanges(in: join.index).map(\.selection.frames)
    var shifts: [Time] = []
    do { shifts = try applyDelays(to: &edit) } catch { mistakes.append(Mistake(error: error)) }
    do { try applyMusic(to: &edit) } catch { mistakes.append(Mistake(error: error)) }
    var all = edit.effects
    let earlier = Set(all.spans)
    var pins: [(pin: Pin, source: SourceID)] = []
    for sketch in effects {
      do {
        let (effect, frames) = try sketch.placed(in: join, of: edit, pictures: pictures)
        if let pin = effect.kind.pin {
          pins.append((pin, join.part(ofFrame: frames.lowerBound).source))
          continue
        }
        // The same command line a second time finds its own effects among the stored ones.
        if !earlier.contains(effect) { all.spans.append(effect) }
        // Its times may have been taken from the file as it is, so it also covers where those words have gone.
        for (shift, place) in zip(shifts, edit.sourceSpans) where effect.kind == .silence && shift != .zero {
          let words = effect.span.clamped(to: place).moved(by: shift).clamped(to: place)
          if effect.span.overlaps(place), !words.isEmpty { all.silence(words) }
        }
        if effect.kind.redacts, !keptFrames.contains(where: frames.overlaps) {
          let option = sketch.span.option ?? "an effect"
          throw UsageError("\(option) lies outside what is kept; effects name the source's times, not the output's")
        }
      } catch {
        mistakes.append(Mistake(error: error, leaks: sketch.redacts))
      }
    }
    edit.effects = all
    for (pin, source) in pins { edit.follow(pin, on: source, during: .zero..<join.index.duration) }
    edit.fadeIn = fadeIn ?? edit.fadeIn
    edit.fadeOut = fadeOut ?? edit.fadeOut
    do { try applyCrossfade(to: &edit, in: join) } catch { mistakes.append(Mistake(error: error)) }
    edit.loudness = loudness ?? edit.loudness
    edit.burnsSubtitles = edit.burnsSubtitles || burnsSubtitles
    edit.captions = captions ?? edit.captions
    if let subtitles { edit.useSubtitles(subtitles) }
    if let crop {
      for number in edit.sources.indices { edit.sources[number].crop = nil }
      let main = Composition(edit, in: join).mainSource { pictures[$0.number].kind }
      edit.setCrop(crop, of: main, sizes: pictures.map(\.size))
    }
    if let cropShape {
      let main = Composition(edit, in: join).mainSource { pictures[$0.number].kind }
      let area = cropShape.narrowing(edit.sources[main.number].crop, of: pictures[main.number].size)
      edit.setCrop(area, of: main, sizes: pictures.map(\.size))
    }
    return mistakes
  }

  /// Returns how far each source's sound has moved.
  private func applyDelays(to edit: inout Edit) throws(UsageError) -> [Time] {
    for source in audioDelays.keys {
      var named = SpanSketch(source: source)
      named.option = "--audio-delay"
      try named.check(fileCount: edit.sources.count)
    }
    return edit.sources.map(\.audioDelay).enumerated().map { number, old in
      let delay = audioDelays[SourceID(number)] ?? audioDelays[nil] ?? old
      edit.setAudioDelay(delay, of: SourceID(number))
      return delay - old
    }
  }

  private func applyMusic(to edit: inout Edit) throws(UsageError) {
    if let music, music != edit.music?.path { edit.music = music.map { Music($0) } }
    guard musicLevel != nil || musicStart != nil else { return }
    guard let old = edit.music else {
      throw UsageError("--music-\(musicLevel != nil ? "level" : "start") needs music; name a file with --music")
    }
    edit.music = Music(old.path, start: musicStart ?? old.start, level: musicLevel ?? old.level)
  }

  /// Throws if it is too long for the ranges.
  package func applyCrossfade(to edit: inout Edit, in join: Join) throws(UsageError) {
    guard let crossfade else { return }
    if let longest = edit.longestCrossfades(in: join), crossfade > longest + .tolerance {
      throw UsageError(
        "--crossfade \(crossfade.seconds.shortText) is too long: the ranges have room for \(longest.clockText) at most")
    }
    edit.setCrossfades(crossfade, in: join)
  }
}

/// What typed areas need to know of a source.
package struct SourcePicture: Equatable, Sendable {
  /// Upright, with square pixels.
  package let size: PixelSize
  /// A hash that sources share if their pictures can be copied into one track.
  package let kind: Int

  package init(size: PixelSize, kind: Int) {
    self.size = size
    self.kind = kind
  }
}

extension EffectSketch {
  fileprivate var redacts: Bool {
    switch kind {
    case .hide, .follow: true
    case .mark, .zoom: false
    case .plain(let kind): kind.redacts
    }
  }

  fileprivate func placed(in join: Join, of edit: Edit, pictures: [SourcePicture]) throws
    -> (effect: SpanEffect, frames: Range<Int>)
  {
    let selection = try join.selection(span, of: edit)
    let part = join.part(ofFrame: selection.frames.lowerBound)
    let picture = pictures[part.source.number].size
    func failure(_ cause: String) -> Failure { Failure(edit.sources[part.source.number].path, span.prefix + cause) }
    func box(_ area: PixelRect, as noun: String = "box") throws -> RedactionBox {
      guard area.lies(in: picture) else {
        throw failure("the \(noun) reaches outside the picture, which is \(picture.text)")
      }
      return RedactionBox(area, in: picture)
    }
    let placed: SpanEffect.Kind =
      switch kind {
      case .plain(let kind): kind
      case .hide(let area): .hide(try box(area))
      case .zoom(let area): .zoom(try box(area, as: "area"))
      case .mark(let shape): .mark(Mark(shape, in: picture))
      case .follow(let area):
        .follow(Pin(try box(area), at: part.index.start(of: selection.frames.lowerBound - part.firstFrame)))
      }
    if let flaw = placed.mark?.flaw { throw failure(flaw) }
    return (SpanEffect(placed, during: selection.span), selection.frames)
  }
}

extension Join {
  /// The frames that a typed span names, on the joined clock. `edit` has the names for messages.
  package func selection(_ span: SpanSketch, of edit: Edit) throws -> Selection {
    try span.check(fileCount: parts.count)
    let own = span.source.map { self[$0].index } ?? index
    do {
      let selection = try own.selection(from: span.start, to: span.end)
      return span.source.map { joined(selection, of: $0) } ?? selection
    } catch {
      let option = span.prefix
      if let source = span.source {
        throw Failure(edit.sources[source.number].path, option + error.explanation(for: own))
      }
      let isPast = error == .startPastEndOfClip
      throw edit.failure(option + (isPast ? "the start is past the end; \(extentText)" : error.explanation(for: own)))
    }
  }
}
