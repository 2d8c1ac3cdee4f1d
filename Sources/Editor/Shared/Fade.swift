/// An opacity that eases out towards 0 or 1.
struct Fade: Sendable {
  private(set) var isOn: Bool
  private var startValue: Double = 0
  private var span: Range<Duration> = .zero ..< .zero

  init(isOn: Bool) { self.isOn = isOn }

  func value(at now: Duration) -> Double {
    let target = isOn ? 1.0 : 0.0
    guard span.contains(now) else { return target }
    let rest = (span.upperBound - now) / (span.upperBound - span.lowerBound)
    return target + (startValue - target) * rest * rest
  }

  /// When to draw its next step. Nil while it is at rest.
  func deadline(after now: Duration) -> Duration? { span.contains(now) ? now + .animationStep : nil }

  mutating func set(_ on: Bool, at now: Duration, theme: Theme) { set(on, at: now, taking: theme.fadeTime) }

  mutating func set(_ on: Bool, at now: Duration, taking length: Duration) {
    guard on != isOn else { return }
    startValue = value(at: now)
    isOn = on
    span = now..<now + length
  }
}

extension Duration {
  /// One picture of a 60 Hz screen.
  static let animationStep: Duration = .microseconds(16_667)
}

extension [Duration?] {
  func earliest(after now: Duration) -> Duration? { compactMap(\.self).filter { $0 > now }.min() }
}
