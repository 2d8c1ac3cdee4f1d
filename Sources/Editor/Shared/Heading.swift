import GestureModel

/// The row at the top of a screen: a title, and buttons that take their room from its right end.
struct Heading {
  private var room: Rect
  private let theme: Theme

  /// `top` is in points.
  init(over span: Rect, top: Double = 11, theme: Theme) {
    self.theme = theme
    room = Rect(x: span.x, y: theme.px(top), width: span.width + theme.px(6), height: theme.px(theme.buttonSize))
  }

  var title: Rect { room.spanning(room.x, room.maxX - theme.px(12)) }

  mutating func takeButton() -> Rect {
    defer { room.width -= room.height + theme.px(2) }
    return room.spanning(room.maxX - room.height, room.maxX)
  }
}
