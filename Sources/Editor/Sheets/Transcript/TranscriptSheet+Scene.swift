import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// The layout and the widgets of the transcript sheet.
extension TranscriptSheet {
  static let fieldPart: SheetPart = .named("search")
  static let openButton: SheetPart = .named("openSubtitles")
  /// In points.
  static let rowHeight: Double = 40
  private static let buttonHeight: Double = 30

  /// Lines that are left out can only be added, and those that are kept can only be singled out.
  func keeping(in context: SheetContext) -> LineEdit {
    selection.numbers.contains(where: context.screen.isLeftOut) ? .keepToo : .keepOnly
  }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    layout(in: context).part(at: point) == Self.fieldPart ? .text : nil
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let width = TrimLayout.Sidebar.width(in: context.window, theme: theme)
    let height = max(180, context.screen.panel.y / theme.scale - 20)
    var layout = SheetLayout(width: width, height: height, .docked(top: 10), in: context)
    layout.parts[Self.fieldPart] = layout.heading
    let body = layout.body
    let buttonHeight = theme.px(Self.buttonHeight)
    let footer = Rect(x: body.x, y: body.maxY - buttonHeight + theme.px(4), width: body.width, height: buttonHeight)
    layout.body.height = max(1, footer.y - theme.px(6) - body.y)
    layout.addItems(count: context.screen.lines.count, height: theme.px(Self.rowHeight), list: list)
    if !selection.lines.isEmpty {
      layout.parts[.primary] = footer.spanning(footer.maxX - theme.px(84), footer.maxX)
      layout.parts[.secondary] = footer.spanning(footer.maxX - theme.px(180), footer.maxX - theme.px(90))
    } else if context.screen.lines.isEmpty, context.screen.findings.transcript.progress == nil {
      layout.parts[Self.openButton] = footer
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let screen = context.screen
    let playing = screen.clip.flatMap { screen.findings.transcript.value?.lineNumber(at: $0.timeline.time) }
    let rows = painter.items { row($0, of: screen, in: $1, isPlaying: $0 == playing, painter: painter) }
    let body = screen.lines.isEmpty ? painter.remark(remark(on: screen.findings)) : rows + footer(painter, in: context)
    return searchField(painter, of: screen) + body + painter.button(Self.openButton, "Open subtitles…")
  }

  private func remark(on findings: Findings) -> String {
    switch findings.transcript {
    case .unasked, .underWay: "Reading the subtitles…"
    case .found: "These subtitles have no words for this video"
    case .failed where findings.subtitleNames?.isEmpty == true:
      "Words are found in subtitles, and this video has none. Drop a SubRip, WebVTT or ASS file here."
    case .failed(let failure): failure.description
    }
  }

  private func searchField(_ painter: SheetPainter, of screen: ScreenSummary) -> [Widget] {
    guard let well = painter.layout.parts[Self.fieldPart] else { return [] }
    let theme = painter.theme
    let matches = screen.findings.matches
    let isSearching = !screen.findings.query.isEmpty && !screen.lines.isEmpty
    let scene = FieldScene(
      field: field, hasFocus: isTyping, hint: "Find words", reserved: isSearching ? theme.px(76) : 0)
    guard isSearching else { return [.field(scene, well)] }
    let count =
      matches.isEmpty ? "No finds" : "\(max(1, matches.countLeading { $0 <= list.cursor })) of \(matches.count)"
    let colour = matches.isEmpty ? theme.warning : theme.mutedText
    let label = Label(count, TextStyle(size: theme.smallFont), colour, x: well.maxX - theme.px(8), y: well.midY, .right)
    return [.field(scene, well), .label(label)]
  }

  private func row(_ line: Int, of screen: ScreenSummary, in rect: Rect, isPlaying: Bool, painter: SheetPainter)
    -> [Widget]
  {
    let lines = screen.lines
    let theme = painter.theme
    let isSelected = selection.lines.contains(line)
    let matches = screen.findings.matches
    let isMatch = matches.dropFirst(matches.countLeading { $0 < line }).first == line
    var widgets: [Widget] = []
    if isSelected || painter.highlighted == .item(line) {
      widgets.append(painter.highlight(rect.inset(dx: 0, dy: theme.px(1)), strength: isSelected ? 1 : 0.4))
    }
    if isPlaying {
      let bar = rect.spanning(rect.x, rect.x + theme.px(3)).inset(dx: 0, dy: theme.px(8))
      widgets.append(.box(bar, theme.text, radius: theme.px(1.5)))
    }
    let timeWidth = theme.px(lines.last?.span.lowerBound.seconds ?? 0 < 3600 ? 44 : 58)
    let timeAnchor = Point(x: rect.x + timeWidth, y: rect.midY)
    let time = Label(
      lines[line].span.lowerBound.shortText(), TextStyle(size: theme.smallFont), theme.mutedText, x: timeAnchor.x,
      y: timeAnchor.y, .right)
    let left = timeAnchor.x + theme.px(12)
    let style = TextStyle(
      size: theme.bodyFont, maximumWidth: rect.maxX - left - theme.px(4), lines: 2, isCentred: false)
    let words = Label(lines[line].name.printable, style, isMatch ? theme.accent : theme.text, x: left, y: rect.midY)
    guard screen.isLeftOut(line) else { return widgets + [.label(time), .label(words)] }
    let scissors = Point(x: timeAnchor.x - theme.px(10), y: rect.midY)
    return widgets + [.icon(.scissors, at: scissors, theme.warning, size: 0.7), .faded(0.35, [.label(words)])]
  }

  private func footer(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = painter.theme
    let body = painter.layout.body
    let count = selection.lines.ranges.reduce(0) { $0 + $1.count }
    let words = count == 0 ? "Select lines to keep them or cut them out" : counted(count, "line")
    let style = TextStyle(size: theme.smallFont, maximumWidth: body.width - theme.px(count == 0 ? 0 : 186))
    let y = body.maxY + theme.px(6 + Self.buttonHeight / 2)
    return [.label(Label(words, style, theme.mutedText, x: body.x, y: y))]
      + painter.button(.secondary, keeping(in: context) == .keepToo ? "Keep too" : "Keep only")
      + painter.button(.primary, "Cut out")
  }
}

extension ScreenSummary {
  fileprivate var lines: [Find] { findings.transcript.value?.lines ?? [] }

  /// Its pauses may have been cut out, and its edges may have moved, so the measure is generous.
  fileprivate func isLeftOut(_ line: Int) -> Bool {
    guard let timeline = clip?.timeline, lines.indices.contains(line) else { return false }
    return timeline.keptLength(of: lines[line].span) < lines[line].span.length * 0.3
  }
}
