internal import CKernels
import Support

/// Keeps a box on something that is drawn on a screen, from one frame to the next in either direction of time.
///
/// Where the pattern cannot be seen whole, the box goes with its surroundings: they slide under an edge with it, and
/// stand still while it is typed or changed.
struct Carrier {
  enum State {
    /// The pattern is there, all of it.
    case whole
    /// A part of it is, or may be, or something else has taken its place.
    case carried
    /// There is nothing to hide at the moment, as in a field that has been emptied.
    case blank
  }

  /// How far it looks for where its surroundings have gone. Among many copies, most must make do with less.
  enum Effort {
    case none
    case scrolls
    case drags

    init(rank: Int) { self = rank < 4 ? .drags : rank < 32 ? .scrolls : .none }
  }

  let pattern: Pattern
  private(set) var area: PixelRect
  private(set) var state: State
  /// Of the last match, or zero.
  private(set) var score: Float
  private let contrast: Int
  private var velocity: (x: Int, y: Int) = (0, 0)
  /// Where some of it last showed.
  private var lastSeen: PixelRect
  private var content: Snapshot?
  /// Not renewed at every frame, or a scroll of less than half a pixel each would never add up.
  private var surroundings: Snapshot?
  /// As of the last frame that was looked into.
  private var latest: Snapshot?

  init(_ pattern: Pattern, at match: Pattern.Match, in frame: LumaPicture) {
    self.pattern = pattern
    contrast = pattern.picture.range
    area = match.area
    lastSeen = area
    state = .carried
    score = 0
    adopt(match, in: frame)
  }

  /// The same, about to go the other way in time.
  var reversed: Carrier {
    var other = self
    other.velocity = (-velocity.x, -velocity.y)
    return other
  }

  /// Whether the pattern is still there as it was, so that nobody need look for it there.
  func rests(in frame: LumaPicture) -> Bool { state == .whole && latest?.differs(from: frame, in: area) == false }

  /// `matches` are where the pattern has been found in this frame. False once the content has gone.
  mutating func step(to frame: LumaPicture, matches: [PixelRect], effort: Effort) -> Bool {
    guard latest?.differs(from: frame) != false, !rests(in: frame) else {
      velocity = (0, 0)
      return area.intersection(frame.bounds) != nil
    }
    let before = area
    var match = pattern.match(in: frame, near: area)
    if match?.isWhole != true, effort != .none, let place = destination(in: frame, matches: matches, effort: effort) {
      area = place
      match = pattern.match(in: frame, near: area)
    }
    if let match {
      adopt(match, in: frame)
    } else if effort == .none || !(area == before ? stay(in: frame) : arrive(in: frame)) {
      return false
    }
    velocity = (area.x - before.x, area.y - before.y)
    // A window that is being dragged takes it on just outside the picture, from where a corner may come back.
    return area.intersection(frame.bounds) != nil || (velocity.x != 0 && abs(velocity.x) + abs(velocity.y) <= 64)
  }

  private mutating func adopt(_ match: Pattern.Match, in frame: LumaPicture) {
    area = match.area
    lastSeen = area
    state = match.isWhole ? .whole : .carried
    score = match.score
    // A part keeps the pattern as its content, so that it does not take on the window that covers the rest.
    content =
      match.isWhole
      ? Snapshot(of: area, in: frame, contrast: contrast)
      : Snapshot(of: pattern.picture.bounds, in: pattern.picture, contrast: contrast)
    surroundings = Snapshot(around: area, in: frame, contrast: contrast)
    latest = surroundings
  }

  /// After a step that moved nothing.
  private mutating func stay(in frame: LumaPicture) -> Bool {
    score = 0
    latest = Snapshot(around: area, in: frame, contrast: contrast)
    if content?.shows(in: frame, at: area) == true {
      state = .carried
      lastSeen = area
      return true
    }
    guard let around = surroundings else { return false }
    // Some of the surroundings may be a frame that stands still while the rest has scrolled a little.
    let fits = zip(around.cells.map { cell_fit($0, frame.plane, area.corner) }, around.fits(in: frame, at: around.box))
    guard fits.count(where: { max($0, $1) >= 0.3 }) * 4 >= around.cells.count * 3 else { return false }
    guard lastSeen == area, area.lies(in: frame.size) else { return true }
    state = pattern.isBlank(area, in: frame) ? .blank : .carried
    if state == .carried { content = Snapshot(of: area, in: frame, contrast: contrast) }
    return true
  }

