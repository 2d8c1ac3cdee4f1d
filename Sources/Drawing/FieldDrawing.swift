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
    let inner = scene.textArea(in: rect, theme: theme)
    let x = fonts?.textOrigin(of: scene, in: inner) ?? inner.x
    func edge(_ character: Int) -> Double { x + (fonts?.width(of: field, before: character) ?? 0) }
    clipped(to: inner) {
      let line = inner.inset(dx: 0, dy: px(4))
      if scene.hasFocus {
        fill(
          line.spanning(edge(field.selection.lowerBound), edge(field.selection.upperBound)), theme.accent.opacity(0.35))
      }
      if field.text.isEmpty {
        let hint = TextStyle(size: theme.bodyFont, maximumWidth: inner.width - px(2))
        text(scene.hint, hint, theme.mutedText.opacity(0.7), x: x + px(2), y: rect.midY)
      } else {
        text(field.text.printable, style, theme.text, x: x, y: rect.midY)
      }
      guard scene.hasFocus, field.selection.isEmpty else { return }
      fill(line.spanning(edge(field.caret), edge(field.caret) + max(1, px(1))), theme.accent)
    }
  }
}

extension FieldScene {
  fileprivate func textArea(in rect: Rect, theme: Theme) -> Rect {
    rect.spanning(rect.x + theme.px(6), rect.maxX - reserved - theme.px(3))
  }
}

extension Fonts {
  /// The gap between two characters of a field that is nearest to `x`, as the number of characters before it.
  package func character(atX x: Double, of scene: FieldScene, in rect: Rect) -> Int {
    let distance = x - textOrigin(of: scene, in: scene.textArea(in: rect, theme: theme))
    var candidates = 0...scene.field.count
    while candidates.count > 1 {
      let middle = (candidates.lowerBound + candidates.upperBound) / 2
      let centre = (width(of: scene.field, before: middle) + width(of: scene.field, before: middle + 1)) / 2
      candidates = distance < centre ? candidates.lowerBound...middle : (middle + 1)...candidates.upperBound
    }
    return candidates.lowerBound
  }

  fileprivate func width(of field: TextField, before character: Int) -> Double {
    measure(field.text(before: character).printable, TextStyle(size: theme.bodyFont)).width
  }

  /// Long text shows its end, and slides only when the caret would be out of view. So a click does not move it.
  fileprivate func textOrigin(of scene: FieldScene, in area: Rect) -> Double {
    let overhang = width(of: scene.field, before: scene.field.count) + theme.px(2) - area.width
    return area.x - max(0, min(overhang, width(of: scene.field, before: scene.field.caret) - theme.px(8)))
  }
}
