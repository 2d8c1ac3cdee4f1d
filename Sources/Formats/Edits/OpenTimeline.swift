import EditModel
import Support
import TimelineModel

/// An edit as OpenTimelineIO, for other editing programs: one video track, and one audio track if there is sound.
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

  /// Only those of `markers` that lie in what is kept are written.
  package init(named name: String, _ composition: Composition, sources: [Source], markers: [SourceID: [Marker]] = [:]) {
    self.markers = markers
    self.name = name
    self.composition = composition
    self.sources = sources
  }

  package var bytes: [UInt8] {
    let clips = composition.segments.map { TimelineClip($0, of: sources[$0.source.number]) }
    let silences = Dictionary(grouping: composition.effects.silences, by: \.source)
    var tracks = [track("Video", clips.map(\.picture))]
    if clips.contains(where: \.source.hasAudio) {
      tracks.append(track("Audio", clips.flatMap { $0.audio(silences: silences[$0.segment.source] ?? []) }))
    }
    let rate = clips.max { $0.segment.selection.length < $1.segment.selection.length }?.source.clock.rate ?? 30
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
    let notices = [
      hides
        ? "OpenTimelineIO cannot carry hidden boxes: what they cover will be VISIBLE. A red marker shows where each was"
        : nil,
      effects.pointings.isEmpty
        ? nil : "arrows, outlines, labels and zoom are left out, as OpenTimelineIO cannot carry them",
      composition.hasFades ? "the fades are left out, as OpenTimelineIO cannot carry them" : nil,
      effects.loudness.map { "the loudness of \($0.shortText) LUFS is left out, as OpenTimelineIO cannot carry it" },
      composition.isRetimed ? "changes of speed are written as time warps, which some programs ignore" : nil,
      uneven.first.map {
        let more = uneven.count > 1 ? " (and \(counted(uneven.count - 1, "other file")))" : ""
        return "\($0.path.name)\(more): its frames are unevenly spaced, so edges are rounded to "
          + "\(rateText($0.clock.rate)) a second"
      },
    ]
    return notices.compactMap(\.self)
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
    var start = 0.0
    for clip in clips {
      func frame(at position: Int) -> Int {
        Int(((start + Double(position) / clip.source.clock.rate) * rate).rounded())
      }
      for redaction in redactions[clip.segment.source] ?? [] {
        guard let positions = clip.positions(ofFrames: redaction.frames) else { continue }
        let first = frame(at: positions.lowerBound)
        let range = JSONValue.range(from: first, length: max(1, frame(at: positions.upperBound) - first), at: rate)
        let words = "Hide \(redaction.box.area) of \(redaction.box.picture.text)"
        guides.append(.marker(words, colour: "RED", range: range))
      }
      for marker in markers[clip.segment.source, default: []].during(clip.segment.span) {
        let range = JSONValue.range(from: frame(at: clip.position(at: marker.time)), length: 0, at: rate)
        guides.append(.marker(marker.name, colour: "YELLOW", range: range))
      }
      start += Double(clip.length) / clip.source.clock.rate
    }
    return guides
  }

  private func track(_ kind: String, _ children: [JSONValue]) -> JSONValue {
    JSONValue.item("Track.1", named: kind).adding(.object(["kind": .text(kind), "children": .list(children)]))
  }
}

/// A segment in whole frames of its source's rate.
private struct TimelineClip {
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

  var picture: JSONValue { clip(0..<length) }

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

  /// The clip, with a gap for each silence.
  func audio(silences: [PlacedEffects.Silence]) -> [JSONValue] {
    guard source.hasAudio else { return [gap(length)] }
    let quiet = silences.filter { $0.span.overlaps(segment.span) }.map { source.clock.frames(during: $0.span) }
    var items: [JSONValue] = []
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

  private func clip(_ positions: Range<Int>) -> JSONValue {
    let whole = source.clock.frames(during: .zero..<source.index.duration)
    let reference = JSONValue.named("ExternalReference.1", source.path.name.text).adding(
      .object(["target_url": .text(source.path.uri), "available_range": range(from: 0, length: whole.count)]))
    let warp = JSONValue.named("LinearTimeWarp.1", "")
      .adding(.object(["effect_name": .text("LinearTimeWarp"), "time_scalar": .number(speed)]))
    let start = frames.lowerBound + Int((Double(positions.lowerBound) * speed).rounded())
    return JSONValue.item(
      "Clip.1", named: segment.name.isEmpty ? source.path.name.text : segment.name,
      range: range(from: start, length: positions.count), effects: speed == 1 ? [] : [warp]
    ).adding(.object(["media_reference": reference]))
  }

  private func gap(_ length: Int) -> JSONValue {
    .item("Gap.1", named: "", range: .range(from: 0, length: length, at: source.clock.rate))
  }

  private func range(from frame: Int, length: Int) -> JSONValue {
    .range(from: source.clock.firstFrame + frame, length: length, at: source.clock.rate)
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

  fileprivate static func marker(_ words: String, colour: String, range: JSONValue) -> JSONValue {
    named("Marker.2", words).adding(.object(["color": .text(colour), "comment": .text(words), "marked_range": range]))
  }

  fileprivate static func time(_ frame: Int, at rate: Double) -> JSONValue {
    .object(["OTIO_SCHEMA": .text("RationalTime.1"), "rate": .number(rate), "value": .number(Double(frame))])
  }

  fileprivate static func range(from frame: Int, length: Int, at rate: Double) -> JSONValue {
    .object([
      "OTIO_SCHEMA": .text("TimeRange.1"), "start_time": time(frame, at: rate), "duration": time(length, at: rate),
    ])
  }
}
