import Editor
import GestureModel
import Support

/// The board: its cells, and the bar of buttons under them.
extension Canvas {
  func drawBoard(_ scene: BoardScene, picture: (Int) -> Bitmap?) {
    let layout = scene.layout
    clear(layout.stage, to: theme.panel)
    let heading = layout.heading
    let title = TextStyle(size: theme.titleFont, isBold: true, maximumWidth: heading.width)
    let used = text(scene.title, title, theme.text, x: heading.x, y: heading.midY) + px(14)
    let hint = TextStyle(size: theme.bodyFont)
    if used + measure(scene.hint, hint).width <= heading.width {
      text(scene.hint, hint, theme.mutedText, x: heading.x + used, y: heading.midY + px(0.5))
    }
    for (cell, rect) in layout.cells.enumerated() {
      drawCell(
        scene.cells[cell], in: rect, picture: picture(cell), isPaused: scene.isPaused, isLocked: scene.isRecording)
    }
    for (control, rect) in layout.controls.inDrawingOrder { draw(control, in: rect, scene: scene) }
  }

  private func drawCell(_ cell: CellScene, in rect: Rect, picture: Bitmap?, isPaused: Bool, isLocked: Bool) {
    let radius = px(theme.cornerRadius)
    if let picture, cell.problem == nil {
      let size = rect.pixelSize.fitting(aspect: picture.size.aspect)
      // A picture that was made for this cell is drawn as it is, which is many times faster.
      let shown =
        abs(size.width - picture.size.width) <= 1 && abs(size.height - picture.size.height) <= 1 ? picture.size : size
      let target = Rect(centre: rect.centre, width: Double(shown.width), height: Double(shown.height))
      fill(rect.parts(around: target), .black)
      clipped(to: rect) { draw(picture, in: target) }
      roundOff(rect, side: rect.x, radius: radius)
      roundOff(rect, side: rect.maxX - radius, radius: radius)
    } else {
      fill(rect, theme.raised, radius: radius)
      if cell.isHovered, !isLocked, !cell.isSelected { fill(rect, theme.hover.opacity(0.4), radius: radius) }
      clipped(to: rect) { drawStandIn(for: cell, in: rect, isLocked: isLocked) }
    }
    if cell.isSelected {
      let colour = cell.status == .recording ? theme.recording : theme.accent
      stroke(rect.inset(dx: -px(3), dy: -px(3)), colour, width: px(3), radius: radius + px(3))
    }
    clipped(to: rect) {
      if cell.status == .recording { return drawElapsed(cell.time ?? "", in: rect, isPaused: isPaused) }
      if cell.problem == nil { drawTag(of: cell, in: rect) }
    }
  }

  private func drawStandIn(for cell: CellScene, in rect: Rect, isLocked: Bool) {
    let style = TextStyle(
      size: theme.bodyFont, maximumWidth: max(1, rect.width - px(24)), lines: rect.height > px(150) ? 3 : 1)
    if let problem = cell.problem {
      let half = measure(problem, style).height / 2
      let y = min(rect.midY + px(18) - half, rect.maxY - px(42) - half)
      if y - half - px(40) > rect.y {
        draw(.warning, at: Point(x: rect.midX, y: y - half - px(22)), theme.warning, size: 1.4)
      }
      text(problem, style, theme.text, x: rect.midX, y: y, .centre)
    } else if cell.status == .empty {
      let colour = isLocked ? theme.hover : cell.isHovered ? theme.text : theme.mutedText
      draw(.plus, at: rect.centre, colour, size: min(2.6, rect.height / px(40)))
    } else if cell.status == .preview || cell.status == .recording {
      text("Starting…", style, theme.mutedText, x: rect.midX, y: rect.midY, .centre)
    }
  }

  private func drawTag(of cell: CellScene, in rect: Rect) {
    guard let name = cell.name, rect.height >= px(56) else { return }
    let plain = TextStyle(size: theme.smallFont)
    let timeWidth = cell.time.map { measure($0, plain).width + px(8) } ?? 0
    let style = TextStyle(size: theme.smallFont, maximumWidth: max(px(20), rect.width - px(28) - timeWidth))
    let tag = Rect(
      x: rect.x + px(6), y: rect.maxY - px(28), width: measure(name, style).width + timeWidth + px(16), height: px(22))
    fill(tag, theme.panel.opacity(0.8), radius: px(theme.cornerRadius - 1))
    text(name, style, theme.text, x: tag.x + px(8), y: tag.midY)
    text(cell.time ?? "", plain, theme.mutedText, x: tag.maxX - px(8), y: tag.midY, .right)
  }

