internal import CKernels
import Support

/// Keeps a box on something that is filmed, such as a face or a number plate, from one frame to the next in either
/// direction of time. It correlates a small copy, which slowly takes on the thing's changes.
struct Tracker {
  /// The correlation below which the thing counts as lost, however poor it usually is.
  private static let leastScore: Float = 0.6
  /// For so many steps, what is lost is taken to go on as it went, behind something.
  private static let coastingSteps: Int = 30
  private static let scaleStep: Double = 1.03
  /// About how many samples the small copy has.
  private static let patchSamples: Double = 1200
  /// The least share of it that can be recognised, where the picture's edge cuts off the rest.
  private static let leastShare: Double = 0.25

  /// How many steps it has been lost for.
  private(set) var lostSteps: Int = 0
  /// Whether it still looks like what the user chose.
  private(set) var isRecognised: Bool = true
  /// After a long loss, what it has found may be something else, until that looks much like what the user chose.
  private var isInDoubt: Bool = false
  /// Whether it was last lost because too little of it was left in the picture.
  private var isLeaving: Bool = false
  private var view: View
  /// Of the last steps on which it was followed.
  private var usualScore: Float = 0.9
  private var velocity: (x: Double, y: Double) = (0, 0)
  /// How far the box has grown on each side since it was lost, in pixels.
  private var growth: Double = 0
  private let home: PixelRect
  /// For as long as it stays at home.
  private var inset: Inset?
  private let first: LumaPicture
  private var recent: LumaPicture
  /// The whole frame, tiny, by which to tell a cut.
  private var scene: LumaPicture

  init(_ pattern: LumaPicture, at area: PixelRect, in frame: LumaPicture) {
    let share = min(1, (Self.patchSamples / Double(area.size.width * area.size.height)).squareRoot())
    let size = area.size.scaled(by: share)
    // The kernel takes eight columns at a time.
    first = pattern.resized(to: PixelSize(width: max(8, (size.width + 4) / 8 * 8), height: max(8, size.height)))
    recent = first
    view = View(area)
    home = area
    inset = Inset(area, in: frame)
    scene = Self.scene(of: frame)
  }

  var area: PixelRect { Self.area(of: view, margin: 0) }

  /// What is lost where the user put it has not moved but changed, as the picture of a webcam does.
  var isSure: Bool { (lostSteps == 0 && !isInDoubt) || staysAtHome }

  /// With room for what a rigid copy cannot follow.
  var cover: PixelRect {
    Self.area(of: view, margin: area.isAt(home) && isSure ? 0 : 1 + 0.08 * min(view.width, view.height) + growth)
  }

  /// Whether it stays only because it is an inset.
  var showsOther: Bool { inset != nil && !isRecognised }

  var reversed: Tracker {
    var other = self
    other.velocity = (-velocity.x, -velocity.y)
    return other
  }

  private var staysAtHome: Bool { area.overlap(with: home) >= 0.8 && abs(velocity.x) + abs(velocity.y) < 0.5 }

  /// Whether it is covered only in case it is slower than it was.
  func hasLeft(_ frame: LumaPicture) -> Bool { lostSteps > 0 && Self.share(of: view, in: frame) < 0.1 }

  /// Whether the pattern shows there at another size, as it does when it comes nearer.
  func isResized(in frame: LumaPicture) -> Bool {
    let (same, best) = (find(first, near: view, in: frame, reach: 3), findResized(first, near: view, in: frame))
    return best.score >= 0.8 && best.score > same.score + 0.02
  }

