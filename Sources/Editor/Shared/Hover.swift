import GestureModel

/// The control that the pointer rests on, and whether it has rested for long enough to get a tooltip.
struct Hover<Control: Equatable & Sendable>: Sendable {
  private(set) var control: Control?
  private var tooltipTime: Duration = .zero

  var deadline: Duration? { control == nil ? nil : tooltipTime }

  func showsTooltip(at now: Duration) -> Bool { control != nil && now >= tooltipTime }

  mutating func update(to new: Control?, in context: Context) {
    guard new != control else { return }
    control = new
    tooltipTime = context.now + context.theme.tipDelay
  }
}

package struct Tooltip: Equatable, Sendable {
  package let text: String
  package let key: String?
  package let anchor: Rect

  /// It names the keys of `commands`.
  init(_ text: String, commands: [Command], anchor: Rect) {
    let labels = commands.compactMap(KeyMap.label(for:))
    self.text = text
    key = labels.isEmpty ? nil : labels.joined(separator: " ")
    self.anchor = anchor
  }
}
