import EditModel
import Editor
import GestureModel
import Support
import TimelineModel

/// The trim timeline.
extension Canvas {
  func drawPanel(_ scene: PanelScene, layout: TrimLayout, pictures: Pictures) {
    let strip = layout.strip
    let radius = px(theme.cornerRadius)
    fill(layout.timelineArea, theme.panel)
    drawLabels(scene, layout: layout)
    drawRuler(scene.ruler, over: strip)

    clipped(to: strip) {
      drawTiles(scene.tiles, in: strip, thumbnails: pictures.thumbnails)
      let extents = scene.ranges.map(\.extent)
      let gaps = zip([strip.x] + extents.map(\.upperBound), extents.map(\.lowerBound) + [strip.maxX])
      fill(gaps.map(strip.spanning), theme.mask)
    }
    // Where a range reaches the strip's end, the corner behind its border is square.
    if scene.ranges.first?.extent.lowerBound ?? strip.maxX > strip.x + radius {
      roundOff(strip, side: strip.x, radius: radius)
    }
    if scene.ranges.last?.extent.upperBound ?? strip.x < strip.maxX - radius {
      roundOff(strip, side: strip.maxX - radius, radius: radius)
    }
    fill(
      scene.keyframes.map { Rect(x: $0 - px(1), y: strip.maxY + px(4), width: px(2), height: px(4)) },
      theme.mutedText.opacity(0.7))
    drawPrepared(pictures.prepared, viewport: scene.viewport, under: strip)
    if let waveform = pictures.waveform { drawWaveform(waveform, scene: scene, in: layout.waveform) }

    if let reach = scene.reach {
      let outline = strip.spanning(max(strip.x, reach.lowerBound), min(strip.maxX, reach.upperBound))
      stroke(outline, theme.text.opacity(0.6), width: px(2), radius: radius)
    }
    clipped(to: strip) {
      for range in scene.ranges {
        drawRange(range, in: strip, isHeld: scene.dragged == .selection, isCrowded: scene.isCrowded)
      }
    }
    draw(scene.widgets, pictures: pictures)
    for (edge, rect) in [(SelectionEdge.start, scene.startHandle), (.end, scene.endHandle)] {
      guard let rect else { continue }
      if let picture = pictures.handles[edge] {
        draw(picture, in: rect, hasAlpha: true)
      } else {
        drawHandle(edge, in: rect, isHeld: scene.dragged == .handle(edge) || scene.dragged == .selection)
      }
    }
    for x in scene.shortCuts { drawShortCut(atX: x, on: strip) }
    if let marked = scene.marked { drawMarked(marked, isCut: scene.marksCut, layout: layout) }
    if let x = scene.hairline {
      let line = strip.spanning(x, x + max(1, px(1)))
      fill(line.inset(dx: -line.width, dy: 0), Colour.black.opacity(0.45))
      fill(line, theme.accent)
    }
    if let x = scene.playhead {
      let needle = Rect(centre: Point(x: x, y: strip.midY), width: px(3), height: strip.height + 2 * px(4))
      fill(needle.inset(dx: -px(1), dy: -px(1)), theme.keyline, radius: px(2.5))
      fill(needle, scene.dragged == .playhead ? theme.accent : .white, radius: px(1.5))
    }
    if let visible = scene.visible {
      let bar = Rect(x: strip.x, y: layout.panel.maxY - px(6), width: strip.width, height: px(3))
      let width = max(px(12), (bar.width * (visible.upperBound - visible.lowerBound)).rounded())
      let x = min(bar.maxX - width, (bar.x + bar.width * visible.lowerBound).rounded())
      fill(bar, theme.raised, radius: px(1.5))
      fill(bar.spanning(x, x + width), theme.mutedText, radius: px(1.5))
    }
  }

