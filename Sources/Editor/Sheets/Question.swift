import GestureModel
import Support

extension SheetLayout {
  /// For a sheet that has one line and two buttons.
  static func question(in context: SheetContext) -> SheetLayout {
    var layout = SheetLayout(width: 380, height: 156, in: context)
    let body = layout.body
    let width = ((body.width - context.theme.px(10)) / 2).rounded()
    let height = context.theme.px(32)
    layout.parts[.secondary] = Rect(x: body.x, y: body.maxY - height, width: width, height: height)
    layout.parts[.primary] = Rect(x: body.maxX - width, y: body.maxY - height, width: width, height: height)
    return layout
  }
}

extension SheetPainter {
  func question(_ title: String, _ line: String, secondary: String, primary: String, theme: Theme) -> [Widget] {
    let body = layout.body
    let style = TextStyle(size: theme.bodyFont, maximumWidth: body.width)
    return heading(title) + [.label(Label(line, style, theme.mutedText, x: body.x, y: body.y + theme.px(16)))]
      + button(.secondary, secondary) + button(.primary, primary)
  }
}
