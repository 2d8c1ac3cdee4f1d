import EditModel
import Support
import TimelineModel

/// A label that is being typed on the picture. The edit gets it in one step when the typing ends.
struct LabelEntry: Equatable, Sendable {
  /// Nil for a new one.
  let id: SpanEffect.ID?
  let span: Range<Time>
  let corner: PixelPoint
  let picture: PixelSize
  var field: TextField

  var mark: Mark { Mark(.label(corner, String(field.text.prefix(Mark.longestLabel))), in: picture) }
  var shown: ShownMark { ShownMark(id: id, mark: mark, selection: field.selection) }
}

extension Player {
  mutating func beginTyping(label id: SpanEffect.ID, in context: inout Context) {
    guard let effect = clip?.effects[id], let mark = effect.kind.mark, case .label(let corner, let text) = mark.shape
    else { return }
    pause()
    if clip.map({ effect.span.contains($0.timeline.time) }) == false {
      seek(to: .time(effect.span.lowerBound), in: &context)
    }
    clip?.labelEntry = LabelEntry(
      id: id, span: effect.span, corner: corner, picture: mark.picture, field: TextField(text, isSelected: true))
  }

  /// False for a key that is still to be performed. A shortcut ends the typing first.
  mutating func typeLabel(_ chord: KeyChord, text: String, in context: inout Context) -> Bool {
    guard let isHandled = clip?.labelEntry?.field.handle(chord, text: text) else { return false }
    if isHandled { return true }
    if chord.key == .escape { clip?.labelEntry = nil }
    let isShortcut = chord.key != .escape && chord != KeyChord(.enter) && KeyMap.command(for: chord) != nil
    if isShortcut || chord.key == .enter { finishLabel(in: &context) }
    return !isShortcut
  }

  /// A label with no text is no label.
  mutating func finishLabel(in context: inout Context) {
    guard let entry = clip?.labelEntry.take() else { return }
    let kind = entry.mark.flaw == nil ? SpanEffect.Kind.mark(entry.mark) : nil
    if let id = entry.id {
      changeEffects(in: &context) { if let kind { $0[id]?.kind = kind } else { $0[id] = nil } }
    } else if let kind {
      changeEffects(in: &context) { $0.spans.append(SpanEffect(kind, during: entry.span)) }
      selectNewestEffect()
    }
  }
}
