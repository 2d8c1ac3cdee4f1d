import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// The layout and the widgets of the transcript sheet.
extension TranscriptSheet {
  static let fieldPart: SheetPart = .named("search")
  static let openButton: SheetPart = .named("openSubtitles")
  static let listenButton: SheetPart = .named("listen")
  static let retypeButton: SheetPart = .named("retype")
  static let fillersButton: SheetPart = .named("fillers")
  static let captionsButton: SheetPart = .named("captions")
  /// In points.
  static let rowHeight: Double = 40
  private static let buttonHeight: Double = 30

  /// Lines that are left out can only be added, and those that are kept can only be singled out.
  func keeping(in context: SheetContext) -> LineEdit {
    selection.lines.ranges.joined().contains(where: context.screen.isLeftOut) ? .keepToo : .keepOnly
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
    let text = context.screen.findings.text
    layout.addItems(count: text?.rowCount ?? 0, height: theme.px(Self.rowHeight), list: list)
    for row in layout.items {
      guard let text, text.isSpeech, let rect = layout.parts[.item(row)] else { break }
      let words = text.lineNumbers(inRow: row)
      let places = flow.places(of: text.lines[words], in: Self.textRoom(in: rect, of: text, theme: theme), theme: theme)
      for (word, place) in zip(words, places) { layout.parts[.word(word)] = place }
    }
    let buttons = buttons(in: context)
    let gap = theme.px(6)
    let isFilling = selection.lines.isEmpty
    let each = isFilling ? ((footer.width + gap) / Double(max(1, buttons.count))).rounded(.down) : theme.px(90)
    for (number, button) in buttons.reversed().enumerated() {
      let right = footer.maxX - Double(number) * each
      layout.parts[button.part] = footer.spanning(right - each + gap, right)
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let screen = context.screen
    let rows = painter.items { row($0, of: screen, in: $1, painter: painter) }
    let body = screen.lines.isEmpty ? remark(on: screen.findings, painter: painter) : rows + hint(painter, in: context)
    let buttons = buttons(in: context).flatMap { button -> [Widget] in
      let isPrimary = button.part == .primary || button.part == Self.listenButton
      return [
        .button(
          button.title, painter.layout.parts[button.part] ?? .zero, isPrimary: isPrimary,
          isLit: painter.highlighted == button.part)
      ]
    }
    return fieldWidgets(painter, of: screen) + body + progress(of: screen.findings.listening, painter: painter)
      + buttons
  }

  /// Those of the footer, from left to right.
  private func buttons(in context: SheetContext) -> [(part: SheetPart, title: String)] {
    let findings = context.screen.findings
    let listening = findings.listening
    let isSpeech = findings.text?.isSpeech == true
    guard selection.lines.isEmpty else {
      let keeps = keeping(in: context) == .keepOnly ? "Keep only" : isSpeech ? "Put back" : "Keep too"
      return (isSpeech && selection.count == 1 ? [(Self.retypeButton, "Retype")] : []) + [
        (.secondary, keeps), (.primary, "Cut out"),
      ]
    }
    let hasStopped = listening.request != nil && !listening.isBusy && !listening.isDone
    let again = hasStopped ? [(Self.listenButton, listening.stage.asksForDownload ? "Download" : "Try again")] : []
    guard !context.screen.lines.isEmpty else {
      return findings.transcript.progress == nil && !listening.isBusy
        ? [(Self.openButton, "Open subtitles…")] + again : []
    }
    guard isSpeech, !hasStopped, let edit = context.screen.clip?.edit else { return again }
    return [(Self.fillersButton, "Cut out fillers"), (Self.captionsButton, edit.nextCaptionsTitle)]
  }

  private func remark(on findings: Findings, painter: SheetPainter) -> [Widget] {
    let words =
      findings.listening.request != nil
      ? findings.listening.isDone ? "Nobody speaks in this video" : findings.listening.status
      : findings.text == nil ? "Reading the subtitles…" : "These subtitles have no words for this video"
    let body = painter.layout.body
    let style = TextStyle(size: painter.theme.bodyFont, maximumWidth: body.width, lines: 7)
    return [.label(Label(words, style, painter.theme.mutedText, x: body.midX, y: body.midY, .centre))]
  }

  /// A line under the field.
  private func progress(of listening: Listening, painter: SheetPainter) -> [Widget] {
    guard listening.isBusy else { return [] }
    let share = if case .downloading(let share) = listening.stage { share } else { listening.share }
    let (theme, body) = (painter.theme, painter.layout.body)
    let track = Rect(x: body.x, y: body.y - theme.px(4), width: body.width, height: theme.px(2))
    return [
      .box(track, theme.hover), .box(track.spanning(track.x, (track.x + track.width * share).rounded()), theme.accent),
    ]
  }

  private func fieldWidgets(_ painter: SheetPainter, of screen: ScreenSummary) -> [Widget] {
    guard let well = painter.layout.parts[Self.fieldPart] else { return [] }
    let theme = painter.theme
    func note(_ words: String, _ colour: Colour) -> Widget {
      .label(Label(words, TextStyle(size: theme.smallFont), colour, x: well.maxX - theme.px(8), y: well.midY, .right))
    }
    if let correction {
      let scene = FieldScene(field: correction.field, hint: "As it was heard", reserved: theme.px(76))
      return [.field(scene, well), note("Retyping", theme.accent)]
    }
    let count = screen.findings.places.count
    let isSearching = !screen.findings.query.isEmpty && !screen.lines.isEmpty
    let scene = FieldScene(
      field: field, hasFocus: isTyping, hint: "Find words", reserved: isSearching ? theme.px(76) : 0)
    guard isSearching else { return [.field(scene, well)] }
    let found =
      count == 0 ? note("No finds", theme.warning) : note("\(min(count, place + 1)) of \(count)", theme.mutedText)
    return [.field(scene, well), found]
  }

  /// Right of the time.
  private static func textRoom(in row: Rect, of text: Transcript, theme: Theme) -> Rect {
    let timeWidth = theme.px(text.lines.last?.span.lowerBound.seconds ?? 0 < 3600 ? 44 : 58)
    return row.spanning(row.x + timeWidth + theme.px(12), row.maxX - theme.px(4))
  }

  private func row(_ row: Int, of screen: ScreenSummary, in rect: Rect, painter: SheetPainter) -> [Widget] {
    guard let text = screen.findings.text else { return [] }
    let theme = painter.theme
    let run = text.lineNumbers(inRow: row)
    let line = run.lowerBound
    let room = Self.textRoom(in: rect, of: text, theme: theme)
    let isSelected = !text.isSpeech && selection.lines.contains(line)
    var widgets: [Widget] = []
    if isSelected || painter.highlighted == .item(row) {
      widgets.append(painter.highlight(rect.inset(dx: 0, dy: theme.px(1)), strength: isSelected ? 1 : 0.4))
    }
    if screen.playingLine.map(run.contains) == true {
      let bar = rect.spanning(rect.x, rect.x + theme.px(3)).inset(dx: 0, dy: theme.px(8))
      widgets.append(.box(bar, theme.text, radius: theme.px(1.5)))
    }
    let time = Label(
      text.lines[line].span.lowerBound.shortText(), TextStyle(size: theme.smallFont), theme.mutedText,
      x: room.x - theme.px(12), y: rect.midY, .right)
    guard !text.isSpeech else {
      return widgets + [.label(time), .clipped(rect, run.flatMap { word($0, of: screen, painter: painter) })]
    }
    let style = TextStyle(size: theme.bodyFont, maximumWidth: room.width, lines: 2, isCentred: false)
    let colour = screen.isMatch(line) ? theme.accent : theme.text
    let words = Label(text.lines[line].name.printable, style, colour, x: room.x, y: rect.midY)
    guard screen.isLeftOut(line) else { return widgets + [.label(time), .label(words)] }
    let scissors = Point(x: room.x - theme.px(22), y: rect.midY)
    return widgets + [.icon(.scissors, at: scissors, theme.warning, size: 0.7), .faded(0.35, [.label(words)])]
  }

  private func word(_ number: Int, of screen: ScreenSummary, painter: SheetPainter) -> [Widget] {
    guard let rect = painter.layout.parts[.word(number)] else { return [] }
    let (theme, word) = (painter.theme, screen.lines[number])
    let isRemoved = screen.isLeftOut(number) || screen.isSilenced(word)
    let isSpoken = screen.playingLine == number && screen.clip?.timeline.time ?? .zero < word.span.upperBound
    var widgets: [Widget] = []
    if selection.lines.contains(number) {
      widgets.append(.box(rect, theme.accent.opacity(0.3)))
    } else if painter.highlighted == .word(number) {
      widgets.append(.box(rect, theme.hover, radius: theme.px(3)))
    }
    if isSpoken { widgets.append(.box(rect, theme.text, radius: theme.px(3))) }
    let usual = screen.isMatch(number) ? theme.accent : word.isFiller ? theme.warning : theme.text
    let colour = isSpoken ? theme.panel : isRemoved ? usual.opacity(0.45) : usual
    let style = TextStyle(size: theme.bodyFont, maximumWidth: theme.px(theme.sidebarWidth))
    widgets.append(.label(Label(word.name.printable, style, colour, x: rect.midX, y: rect.midY, .centre)))
    let stroke = Rect(x: rect.x, y: rect.midY.rounded(), width: rect.width, height: max(1, theme.px(1)))
    return widgets + (isRemoved ? [.box(stroke, isSpoken ? theme.panel : theme.mutedText)] : [])
  }

  /// Left of the buttons, as far as there is room.
  private func hint(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let (theme, body) = (painter.theme, painter.layout.body)
    let isSpeech = context.screen.findings.text?.isSpeech == true
    let right = buttons(in: context).first.flatMap { painter.layout.parts[$0.part]?.x } ?? body.maxX
    guard right - body.x > theme.px(56) else { return [] }
    let words =
      selection.lines.isEmpty
      ? "Select lines to keep them or cut them out" : counted(selection.count, isSpeech ? "word" : "line")
    let style = TextStyle(size: theme.smallFont, maximumWidth: right - body.x)
    return [.label(Label(words, style, theme.mutedText, x: body.x, y: body.maxY + theme.px(6 + Self.buttonHeight / 2)))]
  }
}

extension ScreenSummary {
  var lines: [Find] { findings.text?.lines ?? [] }
  var playingLine: Int? { clip.flatMap { findings.text?.lineNumber(at: $0.timeline.time) } }

  fileprivate func isMatch(_ line: Int) -> Bool {
    findings.places.dropFirst(findings.places.countLeading { $0.upperBound <= line }).first?.contains(line) == true
  }

  /// By the same measure as captions leave it out.
  fileprivate func isSilenced(_ word: Find) -> Bool {
    let silences = clip?.effects.spans.filter { $0.kind == .silence && $0.span.overlaps(word.span) } ?? []
    return !silences.isEmpty && !word.isSaid(in: silences.map(\.span).gaps(in: word.span))
  }

  /// A subtitle's pauses may have been cut out, and its edges may have moved, so its measure is generous.
  fileprivate func isLeftOut(_ line: Int) -> Bool {
    guard let timeline = clip?.timeline, lines.indices.contains(line) else { return false }
    let least = findings.text?.isSpeech == true ? Find.leastSaidShare : 0.3
    return timeline.keptLength(of: lines[line].span) < lines[line].span.length * least
  }
}
