import Editor
import Shell
import Support

/// Plays the tour in a live window, until it is over or the user takes over.
struct TourGuide {
  /// A mouse that is only nudged, in pixels, does not count as taking over.
  private static let nudge: Int = 24

  private var tour: Tour?
  private var firstPointer: (x: Int, y: Int)?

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
    case .pressed, .scrolled, .pinched, .key, .dropped:
      return true
    case .moved(let x, let y, _):
      let first = firstPointer ?? (x, y)
      firstPointer = first
      return abs(x - first.x) + abs(y - first.y) > Self.nudge
    default:
      return false
    }
  }
}

extension WindowEvent {
  var isPointerMotion: Bool {
    if case .moved = self { true } else { self == .pointerLeft }
  }
}
