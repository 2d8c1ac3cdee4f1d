import GestureModel

/// A small button on a cell.
package enum CellButton: Hashable, Sendable {
  case browse
  case mute
  case trim
  case clear
  /// Offered in place of a camera that gives no picture.
  case useScreen
}

/// Where the board's cells and buttons are, in whole window pixels.
struct BoardLayout {
  private static let cellAspect: Double = 16.0 / 9

  private(set) var cells: [Rect] = []
  private(set) var controls: [Control: Rect] = [:]
  let bar: Rect
  private let theme: Theme

  init(_ board: Board, feed: Feed, in stage: Rect, theme: Theme) {
    self.theme = theme
    let (margin, top, height) = (theme.px(stage.width < theme.px(560) ? 12 : theme.margin), theme.px(52), theme.px(68))
    bar = Rect(x: margin, y: stage.maxY - height, width: max(0, stage.width - 2 * margin), height: height)
    arrangeCells(of: board.grid, in: Rect(x: bar.x, y: top, width: bar.width, height: bar.y - top))
    for (cell, rect) in cells.enumerated() { arrangeButtons(of: cell, in: rect, board: board, feed: feed) }
    arrangeBar(isLocked: board.isLocked)
  }

  private mutating func arrangeCells(of grid: Grid, in area: Rect) {
    let (gap, columns, rows) = (theme.px(12), Double(grid.columns), Double(grid.rows))
    let widest = min((area.width + gap) / columns - gap, ((area.height + gap) / rows - gap) * Self.cellAspect)
    let (width, height) = (max(1, widest.rounded(.down)), max(1, (widest / Self.cellAspect).rounded(.down)))
    let all = Rect(centre: area.centre, width: columns * (width + gap) - gap, height: rows * (height + gap) - gap)
    cells = (0..<grid.count).map { cell in
      Rect(
        x: all.x + Double(cell % grid.columns) * (width + gap), y: all.y + Double(cell / grid.columns) * (height + gap),
        width: width, height: height)
    }
  }

  private mutating func arrangeButtons(of cell: Int, in rect: Rect, board: Board, feed: Feed) {
    controls[.cell(cell)] = rect
    let (side, inset, status) = (theme.px(28), theme.px(6), board.status(of: cell))
    let offersScreen = status == .preview && feed.trouble != nil && !feed.isScreen
    let buttons: [CellButton] =
      switch status {
      case .empty, .preview: board.isLocked || offersScreen ? [] : [.browse]
      case .cover, .playing: board.isLocked ? [.mute] : [.clear, .trim, .mute]
      case .recording: []
      }
    // In a small cell they would leave nothing to click on.
    guard rect.height >= 2 * (side + inset) else { return }
    for (place, button) in buttons.enumerated() {
      controls[.cellButton(cell, button)] = Rect(
        x: rect.maxX - inset - side - Double(place) * (side + theme.px(4)), y: rect.y + inset, width: side, height: side
      )
    }
    guard offersScreen else { return }
    let (width, height) = (min(rect.width - 2 * inset, theme.px(156)), theme.px(30))
    let y = min(rect.midY + theme.px(44), rect.maxY - inset - height / 2)
    controls[.cellButton(cell, .useScreen)] = Rect(centre: Point(x: rect.midX, y: y), width: width, height: height)
  }

  private mutating func arrangeBar(isLocked: Bool) {
    let (side, record, isWide) = (theme.px(theme.buttonSize), theme.px(44), bar.width >= theme.px(500))
    let row = Rect(centre: bar.centre, width: bar.width, height: side)
    controls[.record] = Rect(centre: bar.centre, width: record, height: record)
    if isLocked {
      let left = (bar.midX + record / 2 + theme.px(10)).rounded()
      controls[.play] = row.spanning(left, left + side)
    }
    controls[.export] = row.spanning(row.maxX - theme.px(80), row.maxX)
    var left = row.x
    for (control, width) in [
      (Control.grid, 48.0), (.source, isWide ? 92 : theme.buttonSize), (.microphone, theme.buttonSize),
    ] {
      controls[control] = row.spanning(left, left + theme.px(width))
      left += theme.px(width + 4)
    }
  }
}
