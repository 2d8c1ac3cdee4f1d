import EditModel
import GestureModel
import Support
import TimelineModel

/// What becomes of the files that are chosen in the browser.
package enum BrowserPurpose: Equatable, Sendable {
  case open
  case enqueue
  /// Into the open clip's timeline.
  case insert(beforeSource: Int)
  /// In place of a file that is missing or has changed.
  case relink(SourceID)
  /// Nil for the first free one.
  case cell(Int?)
  case watermark
  case exportFolder
  case rangeList
  case subtitles
  case music
  /// Beside the open clip.
  case compare

  var fileKind: FileKind {
    switch self {
    case .open: .videoOrEdit
    case .enqueue, .insert, .relink, .cell, .compare: .video
    case .watermark: .picture
    case .exportFolder: .folder
    case .rangeList: .rangeList
    case .subtitles: .subtitles
    case .music: .sound
    }
  }
}

/// Shows a folder or the recent files, to choose from. Its field filters them, or takes a path or an address.
struct BrowserSheet: ListSheet {
  static let kind: Sheet = .browser
  static let title: String = "Open a file"
  static let icon: Icon = .folder

  var list: ListState = ListState()
  let purpose: BrowserPurpose
  private(set) var field: TextField = TextField("")
  private(set) var listing: BrowserListing = BrowserListing()
  /// The folder that was asked for last, and whether its listing is still to come.
  private var asked: FilePath?
  private var isListing: Bool = true
  /// In the order in which they were marked, which is the order of the queue.
  private(set) var marked: [FilePath] = [] { didSet { markedAt = field.text } }
  /// The field's text when a file was last marked. Other text since then may lead on to another folder.
  private var markedAt: String = ""
  /// With a video open, a sound file can be opened too.
  private var opensMusic: Bool = false
  private(set) var lengths: [FilePath: Time] = [:]

  init(for purpose: BrowserPurpose) { self.purpose = purpose }
  init(in context: SheetContext) { purpose = .open }

  var traits: SheetTraits { takesVideos ? .dimsWindow : [.dimsWindow, .concernsClip] }
  var dismissal: [Action] { [.watermark, .exportFolder].contains(purpose) ? [.showSheet(.export)] : [.closeSheet] }

  var focusedField: TextField? {
    get { field }
    set { field = newValue ?? field }
  }

  var takesVideos: Bool { [.video, .videoOrEdit].contains(purpose.fileKind) }
  var offersRecent: Bool { takesVideos || purpose == .music }
  var entries: [FolderEntry] { listing.shown }

  // MARK: Listing

  /// With no file to start from, the recent ones are the best guess.
  mutating func appear(in context: SheetContext) -> [Action] {
    opensMusic = purpose == .open && context.screen.clip != nil
    if purpose == .music, let music = context.screen.clip?.openedMusic {
      return go(to: music.path.folder)
    }
    if purpose == .exportFolder, let clip = context.screen.clip { return go(to: clip.exportFolder) }
    if let nearby = context.screen.nearbyFile, !nearby.isURL { return go(to: nearby.folder) }
    return takesVideos ? [.run(.listRecentFiles)] : go(to: FilePath("."))
  }

  /// A typed path lists its folder, and its last part is the filter.
  mutating func settle(in context: SheetContext) -> [Action] {
    let path = typedLocation(in: context)?.directPath.flatMap { $0.isURL ? nil : $0 }
    if listing.setFilter(path?.name.text ?? field.text) { list = ListState() }
    if let path { return path.folder == asked ? [] : list(path.folder) }
    // A first look at the recent files has found none.
    return listing.source == nil && !isListing ? list(FilePath(".")) : []
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    let cameFrom = listing.folder ?? context.screen.queue.currentFile
    switch event {
    case .measured(let path, let length):
      lengths[path] = length
      return
    case .folderListed(let folder, let found): listing.replace(with: found, from: .folder(folder))
    case .recentFilesListed(let all):
      let found = all.filter { FileKind.sound.includes($0.path) ? purpose == .music || opensMusic : purpose != .music }
      if listing.source != nil || !found.isEmpty { listing.replace(with: .success(found), from: .recent) }
    case .forecast, .destinationChecked, .editFound, .wordsMeasured: return
    }
    isListing = false
    list = ListState()
    let listed = Set(entries.map(\.path))
    if lengths.count > FolderListing.capacity { lengths = lengths.filter { listed.contains($0.key) } }
    if field.text.isEmpty { moveCursor(to: entries.firstIndex { $0.path.name == cameFrom?.name } ?? 0, in: context) }
  }

  private mutating func list(_ folder: FilePath) -> [Action] {
    asked = folder
    isListing = true
    return [.run(.listFolder(folder, showing: opensMusic ? .videoEditOrSound : purpose.fileKind))]
  }

  private mutating func go(to folder: FilePath) -> [Action] {
    field = TextField("")
    return list(folder)
  }

  func typedLocation(in context: SheetContext) -> Location? {
    Location(line: (field.text == "~" ? "~/" : field.text).utf8, home: context.options.home)
  }