  private func drawLabels(_ scene: PanelScene, layout: TrimLayout) {
    let strip = layout.strip
    // They make room for the ruler.
    let lift = scene.ruler.isEmpty ? 0 : px(5)
    let y = layout.lengthLabel.midY - lift
    let name = TextStyle(size: theme.smallFont)
    text(
      scene.length, TextStyle(size: theme.bodyFont, isBold: true), theme.accent, x: strip.midX, y: y, .centre)
    for (edge, words) in [(SelectionEdge.start, scene.start), (.end, scene.end)] {
      guard var rect = layout.controls[.time(.edge(edge))] else { continue }
      rect.y -= lift
      // A frame number is shorter than the room for a time, and the end's belongs at the strip's end.
      if edge == .end, scene.timeEntry?.label != .edge(edge) {
        rect = rect.spanning(
          max(rect.x, rect.maxX - px(12) - measure(words, TextStyle(size: theme.bodyFont)).width), rect.maxX)
      }
      drawTime(words, in: rect, label: .edge(edge), entry: scene.timeEntry, isLit: scene.hovered == .edge(edge))
      if layout.namesEdges {
        text(edge == .start ? "Start" : "End", name, theme.mutedText, x: rect.x - px(2), y: y, .right)
      }
    }
  }

  private func drawRange(_ range: RangeScene, in strip: Rect, isHeld: Bool, isCrowded: Bool) {
    let area = strip.spanning(range.extent.lowerBound, max(range.extent.upperBound, range.extent.lowerBound + 1))
    if range.isActive {
      let rail = px(theme.railHeight)
      let inner = area.inset(dx: 0, dy: rail)
      stroke(inner, theme.keyline, width: min(px(2), area.width / 2))
      fill(
        [area.y, area.maxY - rail].map { Rect(x: area.x, y: $0, width: area.width, height: rail) },
        isHeld ? theme.accent : .white)
    } else if area.width >= px(8) || !isCrowded {
      stroke(area, theme.keyline, width: min(px(3), area.width / 2))
      stroke(area, theme.mutedText, width: min(px(2), area.width / 2))
    }
    let room = min(area.maxX, strip.maxX) - max(area.x, strip.x) - px(22)
    guard !range.name.isEmpty, room >= px(range.name.count <= 2 ? 4 : 24) else { return }
    let style = TextStyle(size: theme.smallFont, maximumWidth: max(room, px(24)))
    let tag = Rect(
      x: max(area.x, strip.x) + px(6), y: area.maxY - px(24), width: measure(range.name, style).width + px(10),
      height: px(18))
    fill(tag, theme.panel.opacity(0.85), radius: px(4))
    text(range.name, style, theme.text, x: tag.midX, y: tag.midY, .centre)
  }

  /// Spans of less than a pixel, such as the single frames of the thumbnails, would only be specks.
  private func drawPrepared(_ spans: [Range<Time>], viewport: StripViewport, under strip: Rect) {
    let line = Rect(x: strip.x, y: strip.maxY + px(2), width: strip.width, height: max(1, px(1)))
    func x(_ time: Time) -> Double { strip.x + viewport.x(of: time).clamped(to: 0...strip.width) }
    let parts = spans.filter { x($0.upperBound) - x($0.lowerBound) >= 1 }
    fill(
      parts.map { line.spanning(x($0.lowerBound).rounded(), x($0.upperBound).rounded()) },
      theme.mutedText.opacity(0.45))
  }

  private func drawRuler(_ marks: [RulerMark], over strip: Rect) {
    let style = TextStyle(size: theme.smallFont - 2)
    for mark in marks {
      let x = (strip.x + mark.offset).rounded()
      let height = px(mark.label == nil ? 3 : 9)
      fill(Rect(x: x, y: strip.y - px(1) - height, width: max(1, px(1)), height: height), theme.mutedText.opacity(0.7))
      guard let label = mark.label, x + px(4) + measure(label, style).width <= strip.maxX else { continue }
      text(label, style, theme.mutedText, x: x + px(4), y: strip.y - px(7))
    }
  }

