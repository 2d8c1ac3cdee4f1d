import GestureModel
import TimelineModel

/// The pointer and the keys while a sheet is open.
extension Editor {
  mutating func pressSheet(_ button: PointerButton, at point: Point) {
    guard button == .left, let sheetLayout else { return }
    if !sheetLayout.frame.contains(point) {
      if sheet?.kind == .export { beginCrop(at: point) } else { closeSheet() }
      return
    }
    guard let part = sheetLayout.part(at: point) else { return }
    interaction = .sheet(part)
    dragSheet(part, to: point)
  }

  mutating func dragSheet(_ part: SheetPart, to point: Point) {
    guard [.colourField, .hue, .opacity].contains(part), let rect = sheetLayout?.parts[part] else { return }
    let across = ((point.x - rect.x) / max(1, rect.width - 1)).clamped(to: 0...1)
    let down = ((point.y - rect.y) / max(1, rect.height - 1)).clamped(to: 0...1)
    editColour { picker in
      picker.typed = nil
      switch part {
      case .hue: picker.hue = across
      case .opacity: picker.opacity = across
      default: (picker.saturation, picker.value) = (across, 1 - down)
      }
    }
  }

  /// False for keys that the sheet leaves to the window.
  mutating func handleSheetKey(_ chord: KeyChord, text: String) -> Bool {
    if sheet?.kind == .export { return handleFormKey(chord, text: text) }
    guard let sheet, !chord.modifiers.contains(.control) else { return false }
    switch (sheet, chord.key) {
    case (.quitting, "Return"): activate(.primary)
    case (.quitting, "q"): activate(.secondary)
    case (.colour(let picker), _): return handleColourKey(chord, isTyping: picker.typed != nil)
    case (.help, "Up"), (.help, "Down"): scrollSheet(rows: chord.key == "Up" ? -1 : 1)
    case (.queue(let place), "Delete"): activate(.remove(place.cursor))
    case (.queue, "Insert"): activate(.primary)
    case (.browser, "BackSpace"): activate(.secondary)
    case (.browser, "Up") where chord.modifiers == .alt: activate(.secondary)
    case (.browser(let browser), _) where !text.isEmpty && !browser.entries.isEmpty:
      // Typing a letter goes to the next name that starts with it.
      let order = browser.entries.indices.map { ($0 + browser.place.cursor + 1) % browser.entries.count }
      if let next = order.first(where: { browser.entries[$0].path.name.text.lowercased().hasPrefix(text.lowercased()) })
      {
        moveCursor(to: next)
      }
    case (.queue, _), (.browser, _): return handleListKey(chord.key)
    case (.menu, _):
      if handleListKey(chord.key) { return true }
      // The keys that it names work too.
      if MenuItem.all.contains(where: { $0.command == KeyMap.command(for: chord) }) { self.sheet = nil }
      return false
    default: return false
    }
    return true
  }

  private mutating func handleListKey(_ key: String) -> Bool {
    guard let cursor = sheet?.place?.cursor, let list = sheetLayout else { return false }
    let page = list.columns * list.rows
    let steps = [
      "Left": -1, "Right": 1, "Up": -list.columns, "Down": list.columns, "Prior": -page, "Next": page,
      "Home": -sheetItemCount, "End": sheetItemCount,
    ]
    if let step = steps[key] { moveCursor(to: cursor + step) }
    if key == "Return" { activate(.item(cursor)) }
    return steps[key] != nil || key == "Return"
  }

  /// Hex digits type a colour, except that C closes the picker again until typing has begun.
  private mutating func handleColourKey(_ chord: KeyChord, isTyping: Bool) -> Bool {
    if chord.key.count == 1, let digit = chord.key.first, digit.isHexDigit, isTyping || digit != "c" {
      editColour { $0.type(digit) }
    } else if chord.key == "#" {
      activate(.hex)
    } else if chord.key == "BackSpace" {
      editColour { $0.type(nil) }
    } else if chord.key == "Return" {
      sheet = nil
    } else {
      return false
    }
    return true
  }
}
