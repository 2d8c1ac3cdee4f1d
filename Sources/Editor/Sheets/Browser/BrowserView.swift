import EditModel
import GestureModel
import Support
import TimelineModel

/// The layout and the widgets of the browser: a heading, the field, and a tile for each entry.
struct BrowserView {
  static let field: SheetPart = .named("browserField")
  static let recent: SheetPart = .named("browserRecent")
  /// The points under a cover, for the name and the date.
  private static let captionHeight: Double = 38

  let heading: String
  let field: TextField
  let entries: [FolderEntry]
  /// Shown in place of the entries.
  let remark: String?
  let list: ListState
  /// Nil where only one can be chosen.
  let marked: Set<FilePath>?
  let lengths: [FilePath: Time]
  /// The titles of these buttons; nil for one that is not there.
  let primary: String?
  let recent: String?
  let canGoUp: Bool

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    var layout = SheetLayout(width: 900, height: 660, in: context)
    if recent != nil { layout.addHeadingButton(Self.recent, width: 68) }
    if canGoUp { layout.addHeadingButton(.secondary, width: 44) }
    var row = layout.body
    row.height = theme.px(28)
    if let primary {
      let width = theme.px(Double(primary.count) * 7 + 24)
      layout.parts[.primary] = row.spanning(row.maxX - width, row.maxX)
      row.width = max(0, row.width - width - theme.px(8))
    }
    layout.parts[Self.field] = row
    layout.body.y += theme.px(34)
    layout.body.height = max(1, layout.body.height - theme.px(34))
    let columns = max(1, Int(layout.body.width / theme.px(layout.body.height < theme.px(320) ? 132 : 156)))
    let posterWidth = layout.body.width / Double(columns) - theme.px(12)
    let height = (posterWidth * 9 / 16 + theme.px(Self.captionHeight + 6)).rounded()
    layout.addItems(count: entries.count, columns: columns, height: height, list: list)
    for item in layout.items where marked != nil && !entries[item].isFolder {
      guard let tile = layout.parts[.item(item)] else { continue }
      let side = theme.px(28)
      layout.parts[.choice(row: item, 0)] = Rect(
        x: tile.x + theme.px(6), y: tile.y + theme.px(6), width: side, height: side)
    }
    return layout
  }

  func widgets(_ painter: SheetPainter) -> [Widget] {
    let scene = FieldScene(
      field: field, hasFocus: true, isWrong: false, hint: "Type to filter, or a path or an address")
    return painter.heading(heading) + painter.button(.secondary, "Up") + painter.button(Self.recent, recent ?? "")
      + painter.button(.primary, primary ?? "") + [.field(scene, painter.layout.parts[Self.field] ?? .zero)]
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
    let standIn: Icon = entry.isFolder ? .folder : isText ? .list : .film
    widgets.append(.poster(entry.path, well, standIn: standIn))
    if item == list.cursor {
      let ring = well.inset(dx: -theme.px(3), dy: -theme.px(3))
      widgets.append(.outline(ring, theme.accent, width: theme.px(2), radius: outerRadius))
    }
    if let box = painter.layout.parts[.choice(row: item, 0)], isPointedAt || marked?.isEmpty == false {
      let isMarked = marked?.contains(entry.path) == true
      widgets.append(.disc(box.centre, isMarked ? theme.accent : theme.text, radius: theme.px(9)))
      widgets.append(
        isMarked
          ? .icon(.tick, at: box.centre, theme.panel, size: 0.75)
          : .disc(box.centre, theme.raised, radius: theme.px(7.5)))
    }
    let facts = [entry.date, lengths[entry.path]?.shortText(decimals: 0) ?? ""].filter { !$0.isEmpty }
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
