import EditModel
import GestureModel
import Support
import TimelineModel

/// Lists the queue, to jump in it, add to it and remove from it.
package struct QueueSheet: ListSheet {
  static let kind: Sheet.Kind = .queue
  static let title: String = "Queue"
  private static let rowHeight: Double = 32

  var list: ListState = ListState()

  init(in context: SheetContext) { moveCursor(to: context.screen.queue.current ?? 0, in: context) }

  var asSheet: Sheet { .queue(self) }
  var traits: SheetTraits { [] }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .item(let entry):
      moveCursor(to: entry, in: context)
      return [.perform(.goToFile(entry))]
    case .remove(let entry):
      let lastAfterwards = context.screen.queue.entries.count - 2
      moveCursor(to: min(lastAfterwards, entry < list.cursor ? list.cursor - 1 : list.cursor), in: context)
      return [.perform(.dequeue(entry))]
    case .primary: return [.openSheet(.browser(BrowserSheet(for: .enqueue)))]
    default: return []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    guard !chord.modifiers.contains(.control) else { return nil }
    switch chord.key {
    case .delete: return activate(.remove(list.cursor), in: context)
    case .insert: return activate(.primary, in: context)
    default: return handleListKey(chord, in: context)
    }
  }

  /// Dropped videos join the queue instead of replacing it.
  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    let videos = paths.filter { !FileKind.rangeList.includes($0) }
    return videos.isEmpty ? nil : [.perform(.enqueue(videos, after: nil))]
  }

  func layout(in context: SheetContext) -> SheetLayout {
    let count = context.screen.queue.entries.count
    let height = SheetLayout.chromeHeight + Self.rowHeight * Double(count.clamped(to: 1...12))
    var layout = SheetLayout(width: 360, height: height, .docked(top: 48), in: context)
    layout.addHeadingButton(.primary, width: 64)
    layout.addItems(count: count, height: context.theme.px(Self.rowHeight), list: list)
    for item in layout.items {
      layout.parts[.remove(item)] = layout.parts[.item(item)].map { $0.spanning($0.maxX - $0.height, $0.maxX) }
    }
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let queue = context.screen.queue
    let rows = painter.items { row($0, of: queue, in: $1, painter: painter) }
    return painter.heading(Self.title) + painter.button(.primary, "Add…")
      + (queue.entries.isEmpty ? painter.remark("Nothing is queued") : rows)
  }

  private func row(_ item: Int, of queue: PlayQueue, in rect: Rect, painter: SheetPainter) -> [Widget] {
    let theme = painter.theme
    let entry = queue.entries[item]
    let isCurrent = item == queue.current
    var widgets: [Widget] = []
    if item == list.cursor || painter.highlighted == .item(item) {
      widgets.append(painter.highlight(rect, strength: item == list.cursor ? 0.8 : 0.4))
    }
    let mark = Point(x: rect.x + theme.px(16), y: rect.midY)
    if entry.hasFailed {
      widgets.append(.icon(.warning, at: mark, theme.warning, size: 0.8))
    } else if isCurrent {
      widgets.append(.icon(.play, at: mark, theme.accent, size: 0.6))
    } else {
      let style = TextStyle(size: theme.smallFont)
      widgets.append(.label(Label("\(item + 1)", style, theme.mutedText, x: mark.x, y: mark.y, .centre)))
    }
    let style = TextStyle(
      size: theme.bodyFont, isBold: isCurrent, maximumWidth: rect.width - theme.px(38) - rect.height)
    let colour = entry.hasFailed ? theme.mutedText : theme.text
    widgets.append(.label(Label(entry.path.name.description, style, colour, x: rect.x + theme.px(36), y: rect.midY)))
    return widgets + painter.cross(.remove(item))
  }
}
