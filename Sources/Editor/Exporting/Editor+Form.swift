import Support
import TimelineModel

/// The export sheet's keys and buttons.
extension Editor {
  /// What the open sheet would export, once that can be told.
  package var exportDraft: ExportOrder? { clip?.indexing == nil ? formOrder : nil }

  /// Whether the export sheet is open, or waits behind the browser for its watermark.
  var isFillingInForm: Bool {
    if case .browser(let browser) = sheet { browser.purpose == .watermark } else { sheet?.kind == .export }
  }

  var sidebar: Layout.Sidebar? {
    sheet?.kind == .export ? form.map { Layout.Sidebar(rotation: $0.options.rotation) } : nil
  }

  mutating func openExportSheet() {
    guard let clip else { return }
    if clip.indexing != nil { effects.append(.requireIndex) }
    form = form ?? ExportForm(output: clip.info.output, options: options.export)
    sheet = .export(ListPlace())
    revealControls()
  }

  mutating func chooseWatermark(_ path: FilePath) {
    openExportSheet()
    form?.fields[.watermark] = TextField(path.text)
    focus(on: .watermark)
  }

  mutating func focus(on setting: ExportForm.Setting) {
    if let place = formRows.firstIndex(where: { $0.setting == setting }) { moveCursor(to: place) }
  }

  mutating func activateInForm(_ part: SheetPart) {
    let rows = formRows
    switch part {
    case .primary:
      guard let order = formOrder else { return }
      if form?.forecast?.draft == order, case .failure = form?.forecast?.result { return }
      sheet = nil
      place(admitting(order))
    case .secondary: openBrowser(for: .watermark)
    case .item(let row): moveCursor(to: row)
    case .remove(let row) where rows.indices.contains(row): form?.fields[rows[row].setting] = TextField("")
    case .choice(let row, let place) where rows.indices.contains(row) && rows[row].applies:
      moveCursor(to: row)
      form?.choose(place, of: rows[row].setting)
    default: break
    }
  }

  /// False for keys that are left to the window.
  mutating func handleFormKey(_ chord: KeyChord, text: String) -> Bool {
    let rows = formRows
    guard let cursor = sheet?.place?.cursor, let row = rows.prefix(cursor + 1).last else { return false }
    if row.applies, form?.fields[row.setting]?.handle(chord, text: text) == true { return true }
    switch chord.key {
    case "Return": activateInForm(.primary)
    case "e" where chord.modifiers == .control: activateInForm(.primary)
    case "Up", "ISO_Left_Tab": moveCursor(to: (cursor + rows.count - 1) % rows.count)
    case "Down", "Tab": moveCursor(to: (cursor + 1) % rows.count)
    case "Left", "Right":
      activateInForm(.choice(row: cursor, row.chosen.map { $0 + (chord.key == "Left" ? -1 : 1) } ?? 0))
    default: return false
    }
    return true
  }

  private var formOrder: ExportOrder? {
    guard sheet?.kind == .export, let form, form.mistake == nil, let clip, let source = queue.currentFile else {
      return nil
    }
    var options = form.options
    if clip.timeline.ranges.count == 1 { options.isSeparate = false }
    return ExportOrder(clip, source: source, to: form.path, options: options)
  }
}
