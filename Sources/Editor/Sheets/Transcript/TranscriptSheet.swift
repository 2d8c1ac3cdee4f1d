import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// The subtitles, or the spoken words, under a search field. It stands beside the picture, and edits by the line or by
/// the word. Its list counts rows, each of which is one subtitle or a phrase of words.
struct TranscriptSheet: ListSheet {
  static let kind: Sheet = .transcript
  static let title: String = "Find words"

  var list: ListState = ListState()
  private(set) var field: TextField
  /// Whether keys go to the field. Otherwise they go to the lines, and then to the window.
  private(set) var isTyping: Bool = true
  private(set) var selection: LineSelection = LineSelection()
  /// The number of the place that the search has scrolled or stepped to.
  private(set) var place: Int = 0
  /// A word that is being retyped, in place of the search field.
  private(set) var correction: (word: Int, field: TextField)?
  private(set) var flow: WordFlow = WordFlow()
  /// What the selection and the scrolling were last brought in line with.
  private var seen: (transcript: Transcript?, query: String, playingRow: Int?) = (nil, "", nil)
  /// The lines that the pointer has dragged to.
  private var dragged: Range<Int>?

  init?(in context: SheetContext) {
    guard context.screen.clip != nil else { return nil }
    field = TextField(context.screen.findings.query, isSelected: true)
  }

  var traits: SheetTraits { .concernsClip }
  var sidebar: TrimLayout.Sidebar? { TrimLayout.Sidebar() }