  // MARK: Input

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .primary: return choose(purpose == .exportFolder ? [listing.folder].compactMap(\.self) : marked, in: context)
    case .secondary: return listing.folder.map { go(to: $0.folder) } ?? []
    case Self.recentButton:
      if listing.source == .recent { return go(to: asked ?? FilePath(".")) }
      field = TextField("")
      return [.run(.listRecentFiles)]
    case .choice(let item, _): toggleMark(of: item, in: context)
    case .item(let item) where entries.indices.contains(item):
      if entries[item].isFolder { return go(to: entries[item].path) }
      if takesVideos, context.heldKeys.contains(.shift) {
        mark(through: item, in: context)
      } else if takesVideos, context.heldKeys.contains(.control) || !marked.isEmpty {
        toggleMark(of: item, in: context)
      } else {
        return choose([entries[item].path], in: context)
      }
    default: break
    }
    return []
  }

  /// While the field is empty, the keys that would edit it belong to the list.
  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if chord == KeyChord(.enter) { return confirm(in: context) }
    if chord == KeyChord(.enter, .control), purpose == .exportFolder { return activate(.primary, in: context) }
    if chord == KeyChord(.up, .alt) { return activate(.secondary, in: context) }
    if chord == KeyChord("r", .control), offersRecent { return activate(Self.recentButton, in: context) }
    if chord == KeyChord(.tab) { return complete(in: context) }
    // No name is begun with a space, so after a folder's path Space marks as it does in an empty field.
    if chord == KeyChord(" "), field.text.isEmpty || (field.text.last == "/" && field.caret == field.count) {
      return activate(.choice(row: list.cursor, 0), in: context)
    }
    if field.text.isEmpty {
      switch chord {
      case KeyChord(.backspace): return activate(.secondary, in: context)
      case KeyChord("a", .control):
        if takesVideos { marked = entries.filter { !$0.isFolder }.map(\.path) }
        return []
      default: break
      }
    }
    if !field.text.isEmpty || !text.isEmpty, field.handle(chord, text: text) { return [] }
    let start = list.cursor
    guard let actions = handleListKey(chord, in: context) else { return nil }
    if takesVideos, chord.modifiers.contains(.shift) { mark(through: exchange(&list.cursor, with: start), in: context) }
    return actions
  }

  /// A held Backspace stops at the start of the field, instead of going on to the root.
  func repeats(_ chord: KeyChord) -> Bool {
    (chord.isMovement && !chord.modifiers.contains(.alt)) || (chord.isTyping && !field.text.isEmpty)
  }

  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    guard purpose == .watermark else { return nil }
    return paths.first(where: FileKind.picture.includes).map { choose([$0], in: context) }
  }

  private mutating func confirm(in context: SheetContext) -> [Action] {
    // Enter does what the button says, unless a path to another folder has been typed since.
    let typed = typedLocation(in: context)
    let isAtFile = entries.indices.contains(list.cursor) && !entries[list.cursor].isFolder && field.text.last != "/"
    if !marked.isEmpty, typed == nil || field.text == markedAt || isAtFile { return choose(marked, in: context) }
    switch typed {
    case .direct(let path) where path.name.bytes.isEmpty && !path.isURL && list.cursor == 0: return go(to: path.folder)
    // It may be a file that the list leaves out, such as one with an odd extension.
    case .direct(let path) where path.isURL || isListing || entries.isEmpty: return choose([path], in: context)
    case .mounted(let scheme, let authority, let path):
      return [.run(.locate([.mounted(scheme: scheme, authority: authority, path: path)], at: nil))]
    default:
      guard entries.indices.contains(list.cursor) else { return [] }
      let entry = entries[list.cursor]
      return entry.isFolder ? go(to: entry.path) : choose([entry.path], in: context)
    }
  }

  /// Writes the path of the entry under the cursor into the field.
  private mutating func complete(in context: SheetContext) -> [Action] {
    guard entries.indices.contains(list.cursor) else { return [] }
    let entry = entries[list.cursor]
    field = TextField(entry.path.abbreviating(home: context.options.home).text + (entry.isFolder ? "/" : ""))
    return []
  }

  private mutating func toggleMark(of item: Int, in context: SheetContext) {
    guard takesVideos, entries.indices.contains(item), !entries[item].isFolder else { return }
    let path = entries[item].path
    if marked.contains(path) { marked.removeAll { $0 == path } } else { marked.append(path) }
    moveCursor(to: item, in: context)
  }

  /// From the cursor.
  private mutating func mark(through item: Int, in context: SheetContext) {
    guard entries.indices.contains(item), entries.indices.contains(list.cursor) else { return }
    let known = Set(marked)
    let span = entries[min(item, list.cursor)...max(item, list.cursor)]
    marked += span.filter { !$0.isFolder && !known.contains($0.path) }.map(\.path)
    moveCursor(to: item, in: context)
  }

  private func choose(_ paths: [FilePath], in context: SheetContext) -> [Action] {
    guard let first = paths.first else { return [] }
    switch purpose {
    case .open: return [.closeSheet, .perform(.open(paths))]
    case .enqueue: return [.perform(.enqueue(paths, after: context.screen.queue.current)), .showSheet(.queue)]
    case .insert(let number): return [.closeSheet, .perform(.insertFiles(paths, beforeSource: number))]
    case .relink(let source): return [.closeSheet, .perform(.relink(source, to: first))]
    case .cell(let cell): return [.closeSheet, .perform(.fillCells(from: cell, with: paths))]
    case .compare: return [.closeSheet, .perform(.compare(.file(first)))]
    case .watermark: return [.showSheet(.export), .drop([first])]
    case .rangeList: return [.closeSheet, .perform(.loadRangeList(first))]
    case .subtitles: return [.closeSheet, .perform(.find(.loadSubtitles(first)))]
    case .music: return [.closeSheet, .perform(.sound(.useMusic(first, unlessVideo: false)))]
    case .exportFolder:
      guard var choices = context.screen.clip?.info.export else { return [] }
      choices.folder = first
      return [.setExportChoices(choices), .showSheet(.export)]
    }
  }

  func demand(in context: SheetContext) -> SheetDemand {
    guard purpose != .rangeList, purpose != .subtitles else { return SheetDemand() }
    let shown = entries[layout(in: context).items]
    return SheetDemand(posters: shown.filter { !$0.isFolder && !FileKind.sound.includes($0.path) }.map(\.path))
  }
}
