import EditModel
import Support
import TimelineModel

/// What to look for in one source.
package struct Quarry {
  /// A box of the user's on a frame of this source. It has no pattern if it is too plain to recognise.
  package typealias Pin = (frame: Int, area: PixelRect, pattern: Pattern?)

  let patterns: [Pattern]
  let pins: [Pin]
  /// Where the box was first drawn.
  let home: PixelRect

  package init(patterns: [Pattern], pins: [Pin], home: PixelRect) {
    self.patterns = patterns
    self.pins = pins
    self.home = home
  }

  /// Whether there is nothing to look for.
  package var isPlain: Bool { patterns.isEmpty }
  package var firstFrame: Int? { pins.first?.frame }
}

/// The search for one quarry in one source. Owned by one thread.
final class Pursuit {
  /// Beyond so many, copies are covered where they match, but not taken back to where they came from.
  private static let mostRetraced: Int = 16
  /// In frames.
  private static let longestGap: Int = 5
  private static let longestEmergence: Int = 30

  /// Those on the frame that was scanned last.
  var tracks: [Track] = []
  /// They have gone back to the first frame that has been scanned, and face forwards again.
  private var waiting: [Track] = []
  private let quarry: Quarry
  private let film: any Film
  private let rewinder: Rewinder
  private var log: SightingLog = SightingLog()

  init(_ quarry: Quarry, in film: any Film, rewinder: Rewinder) {
    self.quarry = quarry
    self.film = film
    self.rewinder = rewinder
  }

  /// Takes the next frame. `changes` are its parts that are new, and `first` is where the frames in a row began.
  func scan(_ picture: LumaPicture, as frame: Int, changes: [PixelRect], first: Int) throws {
    var fresh: [Track] = []
    if changes.isEmpty {
      tracks.removeAll { $0.hasLeft(picture) }
    } else {
      let resting = tracks.filter { $0.rests(in: picture) }.map(\.area)
      let matches = quarry.patterns.flatMap { pattern in
        pattern.matches(in: picture, touching: changes, known: resting).map { (pattern: pattern, match: $0) }
      }
      let places = matches.map(\.match.area)
      // What is pinned comes first, and then what has moved off its match.
      func need(_ track: Track) -> Int { track.isPinned ? 2 : resting.contains(track.area) ? 0 : 1 }
      tracks = try tracks.sorted { need($0) > need($1) }.enumerated().reduce(into: []) { kept, next in
        let (old, effort) = (next.element, Carrier.Effort(rank: next.offset))
        var track = old
        guard track.step(to: picture, matches: places, effort: effort), !kept.contains(where: { $0.isAt(track.area) })
        else { return }
        kept.append(track)
        // What comes out from behind something shows before it is recognised.
        if old.sighting?.isSure == false, old.isLost, !track.isLost {
          try retrace(track, from: frame, downTo: first, atMost: min(old.lostSteps, Self.longestEmergence))
        }
      }
      for (pattern, match) in matches
      where !(tracks + fresh).contains(where: { $0.isAt(match.area) && !$0.isLost && $0.sighting != nil }) {
        // What was lost on its way has turned up again.
        let lost = tracks.firstIndex { $0.isLost && $0.sighting?.isSure == false }.map { tracks.remove(at: $0) }
        fresh.append(Track(pattern, at: match, in: picture, isPinned: lost?.isPinned ?? false))
      }
    }
    for pin in quarry.pins where pin.frame == frame {
      tracks.removeAll { ($0.isPinned && $0.isFilmed) || $0.isAt(pin.area) }
      guard let pattern = pin.pattern else { continue }
      let track = Track(
        pattern, at: Pattern.Match(area: pin.area, isWhole: true, score: 1), in: picture, isPinned: true)
      fresh = [track] + fresh.filter { !track.isAt($0.area) }
    }
    try retrace(fresh, from: frame, downTo: first)
    tracks += fresh
    for sighting in tracks.compactMap(\.sighting) { log.add(sighting, during: frame..<frame + 1) }
  }

  func takeWaiting() -> [Track] { exchange(&waiting, with: []) }

  func retrace(_ found: [Track], from frame: Int, downTo first: Int) throws {
    // Of very many, those at an edge matter most, as that may have cut them off.
    let due = found.enumerated().filter {
      $0 < 4 || !$1.area.grown(across: 0, down: $1.area.size.height).lies(in: film.size)
        || found.count <= Self.mostRetraced
    }
    for (_, track) in due.prefix(Self.mostRetraced) { try retrace(track, from: frame, downTo: first) }
  }

