import GestureModel
import Support
import TimelineModel

/// A part of a sheet that can be clicked or dragged.
package enum SheetPart: Hashable, Sendable {
  case close
  /// The sheet's main button.
  case primary
  case secondary
  case item(Int)
  case remove(Int)
  case choice(row: Int, Int)
  /// A spoken one, by its number in the transcript.
  case word(Int)
  /// The video behind the sheet.
  case picture
  /// One of a sheet's own. The control socket reports it under this name.
  case named(String)
}

/// Where a sheet and its parts are, in whole window pixels. A sheet starts with a frame and adds its parts.
package struct SheetLayout: Equatable, Sendable {
  enum Anchor {
    case centre
    /// At the right, this many points from the top, so that the picture stays in view.
    case docked(top: Double)
  }

  /// The points that the heading and the padding add to the height of a body.
  static let chromeHeight: Double = 62

  package let frame: Rect
  package internal(set) var parts: [SheetPart: Rect] = [:]
  /// The items in view.
  package private(set) var items: Range<Int> = 0..<0
  let theme: Theme
  private(set) var isDocked: Bool = false
  var body: Rect
  private(set) var heading: Rect = .zero
  /// The share of the list that is in view, when that is not all of it.
  private(set) var scrolled: ClosedRange<Double>?
  private(set) var itemCount: Int = 0
  private(set) var columns: Int = 1
  private(set) var rows: Int = 1

  /// A frame of this size in points, or as much as fits, with a heading and a close button.
  init(width: Double, height: Double, _ anchor: Anchor = .centre, in context: SheetContext) {
    theme = context.theme
    let room = Self.room(in: context)
    let width = min(room.width, theme.px(width))
    let height = min(room.height, theme.px(height))
    let padding = theme.px(16)
    frame =
      switch anchor {
      case .centre: Rect(centre: room.centre, width: width, height: height)
      case .docked(let top):
        Rect(x: room.maxX - width, y: min(context.theme.px(top), room.maxY - height), width: width, height: height)
      }
    heading = Rect(
      x: frame.x + padding, y: frame.y + theme.px(10), width: max(0, width - padding - theme.px(10)),
      height: theme.px(28))
    body = Rect(
      x: heading.x, y: frame.y + theme.px(46), width: max(1, width - 2 * padding),
      height: max(1, height - theme.px(46) - padding))
    if case .docked = anchor { isDocked = true }
    addHeadingButton(.close, width: 28)
  }

  /// A bare frame with no heading.
  init(frame: Rect, padding: Double, theme: Theme) {
    self.frame = frame
    self.theme = theme
    body = frame.inset(dx: padding, dy: padding)
  }

  /// What a sheet may cover.
  static func room(in context: SheetContext) -> Rect {
    context.window.inset(dx: context.theme.px(10), dy: context.theme.px(10))
  }

  var topRow: Int { items.lowerBound / columns }

  func part(at point: Point) -> SheetPart? { parts.innermost(at: point) }

  /// How many rows a key moves through the list. Nil for any other key.
  func rowStep(for chord: KeyChord) -> Int? {
    let steps: [Key: Int] = [.up: -1, .down: 1, .pageUp: -rows, .pageDown: rows, .home: -itemCount, .end: itemCount]
    return chord.modifiers.contains(.control) ? nil : steps[chord.key]
  }

  /// `width` is in points.
  mutating func addHeadingButton(_ part: SheetPart, width: Double) {
    parts[part] = heading.spanning(heading.maxX - theme.px(width), heading.maxX)
    heading.width = max(0, heading.width - theme.px(width + 8))
  }

  /// Fills the body with the items that fit. `height` is one item's, in pixels.
  mutating func addItems(count: Int, columns: Int = 1, height: Double, list: ListState) {
    let allRows = (count + columns - 1) / columns
    itemCount = count
    self.columns = columns
    rows = max(1, Int((body.height + theme.px(4)) / max(1, height)))
    let top = list.topRow.clamped(to: 0...max(0, allRows - rows))
    items = top * columns..<min(count, (top + rows) * columns)
    if allRows > rows { scrolled = Double(top) / Double(allRows)...Double(top + rows) / Double(allRows) }
    let width = (body.width / Double(columns)).rounded(.down)
    for (slot, item) in items.enumerated() {
      let row = slot / columns
      let column = slot % columns
      parts[.item(item)] = Rect(
        x: body.x + Double(column) * width, y: body.y + Double(row) * height, width: width, height: height)
    }
  }
}
