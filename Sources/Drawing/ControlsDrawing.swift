import Editor
import GestureModel
import Support
import TimelineModel

/// The title and the row of controls over the picture.
extension Canvas {
  func drawControls(_ scene: ControlsScene, layout: TrimLayout, over picture: Bitmap?) {
    drawShades(layout: layout, over: picture)
    if scene.showsHeading { drawHeading(scene, layout: layout) }

    if layout.showsDuration, let clock = layout.controls[.time(.playhead)] {
      text(
        "/ \(scene.duration)", TextStyle(size: theme.bodyFont), theme.text.opacity(0.88), x: clock.maxX, y: clock.midY)
    }
    for (control, rect) in layout.controls.inDrawingOrder
    where layout.controlRow.contains(rect.centre) || (scene.showsHeading && rect.y == layout.heading.y) {
      draw(control, in: rect, scene: scene, layout: layout)
    }
  }

  private func drawHeading(_ scene: ControlsScene, layout: TrimLayout) {
    let area = layout.heading
    let small = TextStyle(size: theme.smallFont, maximumWidth: layout.heading.width)
    let hasRoom = measure(scene.details, small).width < area.width * 0.55
    let used =
      hasRoom ? text(scene.details, small, theme.text.opacity(0.9), x: area.maxX, y: area.midY, .right) + px(20) : 0
    text(
      scene.title, TextStyle(size: theme.titleFont, isBold: true, maximumWidth: area.width - used), theme.text,
      x: area.x, y: area.midY)
  }

  private func draw(_ control: TrimControl, in rect: Rect, scene: ControlsScene, layout: TrimLayout) {
    let isLit = scene.highlighted == control
    let audioColour = theme.text.opacity(scene.hasAudio ? 1 : 0.45)
    if isLit, ![.progress, .volume, .export, .sheet(.export), .time(.playhead)].contains(control) {
      fill(rect, theme.hover, radius: px(theme.cornerRadius))
    }
    switch control {
    case .play:
      draw(scene.isPlaying ? .pause : .play, at: rect.centre, theme.text)
    case .progress:
      drawSlider(
        layout.track(of: control), share: scene.progress, marked: scene.selected, knob: isLit ? 7 : 6, theme.text)
    case .mute:
      let waves = scene.audio.isMuted || !scene.hasAudio ? nil : Int((scene.audio.volume * 2).rounded(.up))
      draw(.speaker(waves: waves), at: rect.centre, audioColour)
    case .volume:
      drawSlider(
        layout.track(of: control), share: scene.audio.isMuted ? 0 : scene.audio.volume, marked: [],
        knob: isLit ? 6 : 0, audioColour)
    case .speed:
      text(scene.speed, TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .audioTrack:
      text("A\(scene.audioTrack + 1)", TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .fullscreen:
      draw(scene.isFullscreen ? .shrink : .expand, at: rect.centre, theme.text)
    case .time(let label):
      drawTime(scene.time, in: rect, label: label, entry: scene.timeEntry, isLit: isLit)
    case .sheet(.export):
      let radius = px(theme.cornerRadius + 1)
      fill(rect, theme.accent, left: 0, right: radius)
      if isLit { fill(rect, theme.hover.opacity(2), left: 0, right: radius) }
      draw(Sheet.export.icon, at: rect.centre, theme.panel)
    case .sheet(let kind):
      draw(kind.icon, at: rect.centre, theme.text.opacity(0.9), size: 0.9)
    case .export:
      drawExportButton(scene.export, in: rect, isJoined: true, isLit: isLit)
    case .board:
      draw(.grid, at: rect.centre, theme.text.opacity(0.9), size: 0.9)
    }
  }

  private func drawSlider(_ area: Rect, share: Double, marked: [ClosedRange<Double>], knob: Double, _ colour: Colour) {
    let bar = Rect(centre: area.centre, width: area.width, height: px(4))
    func x(_ share: Double) -> Double { (bar.x + bar.width * share).rounded() }
    fill(bar, theme.track, radius: px(2))
    fill(bar.spanning(bar.x, x(share)), colour, radius: px(2))
    fill(marked.map { bar.spanning(x($0.lowerBound), max(x($0.lowerBound) + px(2), x($0.upperBound))) }, theme.accent)
    disc(at: Point(x: x(share), y: bar.midY), radius: px(knob), colour)
  }

  /// A joined button has the options button at its right.
  func drawExportButton(_ export: ExportButton, in rect: Rect, isJoined: Bool, isLit: Bool) {
    let left = px(theme.cornerRadius + 1)
    let label = TextStyle(size: theme.bodyFont, isBold: true)
    let right = isJoined ? 0 : left
    fill(rect, export.progress == nil ? theme.accent : theme.raised, left: left, right: right)
    guard let progress = export.progress else {
      if isLit { fill(rect, theme.hover.opacity(2), left: left, right: right) }
      text("Export", label, theme.panel, x: rect.midX, y: rect.midY, .centre)
      return
    }
    clipped(to: rect.spanning(rect.x, (rect.x + rect.width * progress).rounded())) {
      fill(rect, theme.accent.opacity(0.45), left: left, right: right)
    }
    text("\(Int(progress * 100))%", label, theme.text, x: rect.midX - px(9), y: rect.midY, .centre)
    draw(.close, at: Point(x: rect.maxX - px(14), y: rect.midY), theme.text.opacity(isLit ? 1 : 0.75))
    guard export.waiting > 0 else { return }
    let badge = Rect(centre: Point(x: rect.x + px(4), y: rect.y), width: px(26), height: px(16))
    fill(badge, theme.text, radius: px(8))
    text(
      "+\(export.waiting)", TextStyle(size: theme.smallFont - 1, isBold: true), theme.panel, x: badge.midX,
      y: badge.midY, .centre)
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

extension Dictionary where Value == Rect {
  /// Controls overlap in a tiny window, where a dictionary's own order would change which one is on top.
  var inDrawingOrder: [Element] {
    sorted { ($0.value.x, $0.value.y, $0.value.width) < ($1.value.x, $1.value.y, $1.value.width) }
  }
}
