import Support
import TimelineModel

/// What one source has of a box that follows what it hides.
package struct Trail: Equatable, Sendable {
  /// The user's boxes on this source, in order of time: the first one, and corrections.
  package var pins: [Pin] = []
  /// Whether the source was joined to the edit later. It is searched, but never gets the box as a fixed one.
  package var isGuest: Bool = false
  package var path: FoundPath?
  /// The first frames of those of the path's doubts that the user has looked at.
  package var reviewed: Set<Int> = []

  package init() {}
}

/// All that decides where a following box is found in one source. Equal searches give the same path.
package struct FollowSearch: Hashable, Sendable {
  package struct File: Hashable, Sendable {
    package let path: FilePath
    package let fingerprint: String?
  }

  package struct Example: Hashable, Sendable {
    package let file: File
    package let pin: Pin
  }

  /// Names the box.
  package let key: Pin
  package let file: File
  /// The user's boxes on all sources.
  package let examples: [Example]
}

/// A following box is named by its first pin. Each source keeps its own trail of it, so that joining and parting lose
/// nothing that has been found.
extension Edit {
  /// Adds a box that is drawn on a source, and is to be followed during a span of the joined clock.
  package mutating func follow(_ pin: Pin, on source: SourceID, during span: Range<Time>) {
    let effect = SpanEffect(.follow(pin), during: span)
    if !effects.spans.contains(effect) { effects.spans.append(effect) }
    if sources[source.number].trails[pin]?.pins.isEmpty != false { setPin(pin, of: pin, on: source) }
  }

  /// Puts a box right on one frame, from which it then goes on. `old` is what covered that frame for it.
  package mutating func correct(
    _ id: SpanEffect.ID, from old: RedactionBox, to pin: Pin, onFrame frame: Int, of source: SourceID
  ) {
    guard let key = effects[id]?.kind.pin else { return }
    var trail = sources[source.number].trails[key] ?? Trail()
    guard examples(of: key).count > 1 || trail.pins.map(\.time) != [pin.time] else {
      // Nothing that the only pin has found holds for another.
      effects[id]?.kind = .follow(pin)
      return setPin(pin, of: pin, on: source)
    }
    trail.path = trail.path?.removing(old, on: frame)
    sources[source.number].trails[key] = trail
    setPin(pin, of: key, on: source)
  }

  /// What must be searched before it can be exported. `join` is that of its sources.
  package func pendingSearches(in join: Join) -> [FollowSearch] {
    var seen: Set<FollowSearch> = []
    return zip(sources, join.parts).flatMap { source, part in
      source.effects.compactMap(\.kind.pin).filter { !source.hasPath(of: $0, in: part.index) }.map {
        FollowSearch(key: $0, file: source.file, examples: examples(of: $0))
      }
    }.filter { seen.insert($0).inserted }
  }

  /// Takes what a search has found, unless the box has been changed since.
  package mutating func adopt(_ path: FoundPath, of search: FollowSearch) {
    guard examples(of: search.key) == search.examples else { return }
    for (number, source) in sources.enumerated()
    where source.file == search.file && source.effects.contains(where: { $0.kind.pin == search.key }) {
      var trail = source.trails[search.key] ?? Trail()
      // What was found before a correction is better than the beginnings of the next search.
      guard path.isComplete || trail.path?.isOutdated != true else { continue }
      trail.path = path
      trail.path?.fingerprint = source.fingerprint
      trail.reviewed.formIntersection(path.doubts.map(\.lowerBound))
      sources[number].trails[search.key] = trail
    }
  }

  /// A box that follows its secret through all of one edit does so through all that this is joined to.
  mutating func extendFollowing(from parts: [Edit]) {
    var all = effects
    let whole = Time.zero..<(sourceSpans.last?.upperBound ?? .zero)
    var seen: Set<Pin> = []
    let keys = parts.flatMap { part in
      part.effects.spans.filter { $0.span == .zero..<(part.sourceSpans.last?.upperBound ?? .zero) }
    }.compactMap(\.kind.pin)
    for key in keys where seen.insert(key).inserted {
      guard let first = all.spans.first(where: { $0.kind.pin == key }) else { continue }
      for number in sources.indices where !sources[number].effects.contains(where: { $0.kind.pin == key }) {
        sources[number].trails[key, default: Trail()].isGuest = true
      }
      all.spans.removeAll { $0.kind.pin == key && $0.id != first.id }
      all[first.id] = first.lasting(whole)
    }
    effects = all
    for key in Set(all.spans.compactMap(\.kind.pin)) where examples(of: key).isEmpty {
      guard let number = sources.firstIndex(where: { $0.trails[key]?.path?.sample != nil }) else { continue }
      let sample = sources[number].trails[key]?.path?.sample
      sources[number].trails[key]?.pins = [sample].compactMap(\.self)
    }
  }

