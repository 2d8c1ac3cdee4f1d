import EditModel
import Support
import TimelineModel

/// An edit as OpenTimelineIO, for other editing programs: one video track, one audio track if there is sound, and one
/// more for music.
package struct OpenTimeline {
  package struct Source {
    /// From the root.
    package let path: FilePath
    package let index: FrameIndex
    let clock: TimecodeClock
    let hasAudio: Bool
    /// Whether counting at the stated rate would miss a frame's time by more than half a frame.
    let isUneven: Bool

    package init(_ path: FilePath, index: FrameIndex, clock: TimecodeClock, hasAudio: Bool) {
      self.path = path
      self.index = index
      self.hasAudio = hasAudio
      isUneven = (0..<index.frameCount).contains { abs(index.start(of: $0).seconds * clock.rate - Double($0)) > 0.5 }
      self.clock = isUneven ? clock.standardized : clock
    }
  }

  private let name: String
  private let composition: Composition
  /// By their numbers.
  private let sources: [Source]
  private let markers: [SourceID: [Marker]]
  private let music: MusicOutline?

  /// Only those of `markers` that lie in what is kept are written. `music` is of the composition's.
  package init(
    named name: String, _ composition: Composition, sources: [Source], markers: [SourceID: [Marker]] = [:],
    music: MusicOutline? = nil
  ) {
    self.music = music
    self.markers = markers
    self.name = name
    self.composition = composition
    self.sources = sources
  }

  package var bytes: [UInt8] {
    let clips = clips
    let rate = clips.max { $0.segment.selection.length < $1.segment.selection.length }?.source.clock.rate ?? 30
    var tracks = [track("Video", lay(clips, pieces: pictures).children)]
    if clips.contains(where: \.source.hasAudio) { tracks.append(track("Audio", lay(clips, pieces: sounds).children)) }
    if let laps = musicClips(at: rate) { tracks.append(track("Audio", named: "Music", laps)) }
    let stack = JSONValue.item("Stack.1", named: "tracks", markers: guides(on: clips, at: rate)).adding(
      .object(["children": .list(tracks)]))
    return JSONValue.named("Timeline.1", name)
      .adding(.object(["global_start_time": .time(0, at: rate), "tracks": stack])).fileBytes
  }

  /// What the file cannot carry.
  package var notices: [String] {
    let effects = composition.effects
    let hides = redactions.contains { redaction in
      composition.segments.contains { $0.source == redaction.source && $0.selection.frames.overlaps(redaction.frames) }
    }
    let uneven = composition.sources.map { sources[$0.number] }.filter(\.isUneven)
    let clips = clips
    let losesCrossfades =
      lay(clips, pieces: pictures).losesCrossfades
      || (clips.contains(where: \.source.hasAudio) && lay(clips, pieces: sounds).losesCrossfades)
    let notices: [String?] = [
      hides
        ? "OpenTimelineIO cannot carry hidden boxes: what they cover will be VISIBLE. A red marker shows where each was"
        : nil,
      effects.pointings.isEmpty
        ? nil : "arrows, outlines, labels and zoom are left out, as OpenTimelineIO cannot carry them",
      composition.hasFades ? "the fades are left out, as OpenTimelineIO cannot carry them" : nil,
      effects.loudness.map { "the loudness of \($0.shortText) LUFS is left out, as OpenTimelineIO cannot carry it" },
      effects.gains.isEmpty ? nil : "the gains are left out, as OpenTimelineIO cannot carry them",
      music.map { _ in "the music is at its file's own level, and neither steps back for speech nor fades out" },
      losesCrossfades ? "a crossfade over a silence, a change of speed or a whole clip becomes a cut" : nil,
      composition.isRetimed ? "changes of speed are written as time warps, which some programs ignore" : nil,
      uneven.first.map {
        let more = uneven.count > 1 ? " (and \(counted(uneven.count - 1, "other file")))" : ""
        return "\($0.path.name)\(more): its frames are unevenly spaced, so edges are rounded to "
          + "\(rateText($0.clock.rate)) a second"
      },
    ]
    return notices.compactMap(\.self)
  }

  private var clips: [TimelineClip] { composition.segments.map { TimelineClip($0, of: sources[$0.source.number]) } }

  private func pictures(of clip: TimelineClip) -> [TimelineClip.Piece] { [clip.picture] }

  private func sounds(of clip: TimelineClip) -> [TimelineClip.Piece] {
    let source = clip.segment.source
    return clip.audio(
      silences: composition.effects.silences.filter { $0.source == source },
      delay: composition.effects.audioDelays[source] ?? .zero)
  }

  /// The clips of a track. A tail is no item there: a transition plays the item before it on beyond its end. So it is
  /// written only where that is just what the tail holds, and never what is silenced or cut away.
  private func lay(_ clips: [TimelineClip], pieces: (TimelineClip) -> [TimelineClip.Piece])
    -> (children: [JSONValue], losesCrossfades: Bool)
  {
    var (children, losesCrossfades) = ([JSONValue](), false)
    for (number, clip) in clips.enumerated() {
      guard clip.segment.isTail else {
        children += pieces(clip).map(\.item)
        continue
      }
      let own = pieces(clip)
      let last = number > 0 && clip.continues(clips[number - 1]) ? pieces(clips[number - 1]).last : nil
      let next = clips.dropFirst(number + 1).first.flatMap { $0.segment.isTail ? nil : pieces($0).first }
      guard let last, let next, own.count == 1, own[0].isGap == last.isGap, next.seconds + 1e-6 >= own[0].seconds else {
        losesCrossfades = true
        continue
      }
      if !last.isGap || !next.isGap { children.append(.dissolve(length: clip.length, at: clip.source.clock.rate)) }
    }
    return (children, losesCrossfades)
  }

  /// One for each time that it plays.
  private func musicClips(at rate: Double) -> [JSONValue]? {
    guard let outline = music, let music = composition.effects.music else { return nil }
    func frames(_ time: Time) -> Int { Int((time.seconds * rate).rounded()) }
    let whole = JSONValue.range(from: 0, length: Int((outline.duration.seconds * rate).rounded(.up)), at: rate)
    var end = Time.zero
    return outline.laps(of: music, filling: composition.length).compactMap { lap in
      let length = frames(end + lap.length) - frames(end)
      end += lap.length
      let range = JSONValue.range(from: Double(frames(lap.lowerBound)), length: length, at: rate)
      return length > 0 ? .clip(named: music.path.name.text, of: music.path, range: range, within: whole) : nil
    }
  }

  /// A box that follows counts wherever it covers something, as it was first drawn.
  private var redactions: [PlacedEffects.Redaction] {
    composition.effects.redactions + composition.effects.followed.flatMap(\.outlines)
  }

  /// One for each box and each marker on each clip. They lie on the stack, on the timeline's clock, where editors show
  /// them as guides.
  private func guides(on clips: [TimelineClip], at rate: Double) -> [JSONValue] {
    let redactions = Dictionary(grouping: redactions, by: \.source)
    var guides: [JSONValue] = []
    // A tail begins where the next range does.
    var (end, overlap) = (0.0, 0.0)
    for clip in clips {
      let start = end + (clip.segment.isTail ? overlap : 0)
      func frame(at position: Int) -> Int {
        Int(((start + Double(position) / clip.source.clock.rate) * rate).rounded())
      }
      for redaction in redactions[clip.segment.source] ?? [] {
        guard let positions = clip.positions(ofFrames: redaction.frames) else { continue }
        let first = frame(at: positions.lowerBound)
        let range = JSONValue.range(
          from: Double(first), length: max(1, frame(at: positions.upperBound) - first), at: rate)
        let words = "Hide \(redaction.box.area) of \(redaction.box.picture.text)"
        guides.append(.marker(words, colour: "RED", range: range))
      }
      for marker in markers[clip.segment.source, default: []].during(clip.segment.span) {
        let range = JSONValue.range(from: Double(frame(at: clip.position(at: marker.time))), length: 0, at: rate)
        guides.append(.marker(marker.name, colour: "YELLOW", range: range))
      }
      let seconds = Double(clip.length) / clip.source.clock.rate
      (end, overlap) = clip.segment.isTail ? (end, overlap + seconds) : (end + seconds, 0)
    }
    return guides
  }

  private func track(_ kind: String, named name: String? = nil, _ children: [JSONValue]) -> JSONValue {
    JSONValue.item("Track.1", named: name ?? kind).adding(.object(["kind": .text(kind), "children": .list(children)]))
  }
}

