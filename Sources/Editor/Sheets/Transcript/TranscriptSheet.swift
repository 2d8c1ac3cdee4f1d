import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// The subtitles as a list of lines under a search field. It stands beside the picture, and edits by the line.
struct TranscriptSheet: ListSheet {
  static let kind: Sheet = .transcript
  static let title: String = "Find words"

  var list: ListState = ListState()
  private(set) var field: TextField
  /// Whether keys go to the field. Otherwise they go to the lines, and then to the window.
  private(set) var isTyping: Bool = true
  private(set) var selection: LineSelection = LineSelection()
  /// What the selection and the scrolling were last brought in line with.
  private var seen: (transcript: Transcript?, query: String, playingLine: Int?) = (nil, "", nil)
  /// The line that the pointer has dragged to.
  private var draggedLine: Int?

  init?(in context: SheetContext) {
    guard context.screen.clip != nil else { return nil }
    field = TextField(context.screen.findings.query, isSelected: true)
  }

  var traits: SheetTraits { .concernsClip }
  var sidebar: TrimLayout.Sidebar? { TrimLayout.Sidebar() }

  var focusedField: TextField? {
    get { isTyping ? field : nil }
    set { field = newValue ?? field }
  }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] { [.perform(.revealControls)] }

  mutating func settle(in context: SheetContext) -> [Action] {
    let findings = context.screen.findings
    let transcript = findings.transcript.value
    let playing = context.screen.clip.flatMap { transcript?.lineNumber(at: $0.timeline.time) }
    let before = exchange(&seen, with: (transcript, findings.query, playing))
    if before.transcript != transcript { selection = LineSelection() }
    if before.transcript != transcript || before.query != findings.query {
      let match = findings.matches.first { $0 >= playing ?? 0 } ?? findings.matches.first
      if let line = match ?? (findings.query.isEmpty || before.transcript == nil ? playing : nil) {
        centre(line, in: context)
      }
    } else if let playing, playing != before.playingLine, draggedLine == nil {
      // The list follows the playhead, unless the user has scrolled away from it.
      let shown = layout(in: context).items
      if shown.contains(before.playingLine ?? 0), !shown.contains(playing) { list.topRow = max(0, playing - 1) }
    }
    guard field.text != findings.query else { return [] }
    // The matches are known only once the screen has the new text.
    var searched = context
    searched.screen.findings.query = field.text
    return [.perform(.find(.search(field.text)))] + settle(in: searched)
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .primary: return edit(.cutOut)
    case .secondary: return edit(keeping(in: context))
    case Self.openButton: return [.perform(.browse(.subtitles))]
    default: return []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    // No search begins with a space, so until there is one, Space still plays.
    if isTyping, chord.key == " ", field.selection.count == field.count { return nil }
    if isTyping, field.handle(chord, text: text) { return [] }
    let findings = context.screen.findings
    let count = findings.transcript.value?.lines.count ?? 0
    let page = layout(in: context).rows
    if let step = [Key.up: -1, .down: 1, .pageUp: -page, .pageDown: page][chord.key], count > 0,
      chord.modifiers.isDisjoint(with: [.control, .alt])
    {
      let line = selection.lines.isEmpty ? list.cursor : (list.cursor + step).clamped(to: 0...count - 1)
      isTyping = false
      if chord.modifiers.contains(.shift) { selection.extend(to: line) } else { selection.select(line) }
      return go(to: line, in: context)
    }
    switch chord {
    case KeyChord(.enter), KeyChord(.enter, .shift): return stepMatch(chord.modifiers.isEmpty ? 1 : -1, in: context)
    case KeyChord(.tab): isTyping.toggle()
    case KeyChord("/"), KeyChord("f", .control):
      isTyping = true
      field.selectAll()
    case KeyChord("a", .control):
      selection = findings.query.isEmpty ? LineSelection(0..<count) : LineSelection(findings.matches)
    case KeyChord(.delete), KeyChord(.backspace): return edit(.cutOut)
    case KeyChord("k", .control): return edit(keeping(in: context))
    default: return nil
    }
    return []
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if part == Self.fieldPart { isTyping = true }
    guard case .item(let pressed) = part else { return [] }
    isTyping = false
    guard draggedLine == nil else {
      let layout = layout(in: context)
      let row = (point.y - layout.body.y) / context.theme.px(Self.rowHeight)
      let line = layout.topRow + Int(row.rounded(.down).clamped(to: -1...Double(layout.rows)))
      moveCursor(to: line, in: context)
      if exchange(&draggedLine, with: list.cursor) != list.cursor { selection.extend(to: list.cursor) }
      return []
    }
    draggedLine = pressed
    if context.heldKeys.contains(.shift) {
      selection.extend(to: pressed)
    } else if context.heldKeys.contains(.control) {
      selection.toggle(pressed)
    } else {
      selection.select(pressed)
    }
    return go(to: pressed, in: context)
  }

  mutating func endDrag(isKept: Bool) { draggedLine = nil }

  private func edit(_ edit: LineEdit) -> [Action] { [.perform(.find(.editLines(selection.numbers, edit)))] }

  /// The first step goes to the find that the search has scrolled to.
  private mutating func stepMatch(_ direction: Int, in context: SheetContext) -> [Action] {
    let matches = context.screen.findings.matches
    guard !matches.isEmpty else { return selection.lines.isEmpty ? [] : go(to: list.cursor, in: context) }
    let from = selection.lines.contains(list.cursor) ? list.cursor + direction : list.cursor
    let next = direction > 0 ? matches.countLeading { $0 < from } : matches.countLeading { $0 <= from } - 1
    let line = matches[(next + matches.count) % matches.count]
    selection.select(line)
    centre(line, in: context)
    return go(to: line, in: context)
  }

  /// To the first frame that shows the line.
  private mutating func go(to line: Int, in context: SheetContext) -> [Action] {
    moveCursor(to: line, in: context)
    guard let lines = context.screen.findings.transcript.value?.lines, lines.indices.contains(line),
      let index = context.screen.clip?.timeline.index
    else { return [] }
    let span = lines[line].span
    let next = index.start(of: index.frame(at: span.lowerBound - .tolerance * 2) + 1)
    // A screen recording can hold one frame for the whole line.
    let isSoon = span.lowerBound > .zero && next - span.lowerBound < min(span.length, Time(seconds: 0.2))
    return [.perform(.seek(.time(isSoon ? next : span.lowerBound)))]
  }

  private mutating func centre(_ line: Int, in context: SheetContext) {
    let layout = layout(in: context)
    list.cursor = line
    if !layout.items.contains(line) { list.topRow = max(0, line - layout.rows / 2) }
  }
}
