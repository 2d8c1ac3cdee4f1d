import Editor
import GestureModel
import Support

extension Canvas {
  func drawColourPicker(_ picker: ColourPicker, layout: SheetLayout) {
    guard let field = layout.parts[.colourField], let hue = layout.parts[.hue], let opacity = layout.parts[.opacity],
      let hex = layout.parts[.hex]
    else { return }
    let (radius, pure) = (px(theme.cornerRadius), Colour(hue: picker.hue, saturation: 1, value: 1))
    let solid = Colour(hue: picker.hue, saturation: picker.saturation, value: picker.value)
    fill(field, gradient: [.white, pure], radius: radius)
    fill(field, gradient: [Colour.black.opacity(0), .black], radius: radius, isVertical: true)
    fill(hue, gradient: (0...6).map { Colour(hue: Double($0) / 6, saturation: 1, value: 1) }, radius: hue.height / 2)
    drawChecks(in: opacity, radius: opacity.height / 2)
    fill(opacity, gradient: [solid.opacity(0), solid], radius: opacity.height / 2)
    drawKnob(
      at: Point(x: field.x + field.width * picker.saturation, y: field.maxY - field.height * picker.value), solid)
    for (bar, share, colour) in [(hue, picker.hue, pure), (opacity, picker.opacity, solid)] {
      drawKnob(at: Point(x: bar.x + bar.height / 2 + (bar.width - bar.height) * share, y: bar.midY), colour)
    }

    let swatch = hex.spanning(hex.x, hex.x + hex.height)
    drawChecks(in: swatch, radius: radius)
    fill(swatch, picker.colour, radius: radius)
    stroke(swatch, theme.hover, width: px(1), radius: radius)
    let (box, style) = (hex.spanning(swatch.maxX + px(10), hex.maxX), TextStyle(size: theme.bodyFont))
    fill(box, theme.raised, radius: radius)
    let width = text(
      picker.typed.map { "#" + $0 } ?? picker.colour.hexText, style, theme.text, x: box.x + px(10), y: box.midY)
    text("\(Int((picker.opacity * 100).rounded()))%", style, theme.mutedText, x: box.maxX - px(10), y: box.midY, .right)
    guard picker.typed != nil else { return }
    stroke(box, theme.accent, width: px(1), radius: radius)
    fill(Rect(centre: Point(x: box.x + px(12) + width, y: box.midY), width: px(1), height: px(15)), theme.accent)
  }

  private func drawKnob(at centre: Point, _ colour: Colour) {
    disc(at: centre, radius: px(9), Colour.black.opacity(0.45))
    disc(at: centre, radius: px(8), .white)
    disc(at: centre, radius: px(5.5), colour)
  }

  /// The chequerboard that shows transparency.
  private func drawChecks(in rect: Rect, radius: Double) {
    let side = max(1, px(5.4))
    clipped(to: rect, radius: radius) {
      fill(rect, theme.mutedText)
      for (row, y) in stride(from: rect.y, to: rect.maxY, by: side).enumerated() {
        for x in stride(from: rect.x + Double(row % 2) * side, to: rect.maxX, by: 2 * side) {
          fill(Rect(x: x, y: y, width: side, height: side), theme.text)
        }
      }
    }
  }
}