/// A segment in whole frames of its source's rate.
private struct TimelineClip {
  /// An item of a track.
  struct Piece {
    let item: JSONValue
    let seconds: Double
    let isGap: Bool
  }

  let segment: Segment
  let source: OpenTimeline.Source
  /// Counted from the source's first.
  private let frames: Range<Int>
  private let speed: Double
  /// On the timeline. A time warp does not change an item's length there, so it is the length after the warp.
  let length: Int

  init(_ segment: Segment, of source: OpenTimeline.Source) {
    self.segment = segment
    self.source = source
    frames = source.clock.frames(during: segment.span)
    speed = segment.retiming?.speed ?? 1
    length = max(1, Int((Double(frames.count) / speed).rounded()))
  }

  var picture: Piece { clip(0..<length) }

  /// Whether it is what follows another in their source, and both play at its own speed.
  func continues(_ other: TimelineClip) -> Bool {
    !other.segment.isTail && segment.continuesRange && segment.source == other.segment.source && speed == 1
      && other.speed == 1
  }

  /// Where these frames of the source's index lie in it. Nil if it shows none of them.
  func positions(ofFrames shown: Range<Int>) -> Range<Int>? {
    guard shown.overlaps(segment.selection.frames) else { return nil }
    let own = source.clock.frames(during: source.index.selection(of: shown).span)
    return position(of: own.lowerBound, rounded: .down)..<position(of: own.upperBound, rounded: .up)
  }

