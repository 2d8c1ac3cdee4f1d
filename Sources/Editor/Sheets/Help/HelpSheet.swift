import GestureModel
import Support
import TimelineModel

/// Lists the gestures and every key of the screen under it, by task.
struct HelpSheet: ListSheet {
  private enum Line {
    case heading(String)
    case entry(input: String, meaning: String)
    case blank
  }

  static let kind: Sheet = .help
  static let title: String = "Gestures and keys"
  static let icon: Icon = .question
  /// In points.
  private static let lineHeight: Double = 22
  private static let columnWidth: Double = 350

  var list: ListState = ListState()
  /// One for each topic.
  private let groups: [[Line]]
  private let heading: String

  init(in context: SheetContext) {
    heading = context.screen.isBoard ? "The board's gestures and keys" : Self.title
    groups = (context.screen.isBoard ? KeyTopic.ofBoard : KeyTopic.ofTrimScreen).map { topic in
      [.heading(topic.rawValue)]
        + Self.gestures(for: topic, longPress: context.options.longPress).map { .entry(input: $0, meaning: $1) }
        + KeyMap.bindings(for: topic).map { .entry(input: $0.label, meaning: $0.meaning) }
    }
  }

  private static func gestures(for topic: KeyTopic, longPress: LongPress) -> KeyValuePairs<String, String> {
    let rewindButton = longPress == .rewind ? "left" : "right"
    let shuttleButton = longPress == .rewind ? "right" : "left"
    return switch topic {
    case .trimming:
      [
        "Drag a handle": "Move that edge",
        "Drag under the strip": "Cut that part out",
        "X, X, Delete": "Cut out what lies between",
        "Shift while trimming": "No snapping",
        "Right click the strip": "The ranges menu",
      ]
    case .effects:
      [
        "Right click the strip": "Hide, speed, silence",
        "Right-drag under it": "The same for any span",
        "Drag a top corner": "Fade",
        "Delete, [, ]": "Change the selected effect",
      ]
    case .moving:
      [
        "Hold \(rewindButton) button": "Rewind: right is back, down finer",
        "Hold \(shuttleButton) button": "2× back or forward, by side",
        "Drag sideways": "Seek",
        "Wheel on the strip": "Zoom; with Shift, scroll",
      ]
    case .finding: ["Drop a subtitle file": "Show it, search it and cut it"]
    case .watching:
      [
        "Click": "Show or hide the controls",
        "Double click": "Play or pause",
        "Drag up or down": "Brightness (left), volume (right)",
        "Drag the panel's top": "A taller waveform",
      ]
    case .files: ["Space  Ctrl+A": "In the browser: choose several", "Drop on the strip": "Insert a file there"]
    case .recording: ["Click an empty cell": "Start the live picture"]
    case .cells: ["Click, double click": "Play a video; trim it"]
    case .exporting, .window: [:]
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    guard let step = layout(in: context).rowStep(for: chord) else { return nil }
    scroll(rows: step, in: context)
    return []
  }

  /// Nothing in it can be clicked.
  func cursor(at point: Point, in context: SheetContext) -> Cursor? { .arrow }

  func layout(in context: SheetContext) -> SheetLayout {
    let columns = columns(in: context)
    let rows = columns.map(\.count).max() ?? 0
    var layout = SheetLayout(
      width: max(440, Double(columns.count) * Self.columnWidth + 32),
      height: SheetLayout.chromeHeight + Self.lineHeight * Double(rows), in: context)
    layout.addItems(
      count: rows * columns.count, columns: columns.count, height: context.theme.px(Self.lineHeight), list: list)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let columns = columns(in: context)
    return painter.heading(heading)
      + painter.items { item, rect in
        let line = columns[item % columns.count].dropFirst(item / columns.count).first
        return widgets(
          of: line ?? .blank, in: rect.spanning(rect.x, rect.maxX - context.theme.px(10)), theme: context.theme)
      }
  }

  /// As many as fit, of whole groups, with the longest as short as it can be.
  private func columns(in context: SheetContext) -> [[Line]] {
    let fitting = Int((SheetLayout.room(in: context).width - context.theme.px(32)) / context.theme.px(Self.columnWidth))
    func columns(ofAtMost rows: Int) -> [[Line]] {
      groups.reduce(into: []) { columns, group in
        if let last = columns.last, last.count + 1 + group.count <= rows {
          columns[columns.count - 1] += [.blank] + group
        } else {
          columns.append(group)
        }
      }
    }
    let all = groups.reduce(0) { $0 + $1.count + 1 }
    let fewestRows = (0..<all).countLeading { columns(ofAtMost: $0).count > min(3, max(1, fitting)) }
    return columns(ofAtMost: fewestRows)
  }

  private func widgets(of line: Line, in rect: Rect, theme: Theme) -> [Widget] {
    switch line {
    case .blank: return []
    case .heading(let words):
      let style = TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: rect.width)
      let rule = Rect(x: rect.x, y: rect.maxY - theme.px(2), width: rect.width, height: theme.px(1))
      return [.label(Label(words, style, theme.text, x: rect.x, y: rect.midY - theme.px(2))), .box(rule, theme.hover)]
    case .entry(let input, let meaning):
      let split = (rect.width * 0.42).rounded()
      let inputStyle = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: split - theme.px(4))
      let meaningStyle = TextStyle(size: theme.smallFont, maximumWidth: rect.width - split)
      return [
        .label(Label(input, inputStyle, theme.accent, x: rect.x, y: rect.midY)),
        .label(Label(meaning, meaningStyle, theme.text.opacity(0.85), x: rect.x + split, y: rect.midY)),
      ]
    }
  }
}
