/// Tells clicks, double clicks, holds and drags apart, so that no two fire together.
///
/// A value owned by whoever receives the pointer. Time comes in with each event, on any steady clock.
public struct GestureRecognizer: Sendable {
  private enum Phase: Sendable {
    case idle
    /// Down, and not yet anything. `followsClick` makes its release a double click.
    case pressed(PointerButton, origin: Point, current: Point, since: Duration, followsClick: Bool)
    /// A click that is held back until a double click is ruled out.
    case clicked(at: Point, since: Duration)
    case active(Motion, PointerButton, origin: Point)
  }

  public var configuration: GestureConfiguration
  private var phase: Phase = .idle

  public init(configuration: GestureConfiguration = .init()) {
    self.configuration = configuration
  }

  /// When `.tick` is next due, or nil while nothing is pending.
  public var deadline: Duration? {
    switch phase {
    case .pressed(_, _, _, let since, _): since + configuration.holdDelay
    case .clicked(_, let since): since + configuration.doubleClickDelay
    case .idle, .active: nil
    }
  }

  /// The gesture under way.
  public var motion: Motion? {
    if case .active(let motion, _, _) = phase { motion } else { nil }
  }

  /// Whether a button that it follows is down.
  public var isTracking: Bool {
    switch phase {
    case .pressed, .active: true
    case .idle, .clicked: false
    }
  }

  public mutating func handle(_ event: PointerEvent, at now: Duration) -> [Gesture] {
    // A late tick must not change what the user meant, so every event first settles what was due.
    let due = deadline.map { $0 <= now } == true ? expire() : []
    switch event {
    case .pressed(let button, let point): return due + press(button, at: point, now: now)
    case .moved(let point): return due + move(to: point)
    case .released(let button, let point): return due + release(button, at: point, now: now)
    case .cancelled: return due + cancel()
    case .tick: return due
    }
  }

  private mutating func expire() -> [Gesture] {
    let expired = phase
    phase = .idle
    switch expired {
    case .clicked(let point, _):
      return [.click(at: point)]
    case .pressed(let button, let origin, let current, _, _):
      let area = configuration.area
      let margin = configuration.holdMargin
      guard origin.y >= area.y + margin, origin.y <= area.maxY - margin else { return [] }
      let motion = Motion.hold(button, side(of: origin))
      phase = .active(motion, button, origin: current)
      return [.began(motion, at: current)]
    case .idle, .active:
      return []
    }
  }

  private mutating func press(_ button: PointerButton, at point: Point, now: Duration) -> [Gesture] {
    var gestures: [Gesture] = []
    var followsClick = false
    switch phase {
    case .pressed(let held, _, _, _, _), .active(_, let held, _):
      // Another button is ignored. The same one again means that its release was lost.
      guard held == button else { return [] }
      gestures = cancel()
    case .clicked(let first, _):
      followsClick = button == .left && first.distance(to: point) <= configuration.doubleClickDistance
      if !followsClick { gestures = expire() }
    case .idle:
      break
    }
    if button != .middle {
      phase = .pressed(button, origin: point, current: point, since: now, followsClick: followsClick)
    }
    return gestures
  }

  private mutating func move(to point: Point) -> [Gesture] {
    switch phase {
    case .pressed(.left, let origin, _, _, _) where origin.distance(to: point) > configuration.dragDistance:
      let isSideways = abs(point.x - origin.x) >= abs(point.y - origin.y)
      let motion: Motion = isSideways ? .sidewaysDrag : .verticalDrag(side(of: origin))
      phase = .active(motion, .left, origin: origin)
      return [.began(motion, at: origin), .changed(motion, origin: origin, current: point)]
    case .pressed(let button, let origin, _, let since, let followsClick):
      phase = .pressed(button, origin: origin, current: point, since: since, followsClick: followsClick)
      return []
    case .active(let motion, _, let origin):
      return [.changed(motion, origin: origin, current: point)]
    case .idle, .clicked:
      return []
    }
  }

  private mutating func release(_ button: PointerButton, at point: Point, now: Duration) -> [Gesture] {
    switch phase {
    case .pressed(button, _, _, _, let followsClick):
      phase = button == .left && !followsClick ? .clicked(at: point, since: now) : .idle
      return followsClick ? [.doubleClick(at: point)] : []
    case .active(let motion, button, _):
      phase = .idle
      return [.ended(motion)]
    case .idle, .clicked, .pressed, .active:
      return []
    }
  }

  private mutating func cancel() -> [Gesture] {
    defer { phase = .idle }
    return motion.map { [.cancelled($0)] } ?? []
  }

  private func side(of point: Point) -> Side { point.x < configuration.area.midX ? .left : .right }
}
