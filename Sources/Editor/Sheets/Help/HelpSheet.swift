import GestureModel
import Support

/// Lists the gestures and every key.
package struct HelpSheet: ListSheet {
  private struct Line {
    let input: String
    let meaning: String
  }

  static let kind: Sheet.Kind = .help
  static let title: String = "Gestures and keys"
  static let icon: Icon = .question
  private static let lineHeight: Double = 23

  var list: ListState = ListState()
  private let lines: [Line]

  init(in context: SheetContext) {
    let rewindButton = context.options.longPress == .rewind ? "left" : "right"
    let shuttleButton = context.options.longPress == .rewind ? "right" : "left"
    let gestures: KeyValuePairs<String, String> = [
      "Click": "Show or hide the controls",
      "Double click": "Play or pause",
      "Hold \(rewindButton) button": "Rewind: right is back, down is finer",
      "Hold \(shuttleButton) button": "2× backwards or forwards, by side",
      "Drag sideways": "Seek",
      "Drag up or down": "Brightness (left), volume (right)",
      "Wheel on the strip": "Zoom; with Shift, scroll",
      "Right click on the strip": "Ranges",
      "Drag under the strip": "Cut that part out",
      "X, X, Delete": "Cut out what lies between",
      "Shift while trimming": "No snapping",
      "Drag the panel's top": "A taller waveform",
    ]
    lines =
      gestures.map { Line(input: $0.key, meaning: $0.value) }
      + KeyMap.bindings.map { Line(input: $0.keys.map(\.chord.label).joined(separator: "  "), meaning: $0.meaning) }
  }

  var asSheet: Sheet { .help(self) }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    guard chord.key == .up || chord.key == .down, !chord.modifiers.contains(.control) else { return nil }
    scroll(rows: chord.key == .up ? -1 : 1, in: context)
    return []
  }

  /// Nothing in it can be clicked.
  func cursor(at point: Point, in context: SheetContext) -> Cursor? { .arrow }

  func layout(in context: SheetContext) -> SheetLayout {
    let columns = SheetLayout.room(in: context).width >= context.theme.px(760) ? 2 : 1
    let rows = (lines.count + columns - 1) / columns
    var layout = SheetLayout(
      width: Double(columns) * 420, height: SheetLayout.chromeHeight + Self.lineHeight * Double(rows), in: context)
    layout.addItems(
      count: lines.count, columns: columns, height: context.theme.px(Self.lineHeight), list: list, downFirst: true)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = context.theme
    return painter.heading(Self.title)
      + painter.items { item, rect in
        let split = (rect.width * 0.4).rounded()
        let input = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: split - theme.px(6))
        let meaning = TextStyle(size: theme.bodyFont, maximumWidth: rect.width - split - theme.px(6))
        return [
          .label(Label(lines[item].input, input, theme.accent, x: rect.x, y: rect.midY)),
          .label(Label(lines[item].meaning, meaning, theme.text, x: rect.x + split, y: rect.midY)),
        ]
      }
  }
}
