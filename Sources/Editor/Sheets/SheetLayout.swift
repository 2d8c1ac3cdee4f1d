import GestureModel
import TimelineModel

/// Where a sheet and its parts are, in whole window pixels.
package struct SheetLayout: Equatable, Sendable {
  package private(set) var frame: Rect = .zero
  package private(set) var heading: Rect = .zero
  package private(set) var body: Rect = .zero
  package private(set) var parts: [SheetPart: Rect] = [:]
  /// The items in view, and their share of the list when that is not all of it.
  package private(set) var items: Range<Int> = 0..<0
  package private(set) var scrolled: ClosedRange<Double>?
  private(set) var columns: Int = 1
  private(set) var rows: Int = 1
  /// Under the export sheet's rows.
  package private(set) var summary: Rect = .zero
  private let theme: Theme
  private static let summaryHeight: Double = 96

  /// `count` is the length of the sheet's list.
  init(_ sheet: Sheet, count: Int, rows formRows: [FormRow], window: Layout) {
    theme = window.theme
    let room = window.bounds.inset(dx: theme.px(10), dy: theme.px(10))
    let top = sheet.place?.topRow ?? 0
    switch sheet {
    case .help:
      let columns = room.width >= theme.px(760) ? 2 : 1
      place(width: Double(columns) * 420, height: 62 + 23 * Double((count + columns - 1) / columns), in: room)
      arrangeItems(count: count, columns: columns, height: theme.px(23), topRow: top, downFirst: true)
    case .colour:
      place(width: 260, height: 296, in: room, isDocked: true)
      arrangePicker()
    case .queue:
      place(width: 360, height: 62 + 32 * Double(count.clamped(to: 1...12)), in: room, isDocked: true)
      addHeadingButton(.primary, width: 64)
      arrangeItems(count: count, columns: 1, height: theme.px(32), topRow: top)
      for item in items {
        parts[.remove(item)] = parts[.item(item)].map {
          Rect(x: $0.maxX - $0.height, y: $0.y, width: $0.height, height: $0.height)
        }
      }
    case .browser:
      place(width: 900, height: 620, in: room)
      addHeadingButton(.secondary, width: 48)
      let columns = max(1, Int(body.width / theme.px(156)))
      let height = ((body.width / Double(columns) - theme.px(12)) * 9 / 16 + theme.px(38)).rounded()
      arrangeItems(count: count, columns: columns, height: height, topRow: top)
    case .menu(_, let point):
      let (width, height) = (
        min(room.width, theme.px(260)), min(room.height, theme.px(12) + Double(count) * theme.px(28))
      )
      frame = Rect(
        x: min(point.x, room.maxX - width).rounded(), y: max(room.y, point.y - height - theme.px(6)).rounded(),
        width: width, height: height)
      body = frame.inset(dx: theme.px(6), dy: theme.px(6))
      arrangeItems(count: count, columns: 1, height: theme.px(28), topRow: top)
    case .export:
      place(
        width: theme.sidebarWidth, height: 62 + 32 * Double(count) + Self.summaryHeight + 34, in: room, isDocked: true,
        top: 10)
      arrangeForm(formRows, topRow: top)
    case .quitting:
      place(width: 380, height: 156, in: room)
      let (width, height) = (((body.width - theme.px(10)) / 2).rounded(), theme.px(32))
      parts[.secondary] = Rect(x: body.x, y: body.maxY - height, width: width, height: height)
      parts[.primary] = Rect(x: body.maxX - width, y: body.maxY - height, width: width, height: height)
    }
  }

  func part(at point: Point) -> SheetPart? {
    parts.innermost(at: point)
  }

  /// A docked sheet keeps to the top right, and leaves the picture in view.
  private mutating func place(width: Double, height: Double, in room: Rect, isDocked: Bool = false, top: Double = 48) {
    let (width, height, padding) = (min(room.width, theme.px(width)), min(room.height, theme.px(height)), theme.px(16))
    frame = Rect(
      x: isDocked ? room.maxX - width : (room.midX - width / 2).rounded(),
      y: isDocked ? min(theme.px(top), room.maxY - height) : (room.midY - height / 2).rounded(), width: width,
      height: height)
    heading = Rect(
      x: frame.x + padding, y: frame.y + theme.px(10), width: max(0, width - padding - theme.px(10)),
      height: theme.px(28))
    body = Rect(
      x: heading.x, y: frame.y + theme.px(46), width: max(1, width - 2 * padding),
      height: max(1, height - theme.px(46) - padding))
    addHeadingButton(.close, width: 28)
  }

  private mutating func addHeadingButton(_ part: SheetPart, width: Double) {
    parts[part] = Rect(x: heading.maxX - theme.px(width), y: heading.y, width: theme.px(width), height: heading.height)
    heading.width = max(0, heading.width - theme.px(width + 8))
  }

  private mutating func arrangeItems(count: Int, columns: Int, height: Double, topRow: Int, downFirst: Bool = false) {
    let allRows = (count + columns - 1) / columns
    (self.columns, rows) = (columns, max(1, Int((body.height + theme.px(4)) / max(1, height))))
    let top = topRow.clamped(to: 0...max(0, allRows - rows))
    items = top * columns..<min(count, (top + rows) * columns)
    if allRows > rows { scrolled = Double(top) / Double(allRows)...Double(top + rows) / Double(allRows) }
    let (width, shownRows) = ((body.width / Double(columns)).rounded(.down), max(1, min(rows, allRows)))
    for (place, item) in items.enumerated() {
      let (row, column) = downFirst ? (place % shownRows, place / shownRows) : (place / columns, place % columns)
      parts[.item(item)] = Rect(
        x: body.x + Double(column) * width, y: body.y + Double(row) * height, width: width, height: height)
    }
  }

  private mutating func arrangeForm(_ formRows: [FormRow], topRow: Int) {
    let button = Rect(x: body.x, y: body.maxY - theme.px(34), width: body.width, height: theme.px(34))
    let height = theme.px(body.height >= theme.px(240) ? Self.summaryHeight : 48)
    (parts[.primary], summary) = (button, Rect(x: body.x, y: button.y - height, width: body.width, height: height))
    body.height = max(1, summary.y - body.y)
    arrangeItems(count: formRows.count, columns: 1, height: theme.px(32), topRow: topRow)
    for item in items {
      let (row, line) = (formRows[item], parts[.item(item)] ?? .zero)
      let well = line.spanning(line.x + theme.px(84), line.maxX).inset(dx: 0, dy: theme.px(3))
      parts[.item(item)] = well
      func x(_ place: Int) -> Double { (well.x + well.width * Double(place) / Double(row.choices.count)).rounded() }
      for place in row.choices.indices { parts[.choice(row: item, place)] = well.spanning(x(place), x(place + 1)) }
      if row.canClear { parts[.remove(item)] = well.spanning(well.maxX - well.height, well.maxX) }
      if row.canBrowse { parts[.secondary] = well.spanning(well.maxX - theme.px(72), well.maxX) }
    }
  }

  private mutating func arrangePicker() {
    var bottom = body.maxY
    for (part, height) in [(SheetPart.hex, 30.0), (.opacity, 16), (.hue, 16)] {
      parts[part] = Rect(x: body.x, y: bottom - theme.px(height), width: body.width, height: theme.px(height))
      bottom -= theme.px(height + 12)
    }
    parts[.colourField] = Rect(x: body.x, y: body.y, width: body.width, height: max(1, bottom - body.y))
  }
}
