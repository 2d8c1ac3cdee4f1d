import GestureModel

/// Whether the controls over the picture are shown. They hide after a while of playing.
package struct ControlsVisibility: Sendable {
  private var fade: Fade = Fade(isOn: true)
  private var lastUse: Duration = .zero
  /// Where the pointer was when they went, so that a trembling hand does not bring them back.
  private var hiddenAt: Point?

  package var areVisible: Bool { fade.isOn }

  func opacity(at now: Duration) -> Double { fade.value(at: now) }

  func deadline(mayHide: Bool, in context: Context) -> Duration? {
    let hiding = mayHide && areVisible ? lastUse + context.theme.controlsLinger : nil
    return [hiding, fade.deadline(after: context.now)].earliest(after: context.now)
  }

  mutating func noteUse(at now: Duration) { lastUse = now }

  mutating func reveal(in context: Context) {
    lastUse = context.now
    fade.set(true, at: context.now, theme: context.theme)
  }

  mutating func revealIfDeliberate(moveTo point: Point, in context: Context) {
    let hasLeftSpot = hiddenAt.map { $0.distance(to: point) > context.theme.px(4) } ?? true
    if areVisible || hasLeftSpot { reveal(in: context) }
  }

  mutating func toggle(in context: Context) {
    if areVisible { hide(in: context) } else { reveal(in: context) }
  }

  mutating func hideIfDue(in context: Context) {
    if areVisible, lastUse + context.theme.controlsLinger <= context.now { hide(in: context) }
  }

  private mutating func hide(in context: Context) {
    hiddenAt = context.pointer.position
    fade.set(false, at: context.now, theme: context.theme)
  }
}
