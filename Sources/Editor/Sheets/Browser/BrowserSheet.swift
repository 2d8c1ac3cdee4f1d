import EditModel
import GestureModel
import Support

/// Shows one folder's files and subfolders, to choose a file from.
package struct BrowserSheet: ListSheet {
  /// What becomes of the chosen file.
  enum Purpose: Equatable, Sendable {
    case open
    case enqueue
    /// Nil for the first free one.
    case cell(Int?)
    case watermark
    case rangeList

    var fileKind: FileKind {
      switch self {
      case .open, .enqueue, .cell: .video
      case .watermark: .picture
      case .rangeList: .rangeList
      }
    }
  }

  static let kind: Sheet.Kind = .browser
  static let title: String = "Open a file"
  static let icon: Icon = .folder

  var list: ListState = ListState()
  private let purpose: Purpose
  /// Nil until the first listing arrives.
  private var folder: FilePath?
  private var entries: [FolderEntry] = []
  /// Shown in place of the entries.
  private var remark: String?

  init(for purpose: Purpose) { self.purpose = purpose }
  init(in context: SheetContext) { purpose = .open }

  var asSheet: Sheet { .browser(self) }
  var traits: SheetTraits { purpose.fileKind == .video ? .dimsWindow : [.dimsWindow, .concernsClip] }
  var dismissal: [Action] { purpose == .watermark ? [.showSheet(.export)] : [.closeSheet] }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] {
    let nearby = context.screen.nearbyFile.flatMap { $0.isURL ? nil : $0.folder }
    return go(to: nearby ?? FilePath("."))
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    guard case .folderListed(let listed, let listing) = event else { return }
    let cameFrom = folder ?? context.screen.queue.currentFile
    folder = listed
    list = ListState()
    switch listing {
    case .success(let found):
      entries = found
      remark = found.isEmpty ? "No \(purpose.fileKind.plural) or folders here" : nil
    case .failure(let failure):
      entries = []
      remark = failure.description
    }
    moveCursor(to: entries.firstIndex { $0.path.name == cameFrom?.name } ?? 0, in: context)
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    if part == .secondary, let folder { return go(to: folder.folder) }
    guard case .item(let item) = part, entries.indices.contains(item) else { return [] }
    return entries[item].isFolder ? go(to: entries[item].path) : choose(entries[item].path, in: context)
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    guard !chord.modifiers.contains(.control) else { return nil }
    if chord.key == .backspace || chord == KeyChord(.up, .alt) { return activate(.secondary, in: context) }
    guard !text.isEmpty, !entries.isEmpty else { return handleListKey(chord, in: context) }
    // Typing a letter goes to the next name that starts with it.
    let order = entries.indices.map { ($0 + list.cursor + 1) % entries.count }
    if let next = order.first(where: { entries[$0].path.name.text.lowercased().hasPrefix(text.lowercased()) }) {
      moveCursor(to: next, in: context)
    }
    return []
  }

  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    guard purpose == .watermark else { return nil }
    return paths.first(where: FileKind.picture.includes).map { choose($0, in: context) }
  }

  private func go(to folder: FilePath) -> [Action] { [.run(.listFolder(folder, showing: purpose.fileKind))] }

  private func choose(_ path: FilePath, in context: SheetContext) -> [Action] {
    switch purpose {
    case .open: [.closeSheet, .perform(.open([path]))]
    case .enqueue: [.perform(.enqueue([path], after: context.screen.queue.current)), .showSheet(.queue)]
    case .cell(let cell): [.closeSheet, .perform(.fillCell(cell, with: path))]
    case .watermark: [.showSheet(.export), .drop([path])]
    case .rangeList: [.closeSheet, .perform(.loadRangeList(path))]
    }
  }

  // MARK: Layout and scene

  func demand(in context: SheetContext) -> SheetDemand {
    guard purpose != .rangeList else { return SheetDemand() }
    return SheetDemand(covers: entries[layout(in: context).items].filter { !$0.isFolder }.map(\.path))
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    var layout = SheetLayout(width: 900, height: 620, in: context)
    layout.addHeadingButton(.secondary, width: 48)
    let columns = max(1, Int(layout.body.width / theme.px(156)))
    let coverWidth = layout.body.width / Double(columns) - theme.px(12)
    let height = (coverWidth * 9 / 16 + theme.px(38)).rounded()
    layout.addItems(count: entries.count, columns: columns, height: height, list: list)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let heading = (purpose == .enqueue ? "Add from " : "") + (folder?.description ?? "…")
    let body = remark.map(painter.remark) ?? painter.items { tile($0, in: $1, painter: painter) }
    return painter.heading(heading) + painter.button(.secondary, "Up") + body
  }

  private func tile(_ item: Int, in rect: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let entry = entries[item]
    let outerRadius = theme.px(theme.cornerRadius) + theme.px(3)
    let well = Rect(
      x: rect.x + theme.px(6), y: rect.y + theme.px(6), width: rect.width - theme.px(12),
      height: rect.height - theme.px(38))
    var widgets: [Widget] = []
    if painter.highlighted == .item(item) { widgets.append(.box(rect, theme.hover.opacity(0.6), radius: outerRadius)) }
    let standIn: Icon = entry.isFolder ? .folder : FileKind.rangeList.includes(entry.path) ? .list : .film
    widgets.append(.cover(entry.path, well, standIn: standIn))
    if item == list.cursor {
      let ring = well.inset(dx: -theme.px(3), dy: -theme.px(3))
      widgets.append(.outline(ring, theme.accent, width: theme.px(2), radius: outerRadius))
    }
    let style = TextStyle(size: theme.smallFont, maximumWidth: well.width)
    let name = Label(entry.path.name.description, style, theme.text, x: well.midX, y: well.maxY + theme.px(17), .centre)
    return widgets + [.label(name)]
  }
}
