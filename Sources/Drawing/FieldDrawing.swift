import Editor
import GestureModel
import Support

/// Text that can be typed.
extension Canvas {
  /// A time label, or the field that it has become.
  func drawTime(_ words: String, in rect: Rect, label: TimeLabel, entry: TimeEntry?, isLit: Bool) {
    if let entry, entry.label == label {
      return drawField(entry.field, in: rect, hasFocus: true, isWrong: entry.isWrong)
    }
    if isLit { fill(rect, theme.hover, radius: px(theme.cornerRadius - 1)) }
    text(words, TextStyle(size: theme.bodyFont), theme.text, x: rect.x + px(6), y: rect.midY)
  }

  /// `reserved` pixels at the right stay free for a button.
  func drawField(
    _ field: TextField, in rect: Rect, hasFocus: Bool, isWrong: Bool, hint: String = "", reserved: Double = 0
  ) {
    let (style, radius) = (TextStyle(size: theme.bodyFont), px(theme.cornerRadius - 1))
    fill(rect, theme.raised, radius: radius)
    if hasFocus || isWrong {
      stroke(rect, isWrong ? theme.warning : theme.accent, width: max(1, px(1)), radius: radius)
    }
    let inner = rect.spanning(rect.x + px(6), rect.maxX - reserved - px(3))
    let (words, caret) = (field.text.printable, measure(field.textBeforeCaret.printable, style).width)
    // Long text slides left, so that the caret stays in view.
    let x = inner.x - max(0, caret + px(1) - inner.width)
    clipped(to: inner) {
      let line = inner.inset(dx: 0, dy: px(4))
      if hasFocus, field.isSelected {
        fill(line.spanning(x, x + measure(words, style).width), theme.accent.opacity(0.35))
      }
      text(
        words.isEmpty ? hint : words, style, words.isEmpty ? theme.mutedText.opacity(0.7) : theme.text, x: x,
        y: rect.midY)
      if hasFocus, !field.isSelected { fill(line.spanning(x + caret, x + caret + max(1, px(1))), theme.accent) }
    }
  }
}
