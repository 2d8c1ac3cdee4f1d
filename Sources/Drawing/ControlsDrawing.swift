import Editor
import GestureModel
import TimelineModel

/// The title and the row of controls over the picture.
extension Canvas {
  func drawControls(_ scene: ControlsScene, layout: Layout, withHeading: Bool) {
    let (stage, row) = (layout.stage, layout.controlRow)
    let depth = min(px(96), (row.maxY * 0.3).rounded())
    shade(
      Rect(x: 0, y: 0, width: stage.width, height: min(px(84), (row.maxY * 0.3).rounded())), theme.scrim,
      darkestAtTop: true)
    shade(
      Rect(x: 0, y: row.maxY - depth, width: stage.width, height: depth), theme.scrim.opacity(1.2), darkestAtTop: false)
    if withHeading { drawHeading(scene, layout: layout) }

    let body = TextStyle(size: theme.bodyFont)
    let width = text(scene.time, body, theme.text, x: layout.timeLabel.x, y: layout.timeLabel.midY)
    if layout.showsDuration {
      text(
        " / \(scene.duration)", body, theme.text.opacity(0.7), x: layout.timeLabel.x + width, y: layout.timeLabel.midY)
    }
    for (control, rect) in layout.controls { draw(control, in: rect, scene: scene, layout: layout) }
  }

  private func drawHeading(_ scene: ControlsScene, layout: Layout) {
    let (area, small) = (layout.heading, TextStyle(size: theme.smallFont, maximumWidth: layout.heading.width))
    let hasRoom = measure(scene.details, small).width < area.width * 0.55
    let used =
      hasRoom ? text(scene.details, small, theme.text.opacity(0.85), x: area.maxX, y: area.midY, .right) + px(20) : 0
    text(
      scene.title, TextStyle(size: theme.titleFont, isBold: true, maximumWidth: area.width - used), theme.text,
      x: area.x, y: area.midY)
  }

  private func draw(_ control: Control, in rect: Rect, scene: ControlsScene, layout: Layout) {
    let isLit = scene.highlighted == control
    let soundColour = theme.text.opacity(scene.hasSound ? 1 : 0.45)
    if isLit, ![.progress, .volume, .export].contains(control) {
      fill(rect, theme.hover, radius: px(theme.cornerRadius))
    }
    switch control {
    case .play:
      draw(scene.isPlaying ? .pause : .play, at: rect.centre, theme.text)
    case .progress:
      drawSlider(
        layout.track(of: control), share: scene.progress, marked: scene.selected, knob: isLit ? 7 : 6, theme.text)
    case .mute:
      let waves = scene.sound.isMuted || !scene.hasSound ? nil : Int((scene.sound.volume * 2).rounded(.up))
      draw(.speaker(waves: waves), at: rect.centre, soundColour)
    case .volume:
      drawSlider(
        layout.track(of: control), share: scene.sound.isMuted ? 0 : scene.sound.volume, marked: nil,
        knob: isLit ? 6 : 0, soundColour)
    case .speed:
      text(scene.speed, TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .soundTrack:
      text("A\(scene.soundTrack + 1)", TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .fullscreen:
      draw(scene.isFullscreen ? .shrink : .expand, at: rect.centre, theme.text)
    case .sheet(let kind):
      draw(
        [.help: .question, .colour: .droplet, .queue: .list][kind] ?? .folder, at: rect.centre, theme.text.opacity(0.9),
        size: 0.9)
    case .export:
      drawExportButton(in: rect, progress: scene.exportProgress, isLit: isLit)
    }
  }

  private func drawSlider(_ area: Rect, share: Double, marked: ClosedRange<Double>?, knob: Double, _ colour: Colour) {
    let bar = Rect(centre: area.centre, width: area.width, height: px(4))
    func x(_ share: Double) -> Double { (bar.x + bar.width * share).rounded() }
    fill(bar, theme.track, radius: px(2))
    fill(bar.spanning(bar.x, x(share)), colour, radius: px(2))
    if let marked {
      fill(bar.spanning(x(marked.lowerBound), max(x(marked.lowerBound) + px(2), x(marked.upperBound))), theme.accent)
    }
    disc(at: Point(x: x(share), y: bar.midY), radius: px(knob), colour)
  }

  private func drawExportButton(in rect: Rect, progress: Double?, isLit: Bool) {
    let (radius, label) = (px(theme.cornerRadius + 1), TextStyle(size: theme.bodyFont, isBold: true))
    guard let progress else {
      drawButton("Export", in: rect, isPrimary: true, isLit: isLit)
      return
    }
    fill(rect, theme.raised, radius: radius)
    clipped(to: rect.spanning(rect.x, (rect.x + rect.width * progress).rounded())) {
      fill(rect, theme.accent.opacity(0.45), radius: radius)
    }
    stroke(rect, theme.accent, width: px(1), radius: radius)
    text("\(Int(progress * 100))%", label, theme.text, x: rect.midX - px(9), y: rect.midY, .centre)
    draw(.close, at: Point(x: rect.maxX - px(15), y: rect.midY), theme.text.opacity(isLit ? 1 : 0.75))
  }

  func drawButton(_ title: String, in rect: Rect, isPrimary: Bool, isLit: Bool) {
    let radius = px(theme.cornerRadius + 1)
    fill(rect, isPrimary ? theme.accent : theme.hover, radius: radius)
    if isLit { fill(rect, theme.hover.opacity(isPrimary ? 2 : 0.7), radius: radius) }
    text(
      title, TextStyle(size: theme.bodyFont, isBold: true), isPrimary ? theme.panel : theme.text, x: rect.midX,
      y: rect.midY, .centre)
  }
}
