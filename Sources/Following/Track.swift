import Support

/// One copy of what is hidden, on its way through the frames.
struct Track {
  private enum Method {
    case carrier(Carrier)
    case tracker(Tracker)
  }

  /// How many steps a filmed copy stays covered once it is lost, unless the user chose it.
  private static let patience: Int = 12

  /// Whether it began at a box of the user's, and not at a match.
  var isPinned: Bool
  private var method: Method

  init(_ pattern: Pattern, at match: Pattern.Match, in frame: LumaPicture, isPinned: Bool) {
    self.isPinned = isPinned
    method =
      pattern.isPhotographic
      ? .tracker(Tracker(pattern.picture, at: match.area, in: frame)) : .carrier(Carrier(pattern, at: match, in: frame))
  }

  var area: PixelRect {
    switch method {
    case .carrier(let carrier): carrier.area
    case .tracker(let tracker): tracker.area
    }
  }

  var isFilmed: Bool { if case .tracker = method { true } else { false } }
  var isLost: Bool { lostSteps > 0 }
  var lostSteps: Int { if case .tracker(let tracker) = method { tracker.lostSteps } else { 0 } }

  /// Nil while there is nothing to cover.
  var sighting: Sighting? {
    switch method {
    case .carrier(let carrier):
      // A match can lie between pixels, and what is carried can be a little further off.
      let margin = carrier.state == .whole ? 1 : 2
      return carrier.state == .blank
        ? nil
        : Sighting(
          area: area, cover: area.grown(across: margin, down: margin), isSure: true,
          isRecognised: carrier.state == .whole)
    case .tracker(let tracker):
      return Sighting(
        area: area, cover: tracker.cover, isSure: tracker.isSure, isRecognised: tracker.isRecognised, isPinned: isPinned
      )
    }
  }

  /// The same, about to go the other way in time.
  var reversed: Track {
    var other = self
    switch method {
    case .carrier(let carrier): other.method = .carrier(carrier.reversed)
    case .tracker(let tracker): other.method = .tracker(tracker.reversed)
    }
    return other
  }

  func rests(in frame: LumaPicture) -> Bool {
    if case .carrier(let carrier) = method { carrier.rests(in: frame) } else { false }
  }

  /// Such a track ends once nothing moves any more.
  func hasLeft(_ frame: LumaPicture) -> Bool {
    if case .tracker(let tracker) = method { tracker.hasLeft(frame) } else { false }
  }

  /// Whether a box there would be on the same thing.
  func isAt(_ other: PixelRect) -> Bool { isFilmed ? area.overlap(with: other) >= 0.6 : area.isAt(other) }

  /// `matches` are where a pattern has been found in this frame. False once it has gone.
  mutating func step(to frame: LumaPicture, matches: [PixelRect] = [], effort: Carrier.Effort = .drags) -> Bool {
    switch method {
    case .carrier(var carrier):
      let wasWhole = carrier.state == .whole
      guard carrier.step(to: frame, matches: matches, effort: effort) else { return false }
      method = .carrier(carrier)
      if isPinned, wasWhole, carrier.score < 0.9, carrier.area.lies(in: frame.size) {
        let tracker = Tracker(carrier.pattern.picture, at: carrier.area, in: frame)
        if tracker.isResized(in: frame) { method = .tracker(tracker) }
      }
      return isPinned || carrier.state != .blank
    case .tracker(var tracker):
      defer { method = .tracker(tracker) }
      return effort != .none && tracker.step(to: frame) && (isPinned || !tracker.showsOther)
        && (isPinned || tracker.lostSteps <= Self.patience)
    }
  }
}
