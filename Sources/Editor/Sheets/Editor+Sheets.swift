import GestureModel
import Support
import TimelineModel

/// Opening sheets, and what their parts do.
extension Editor {
  package var sheetLayout: SheetLayout? {
    sheet.map { SheetLayout($0, count: sheetItemCount, rows: formRows, window: layout) }
  }

  /// The videos whose covers the browser has in view.
  package var visibleBrowserFiles: [FilePath] {
    guard case .browser(let browser) = sheet, browser.purpose != .rangeList, let items = sheetLayout?.items else {
      return []
    }
    return browser.entries[items].filter { !$0.isFolder }.map(\.path)
  }

  var sheetScene: SheetScene? {
    guard let sheet, let sheetLayout else { return nil }
    var highlighted = chrome.pointer.flatMap(sheetLayout.part(at:))
    if case .sheet(let held) = interaction { highlighted = held }
    return SheetScene(
      sheet: sheet, layout: sheetLayout, highlighted: highlighted, queue: queue,
      help: sheet.kind == .help ? helpLines : [], menu: sheet.kind == .menu ? MenuItem.all : [], form: formScene)
  }

  var sheetItemCount: Int {
    switch sheet {
    case .help: helpLines.count
    case .queue: queue.entries.count
    case .browser(let browser): browser.entries.count
    case .menu: MenuItem.all.count
    case .export: formRows.count
    case .colour, .quitting, nil: 0
    }
  }

  mutating func toggleSheet(_ kind: Sheet.Kind) {
    cancelInteraction()
    guard sheet?.kind != kind else {
      sheet = nil
      return
    }
    switch kind {
    case .help: sheet = .help(ListPlace())
    case .colour: sheet = .colour(ColourPicker(look.background))
    case .queue:
      sheet = .queue(ListPlace())
      moveCursor(to: queue.current ?? 0)
    case .browser: openBrowser(for: .open)
    case .menu:
      if let button = layout.controls[.sheet(.menu)] { sheet = .menu(ListPlace(), at: Point(x: button.x, y: button.y)) }
    case .export: openExportSheet()
    case .quitting: sheet = .quitting
    }
  }

  mutating func closeSheet() {
    if isFillingInForm, sheet?.kind == .browser { openExportSheet() } else { sheet = nil }
  }

  mutating func showListing(of folder: FilePath, _ listing: Result<[FolderEntry], Failure>) {
    guard case .browser(var browser) = sheet else { return }
    let cameFrom = browser.folder ?? queue.currentFile
    (browser.folder, browser.entries, browser.place) = (folder, (try? listing.get()) ?? [], ListPlace())
    browser.message = browser.entries.isEmpty ? "No \(browser.purpose.kind.plural) or folders here" : nil
    if case .failure(let failure) = listing { browser.message = failure.description }
    sheet = .browser(browser)
    moveCursor(to: browser.entries.firstIndex { $0.path.name == cameFrom?.name } ?? 0)
  }

  /// Moves the keys' place in the list, and scrolls it into view.
  mutating func moveCursor(to item: Int) {
    guard let list = sheetLayout, sheetItemCount > 0 else { return }
    let cursor = item.clamped(to: 0...sheetItemCount - 1)
    let (row, top) = (cursor / list.columns, list.items.lowerBound / list.columns)
    sheet?.place = ListPlace(cursor: cursor, topRow: top.clamped(to: row - list.rows + 1...row))
  }

  mutating func scrollSheet(rows: Int) {
    guard let list = sheetLayout else { return }
    sheet?.place?.topRow = list.items.lowerBound / list.columns + rows
  }

  mutating func activate(_ part: SheetPart) {
    switch (sheet, part) {
    case (_, .close), (.quitting, .primary): closeSheet()
    case (.quitting, .secondary): effects.append(.quit)
    case (.queue, .item(let place)):
      moveCursor(to: place)
      perform(.goToFile(place))
    case (.queue(let list), .remove(let place)):
      dequeue(place)
      moveCursor(to: list.cursor - (place < list.cursor ? 1 : 0))
    case (.queue, .primary): openBrowser(for: .enqueue)
    case (.menu, .item(let place)):
      sheet = nil
      perform(MenuItem.all[place].command)
    case (.export, _): activateInForm(part)
    case (.browser(let browser), .secondary):
      if let folder = browser.folder { effects.append(.listFolder(folder.folder, showing: browser.purpose.kind)) }
    case (.browser(let browser), .item(let place)) where browser.entries.indices.contains(place):
      let entry = browser.entries[place]
      if entry.isFolder { return effects.append(.listFolder(entry.path, showing: browser.purpose.kind)) }
      sheet = nil
      use(entry.path, for: browser.purpose)
    case (.colour(var picker), .hex):
      picker.typed = ""
      sheet = .colour(picker)
    default: break
    }
  }

  mutating func editColour(_ change: (inout ColourPicker) -> Void) {
    guard case .colour(var picker) = sheet else { return }
    change(&picker)
    (sheet, look.background) = (.colour(picker), picker.colour)
  }

  mutating func openBrowser(for purpose: Browser.Purpose) {
    sheet = .browser(Browser(purpose: purpose))
    let nearby = showsBoard ? board.cells.compactMap(\.self).last?.path : queue.currentFile
    let folder = nearby.flatMap { $0.isURL ? nil : $0.folder } ?? FilePath(".")
    effects.append(.listFolder(folder, showing: purpose.kind))
  }

  /// The playhead goes to the click first, so that the menu acts there.
  mutating func openMenu(on part: TimelinePart, at point: Point) {
    pause()
    if part == .playhead, let viewport = clip?.timeline.viewport {
      seek(to: .time(viewport.time(atX: point.x - layout.strip.x)))
    }
    sheet = .menu(ListPlace(), at: Point(x: point.x, y: min(point.y, layout.strip.y)))
  }

  private mutating func use(_ path: FilePath, for purpose: Browser.Purpose) {
    switch purpose {
    case .open: open([path])
    case .enqueue:
      enqueue([path], after: queue.current)
      toggleSheet(.queue)
    case .cell(let cell): fillCells(with: [path], from: cell)
    case .watermark: chooseWatermark(path)
    case .rangeList: readRangeList(path)
    }
  }

  private var helpLines: [HelpLine] {
    let (rewind, shuttle) = options.longPress == .rewind ? ("left", "right") : ("right", "left")
    let gestures = [
      ("Click", "Show or hide the controls"), ("Double click", "Play or pause"),
      ("Hold \(rewind) button", "Rewind; move down for finer steps"),
      ("Hold \(shuttle) button", "2× backwards or forwards, by side"), ("Drag sideways", "Seek"),
      ("Drag up or down", "Brightness (left), volume (right)"), ("Wheel on the strip", "Zoom; with Shift, scroll"),
      ("Right click on the strip", "Ranges"), ("Alt while trimming", "No snapping"),
    ]
    return gestures.map(HelpLine.init)
      + KeyMap.bindings.map { HelpLine(input: $0.keys.map(\.chord.label).joined(separator: "  "), meaning: $0.meaning) }
  }
}
