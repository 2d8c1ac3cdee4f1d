import EditModel
import Editor
import GestureModel
import Support

/// The sheets, and the lists in them.
extension Canvas {
  func drawSheet(_ scene: SheetScene, window: Rect, covers: [FilePath: Bitmap]) {
    let layout = scene.layout
    if ![.colour, .queue, .menu, .export].contains(scene.sheet.kind) { fill(window, theme.scrim) }
    fill(layout.frame, theme.panel, radius: px(theme.sheetRadius))
    stroke(layout.frame, theme.hover, width: px(1), radius: px(theme.sheetRadius))
    func heading(_ words: String) {
      let style = TextStyle(size: theme.titleFont, isBold: true, maximumWidth: layout.heading.width)
      text(words, style, theme.text, x: layout.heading.x, y: layout.heading.midY)
    }
    func button(_ part: SheetPart, _ title: String) {
      if let rect = layout.parts[part] {
        drawButton(title, in: rect, isPrimary: part == .primary, isLit: scene.highlighted == part)
      }
    }
    clipped(to: layout.frame) {
      switch scene.sheet {
      case .help:
        heading(scene.sheet.kind.title)
        forEachItem(of: layout) { drawHelpLine(scene.help[$0], in: $1) }
      case .colour(let picker):
        heading("Background")
        drawColourPicker(picker, layout: layout)
      case .queue(let place):
        heading(scene.sheet.kind.title)
        button(.primary, "Add…")
        forEachItem(of: layout) { drawQueueRow($0, in: $1, scene: scene, hasCursor: $0 == place.cursor) }
        if scene.queue.entries.isEmpty { drawRemark("Nothing is queued", in: layout.body) }
      case .browser(let browser):
        heading((browser.purpose == .enqueue ? "Add from " : "") + (browser.folder?.description ?? "…"))
        button(.secondary, "Up")
        forEachItem(of: layout) { item, rect in
          let entry = browser.entries[item]
          drawTile(
            entry, in: rect, cover: covers[entry.path], isLit: scene.highlighted == .item(item),
            hasCursor: item == browser.place.cursor)
        }
        if let message = browser.message { drawRemark(message, in: layout.body) }
      case .menu(let place, _):
        var lit = place.cursor
        if case .item(let item) = scene.highlighted { lit = item }
        forEachItem(of: layout) { drawMenuItem(scene.menu[$0], in: $1, isLit: $0 == lit) }
      case .export(let place):
        heading("Export")
        if let form = scene.form { drawForm(form, scene: scene, cursor: place.cursor) }
      case .quitting:
        heading(scene.sheet.kind.title)
        let style = TextStyle(size: theme.bodyFont, maximumWidth: layout.body.width)
        text(
          "Quitting now cancels it and any that wait.", style, theme.mutedText, x: layout.body.x,
          y: layout.body.y + px(16))
        button(.secondary, "Quit anyway")
        button(.primary, "Keep exporting")
      }
      drawCloseButton(.close, scene: scene)
      guard let part = layout.scrolled else { return }
      let top = min(layout.body.height * part.lowerBound, layout.body.height - px(16))
      let height = max(px(16), layout.body.height * (part.upperBound - part.lowerBound))
      fill(
        Rect(x: layout.frame.maxX - px(9), y: layout.body.y + top, width: px(3), height: height), theme.mutedText,
        radius: px(1.5))
    }
  }

  private func forEachItem(of layout: SheetLayout, _ body: (Int, Rect) -> Void) {
    for item in layout.items { body(item, layout.parts[.item(item)] ?? .zero) }
  }

  func drawCloseButton(_ part: SheetPart, scene: SheetScene) {
    guard let rect = scene.layout.parts[part] else { return }
    if scene.highlighted == part { fill(rect, theme.hover, radius: px(theme.cornerRadius)) }
    draw(.close, at: rect.centre, scene.highlighted == part ? theme.text : theme.mutedText)
  }

  private func drawRemark(_ words: String, in rect: Rect) {
    text(
      words, TextStyle(size: theme.bodyFont, maximumWidth: rect.width, lines: 3), theme.mutedText, x: rect.midX,
      y: rect.midY, .centre)
  }

  private func drawMenuItem(_ item: MenuItem, in rect: Rect, isLit: Bool) {
    if isLit { fill(rect, theme.hover, radius: px(theme.cornerRadius)) }
    text(item.title, TextStyle(size: theme.bodyFont), theme.text, x: rect.x + px(10), y: rect.midY)
    text(item.key ?? "", TextStyle(size: theme.smallFont), theme.accent, x: rect.maxX - px(10), y: rect.midY, .right)
  }

  private func drawHelpLine(_ line: HelpLine, in rect: Rect) {
    let split = (rect.width * 0.4).rounded()
    text(
      line.input, TextStyle(size: theme.smallFont, isBold: true, maximumWidth: split - px(6)), theme.accent, x: rect.x,
      y: rect.midY)
    text(
      line.meaning, TextStyle(size: theme.bodyFont, maximumWidth: rect.width - split - px(6)), theme.text,
      x: rect.x + split, y: rect.midY)
  }

  private func drawQueueRow(_ item: Int, in rect: Rect, scene: SheetScene, hasCursor: Bool) {
    let (entry, isCurrent) = (scene.queue.entries[item], item == scene.queue.current)
    if hasCursor || scene.highlighted == .item(item) {
      fill(rect, theme.hover.opacity(hasCursor ? 0.8 : 0.4), radius: px(theme.cornerRadius))
    }
    let mark = Point(x: rect.x + px(16), y: rect.midY)
    if entry.hasFailed {
      draw(.warning, at: mark, theme.warning, size: 0.8)
    } else if isCurrent {
      draw(.play, at: mark, theme.accent, size: 0.6)
    } else {
      text("\(item + 1)", TextStyle(size: theme.smallFont), theme.mutedText, x: mark.x, y: mark.y, .centre)
    }
    let style = TextStyle(size: theme.bodyFont, isBold: isCurrent, maximumWidth: rect.width - px(38) - rect.height)
    text(
      entry.path.name.description, style, entry.hasFailed ? theme.mutedText : theme.text, x: rect.x + px(36),
      y: rect.midY)
    drawCloseButton(.remove(item), scene: scene)
  }

  private func drawTile(_ entry: FolderEntry, in rect: Rect, cover: Bitmap?, isLit: Bool, hasCursor: Bool) {
    let radius = px(theme.cornerRadius)
    let well = Rect(x: rect.x + px(6), y: rect.y + px(6), width: rect.width - px(12), height: rect.height - px(38))
    if isLit { fill(rect, theme.hover.opacity(0.6), radius: radius + px(3)) }
    fill(well, theme.raised, radius: radius)
    if let cover {
      let size = PixelSize(width: Int(well.width), height: Int(well.height)).fitting(aspect: cover.size.aspect)
      clipped(to: well, radius: radius) {
        draw(cover, in: Rect(centre: well.centre, width: Double(size.width), height: Double(size.height)))
      }
    } else {
      draw(
        entry.isFolder ? .folder : FileKind.rangeList.includes(entry.path) ? .list : .film, at: well.centre,
        theme.mutedText, size: 2)
    }
    if hasCursor { stroke(well.inset(dx: -px(3), dy: -px(3)), theme.accent, width: px(2), radius: radius + px(3)) }
    let style = TextStyle(size: theme.smallFont, maximumWidth: well.width)
    text(entry.path.name.description, style, theme.text, x: well.midX, y: well.maxY + px(17), .centre)
  }
}
