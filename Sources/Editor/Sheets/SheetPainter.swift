import GestureModel

/// Makes the widgets that most sheets have, so that they all look alike.
struct SheetPainter {
  let layout: SheetLayout
  /// The part that the pointer holds or rests on.
  let highlighted: SheetPart?

  var theme: Theme { layout.theme }

  func heading(_ words: String) -> [Widget] {
    let style = TextStyle(size: theme.titleFont, isBold: true, maximumWidth: layout.heading.width)
    return [.label(Label(words, style, theme.text, x: layout.heading.x, y: layout.heading.midY))]
  }

  func button(_ part: SheetPart, _ title: String) -> [Widget] {
    guard let rect = layout.parts[part] else { return [] }
    return [.button(title, rect, isPrimary: part == .primary, isLit: highlighted == part)]
  }

  /// A button that closes or removes.
  func cross(_ part: SheetPart) -> [Widget] { iconButton(part, .close, size: 1) }

  func iconButton(_ part: SheetPart, _ icon: Icon, size: Double = 0.8) -> [Widget] {
    guard let rect = layout.parts[part] else { return [] }
    guard highlighted == part else { return [.icon(icon, at: rect.centre, theme.mutedText, size: size)] }
    return [highlight(rect), .icon(icon, at: rect.centre, theme.text, size: size)]
  }

  func highlight(_ rect: Rect, strength: Double = 1) -> Widget {
    .box(rect, theme.hover.opacity(strength), radius: theme.px(theme.cornerRadius))
  }

  /// In the middle of an empty list.
  func remark(_ words: String) -> [Widget] {
    let style = TextStyle(size: theme.bodyFont, maximumWidth: layout.body.width, lines: 3)
    return [.label(Label(words, style, theme.mutedText, x: layout.body.midX, y: layout.body.midY, .centre))]
  }

  /// The widgets of each item in view.
  func items(_ widgets: (_ item: Int, Rect) -> [Widget]) -> [Widget] {
    layout.items.flatMap { widgets($0, layout.parts[.item($0)] ?? .zero) }
  }

  var scrollBar: [Widget] {
    guard let shown = layout.scrolled else { return [] }
    let body = layout.body
    let top = min(body.height * shown.lowerBound, body.height - theme.px(16))
    let height = max(theme.px(16), body.height * (shown.upperBound - shown.lowerBound))
    let bar = Rect(x: layout.frame.maxX - theme.px(9), y: body.y + top, width: theme.px(3), height: height)
    return [.box(bar, theme.mutedText, radius: theme.px(1.5))]
  }
}
