import Editor
import GestureModel
import Support
import TimelineModel

/// The title bar and the row of controls.
extension Canvas {
  /// `scene` is nil while the controls are hidden. In a window their bars stay, so that the picture keeps its place.
  func drawControls(_ scene: ControlsScene?, layout: TrimLayout, isOverPicture: Bool) {
    if !isOverPicture { for bar in [layout.titleBar, layout.controlRow] { clear(bar, to: theme.panel) } }
    guard let scene else { return }
    faded(scene.opacity) {
      if isOverPicture { fill([layout.controlRow] + (scene.showsHeading ? [layout.titleBar] : []), theme.panel) }
      if scene.showsHeading { drawHeading(scene, in: layout.heading) }
      for (control, rect) in layout.controls.inDrawingOrder
      where layout.controlRow.contains(rect.centre) || (scene.showsHeading && layout.titleBar.contains(rect.centre)) {
        draw(control, in: rect, scene: scene, layout: layout)
      }
      guard scene.isEdgeLit else { return }
      fill(Rect(centre: layout.panelEdge.centre, width: px(44), height: px(3)), theme.mutedText, radius: px(1.5))
    }
  }

  private func drawHeading(_ scene: ControlsScene, in area: Rect) {
    let small = TextStyle(size: theme.smallFont, maximumWidth: area.width)
    var used = 0.0
    if let note = scene.exportNote {
      let title = measure(scene.title, TextStyle(size: theme.titleFont, isBold: true)).width
      let room = area.width - min(title, (area.width * 0.3).rounded()) - px(24)
      let style = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: room)
      used = text(note, style, theme.accent, x: area.maxX, y: area.midY, .right) + px(20)
    } else if measure(scene.details, small).width < area.width * 0.55 {
      used = text(scene.details, small, theme.mutedText, x: area.maxX, y: area.midY, .right) + px(20)
    }
    text(
      scene.title, TextStyle(size: theme.titleFont, isBold: true, maximumWidth: area.width - used), theme.text,
      x: area.x, y: area.midY)
  }

  private func draw(_ control: TrimControl, in rect: Rect, scene: ControlsScene, layout: TrimLayout) {
    let isLit = scene.highlighted == control
    let audioColour = theme.text.opacity(scene.hasAudio ? 1 : 0.45)
    if isLit, ![.volume, .export, .sheet(.export), .sheet(.menu), .time(.playhead)].contains(control) {
      fill(rect, theme.hover, radius: px(theme.cornerRadius))
    }
    switch control {
    case .play:
      draw(scene.isPlaying ? .pause : .play, at: rect.centre, theme.text)
    case .mute:
      let waves = scene.audio.isMuted || !scene.hasAudio ? nil : Int((scene.audio.volume * 2).rounded(.up))
      draw(.speaker(waves: waves), at: rect.centre, audioColour)
    case .volume:
      drawSlider(
        layout.track(of: control), share: scene.audio.isMuted ? 0 : scene.audio.volume,
        knob: isLit ? 6 : 0, audioColour)
    case .speed:
      text(scene.speed, TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .audioTrack:
      text("A\(scene.audioTrack + 1)", TextStyle(size: theme.bodyFont), theme.text, x: rect.midX, y: rect.midY, .centre)
    case .fullscreen:
      draw(scene.isFullscreen ? .shrink : .expand, at: rect.centre, theme.text)
    case .time(let label):
      drawTime(scene.time, in: rect, label: label, entry: scene.timeEntry, isLit: isLit)
      guard layout.showsDuration, scene.timeEntry?.label != label else { break }
      let style = TextStyle(size: theme.bodyFont)
      text(
        "/ \(scene.duration)", style, theme.mutedText, x: rect.x + measure(scene.time, style).width + px(11),
        y: rect.midY)
    case .sheet(.menu):
      drawButton("Edit", in: rect, isPrimary: false, isLit: isLit)
    case .sheet(.export):
      let radius = px(theme.cornerRadius + 1)
      fill(rect, theme.accent, left: 0, right: radius)
      if isLit { fill(rect, theme.hover.opacity(2), left: 0, right: radius) }
      draw(Sheet.export.icon, at: rect.centre, theme.panel)
    case .sheet(let kind):
      draw(kind.icon, at: rect.centre, theme.text.opacity(0.9), size: 0.9)
    case .export:
      drawExportButton(scene.export, in: rect, isJoined: true, isLit: isLit)
    case .map, .compare, .record, .recent: break
    }
  }

  private func drawSlider(_ area: Rect, share: Double, knob: Double, _ colour: Colour) {
    let bar = Rect(centre: area.centre, width: area.width, height: px(4))
    func x(_ share: Double) -> Double { (bar.x + bar.width * share).rounded() }
    fill(bar, theme.track, radius: px(2))
    fill(bar.spanning(bar.x, x(share)), colour, radius: px(2))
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
