import EditModel
import GestureModel
import Support
import TimelineModel

extension Clip {
  /// A pin in the strip's top for each marker, and its note where there is room. Those that would touch are one pin.
  ///
  /// `isUnderChapters` leaves the top line to their names.
  func markerWidgets(layout: TrimLayout, isUnderChapters: Bool) -> [Widget] {
    let theme = layout.theme
    let strip = layout.strip
    let view = timeline.viewport
    let pins: [(x: Double, name: String)] = markers.during(view.start..<view.end + .tolerance).reduce(into: []) {
      let x = layout.x(of: $1.time, in: view)
      if x >= ($0.last?.x ?? -.infinity) + theme.px(4) { $0.append((x, $1.name)) }
    }
    let handles = [SelectionEdge.start, .end].compactMap(timeline.extent).map { strip.x + $0.lowerBound }
    let noteY = strip.y + theme.px(isUnderChapters ? 32 : 17)
    return zip(pins, pins.dropFirst().map(\.x) + [strip.maxX]).flatMap { pin, next -> [Widget] in
      func head(grownBy rim: Double, _ colour: Colour) -> Widget {
        let half = theme.px(5) + rim
        let top = strip.y - theme.px(5) - rim
        let corners = [
          (-half, top), (half, top), (half, strip.y + theme.px(2)), (0, strip.y + theme.px(8) + rim),
          (-half, strip.y + theme.px(2)),
        ]
        return .polygon(corners.map { Point(x: pin.x + $0, y: $1) }, colour)
      }
      let rim = max(1, theme.px(1))
      let line = strip.spanning(pin.x - rim, pin.x + rim)
      var widgets: [Widget] = [
        .box(line.inset(dx: -rim, dy: 0), theme.keyline.opacity(0.6)), head(grownBy: rim, theme.keyline),
        .box(line, theme.accent), head(grownBy: 0, theme.accent),
      ]
      // A handle would stand on the note.
      let end = min(next, handles.first { $0 >= pin.x } ?? next)
      let room = min(theme.px(220), end - pin.x - theme.px(18))
      guard !pin.name.isEmpty, room >= theme.px(Double(min(44, 8 * pin.name.count))) else { return widgets }
      let style = TextStyle(size: theme.smallFont - 1, maximumWidth: room)
      widgets.append(
        .tag(Label(pin.name.printable, style, theme.accent, x: pin.x + theme.px(9), y: noteY), theme.panel.opacity(0.9))
      )
      return widgets
    }
  }
}
