import GestureModel
import Support

/// Where the board's cells and buttons are, in whole window pixels.
package struct BoardLayout: Equatable, Sendable {
  private static let cellAspect: Double = 16.0 / 9

  package let stage: Rect
  /// The room for the title and the hint.
  package let heading: Rect
  package private(set) var cells: [Rect] = []
  package private(set) var controls: [BoardControl: Rect] = [:]
  /// The row of buttons under the cells.
  let bar: Rect
  private let theme: Theme

  init(_ board: Board, feed: Feed, size: PixelSize, theme: Theme) {
    self.theme = theme
    stage = Rect(size)
    let margin = theme.px(stage.width < theme.px(560) ? 12 : theme.margin)
    bar = Rect(x: margin, y: stage.maxY - theme.px(68), width: max(0, stage.width - 2 * margin), height: theme.px(68))
    var topRow = Heading(over: bar, theme: theme)
    controls[.help] = topRow.takeButton()
    controls[.leave] = topRow.takeButton()
    heading = topRow.title
    arrangeCells(of: board.grid, in: Rect(x: bar.x, y: theme.px(52), width: bar.width, height: bar.y - theme.px(52)))
    for (cell, rect) in cells.enumerated() { arrangeButtons(of: cell, in: rect, board: board, feed: feed) }
    arrangeBar(isLocked: board.isLocked)
  }

  /// The size to decode the cells' pictures at.
  package var cellSize: PixelSize { (cells.first ?? .zero).pixelSize }

  func control(at point: Point) -> BoardControl? { controls.innermost(at: point) }

  private mutating func arrangeCells(of grid: Grid, in area: Rect) {
    let gap = theme.px(12)
    let columns = Double(grid.columns)
    let rows = Double(grid.rows)
    let widest = min((area.width + gap) / columns - gap, ((area.height + gap) / rows - gap) * Self.cellAspect)
    let width = max(1, widest.rounded(.down))
    let height = max(1, (widest / Self.cellAspect).rounded(.down))
    let all = Rect(centre: area.centre, width: columns * (width + gap) - gap, height: rows * (height + gap) - gap)
    cells = (0..<grid.count).map { cell in
      Rect(
        x: all.x + Double(cell % grid.columns) * (width + gap), y: all.y + Double(cell / grid.columns) * (height + gap),
        width: width, height: height)
    }
  }

  private mutating func arrangeButtons(of cell: Int, in rect: Rect, board: Board, feed: Feed) {
    controls[.cell(cell)] = rect
    let side = theme.px(28)
    let inset = theme.px(6)
    let status = board.status(of: cell)
    let offersScreen = status == .preview && feed.trouble != nil && !feed.isScreen
    let buttons: [CellButton] =
      switch status {
      case .empty, .preview: board.isLocked || offersScreen ? [] : [.browse]
      case .cover, .playing: board.isLocked ? [.mute] : [.clear, .trim, .mute]
      case .recording: []
      }
    // In a small cell they would leave nothing to click on.
    guard rect.height >= 2 * (side + inset) else { return }
    for (slot, button) in buttons.enumerated() {
      controls[.cellButton(cell, button)] = Rect(
        x: rect.maxX - inset - side - Double(slot) * (side + theme.px(4)), y: rect.y + inset, width: side, height: side
      )
    }
    guard offersScreen else { return }
    let width = min(rect.width - 2 * inset, theme.px(156))
    let height = theme.px(30)
    let y = min(rect.midY + theme.px(44), rect.maxY - inset - height / 2)
    controls[.cellButton(cell, .useScreen)] = Rect(centre: Point(x: rect.midX, y: y), width: width, height: height)
  }

  private mutating func arrangeBar(isLocked: Bool) {
    let side = theme.px(theme.buttonSize)
    let record = theme.px(44)
    let isWide = bar.width >= theme.px(500)
    let row = Rect(centre: bar.centre, width: bar.width, height: side)
    controls[.record] = Rect(centre: bar.centre, width: record, height: record)
    if isLocked {
      let left = (bar.midX + record / 2 + theme.px(10)).rounded()
      controls[.pause] = row.spanning(left, left + side)
    }
    controls[.export] = row.spanning(row.maxX - theme.px(80), row.maxX)
    var left = row.x
    for (control, width) in [
      (BoardControl.grid, 48.0), (.source, isWide ? 92 : theme.buttonSize), (.microphone, theme.buttonSize),
    ] {
      controls[control] = row.spanning(left, left + theme.px(width))
      left += theme.px(width + 4)
    }
  }
}