  var focusedField: TextField? {
    get { correction?.field ?? (isTyping ? field : nil) }
    set {
      guard let newValue else { return }
      if correction == nil { field = newValue } else { correction?.field = newValue }
    }
  }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] { [.perform(.revealControls)] }

  mutating func settle(in context: SheetContext) -> [Action] {
    let findings = context.screen.findings
    let transcript = findings.text
    let playing = context.screen.playingLine
    let playingRow = playing.flatMap { transcript?.row(ofLine: $0) }
    let before = exchange(&seen, with: (transcript, findings.query, playingRow))
    let hasGrown = before.transcript != transcript && carryOver(from: before.transcript, to: transcript)
    let isSearching = !findings.query.isEmpty && selection.lines.isEmpty
    if before.query != findings.query || (before.transcript != transcript && (!hasGrown || isSearching)) {
      place = findings.places.firstIndex { $0.upperBound > playing ?? 0 } ?? 0
      let match = findings.places.dropFirst(place).first?.lowerBound
      if let line = match ?? (findings.query.isEmpty || before.transcript == nil ? playing : nil) {
        centre(line, in: context)
      }
    } else if let playingRow, playingRow != before.playingRow, dragged == nil, !hasGrown {
      // The list follows the playhead, unless the user has scrolled away from it.
      let shown = layout(in: context).items
      if shown.contains(before.playingRow ?? 0), !shown.contains(playingRow) { list.topRow = max(0, playingRow - 1) }
    }
    guard field.text != findings.query else { return [] }
    // The matches are known only once the screen has the new text.
    var searched = context
    searched.screen.findings.query = field.text
    return [.perform(.find(.search(field.text)))] + settle(in: searched)
  }

  /// Stays on the same words when more have been heard, or one has been corrected. False for another text.
  private mutating func carryOver(from old: Transcript?, to new: Transcript?) -> Bool {
    guard let old, let new, old.isSpeech, new.isSpeech, !old.lines.isEmpty else {
      (selection, correction) = (LineSelection(), nil)
      return false
    }
    func line(_ number: Int) -> Int { new.lineNumber(at: old.lines[min(number, old.lines.count - 1)].middle) ?? 0 }
    func row(_ number: Int) -> Int {
      new.row(ofLine: line(old.lineNumbers(inRow: number.clamped(to: 0...old.rowCount - 1)).lowerBound))
    }
    selection.renumber(line)
    correction = correction.map { (line($0.word), $0.field) }
    list = ListState(cursor: row(list.cursor), topRow: row(list.topRow))
    return true
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    if case .wordsMeasured(let widths) = event { flow.learn(widths) }
  }

  func demand(in context: SheetContext) -> SheetDemand {
    guard let text = context.screen.findings.text, text.isSpeech else { return SheetDemand() }
    return SheetDemand(
      unmeasured: layout(in: context).items.flatMap { flow.unmeasured(among: text.lines[text.lineNumbers(inRow: $0)]) })
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .primary: return edit(.cutOut)
    case .secondary: return edit(keeping(in: context))
    case Self.retypeButton: return beginCorrection(in: context)
    case Self.openButton: return [.perform(.browse(.subtitles))]
    case Self.listenButton: return [.perform(.find(.listen))]
    case Self.fillersButton: return [.perform(.find(.cutFillers))]
    case Self.captionsButton: return [.perform(.find(.nextCaptions))]
    default: return []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if correction != nil {
      if chord.key == .escape { correction = nil }
      if chord.key == .enter { return endCorrection() }
      return correction?.field.handle(chord, text: text) == false ? nil : []
    }
    // No search begins with a space, so until there is one, Space still plays.
    if isTyping, chord.key == " ", field.selection.count == field.count { return nil }
    if isTyping, field.handle(chord, text: text) { return [] }
    let findings = context.screen.findings
    let page = layout(in: context).rows
    if let step = [Key.up: -1, .down: 1, .pageUp: -page, .pageDown: page][chord.key], let transcript = findings.text,
      transcript.rowCount > 0, chord.modifiers.isDisjoint(with: [.control, .alt])
    {
      let row = (list.cursor + (selection.lines.isEmpty ? 0 : step)).clamped(to: 0...transcript.rowCount - 1)
      let run = transcript.lineNumbers(inRow: row)
      isTyping = false
      if chord.modifiers.contains(.shift) { selection.extend(to: run) } else { selection.select(run) }
      return go(to: run.lowerBound, in: context)
    }
    switch chord {
    case KeyChord(.enter), KeyChord(.enter, .shift): return stepMatch(chord.modifiers.isEmpty ? 1 : -1, in: context)
    case KeyChord(.tab): isTyping.toggle()
    case KeyChord(.function(2)): return beginCorrection(in: context)
    case KeyChord("/"), KeyChord("f", .control):
      isTyping = true
      field.selectAll()
    case KeyChord("a", .control):
      selection = findings.query.isEmpty ? LineSelection(context.screen.lines.indices) : LineSelection(findings.matches)
    case KeyChord(.delete), KeyChord(.backspace): return edit(.cutOut)
    case KeyChord("k", .control): return edit(keeping(in: context))
    default: return nil
    }
    return []
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if part == Self.fieldPart, correction == nil {
      isTyping = true
      // That brings back the buttons for the whole talk.
      if context.screen.findings.text?.isSpeech == true { selection = LineSelection() }
    }
    guard let text = context.screen.findings.text, let pressed = lines(of: part, in: text) else { return [] }
    isTyping = false
    guard dragged == nil else {
      let run = lines(draggedTo: point, from: part, in: text, context)
      if exchange(&dragged, with: run) != run { selection.extend(to: run) }
      return []
    }
    dragged = pressed
    if context.heldKeys.contains(.shift) {
      selection.extend(to: pressed)
    } else if context.heldKeys.contains(.control) {
      selection.toggle(pressed)
    } else {
      selection.select(pressed)
    }
    return endCorrection() + go(to: pressed.lowerBound, in: context)
  }

  mutating func endDrag(isKept: Bool) { dragged = nil }

  private func lines(of part: SheetPart, in text: Transcript) -> Range<Int>? {
    switch part {
    case .item(let row) where row < text.rowCount: text.lineNumbers(inRow: row)
    case .word(let word) where word < text.lines.count: word..<word + 1
    default: nil
    }
  }

  /// A drag from a word goes on by words, and one from beside them by rows. Past the list's ends it scrolls.
  private mutating func lines(
    draggedTo point: Point, from part: SheetPart, in text: Transcript, _ context: SheetContext
  )
    -> Range<Int>
  {
    let before = layout(in: context)
    let row = (point.y - before.body.y) / context.theme.px(Self.rowHeight)
    moveCursor(to: before.topRow + Int(row.rounded(.down).clamped(to: -1...Double(before.rows))), in: context)
    let run = text.lineNumbers(inRow: list.cursor)
    guard case .word = part else { return run }
    let parts = layout(in: context).parts
    func distance(_ word: Int) -> Double {
      let rect = parts[.word(word)] ?? .zero
      return abs(point.y - rect.midY) * 1000 + abs(point.x - point.x.clamped(to: rect.x...rect.maxX))
    }
    let word = run.min { distance($0) < distance($1) } ?? run.lowerBound
    return word..<word + 1
  }

  private func edit(_ edit: LineEdit) -> [Action] { [.perform(.find(.editLines(selection.numbers, edit)))] }

  private mutating func beginCorrection(in context: SheetContext) -> [Action] {
    guard context.screen.findings.text?.isSpeech == true, selection.count == 1, let word = selection.numbers.first
    else { return [] }
    correction = (word, TextField(context.screen.lines[word].name, isSelected: true))
    return []
  }

  private mutating func endCorrection() -> [Action] {
    guard let (word, field) = correction.take() else { return [] }
    return [
      .perform(.find(.correctWord(word, field.text.split(whereSeparator: \.isWhitespace).joined(separator: " "))))
    ]
  }

  /// The first step goes to the find that the search has scrolled to.
  private mutating func stepMatch(_ direction: Int, in context: SheetContext) -> [Action] {
    let places = context.screen.findings.places
    let selected = selection.lines.ranges.first?.lowerBound
    guard !places.isEmpty else { return selected.map { go(to: $0, in: context) } ?? [] }
    if let selected, context.screen.findings.text?.row(ofLine: selected) == list.cursor {
      place =
        direction > 0
        ? places.countLeading { $0.lowerBound <= selected } : places.countLeading { $0.lowerBound < selected } - 1
    }
    place = (place + places.count) % places.count
    selection.select(places[place])
    centre(places[place].lowerBound, in: context)
    return go(to: places[place].lowerBound, in: context)
  }

  /// To the first frame that shows the line.
  private mutating func go(to line: Int, in context: SheetContext) -> [Action] {
    guard let text = context.screen.findings.text, text.lines.indices.contains(line),
      let index = context.screen.clip?.timeline.index
    else { return [] }
    moveCursor(to: text.row(ofLine: line), in: context)
    let span = text.lines[line].span
    let next = index.start(of: index.frame(at: span.lowerBound - .tolerance * 2) + 1)
    // A screen recording can hold one frame for the whole line.
    let isSoon = span.lowerBound > .zero && next - span.lowerBound < min(span.length, Time(seconds: 0.2))
    return [.perform(.seek(.time(isSoon ? next : span.lowerBound)))]
  }

  private mutating func centre(_ line: Int, in context: SheetContext) {
    let layout = layout(in: context)
    list.cursor = context.screen.findings.text?.row(ofLine: line) ?? 0
    if !layout.items.contains(list.cursor) { list.topRow = max(0, list.cursor - layout.rows / 2) }
  }
}
