public enum PointerButton: Hashable, Sendable {
  case left
  case middle
  case right
}

/// What the pointer did.
public enum PointerEvent: Equatable, Sendable {
  case pressed(PointerButton, at: Point)
  case moved(to: Point)
  case released(PointerButton, at: Point)
  /// The user backed out, or the front end lost the pointer and no release will come.
  case cancelled
  /// Time has passed; send it at `GestureRecognizer.deadline`.
  case tick
}

/// A half of the picture.
public enum Side: Hashable, Sendable {
  case left
  case right
}

/// A gesture that lasts while a button is down.
public enum Motion: Hashable, Sendable {
  /// A button held still at first. It may move afterwards.
  case hold(PointerButton, Side)
  case sidewaysDrag
  case verticalDrag(Side)
}

/// What the pointer meant. Each `began` is followed by one `ended` or one `cancelled`, and by nothing else but `changed`.
public enum Gesture: Equatable, Sendable {
  case click(at: Point)
  case doubleClick(at: Point)
  case began(Motion, at: Point)
  case changed(Motion, origin: Point, current: Point)
  case ended(Motion)
  case cancelled(Motion)
}

/// The distances (pixels) and delays that tell gestures apart.
public struct GestureConfiguration: Equatable, Sendable {
  /// Where gestures happen. Its centre divides the sides.
  public var area: Rect = .zero
  public var holdDelay: Duration = .milliseconds(400)
  /// The longest time from a click's release to the press that makes it a double click.
  public var doubleClickDelay: Duration = .milliseconds(250)
  public var doubleClickDistance: Double = 24
  /// How far a press may wander before it is a drag.
  public var dragDistance: Double = 8
  /// Holds this close to the top or bottom of the area do nothing.
  public var holdMargin: Double = 25

  public init() {}
}