  /// False once it has left the picture, or the shot has ended.
  mutating func step(to frame: LumaPicture) -> Bool {
    let earlierScene = exchange(&scene, with: Self.scene(of: frame))
    var likely = view
    // What was lost before the edge hid it may have slowed down, and the box must not leave first.
    let pace = lostSteps > 0 && !isLeaving ? 0.5 : 1
    likely.x += velocity.x * (area.x < 0 || area.maxX > frame.size.width ? pace : 1)
    likely.y += velocity.y * (area.y < 0 || area.maxY > frame.size.height ? pace : 1)
    let reach = min(20, max(first.size.width, first.size.height) / 2)
    var found = find(recent, near: likely, in: frame, reach: reach)
    if inset?.isInPlace(in: frame) == false { inset = nil }
    if inset != nil, findResized(first, near: found.view, in: frame).score < 0.9 {
      (view, velocity, growth, isRecognised) = (View(home), (0, 0), 0, false)
      recent = frame.resampled(view, to: recent.size)
      return true
    }
    let sureScore = max(Self.leastScore, usualScore - 0.17)
    // Looking further costs much more, and something that has just changed will not be found there.
    if found.score < sureScore, !staysAtHome || lostSteps % 8 == 0 {
      let far = [recent, first].map { findFar($0, from: likely, in: frame) }
      found = far.first { $0.score >= max(0.72, sureScore - 0.05) }.map { ($0.view, sureScore) } ?? found
    }
    let isCut = correlate(earlierScene.plane, scene.plane, usesVectors).score < 0.4 && scene.range >= 24
    if found.score >= (isCut ? 0.9 : sureScore) {
      follow(to: found.view, in: frame)
      return true
    }
    lostSteps += 1
    isRecognised = false
    if staysAtHome { return true }
    if isCut { return false }
    view = lostSteps > Self.coastingSteps && found.score >= Self.leastScore ? found.view : likely
    let side = max(view.width, view.height)
    if lostSteps == 1 { isLeaving = Self.share(of: view, in: frame) < 1.5 * Self.leastShare }
    growth = min(side * (isLeaving ? 0.35 : 0.75), growth + side / 25 + (abs(velocity.x) + abs(velocity.y)) / 2)
    // What crosses the picture's edge is on its way out.
    if lostSteps > Self.coastingSteps, area.lies(in: frame.size) { velocity = (velocity.x * 0.93, velocity.y * 0.93) }
    return cover.intersection(frame.bounds) != nil
  }

  private mutating func follow(to place: View, in frame: LumaPicture) {
    // The first copy never drifts, so it has the last word for as long as it fits.
    let anchored = findResized(first, near: place, in: frame)
    let latest = findResized(recent, near: place, in: frame)
    var found = anchored.score >= max(0.75, latest.score - 0.08) ? anchored : latest
    // Whatever passes in front of it must neither resize the box nor become a part of the copy.
    let isClear = max(anchored.score, latest.score) >= usualScore - 0.05
    if !isClear { found.view = place }
    let moved = (
      x: found.view.x + found.view.width / 2 - view.x - view.width / 2,
      y: found.view.y + found.view.height / 2 - view.y - view.height / 2
    )
    if lostSteps == 0 {
      let share = isClear ? 0.4 : 0.1
      velocity = (velocity.x + (moved.x - velocity.x) * share, velocity.y + (moved.y - velocity.y) * share)
    }
    usualScore += (latest.score - usualScore) * (latest.score > usualScore ? 0.2 : 0.02)
    view = found.view
    isInDoubt = (isInDoubt || lostSteps > 10) && anchored.score < 0.85
    lostSteps = 0
    growth = isClear ? growth / 2 : max(growth, min(view.width, view.height) / 6)
    if isInDoubt { growth = max(growth, max(view.width, view.height) / 3) }
    isRecognised = anchored.score >= 0.6 && !isInDoubt
    guard isClear, area.lies(in: frame.size) else { return }
    let seen = frame.resampled(view, to: recent.size)
    for place in 0..<seen.size.width * seen.size.height {
      seen.samples[place] = UInt8((Int(seen.samples[place]) + 5 * Int(recent.samples[place]) + 3) / 6)
    }
    recent = seen
  }

  /// Each step tries another size, as it may have come nearer or gone away while it was lost.
  private func findFar(_ patch: LumaPicture, from place: View, in frame: LumaPicture) -> (view: View, score: Float) {
    let size = PixelSize(width: max(8, patch.size.width / 16 * 8), height: max(4, patch.size.height / 2))
    let factor = [1, 1.12, 0.9, 1.25, 0.8][lostSteps % (lostSteps < 10 ? 1 : 5)]
    let rough = findWhole(patch.resized(to: size), near: place.scaled(by: factor), in: frame, reach: 32)
    guard rough.score >= 0.5 else { return (place, 0) }
    let near = findResized(patch, near: find(patch, near: rough.view, in: frame, reach: 3).view, in: frame)
    return findResized(patch, near: near.view, in: frame)
  }

