import EditModel
import GestureModel
import Support
import TimelineModel

/// The layout and the widgets of the browser: a heading, the field, and a tile for each entry.
extension BrowserSheet {
  static let recentButton: SheetPart = .named("browserRecent")
  private static let fieldPart: SheetPart = .named("browserField")
  /// The points under a cover, for the name and the date.
  private static let captionHeight: Double = 38

  private var isRecent: Bool { listing.source == .recent }

  private var words: (verb: String, lead: String) {
    switch purpose {
    case .enqueue: ("Add", "Add from ")
    case .insert: ("Insert", "Insert from ")
    case .compare: ("Compare", "Compare with a video in ")
    case .music: ("Use", "Music from ")
    case .relink: ("Use", "Point to it in ")
    default: ("Open", "")
    }
  }

  /// Nil while there is no such button.
  private var primaryTitle: String? {
    purpose == .exportFolder ? "Use this folder" : marked.isEmpty ? nil : "\(words.verb) \(marked.count)"
  }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    layout(in: context).part(at: point) == Self.fieldPart ? .text : nil
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    var layout = SheetLayout(width: 900, height: 660, in: context)
    if offersRecent { layout.addHeadingButton(Self.recentButton, width: 68) }
    if !isRecent { layout.addHeadingButton(.secondary, width: 44) }
    var row = layout.body
    row.height = theme.px(28)
    if let primaryTitle {
      let width = theme.px(Double(primaryTitle.count) * 7 + 24)
      layout.parts[.primary] = row.spanning(row.maxX - width, row.maxX)
      row.width = max(0, row.width - width - theme.px(8))
    }
    layout.parts[Self.fieldPart] = row
    layout.body.y += theme.px(34)
    layout.body.height = max(1, layout.body.height - theme.px(34))
    let columns = max(1, Int(layout.body.width / theme.px(layout.body.height < theme.px(320) ? 132 : 156)))
    let posterWidth = layout.body.width / Double(columns) - theme.px(12)
    let height = (posterWidth * 9 / 16 + theme.px(Self.captionHeight + 6)).rounded()
    layout.addItems(count: entries.count, columns: columns, height: height, list: list)
    for item in layout.items where takesVideos && !entries[item].isFolder {
      guard let tile = layout.parts[.item(item)] else { continue }
      let side = theme.px(28)
      layout.parts[.choice(row: item, 0)] = Rect(
        x: tile.x + theme.px(6), y: tile.y + theme.px(6), width: side, height: side)
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let folder = listing.folder?.abbreviating(home: context.options.home).description ?? "…"
    let isAddress = typedLocation(in: context).map { $0.directPath?.isURL != false } ?? false
    let remark = isAddress ? "Enter opens this address" : listing.remark(about: purpose.fileKind)
    let scene = FieldScene(field: field, hint: "Type to filter, or a path or an address")
    let buttons =
      painter.button(.secondary, "Up") + painter.button(Self.recentButton, isRecent ? "Folders" : "Recent")
      + painter.button(.primary, primaryTitle ?? "")
    return painter.heading(isRecent ? "Recent files" : words.lead + folder) + buttons
      + [.field(scene, painter.layout.parts[Self.fieldPart] ?? .zero)]
      + (remark.map(painter.remark) ?? painter.items { tile($0, in: $1, painter: painter) })
  }

  private func tile(_ item: Int, in rect: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let entry = entries[item]
    let outerRadius = theme.px(theme.cornerRadius) + theme.px(3)
    let well = Rect(
      x: rect.x + theme.px(6), y: rect.y + theme.px(6), width: rect.width - theme.px(12),
      height: rect.height - theme.px(Self.captionHeight + 6))
    let isPointedAt = [.item(item), .choice(row: item, 0)].contains(painter.highlighted)
    var widgets: [Widget] = isPointedAt ? [.box(rect, theme.hover.opacity(0.6), radius: outerRadius)] : []
    let isText = FileKind.rangeList.includes(entry.path) || FileKind.subtitles.includes(entry.path)
    let standIn: Icon = entry.isFolder ? .folder : isText ? .list : FileKind.sound.includes(entry.path) ? .note : .film
    widgets.append(.poster(entry.path, well, standIn: standIn))
    if item == list.cursor {
      let ring = well.inset(dx: -theme.px(3), dy: -theme.px(3))
      widgets.append(.outline(ring, theme.accent, width: theme.px(2), radius: outerRadius))
    }
    if let box = painter.layout.parts[.choice(row: item, 0)], isPointedAt || !marked.isEmpty {
      let isMarked = marked.contains(entry.path)
      widgets.append(.disc(box.centre, isMarked ? theme.accent : theme.text, radius: theme.px(9)))
      widgets.append(
        isMarked
          ? .icon(.tick, at: box.centre, theme.panel, size: 0.75)
          : .disc(box.centre, theme.raised, radius: theme.px(7.5)))
    }
    let facts = [entry.date, takesVideos ? lengths[entry.path]?.shortText() ?? "" : ""].filter { !$0.isEmpty }
    let name = TextStyle(size: theme.smallFont, maximumWidth: well.width)
    let small = TextStyle(size: theme.smallFont - 1, maximumWidth: well.width)
    return widgets + [
      .label(Label(entry.path.name.description, name, theme.text, x: well.midX, y: well.maxY + theme.px(14), .centre)),
      .label(
        Label(
          facts.joined(separator: " · "), small, theme.mutedText, x: well.midX, y: well.maxY + theme.px(29), .centre)),
    ]
  }
}