  private func drawElapsed(_ time: String, in rect: Rect, isPaused: Bool) {
    let style = TextStyle(size: theme.bodyFont, isBold: true)
    let tag = Rect(x: rect.x + px(8), y: rect.y + px(8), width: measure(time, style).width + px(38), height: px(26))
    fill(tag, theme.panel.opacity(0.85), radius: tag.height / 2)
    let mark = Point(x: tag.x + px(15), y: tag.midY)
    if isPaused {
      draw(.pause, at: mark, theme.text, size: 0.6)
    } else {
      disc(at: mark, radius: px(5), theme.recording)
    }
    text(time, style, theme.text, x: tag.x + px(27), y: tag.midY)
  }

  private func draw(_ control: BoardControl, in rect: Rect, scene: BoardScene) {
    let isLit = scene.highlighted == control
    let body = TextStyle(size: theme.bodyFont)
    // What a take locks is drawn faint.
    let lockable = scene.isRecording ? 0.35 : 1
    if isLit, [.pause, .grid, .source, .microphone, .leave, .help].contains(control) {
      fill(rect, theme.hover, radius: px(theme.cornerRadius))
    }
    switch control {
    case .cell: break
    case .cellButton(let cell, let button): draw(button, of: scene.cells[cell], in: rect, isLit: isLit)
    case .export: drawExportButton(scene.export, in: rect, isJoined: false, isLit: isLit)
    case .record: drawRecordButton(in: rect, scene: scene, isLit: isLit)
    case .pause: draw(scene.isPaused ? .play : .pause, at: rect.centre, theme.text)
    case .grid: text(scene.grid, body, theme.text.opacity(lockable), x: rect.midX, y: rect.midY, .centre)
    case .microphone: draw(.microphone(isOn: scene.feed.recordsAudio), at: rect.centre, theme.text)
    case .leave: draw(.grid, at: rect.centre, theme.accent.opacity(lockable), size: 0.9)
    case .help: draw(.question, at: rect.centre, theme.text.opacity(0.9), size: 0.9)
    case .source:
      let colour = theme.text.opacity(lockable)
      draw(scene.feed.isScreen ? .screen : .camera, at: Point(x: rect.x + rect.height / 2, y: rect.midY), colour)
      guard rect.width > 2 * rect.height else { break }
      text(scene.feed.name, body, colour, x: rect.x + rect.height + px(2), y: rect.midY)
    }
  }

  private func drawRecordButton(in rect: Rect, scene: BoardScene, isLit: Bool) {
    let ring = theme.text.opacity(isLit ? 1 : 0.8)
    arc(at: rect.centre, radius: rect.width / 2 - px(1.5), from: 0, to: 1, ring, width: px(2.5))
    if scene.isRecording {
      fill(Rect(centre: rect.centre, width: px(18), height: px(18)), theme.recording, radius: px(3))
    } else {
      disc(at: rect.centre, radius: rect.width / 2 - px(6), theme.recording.opacity(scene.canRecord ? 1 : 0.35))
    }
  }

  private func draw(_ button: CellButton, of cell: CellScene, in rect: Rect, isLit: Bool) {
    let icon: Icon
    switch button {
    case .useScreen: return drawButton("Record the screen", in: rect, isPrimary: true, isLit: isLit)
    case .browse: icon = .folder
    case .mute: icon = .speaker(waves: cell.isMuted ? nil : 2)
    case .trim: icon = .scissors
    case .clear: icon = .close
    }
    guard cell.isHovered || (button == .mute && cell.isMuted) else { return }
    fill(rect, theme.panel.opacity(0.8), radius: px(theme.cornerRadius))
    draw(icon, at: rect.centre, isLit ? theme.accent : theme.text, size: button == .clear ? 1.1 : 0.85)
  }
}
