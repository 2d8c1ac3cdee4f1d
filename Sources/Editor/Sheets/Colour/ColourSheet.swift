import GestureModel
import Support
import TimelineModel

/// Chooses the colour of the bars around the picture.
struct ColourSheet: SheetContent {
  static let kind: Sheet = .colour
  static let title: String = "Background colour"
  static let icon: Icon = .droplet

  private static let field: SheetPart = .named("colourField")
  private static let hue: SheetPart = .named("hue")
  private static let opacity: SheetPart = .named("opacity")
  private static let hex: SheetPart = .secondary

  /// Nil until the user types.
  var focusedField: TextField?
  private var picker: ColourPicker
  /// The text that the colour was last taken from.
  private var readText: String?

  init(in context: SheetContext) { picker = ColourPicker(context.look.background) }

  var traits: SheetTraits { [] }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    if part == Self.hex, focusedField == nil { beginTyping() }
    return []
  }

  /// The colour follows as soon as the text makes one.
  mutating func settle(in context: SheetContext) -> [Action] {
    guard let text = focusedField?.text, exchange(&readText, with: text) != text,
      let colour = Colour(text.filter { !$0.isWhitespace })
    else { return [] }
    // Four digits are on the way to six, and taking the fourth for an opacity would make the bars flicker.
    guard text.count(where: \.isHexDigit) != 4 else { return [] }
    picker.set(colour)
    return [.setBackground(picker.colour)]
  }

  private mutating func beginTyping() {
    readText = picker.colour.hexText
    focusedField = TextField(picker.colour.hexText, isSelected: true)
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    guard let rect = layout(in: context).parts[part] else { return [] }
    let across = ((point.x - rect.x) / max(1, rect.width - 1)).clamped(to: 0...1)
    let down = ((point.y - rect.y) / max(1, rect.height - 1)).clamped(to: 0...1)
    switch part {
    case Self.hue: picker.hue = across
    case Self.opacity: picker.opacity = across
    case Self.field:
      picker.saturation = across
      picker.value = 1 - down
    default: return []
    }
    focusedField = nil
    return [.setBackground(picker.colour)]
  }

  /// Hex digits type a colour, except that C closes the sheet again until typing has begun.
  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if chord.key == .enter { return [.closeSheet] }
    if focusedField == nil {
      let isDigit = chord.isTyping && chord.character.map { $0 == "#" || ($0.isHexDigit && $0 != "c") } == true
      guard isDigit || chord.key == .backspace || chord == KeyChord("v", .control) else { return nil }
      beginTyping()
      if chord.key == .backspace { focusedField = TextField(picker.colour.hexText) }
    }
    // Other letters stay shortcuts.
    if !text.isEmpty, chord.isTyping, !text.allSatisfy({ $0.isHexDigit || $0 == "#" }) { return nil }
    return focusedField?.handle(chord, text: text) == true ? [] : nil
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    var layout = SheetLayout(width: 260, height: 296, .docked(top: 48), in: context)
    let body = layout.body
    var bottom = body.maxY
    for (part, height) in [(Self.hex, 30.0), (Self.opacity, 16), (Self.hue, 16)] {
      layout.parts[part] = Rect(x: body.x, y: bottom - theme.px(height), width: body.width, height: theme.px(height))
      bottom -= theme.px(height + 12)
    }
    layout.parts[Self.field] = Rect(x: body.x, y: body.y, width: body.width, height: max(1, bottom - body.y))
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let parts = painter.layout.parts
    guard let field = parts[Self.field], let hue = parts[Self.hue], let opacity = parts[Self.opacity],
      let hex = parts[Self.hex]
    else { return [] }
    let theme = context.theme
    let radius = theme.px(theme.cornerRadius)
    let pure = Colour(hue: picker.hue, saturation: 1, value: 1)
    let solid = Colour(hue: picker.hue, saturation: picker.saturation, value: picker.value)
    let rainbow = (0...6).map { Colour(hue: Double($0) / 6, saturation: 1, value: 1) }
    func knob(at centre: Point, _ colour: Colour) -> [Widget] {
      [
        .disc(centre, Colour.black.opacity(0.45), radius: theme.px(9)), .disc(centre, .white, radius: theme.px(8)),
        .disc(centre, colour, radius: theme.px(5.5)),
      ]
    }
    func point(on bar: Rect, share: Double) -> Point {
      Point(x: bar.x + bar.height / 2 + (bar.width - bar.height) * share, y: bar.midY)
    }
    var widgets = painter.heading("Background")
    widgets += [
      .gradient(field, [.white, pure], radius: radius),
      .gradient(field, [Colour.black.opacity(0), .black], radius: radius, isVertical: true),
      .gradient(hue, rainbow, radius: hue.height / 2),
      .chequerboard(opacity, radius: opacity.height / 2),
      .gradient(opacity, [solid.opacity(0), solid], radius: opacity.height / 2),
    ]
    let chosen = Point(x: field.x + field.width * picker.saturation, y: field.maxY - field.height * picker.value)
    widgets += knob(at: chosen, solid)
    widgets += knob(at: point(on: hue, share: picker.hue), pure)
    widgets += knob(at: point(on: opacity, share: picker.opacity), solid)
    return widgets + hexRow(in: hex, theme: theme)
  }

  private func hexRow(in row: Rect, theme: Theme) -> [Widget] {
    let radius = theme.px(theme.cornerRadius)
    let swatch = row.spanning(row.x, row.x + row.height)
    let box = row.spanning(swatch.maxX + theme.px(10), row.maxX)
    let style = TextStyle(size: theme.bodyFont)
    let percent = "\(Int((picker.opacity * 100).rounded()))%"
    let field = FieldScene(
      field: focusedField ?? TextField(picker.colour.hexText), hasFocus: focusedField != nil,
      reserved: theme.px(48))
    return [
      .chequerboard(swatch, radius: radius),
      .box(swatch, picker.colour, radius: radius),
      .outline(swatch, theme.hover, width: theme.px(1), radius: radius),
      .field(field, box),
      .label(Label(percent, style, theme.mutedText, x: box.maxX - theme.px(10), y: box.midY, .right)),
    ]
  }
}
