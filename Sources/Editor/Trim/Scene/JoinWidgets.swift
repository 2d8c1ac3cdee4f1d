import EditModel
import GestureModel
import Support
import TimelineModel

/// How the files of a join are shown.
extension Clip {
  /// A thin mark at each boundary, and under the strip the file's name.
  func boundaryWidgets(layout: TrimLayout) -> [Widget] {
    guard files.count > 1 || files[0].isMissing else { return [] }
    let theme = layout.theme
    let strip = layout.strip
    let view = timeline.viewport
    let visible = join.part(at: view.start).source.number...join.part(at: view.end).source.number
    return zip(join.parts[visible], files[visible]).flatMap { part, file -> [Widget] in
      func x(_ time: Time) -> Double { (strip.x + view.x(of: time).clamped(to: 0...strip.width)).rounded() }
      let area = strip.spanning(x(part.start), x(part.span.upperBound))
      var widgets: [Widget] = file.isMissing ? [.box(area, theme.warning.opacity(0.22))] : []
      if area.x > strip.x {
        let line = area.spanning(area.x, area.x + max(1, theme.px(1)))
        // Among hundreds of files, dark edges would hide the pictures.
        if area.width >= theme.px(12) { widgets.append(.box(line.inset(dx: -line.width, dy: 0), theme.keyline)) }
        widgets.append(.box(line, theme.text.opacity(0.8)))
      }
      let lane = layout.nameLane
      let room = area.width - theme.px(10)
      guard room >= theme.px(30), lane.height > 0 else { return widgets }
      let colour = file.isDoubtful ? theme.warning : theme.mutedText
      let style = TextStyle(size: theme.smallFont - 1, maximumWidth: room)
      let name = Label(
        file.path.local.name.description, style, colour, x: area.x + theme.px(5), y: lane.midY - theme.px(1))
      let stem = Rect(
        x: area.x, y: strip.maxY, width: max(1, theme.px(1)), height: lane.maxY - theme.px(3) - strip.maxY)
      return widgets + [.box(stem, theme.mutedText), .label(name)]
    }
  }

  /// In place of the picture of a file that did not open.
  func missingFileWidgets(layout: TrimLayout) -> [Widget] {
    let file = files[shownSource.number]
    guard file.isMissing else { return [] }
    let theme = layout.theme
    let area = layout.visibleVideo
    let width = area.width - theme.px(40)
    let advice = "Drop it here, or right-click the strip to point to it again"
    let lines = [
      Paragraph(
        "\(file.path.name) is missing", TextStyle(size: theme.titleFont, isBold: true, maximumWidth: width),
        theme.warning),
      Paragraph("It was in \(file.path.folder)", TextStyle(size: theme.bodyFont, maximumWidth: width), theme.mutedText),
      Paragraph(advice, TextStyle(size: theme.bodyFont, maximumWidth: width, lines: 2), theme.text),
    ]
    return [.box(area, theme.raised), .paragraphs(lines, in: area)]
  }
}