  private func findResized(_ patch: LumaPicture, near place: View, in frame: LumaPicture) -> (view: View, score: Float)
  {
    var best = find(patch, near: place, in: frame, reach: 2)
    // A part says too little of the size.
    for factor in [Self.scaleStep, 1 / Self.scaleStep] where Self.share(of: place, in: frame) > 0.75 {
      let resized = place.scaled(by: factor)
      guard min(resized.width, resized.height) >= 5, resized.width <= Double(frame.size.width),
        resized.height <= Double(frame.size.height)
      else { continue }
      let tried = find(patch, near: resized, in: frame, reach: 2)
      // A box that shrinks by mistake uncovers something.
      if tried.score > best.score + (factor > 1 ? 0.002 : 0.008) { best = tried }
    }
    return best
  }

  /// By the part of the patch that the picture's edges leave. `reach` is in the patch's samples.
  private func find(_ patch: LumaPicture, near place: View, in frame: LumaPicture, reach: Int)
    -> (view: View, score: Float)
  {
    let share = Self.share(of: place, in: frame)
    guard share < 0.95 else { return findWhole(patch, near: place, in: frame, reach: reach) }
    let step = (x: place.width / Double(patch.size.width), y: place.height / Double(patch.size.height))
    let picture = View(
      x: -place.x / step.x, y: -place.y / step.y, width: Double(frame.size.width) / step.x,
      height: Double(frame.size.height) / step.y)
    guard share >= Self.leastShare, let part = Self.area(of: picture, margin: 0).intersection(patch.bounds) else {
      return (place, 0)
    }
    let shown = View(
      x: place.x + Double(part.x) * step.x, y: place.y + Double(part.y) * step.y,
      width: Double(part.size.width) * step.x, height: Double(part.size.height) * step.y)
    let found = findWhole(patch.view(of: part), near: shown, in: frame, reach: reach)
    var whole = place
    whole.x += found.view.x - shown.x
    whole.y += found.view.y - shown.y
    // The less there is of it, the more other things resemble it.
    return (whole, found.score - 0.15 * Float(1 - share))
  }

  private func findWhole(_ patch: LumaPicture, near place: View, in frame: LumaPicture, reach: Int)
    -> (view: View, score: Float)
  {
    let step = (x: place.width / Double(patch.size.width), y: place.height / Double(patch.size.height))
    let size = patch.bounds.grown(across: reach, down: reach).size
    let room = View(
      x: place.x - Double(reach) * step.x, y: place.y - Double(reach) * step.y, width: Double(size.width) * step.x,
      height: Double(size.height) * step.y)
    let window = frame.resampled(room, to: size)
    let peak = withExtendedLifetime((patch, window)) { correlate(patch.plane, window.plane, usesVectors) }
    let found = View(
      x: room.x + Double(peak.x) * step.x, y: room.y + Double(peak.y) * step.y, width: place.width, height: place.height
    )
    return (found, peak.score)
  }

  private static func scene(of frame: LumaPicture) -> LumaPicture {
    let tiny = LumaPicture(size: PixelSize(width: 16, height: 9))
    if !scale_plane(frame.plane, tiny.plane, usesVectors) { tiny.samples.update(repeating: 0, count: 16 * 9) }
    return tiny
  }

  /// How much of a place is inside the picture.
  private static func share(of place: View, in frame: LumaPicture) -> Double {
    let whole = area(of: place, margin: 0)
    return whole.intersection(frame.bounds)?.overlap(with: whole) ?? 0
  }

  private static func area(of view: View, margin: Double) -> PixelRect {
    PixelRect(
      left: Int((view.x - margin).rounded()), top: Int((view.y - margin).rounded()),
      right: Int((view.x + view.width + margin).rounded()), bottom: Int((view.y + view.height + margin).rounded()))
  }
}