  /// After a step with the surroundings.
  private mutating func arrive(in frame: LumaPicture) -> Bool {
    score = 0
    latest = Snapshot(around: area, in: frame, contrast: contrast)
    guard latest != nil else { return false }
    if let old = surroundings?.box, abs(old.x - area.x) + abs(old.y - area.y) >= 8 { surroundings = latest }
    if content?.shows(in: frame, at: area) == true {
      state = .carried
      lastSeen = area
      return true
    }
    if state == .blank {
      lastSeen = area
      return pattern.isBlank(area, in: frame)
    }
    state = .carried
    // A sliver is too little to recognise. One may show at the picture's edge, and where the rest was last seen.
    return !area.lies(in: frame.size)
      || pattern.core.moved(right: area.x, down: area.y).intersection(lastSeen) != nil
  }

  /// Where the box and its surroundings have gone. Nil if they have not moved, or are nowhere.
  private func destination(in frame: LumaPicture, matches: [PixelRect], effort: Effort) -> PixelRect? {
    let plane = frame.plane
    let own = (content?.cells ?? []).filter { cell_fit($0, plane, area.corner) < 0.7 }
    let around = (surroundings?.cells ?? []).filter {
      max(cell_fit($0, plane, area.corner), cell_fit($0, plane, surroundings?.box.corner ?? area.corner)) < 0.7
    }
    // In an order that spreads the first few, by which most places are turned down.
    let listed = own.thinned(to: 12) + around.thinned(to: 28)
    let cells = (0..<5).flatMap { stride(from: $0, to: listed.count, by: 5) }.map { listed[$0] }
    guard cells.count >= 2 else { return nil }
    let likely = area.moved(right: velocity.x, down: velocity.y)
    var best = Placing(corner: area.corner, fit: 0)
    func look(around place: PixelRect, across: Int, down: Int) {
      let corners = PixelRect(x: place.x, y: place.y, size: PixelSize(width: 1, height: 1))
        .grown(across: across, down: down)
      best = place_cells(cells, Int32(cells.count), plane, corners.forKernels, likely.corner, best)
    }
    look(around: area, across: 0, down: 0)
    let still = best.fit
    look(around: likely, across: 2, down: 2)
    for match in matches.prefix(64) { look(around: match, across: 1, down: 1) }
    let isAtMatch = matches.contains { $0.isAt(area.placed(at: best.corner)) && $0.isAt(likely) }
    // A scroll goes any distance along one axis, and a dragged window some way in any direction.
    if best.fit < (isAtMatch ? 0.3 : 0.7) { look(around: area, across: 0, down: frame.size.height) }
    if best.fit < 0.45, !isAtMatch { look(around: area, across: frame.size.width, down: 0) }
    if best.fit < 0.45, !isAtMatch, effort == .drags { look(around: likely, across: 24, down: 24) }
    if best.fit < 0.3, effort == .drags, velocity != (0, 0) || around.count >= 8 {
      look(around: likely, across: 80, down: 80)
    }
    guard best.fit >= 0.25, best.fit > still * 1.2 else { return nil }
    let place = area.placed(at: best.corner)
    // A cursor moves by itself, so it takes much of the surroundings or of the content.
    func moved(_ cells: [Cell]) -> Int { cells.count { cell_fit($0, plane, best.corner) >= 0.35 } }
    let resting = (surroundings?.cells.count ?? 0) - around.count
    guard moved(around) >= min(8, resting) || moved(own) >= 10 || matches.contains(where: place.isAt) else {
      return nil
    }
    // The pane beside it may scroll while it stands still.
    func fit(at place: PixelRect) -> Float { content?.fits(in: frame, at: place).reduce(0, +) ?? 0 }
    return content?.shows(in: frame, at: area) == true && fit(at: area) > fit(at: place) && place.lies(in: frame.size)
      ? nil : place
  }
}