  /// Where the frame at a time of the source lies in it.
  func position(at time: Time) -> Int {
    min(length - 1, position(of: source.clock.frames(during: time..<source.index.duration).lowerBound, rounded: .down))
  }

  /// The clip, with a gap for each silence and for what a delay leaves empty.
  func audio(silences: [PlacedEffects.Silence], delay: Time) -> [Piece] {
    guard source.hasAudio else { return [gap(length)] }
    let whole = Time.zero..<source.index.duration
    let quiet = (silences.map(\.span) + [whole.moved(by: delay)].gaps(in: whole)).filter(segment.span.overlaps)
      .map(source.clock.frames(during:))
    func clip(_ positions: Range<Int>) -> Piece { self.clip(positions, delay: delay) }
    var items: [Piece] = []
    var done = 0
    for silence in quiet.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      let start = max(done, position(of: silence.lowerBound, rounded: .down))
      let end = position(of: silence.upperBound, rounded: .up)
      guard start < end else { continue }
      items += (done < start ? [clip(done..<start)] : []) + [gap(end - start)]
      done = end
    }
    return items + (done < length ? [clip(done..<length)] : [])
  }

  private func position(of frame: Int, rounded rule: FloatingPointRoundingRule) -> Int {
    Int((Double(frame - frames.lowerBound) / speed).rounded(rule)).clamped(to: 0...length)
  }

  private func clip(_ positions: Range<Int>, delay: Time = .zero) -> Piece {
    let (rate, first) = (source.clock.rate, source.clock.firstFrame)
    let whole = source.clock.frames(during: .zero..<source.index.duration)
    let warp = JSONValue.named("LinearTimeWarp.1", "")
      .adding(.object(["effect_name": .text("LinearTimeWarp"), "time_scalar": .number(speed)]))
    let start = Double(frames.lowerBound) + (Double(positions.lowerBound) * speed).rounded() - delay.seconds * rate
    let item = JSONValue.clip(
      named: segment.name.isEmpty ? source.path.name.text : segment.name, of: source.path,
      range: .range(from: Double(first) + max(0, start), length: positions.count, at: rate),
      within: .range(from: Double(first), length: whole.count, at: rate), effects: speed == 1 ? [] : [warp])
    return Piece(item: item, seconds: Double(positions.count) / rate, isGap: false)
  }

  private func gap(_ length: Int) -> Piece {
    let item = JSONValue.item("Gap.1", named: "", range: .range(from: 0, length: length, at: source.clock.rate))
    return Piece(item: item, seconds: Double(length) / source.clock.rate, isGap: true)
  }
}

/// The objects of OpenTimelineIO's schemas.
extension JSONValue {
  fileprivate static func named(_ schema: String, _ name: String) -> JSONValue {
    .object(["OTIO_SCHEMA": .text(schema), "name": .text(name), "metadata": .object([:])])
  }

  fileprivate static func item(
    _ schema: String, named name: String, range: JSONValue = .null, effects: [JSONValue] = [], markers: [JSONValue] = []
  ) -> JSONValue {
    named(schema, name).adding(.object(["source_range": range, "effects": .list(effects), "markers": .list(markers)]))
  }

  fileprivate static func clip(
    named name: String, of path: FilePath, range: JSONValue, within whole: JSONValue, effects: [JSONValue] = []
  ) -> JSONValue {
    let reference = named("ExternalReference.1", path.name.text)
      .adding(.object(["target_url": .text(path.uri), "available_range": whole]))
    return item("Clip.1", named: name, range: range, effects: effects).adding(.object(["media_reference": reference]))
  }

  /// It begins with the item after it.
  fileprivate static func dissolve(length: Int, at rate: Double) -> JSONValue {
    named("Transition.1", "Crossfade").adding(
      .object([
        "transition_type": .text("SMPTE_Dissolve"), "in_offset": time(0, at: rate),
        "out_offset": time(Double(length), at: rate),
      ]))
  }

  fileprivate static func marker(_ words: String, colour: String, range: JSONValue) -> JSONValue {
    named("Marker.2", words).adding(.object(["color": .text(colour), "comment": .text(words), "marked_range": range]))
  }

  fileprivate static func time(_ frame: Double, at rate: Double) -> JSONValue {
    .object(["OTIO_SCHEMA": .text("RationalTime.1"), "rate": .number(rate), "value": .number(frame)])
  }

  fileprivate static func range(from frame: Double, length: Int, at rate: Double) -> JSONValue {
    .object([
      "OTIO_SCHEMA": .text("TimeRange.1"), "start_time": time(frame, at: rate),
      "duration": time(Double(length), at: rate),
    ])
  }
}
