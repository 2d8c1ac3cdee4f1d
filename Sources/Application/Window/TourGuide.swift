import Editor
import GestureModel
import Shell
import Support

/// Plays the tour in a live window, until it is over or the user takes over.
struct TourGuide {
  /// A mouse that is only nudged, in pixels, does not count as taking over.
  private static let nudge: Double = 24

  private var tour: Tour?
  private var firstPointer: Point?

  var deadline: Duration? { tour == nil ? nil : .now + .milliseconds(16) }

  /// Feeds the session what is due. False once the tour has ended.
  mutating func lead(_ session: Session, despite events: [WindowEvent]) -> Bool {
    for event in events where isTakeover(event) {
      for ending in [EditorEvent.pointer(.cancelled), .captioned(nil), .pointerLeft] { session.handle(ending) }
      return false
    }
    if tour == nil, session.editor.trim.clip != nil { tour = Tour(startingAt: .now) }
    while let event = tour?.nextEvent(at: .now, for: session.editor) { session.handle(event) }
    return tour?.isOver != true
  }

  private mutating func isTakeover(_ event: WindowEvent) -> Bool {
    switch event {
    case .pointer(.pressed, _), .scrolled, .pinched, .key, .dropped:
      return true
    case .pointer(.moved(let point), _):
      let first = firstPointer ?? point
      firstPointer = first
      return point.distance(to: first) > Self.nudge
    default:
      return false
    }
  }
}

extension WindowEvent {
  var isPointerMotion: Bool {
    if case .pointer(.moved, _) = self { true } else { self == .pointerLeft }
  }
}