  /// Takes the tracks on from a frame, through frames that have been scanned, until they meet what was found there.
  /// Returns those that reach `last`.
  func carryTracks(from frame: Int, through last: Int) throws -> [Track] {
    var carried = exchange(&tracks, with: [])
    for next in frame + 1..<last + 1 where !carried.isEmpty {
      if quarry.pins.contains(where: { $0.frame == next }) { carried.removeAll(where: \.isFilmed) }
      let picture = try film.picture(next)
      carried = carried.compactMap { old in
        var track = old
        guard track.step(to: picture), !isKnown(track, on: next) else { return nil }
        if let sighting = track.sighting { log.add(sighting, during: next..<next + 1) }
        return track
      }
    }
    return carried
  }

  /// What has been found so far.
  var path: FoundPath {
    let bounds = PixelRect(x: 0, y: 0, size: film.size)
    var path = FoundPath(picture: film.size, frameCount: film.index.frameCount)
    path.isPlain = quarry.isPlain
    let stretches = log.stretches
    path.hasMoved = stretches.contains { _, sightings in
      sightings.contains { $0.isRecognised && $0.area.lies(in: film.size) }
        && !sightings.contains { $0.area.overlap(with: quarry.home) >= 0.3 }
    }
    for (frames, sightings) in stretches {
      // Where one way of following is sure, the guess of another is not needed.
      let kept = sightings.filter { one in
        one.isSure
          || !sightings.contains {
            $0.isSure && ($0.isRecognised || $0.isPinned) && $0.area.overlap(with: one.area) >= 0.5
          }
      }
      let isSure = !kept.contains { !$0.isSure && $0.isPinned }
      path.append(kept.compactMap { $0.cover.intersection(bounds) }, during: frames, isSure: isSure)
      if path.sample == nil, let whole = sightings.first(where: { $0.isRecognised && $0.area.lies(in: film.size) }) {
        path.sample = Pin(RedactionBox(whole.area, in: film.size), at: film.index.start(of: frames.lowerBound))
      }
    }
    return path
  }

  /// Follows a track back from the frame on which it was found, as what scrolls in or is typed shows before it matches.
  private func retrace(_ found: Track, from frame: Int, downTo first: Int, atMost count: Int = .max) throws {
    var track = found.reversed
    // Up to the user's last box, the box is where that leads.
    let pin = track.isFilmed ? quarry.pins.map(\.frame).filter { $0 < frame }.max() : nil
    let earliest = max(first, frame - count, pin.map { $0 + 1 } ?? 0)
    var reached = frame
    while reached > earliest {
      let (frames, picture) = try rewinder.stretch(endingWith: reached - 1, earliest: earliest)
      let last = track.sighting
      guard track.step(to: picture) else { return bridge(last, on: reached) }
      if isKnown(track, on: reached - 1) { return }
      // A guess adds nothing to frames on which the box has been followed from before.
      if track.isLost, pin != nil, count == .max { return }
      if frames.count > 1, track.hasLeft(picture) { return }
      if let sighting = track.sighting { log.add(sighting, during: frames) }
      reached = frames.lowerBound
    }
    if reached == first, first > 0, count == .max, pin ?? -1 < first - 1 { waiting.append(track.reversed) }
  }

  /// Compression can garble a few frames past recognition. They are covered from where it was lost to where it is found.
  private func bridge(_ found: Sighting?, on frame: Int) {
    guard let found, found.area.lies(in: film.size) else { return }
    for gap in 1...Self.longestGap where gap < frame {
      let reach = 2 * (gap + 1) * min(found.area.size.height, 24)
      let near = found.area.grown(across: reach, down: reach)
      func sighting(on frame: Int) -> Sighting? {
        log.sightings(on: frame).first { near.intersection($0.area) == $0.area }
      }
      guard sighting(on: frame - gap) == nil else { return }
      guard let lost = sighting(on: frame - gap - 1) else { continue }
      guard lost.area.lies(in: film.size) else { return }
      let both = Sighting(area: found.area, cover: found.cover.union(lost.cover), isSure: true, isRecognised: false)
      return log.add(both, during: frame - gap..<frame)
    }
  }

  private func isKnown(_ track: Track, on frame: Int) -> Bool {
    // A track from a match gives up early and raises no doubt, so it cannot stand in for the user's.
    let needsPinned = track.isPinned && track.isFilmed
    return log.sightings(on: frame).contains { $0.isSure && track.isAt($0.area) && ($0.isPinned || !needsPinned) }
  }
}