  /// A notch above the strip and one below, which no handle can hide.
  private func drawShortCut(atX x: Double, on strip: Rect) {
    for (y, outwards) in [(strip.y, -1.0), (strip.maxY, 1.0)] {
      let base = y + outwards * px(6)
      let corners = [Point(x: x - px(4), y: base), Point(x: x + px(4), y: base), Point(x: x, y: y)]
      unclipped(around: corners, reach: 1) { polygon(corners, theme.warning) }
    }
  }

  private func drawMarked(_ extent: ClosedRange<Double>, isCut: Bool, layout: TrimLayout) {
    let strip = layout.strip
    let left = max(strip.x, extent.lowerBound)
    let right = max(left + px(2), min(strip.maxX, extent.upperBound))
    let area = Rect(x: left, y: strip.y, width: right - left, height: layout.waveform.maxY - strip.y)
    let colour = isCut ? theme.warning : theme.accent
    if isCut { fill(strip.spanning(left, right), theme.mask) }
    fill(area, colour.opacity(0.25))
    fill([area.spanning(left, left + px(2)), area.spanning(right - px(2), right)], colour)
    if isCut, area.width >= px(32) { draw(.scissors, at: Point(x: area.midX, y: strip.midY), theme.text) }
  }

  private func drawWaveform(_ waveform: Waveform, scene: PanelScene, in area: Rect) {
    let pitch = max(2, px(3))
    let half = (area.height / 2).rounded(.down)
    let middle = area.y + half
    var kept = [Rect]()
    var dropped = [Rect]()
    var ahead = scene.ranges[...]
    for (column, level) in scene.waveformShape.levels(of: waveform, in: scene.viewport, pitch: pitch).enumerated() {
      let x = Double(column) * pitch
      let reach = max(1, (level * half).rounded())
      let bar = Rect(x: area.x + x, y: middle - reach, width: pitch - max(1, px(1)), height: 2 * reach)
      ahead = ahead.drop { $0.extent.upperBound < bar.midX }
      if ahead.first?.extent.contains(bar.midX) == true { kept.append(bar) } else { dropped.append(bar) }
    }
    fill(kept, theme.mutedText.opacity(0.85))
    fill(dropped, theme.mutedText.opacity(0.28))
  }

  private func drawTiles(_ tiles: [StripTile], in strip: Rect, thumbnails: Thumbnails) {
    let spacing = ((tiles.last?.frame ?? 0) - (tiles.first?.frame ?? 0)) / max(1, tiles.count - 1)
    fill(strip, theme.raised)
    for tile in tiles {
      let slot = strip.spanning((strip.x + tile.x).rounded(), (strip.x + tile.x + tile.width).rounded())
      guard let bitmap = thumbnails.bitmap(for: tile.frame, within: spacing * 2, among: tile.standIns) else { continue }
      let width = Double(bitmap.size.width) * strip.height / Double(bitmap.size.height)
      // Rounding can leave a tile a pixel wider than its picture; a repeat fills that without scaling.
      clipped(to: slot) {
        for x in stride(
          from: slot.x + min(0, ((slot.width - width) / 2).rounded()), to: min(slot.maxX, strip.maxX), by: width)
        {
          draw(bitmap, in: slot.spanning(x, x + width))
        }
      }
    }
  }

  /// Paints the panel over two corners. Clipping the tiles to a rounded shape instead would slow them all down.
  func roundOff(_ strip: Rect, side: Double, radius: Double) {
    clipped(to: strip.spanning(side, side + radius)) {
      stroke(strip.inset(dx: -radius, dy: -radius), theme.panel, width: radius, radius: 2 * radius)
    }
  }

  private func drawHandle(_ edge: SelectionEdge, in rect: Rect, isHeld: Bool) {
    let radius = px(theme.cornerRadius - 1)
    fill(rect, isHeld ? theme.accent : .white, left: edge == .start ? radius : 0, right: edge == .end ? radius : 0)
    for side in [-1.0, 1] {
      let centre = Point(x: rect.midX + side * px(1.5), y: rect.midY)
      fill(Rect(centre: centre, width: max(1, px(1)), height: (rect.height * 0.3).rounded()), theme.panel.opacity(0.75))
    }
  }
}
