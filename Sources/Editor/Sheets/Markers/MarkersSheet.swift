import EditModel
import GestureModel
import Support
import TimelineModel

/// Lists the markers, to go to them, change their notes and remove them.
struct MarkersSheet: ListSheet {
  static let kind: Sheet = .markers
  static let title: String = "Markers"
  private static let chapters: SheetPart = .named("markerChapters")
  /// In points.
  private static let footerHeight: Double = 52

  var list: ListState = ListState()
  private var entry: NoteEntry?

  init?(in context: SheetContext) { if context.screen.clip == nil { return nil } }

  var traits: SheetTraits { entry == nil ? [.concernsClip, .leavesTimeline] : .concernsClip }

  var focusedField: TextField? {
    get { entry?.field }
    set { if let newValue { entry?.field = newValue } }
  }

  // MARK: Input

  /// The cursor follows the playhead, so that the keys act on the marker that was last seen.
  mutating func settle(in context: SheetContext) -> [Action] {
    guard let clip = context.screen.clip, !clip.markers.isEmpty else { return [] }
    let time = entry?.marker.time ?? clip.timeline.time + .tolerance
    let row = max(0, clip.markers.countLeading { $0.time <= time } - 1)
    if row != list.cursor { moveCursor(to: row, in: context) }
    return entry?.takeChange() ?? []
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    guard let clip = context.screen.clip else { return [] }
    func marker(_ row: Int) -> Marker? { clip.markers.indices.contains(row) ? clip.markers[row] : nil }
    if case .item(let row) = part, let entry, marker(row)?.time == entry.marker.time { return [] }
    entry = nil
    switch part {
    case .item(let row): return marker(row).map { [.perform(.seek(.time($0.time)))] } ?? []
    case .remove(let row):
      guard let removed = marker(row) else { return [] }
      return [.perform(.marker(.remove(removed.time)))]
    case .choice(let row, _):
      guard let named = marker(row) else { return [] }
      entry = NoteEntry((named, false))
      return [.perform(.pause), .perform(.seek(.time(named.time)))]
    case .primary:
      let here = clip.markerAtPlayhead
      if !here.isNew || clip.markers.count < Marker.mostMarkers { entry = NoteEntry(here) }
      return [.perform(.marker(.set))]
    default: return part == Self.chapters ? [.perform(.marker(.toggleChapters))] : []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if entry != nil {
      guard let actions = entry?.handle(chord, text: text) else { return [] }
      entry = nil
      return actions
    }
    switch chord {
    case _ where KeyMap.command(for: chord) == .marker(.set): return activate(.primary, in: context)
    case KeyChord(.delete): return activate(.remove(list.cursor), in: context)
    case KeyChord(.function(2)), KeyChord(.enter): return activate(.choice(row: list.cursor, 0), in: context)
    case KeyChord("c", .alt): return activate(Self.chapters, in: context)
    default: return handleRowKey(chord, in: context) ? activate(.item(list.cursor), in: context) : nil
    }
  }

  // MARK: Layout and scene

  func frames(in context: SheetContext) -> [Int] {
    guard let clip = context.screen.clip else { return [] }
    return layout(in: context).items.map { clip.timeline.index.frame(at: clip.markers[$0].time) }
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let markers = context.screen.clip?.markers ?? []
    var layout = SheetLayout(pictureRows: markers.count, width: 420, footer: Self.footerHeight, list: list, in: context)
    layout.addHeadingButton(.primary, width: 64)
    for row in layout.items where markers[row].time != entry?.marker.time {
      layout.addRowButtons([.remove(row), .choice(row: row, 0)], to: row)
    }
    let body = layout.body
    layout.parts[Self.chapters] = Rect(x: body.x, y: body.maxY + theme.px(8), width: body.width, height: theme.px(26))
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    guard let clip = context.screen.clip else { return [] }
    let rows = painter.items { row($0, in: $1, of: clip, painter: painter) }
    let key = KeyMap.label(for: .marker(.set)) ?? ""
    let hint =
      switch painter.highlighted {
      case _ where entry != nil: "Enter keeps the note, Esc the old one"
      case .remove: "Remove: Delete"
      case .choice: "Change the note: F2"
      case .primary: "A marker at the playhead: \(key)"
      case Self.chapters: "Only those in what is kept: Alt+C"
      default: "Ctrl+↑ ↓ step between them · Ctrl+Z undoes"
      }
    return painter.heading(Self.title) + painter.button(.primary, "Add")
      + (clip.markers.isEmpty ? painter.remark("\(key) sets a marker at the playhead") : rows)
      + chapterSwitch(isOn: clip.info.export.options.hasMarkerChapters, painter: painter) + [painter.hint(hint)]
  }

  private func row(_ row: Int, in rect: Rect, of clip: Clip, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let marker = clip.markers[row]
    let isLit = [.item(row), .remove(row), .choice(row: row, 0)].contains(painter.highlighted)
    let isCursor = row == list.cursor
    var widgets = painter.rowBackground(rect, isCursor: isCursor, isLit: isLit, isLifted: false)
    let frame = clip.timeline.index.frame(at: marker.time)
    widgets += [painter.rowNumber(row + 1, in: rect), .thumbnail(frame: frame, painter.pictureWell(in: rect))]
    if let entry, entry.marker.time == marker.time {
      return widgets + [
        .field(entry.scene, painter.textArea(in: rect, reserved: theme.px(6)).inset(dx: 0, dy: theme.px(10)))
      ]
    }
    let isKept = clip.timeline.keptLength(of: marker.time + .tolerance..<marker.time + .tolerance * 2) > .zero
    widgets += painter.rowLines(
      marker.name.isEmpty ? "No note" : marker.name.printable, isBold: isCursor, isDim: marker.name.isEmpty,
      facts: marker.time.clockText + (isKept ? "" : " · cut away"),
      in: painter.textArea(in: rect, reserved: theme.px(isCursor || isLit ? 2 * SheetLayout.rowButtonWidth + 6 : 6)))
    guard isCursor || isLit else { return widgets }
    return widgets + painter.cross(.remove(row)) + painter.iconButton(.choice(row: row, 0), .pencil)
  }

  private func chapterSwitch(isOn: Bool, painter: SheetPainter) -> [Widget] {
    guard let rect = painter.layout.parts[Self.chapters] else { return [] }
    let theme = painter.theme
    let box = Rect(centre: Point(x: rect.x + theme.px(15), y: rect.midY), width: theme.px(16), height: theme.px(16))
    let style = TextStyle(size: theme.bodyFont, maximumWidth: rect.width - theme.px(34))
    let words = Label(
      "Export them as chapters, with their notes", style, theme.text, x: rect.x + theme.px(30), y: rect.midY)
    let mark: [Widget] =
      isOn
      ? [.box(box, theme.accent, radius: theme.px(4)), .icon(.tick, at: box.centre, theme.panel, size: 0.7)]
      : [.outline(box, theme.mutedText, width: theme.px(1), radius: theme.px(4))]
    return (painter.highlighted == Self.chapters ? [painter.highlight(rect, strength: 0.4)] : []) + mark + [
      .label(words)
    ]
  }
}
