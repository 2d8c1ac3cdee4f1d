import Editor
import GestureModel
import Support

/// Text that can be typed.
extension Canvas {
  /// A time label, or the field that it has become.
  func drawTime(_ words: String, in rect: Rect, label: TimeLabel, entry: TimeEntry?, isLit: Bool) {
    if let entry, entry.label == label {
      return drawField(entry.scene, in: rect)
    }
    if isLit { fill(rect, theme.hover, radius: px(theme.cornerRadius - 1)) }
    text(words, TextStyle(size: theme.bodyFont), theme.text, x: rect.x + px(6), y: rect.midY)
  }

  func drawField(_ scene: FieldScene, in rect: Rect) {
    let field = scene.field
    let style = TextStyle(size: theme.bodyFont)
    let radius = px(theme.cornerRadius - 1)
    fill(rect, theme.raised, radius: radius)
    if scene.hasFocus || scene.isWrong {
      stroke(rect, scene.isWrong ? theme.warning : theme.accent, width: max(1, px(1)), radius: radius)
    }
    let inner = rect.spanning(rect.x + px(6), rect.maxX - scene.reserved - px(3))
    let words = field.text.printable
    let caret = measure(field.textBeforeCaret.printable, style).width
    // Long text slides left, so that the caret stays in view.
    let x = inner.x - max(0, caret + px(1) - inner.width)
    clipped(to: inner) {
      let line = inner.inset(dx: 0, dy: px(4))
      if scene.hasFocus, field.isSelected {
        fill(line.spanning(x, x + measure(words, style).width), theme.accent.opacity(0.35))
      }
      text(
        words.isEmpty ? scene.hint : words, style, words.isEmpty ? theme.mutedText.opacity(0.7) : theme.text, x: x,
        y: rect.midY)
      if scene.hasFocus, !field.isSelected { fill(line.spanning(x + caret, x + caret + max(1, px(1))), theme.accent) }
    }
  }
}
