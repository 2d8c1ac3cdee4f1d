import EditModel
import GestureModel
import Support
import TimelineModel

/// A video, a saved edit or a join that was open lately.
package struct RecentEdit: Equatable, Sendable {
  package let origin: EditOrigin
  /// When its first file was last changed.
  let date: String

  package init(_ origin: EditOrigin, date: String) {
    self.origin = origin
    self.date = date
  }

  /// Only a single video has one. The first file of an edit could show what that hides.
  package var poster: FilePath? { if case .video(let path) = origin { path } else { nil } }

  var command: Command { if case .join(let paths) = origin { .openJoin(paths) } else { .open(origin.paths) } }

  fileprivate var words: (name: String, kind: String) {
    let name = origin.paths.first?.name.description ?? ""
    return switch origin {
    case .video: (name, date)
    case .savedEdit: (name, "Saved edit")
    case .join(let paths): (name, paths.count > 1 ? "Joined with \(counted(paths.count - 1, "file"))" : "Joined")
    }
  }
}

/// The window without a video: words, two buttons, and as many recent edits as there is room for.
package struct WelcomeLayout: Equatable, Sendable {
  /// In points.
  private static let placardHeight: Double = 290
  private static let tileWidth: Double = 148
  private static let tileHeight: Double = 124

  /// The words stand in the middle of this.
  package let placard: Rect
  private(set) var controls: [TrimControl: Rect] = [:]
  package let tileCount: Int
  private let theme: Theme

  init(in window: Rect, recentCount: Int, theme: Theme) {
    self.theme = theme
    let tile = Rect(x: 0, y: 0, width: theme.px(Self.tileWidth), height: theme.px(Self.tileHeight))
    let placardHeight = theme.px(Self.placardHeight)
    let columns = Int((window.width - theme.px(32)) / tile.width).clamped(to: 1...5)
    let fittingRows = Int((window.height - placardHeight - theme.px(36)) / tile.height).clamped(to: 0...2)
    tileCount = min(recentCount, columns * fittingRows)
    let rows = (tileCount + columns - 1) / columns
    let height = placardHeight + (rows > 0 ? theme.px(24) + Double(rows) * tile.height : 0)
    placard = Rect(x: 0, y: (window.midY - height / 2).rounded(), width: window.width, height: placardHeight)
    let open = Rect(
      x: (placard.midX - theme.px(125)).rounded(), y: (placard.midY + theme.px(52)).rounded(), width: theme.px(120),
      height: theme.px(34))
    controls = [.sheet(.browser): open, .record: open.spanning(open.maxX + theme.px(10), open.maxX + theme.px(130))]
    let left = (window.midX - Double(min(columns, tileCount)) * tile.width / 2).rounded()
    for number in 0..<tileCount {
      controls[.recent(number)] = Rect(
        x: left + Double(number % columns) * tile.width,
        y: placard.maxY + theme.px(24) + Double(number / columns) * tile.height, width: tile.width, height: tile.height)
    }
  }

  func widgets(offering recent: [RecentEdit], lit: TrimControl?) -> [Widget] {
    var widgets: [Widget] = [(TrimControl.sheet(.browser), "Open…"), (.record, "Record…")].map { control, title in
      .button(title, controls[control] ?? .zero, isPrimary: control != .record, isLit: lit == control)
    }
    for (number, edit) in recent.enumerated() {
      guard let tile = controls[.recent(number)] else { break }
      widgets += self.widgets(of: edit, in: tile, isLit: lit == .recent(number))
      guard number == 0 else { continue }
      let style = TextStyle(size: theme.smallFont, isBold: true)
      widgets.append(.label(Label("Recent", style, theme.mutedText, x: tile.x + theme.px(6), y: tile.y - theme.px(10))))
    }
    return widgets
  }

  private func widgets(of edit: RecentEdit, in tile: Rect, isLit: Bool) -> [Widget] {
    let radius = theme.px(theme.cornerRadius)
    var well = tile.inset(dx: theme.px(6), dy: theme.px(6))
    well.height = (well.width * 9 / 16).rounded()
    let picture: [Widget] =
      edit.poster.map { [.poster($0, well, standIn: .film)] } ?? [
        .box(well, theme.raised, radius: radius),
        .icon(
          edit.origin.paths.first?.isSavedEdit == true ? .scissors : .duplicate, at: well.centre, theme.accent,
          size: 1.6),
      ]
    let name = TextStyle(size: theme.smallFont, maximumWidth: well.width)
    let small = TextStyle(size: theme.smallFont - 1, maximumWidth: well.width)
    return (isLit ? [.box(tile, theme.hover.opacity(0.6), radius: radius + theme.px(3))] : []) + picture + [
      .label(Label(edit.words.name, name, theme.text, x: well.midX, y: well.maxY + theme.px(14), .centre)),
      .label(Label(edit.words.kind, small, theme.mutedText, x: well.midX, y: well.maxY + theme.px(29), .centre)),
    ]
  }
}
