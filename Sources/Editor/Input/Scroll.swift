import GestureModel
import Support
import TimelineModel

/// A turn of the wheel, or a swipe or a pinch on a touchpad.
package struct Scroll: Sendable {
  /// More than a hand can do in one event.
  private static let mostNotches: Double = 100

  /// Towards the right or downwards. A touchpad sends fractions.
  let notches: Double
  let isSideways: Bool
  /// By how much two fingers have spread since the last event.
  private(set) var pinch: Double?
  let point: Point
  let modifiers: Modifiers
  /// The whole notches that this completes, for what moves in steps.
  private(set) var steps: Int = 0

  /// Fingers never move quite straight, so only the larger of `dx` and `dy` counts.
  package init(dx: Double, dy: Double, at point: Point, modifiers: Modifiers) {
    isSideways = abs(dx) >= abs(dy) && dx != 0
    notches = (isSideways ? dx : dy).clamped(to: -Self.mostNotches...Self.mostNotches)
    self.point = point
    self.modifiers = modifiers
  }

  package init(pinch: Double, at point: Point) {
    self.init(dx: 0, dy: 0, at: point, modifiers: [])
    self.pinch = pinch
  }

  /// How far it moves a list.
  var rows: Int { isSideways ? 0 : steps }

  /// Works out `steps`. `remainder` carries the fraction from one event to the next, until the direction turns.
  mutating func countSteps(carrying remainder: inout Double) {
    let total = notches + (remainder * notches > 0 ? remainder : 0)
    steps = Int(total)
    remainder = total - Double(steps)
  }
}