  private func examples(of key: Pin) -> [FollowSearch.Example] {
    var seen: Set<FollowSearch.Example> = []
    return sources.flatMap { source in
      (source.trails[key]?.pins ?? []).map { FollowSearch.Example(file: source.file, pin: $0) }
    }.filter { seen.insert($0).inserted }
  }

  private mutating func setPin(_ pin: Pin, of key: Pin, on source: SourceID) {
    let others = sources[source.number].trails[key]?.pins.filter { $0.time != pin.time } ?? []
    sources[source.number].trails[key, default: Trail()].pins = (others + [pin]).sorted { $0.time < $1.time }
    for number in sources.indices { sources[number].trails[key]?.path?.outdate() }
  }
}

extension Edit.Source {
  fileprivate var file: FollowSearch.File { FollowSearch.File(path: path, fingerprint: fingerprint) }

  /// Whether all of it has been searched, as it is now.
  func hasPath(of key: Pin, in index: FrameIndex) -> Bool {
    guard let path = trails[key]?.path, path.isComplete, path.frameCount == index.frameCount else { return false }
    return path.fingerprint == nil || fingerprint == nil || path.fingerprint == fingerprint
  }
}

extension PlacedEffects {
  /// A following box on one source.
  package struct Followed: Equatable, Sendable {
    package let id: SpanEffect.ID
    package let key: Pin
    package let source: SourceID
    /// Those of the effect's span. Nothing is covered outside them.
    package let frames: Range<Int>
    /// The user's boxes, each on its one frame.
    package let pins: [Redaction]
    package let trail: Trail
    package let awaitsSearch: Bool
    /// What has not been seen to move stays covered as by a fixed box.
    package let fixed: [Redaction]

    init(_ effect: SpanEffect, key: Pin, frames: Range<Int>, of part: Join.Part, among sources: [Edit.Source]) {
      let own = sources.dropFirst(part.source.number).first
      let trail = own?.trails[key] ?? Trail()
      let starts = trail.pins.map { part.index.frame(at: $0.time) }
      id = effect.id
      self.key = key
      source = part.source
      self.frames = frames
      self.trail = trail
      awaitsSearch = own?.hasPath(of: key, in: part.index) != true
      pins = zip(starts, trail.pins).map { Redaction(source: part.source, frames: $0..<$0 + 1, box: $1.box) }
      // Where the user drew it, it may be a field that stays, whatever other files do with its content.
      let witnesses = trail.pins.isEmpty ? sources.compactMap { $0.trails[key] } : [trail]
      guard !trail.isGuest, !witnesses.contains(where: { $0.path?.hasMoved == true }) else {
        fixed = []
        return
      }
      let edges = [0] + starts.dropFirst() + [part.index.frameCount]
      fixed = (trail.pins.isEmpty ? [key] : trail.pins).enumerated().map { number, pin in
        Redaction(source: part.source, frames: (edges[number]..<edges[number + 1]).clamped(to: frames), box: pin.box)
      }
    }

    package var coveredFrames: [Range<Int>] {
      ((pins + fixed).map(\.frames) + (trail.path?.coveredFrames ?? [])).map { $0.clamped(to: frames) }
        .filter { !$0.isEmpty }
    }

    /// The box as it was first drawn, for each run of frames that it covers.
    package var outlines: [Redaction] {
      let runs = coveredFrames.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: [Range<Int>]()) {
        $0.extend(by: $1, across: 0)
      }
      return runs.map { Redaction(source: source, frames: $0, box: key.box) }
    }

    /// The frames on which the search was unsure, and whether the user has looked at them.
    package var doubts: [(frames: Range<Int>, isReviewed: Bool)] {
      (trail.path?.doubts ?? []).filter(frames.overlaps).map { ($0, trail.reviewed.contains($0.lowerBound)) }
    }

    /// The user's own come first.
    package func boxes(on frame: Int) -> [RedactionBox] {
      guard frames.contains(frame) else { return [] }
      let own = (pins + fixed).filter { $0.frames.contains(frame) }.map(\.box)
      var seen: Set<RedactionBox> = []
      return (own + (trail.path?.boxes(on: frame) ?? [])).filter { seen.insert($0).inserted }
    }
  }
}

extension Composition {
  /// The frames that play, on which a search was unsure, and that the user has not looked at.
  package var unreviewedDoubts: [(source: SourceID, frames: Range<Int>)] {
    effects.followed.flatMap { followed in
      followed.doubts.filter { doubt in
        !doubt.isReviewed && stretches.contains { $0.source == followed.source && $0.frames.overlaps(doubt.frames) }
      }.map { (followed.source, $0.frames) }
    }.sorted { ($0.0, $0.1.lowerBound) < ($1.0, $1.1.lowerBound) }
  }
}
