import GestureModel
import Support

/// Where keys go, and what is the same for every field: the clipboard and the pointer.
extension Editor {
  /// The field with the caret, while the pointer holds it.
  package var heldField: (scene: FieldScene, rect: Rect)? {
    guard let press = context.pointer.press, press.button == .left, let box = focusedBox else { return nil }
    return box.rect.spanning(box.rect.x, box.rect.maxX - box.scene.reserved).contains(press.origin) ? box : nil
  }

  private var focusedBox: (scene: FieldScene, rect: Rect)? {
    guard focusedField != nil else { return nil }
    if let box = screens.front.focusedBox { return box }
    for case .field(let scene, let rect) in sheets.scene(pointer: nil, in: sheetContext)?.widgets ?? []
    where scene.hasFocus {
      return (scene, rect)
    }
    return nil
  }

  private var focusedField: TextField? {
    get { screens.front.focusedField ?? sheets.content?.focusedField }
    set {
      if screens.front.focusedField != nil {
        screens.front.focusedField = newValue
      } else {
        sheets.content?.focusedField = newValue
      }
    }
  }

  mutating func route(_ chord: KeyChord, text: String, isRepeat: Bool) {
    if isRepeat, !isCommandHeld {
      let isInTime = screens.front.focusedField != nil
      guard isInTime ? chord.isTyping || chord.isMovement : sheets.content?.repeats(chord) == true else { return }
    }
    if !isHolding, !(isRepeat && isCommandHeld) {
      isCommandHeld = false
      if useClipboard(chord) || screens.front.type(chord, text: text, in: &context) { return }
      if let actions = withSheet({ $0.handle(chord, text: text, in: $1) }) { return context.request(actions) }
    }
    guard let command = KeyMap.command(for: chord, on: screen), command.repeats || !isRepeat else { return }
    isCommandHeld = true
    // While the pointer holds something, other keys would fight it.
    if sheets.content?.lets(command) != false, !isHolding || command == .cancel || command == .quit { perform(command) }
  }

  /// Into the field with the caret. With no such field, it opens the files that the clipboard names.
  mutating func paste(_ bytes: [UInt8]) {
    let locations = Location.all(in: bytes, home: context.options.home)
    let areSeveralFiles = locations.count > 1 && sheet == .browser
    guard var field = focusedField, !areSeveralFiles else {
      guard !locations.isEmpty else { return context.flash("The clipboard holds no file or address") }
      return context.run(.locate(locations, at: nil))
    }
    let line = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isNewline).first.map(String.init) ?? ""
    let copiedFile = line.hasPrefix("file:") ? locations.first?.directPath?.text : nil
    guard !line.isEmpty else { return context.flash("The clipboard holds no text") }
    guard field.insert((copiedFile ?? line).printable) else { return context.flash("That is too long to paste") }
    focusedField = field
  }

  /// A click sets the caret, a drag selects, and a double click selects all.
  mutating func pointInField(at character: Int, isDrag: Bool) {
    guard var field = focusedField else { return }
    let last = lastFieldClick
    if isDrag {
      // A hand that trembles after a double click must not undo it.
      if last?.character == character { return }
      lastFieldClick = nil
      field.moveCaret(to: character, extending: true)
    } else if let last, last.character == character, context.now - last.time <= PointerState.doubleClickTime {
      field.selectAll()
    } else {
      lastFieldClick = (character, context.now)
      field.moveCaret(to: character, extending: context.pointer.heldKeys.contains(.shift))
    }
    focusedField = field
  }

  /// False unless a field takes the key. With nothing selected, Ctrl+C still copies the frame.
  private mutating func useClipboard(_ chord: KeyChord) -> Bool {
    guard var field = focusedField else { return false }
    switch chord {
    case KeyChord("v", .control), KeyChord(.insert, .shift): context.run(.paste)
    case KeyChord("c", .control) where !field.selection.isEmpty: context.run(.copyText(field.selectedText))
    case KeyChord("x", .control) where !field.selection.isEmpty:
      context.run(.copyText(field.selectedText))
      field.insert("")
      focusedField = field
    default: return false
    }
    return true
  }
}
