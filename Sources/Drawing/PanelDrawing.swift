import Editor
import GestureModel
import TimelineModel

/// The trim timeline.
extension Canvas {
  func drawPanel(_ scene: PanelScene, layout: Layout, pictures: Pictures) {
    let (strip, radius) = (layout.strip, px(theme.cornerRadius))
    fill(layout.panel, theme.panel)
    drawLabels(scene, layout: layout)
    let kept = strip.spanning(max(strip.x, scene.selected.lowerBound), min(strip.maxX, scene.selected.upperBound))

    // Where a handle stands at the strip's end, the corner behind it is square.
    let isFlush = (
      left: scene.selected.lowerBound <= strip.x + radius, right: scene.selected.upperBound >= strip.maxX - radius
    )
    clipped(to: strip) {
      drawTiles(scene.tiles, in: strip, thumbnails: pictures.thumbnails)
      fill(strip.spanning(strip.x, scene.selected.lowerBound), theme.mask)
      fill(strip.spanning(scene.selected.upperBound, strip.maxX), theme.mask)
    }
    if !isFlush.left { roundOff(strip, side: strip.x, radius: radius) }
    if !isFlush.right { roundOff(strip, side: strip.maxX - radius, radius: radius) }

    if let reach = scene.reach {
      let outline = strip.spanning(max(strip.x, reach.lowerBound), min(strip.maxX, reach.upperBound))
      stroke(outline, theme.text.opacity(0.6), width: px(2), radius: radius)
    }
    let rail = px(theme.railHeight)
    for y in [strip.y, strip.maxY - rail] {
      fill(Rect(x: kept.x, y: y, width: kept.width, height: rail), scene.dragged == .selection ? theme.accent : .white)
    }
    for (edge, rect) in [(SelectionEdge.start, scene.startHandle), (.end, scene.endHandle)] {
      guard let rect else { continue }
      if let picture = pictures.handles[edge] {
        draw(picture, in: rect, hasAlpha: true)
      } else {
        drawHandle(edge, in: rect, isHeld: scene.dragged == .handle(edge) || scene.dragged == .selection)
      }
    }
    if let x = scene.playhead {
      let needle = Rect(centre: Point(x: x, y: strip.midY), width: px(3), height: strip.height + 2 * px(4))
      fill(needle.inset(dx: -px(1), dy: -px(1)), Colour.black.opacity(0.5), radius: px(2.5))
      fill(needle, scene.dragged == .playhead ? theme.accent : .white, radius: px(1.5))
    }
    if let visible = scene.visible {
      let bar = Rect(x: strip.x, y: strip.maxY + px(10), width: strip.width, height: px(3))
      let width = max(px(12), (bar.width * (visible.upperBound - visible.lowerBound)).rounded())
      let x = min(bar.maxX - width, (bar.x + bar.width * visible.lowerBound).rounded())
      fill(bar, theme.raised, radius: px(1.5))
      fill(bar.spanning(x, x + width), theme.mutedText, radius: px(1.5))
    }
  }

  private func drawLabels(_ scene: PanelScene, layout: Layout) {
    let (strip, y) = (layout.strip, layout.lengthLabel.midY)
    let (name, value) = (TextStyle(size: theme.smallFont), TextStyle(size: theme.bodyFont))
    let length = text(
      scene.length, TextStyle(size: theme.bodyFont, isBold: true), theme.accent, x: strip.midX, y: y, .centre)
    let room = (strip.width - length) / 2 - px(12) - measure(scene.end, value).width
    guard room >= 0 else { return }
    let hasNames = room >= measure("Start", name).width + px(8)
    let indent = hasNames ? text("Start", name, theme.mutedText, x: strip.x, y: y) + px(8) : 0
    text(scene.start, value, theme.text, x: strip.x + indent, y: y)
    let width = text(scene.end, value, theme.text, x: strip.maxX, y: y, .right)
    if hasNames { text("End", name, theme.mutedText, x: strip.maxX - width - px(8), y: y, .right) }
  }

  private func drawTiles(_ tiles: [StripTile], in strip: Rect, thumbnails: Thumbnails) {
    let spacing = ((tiles.last?.frame ?? 0) - (tiles.first?.frame ?? 0)) / max(1, tiles.count - 1)
    fill(strip, theme.raised)
    for tile in tiles {
      let place = strip.spanning((strip.x + tile.x).rounded(), (strip.x + tile.x + tile.width).rounded())
      guard let bitmap = thumbnails.bitmap(for: tile.frame, within: spacing * 2) else { continue }
      let width = Double(bitmap.size.width) * strip.height / Double(bitmap.size.height)
      // Rounding can leave a tile a pixel wider than its picture; a repeat fills that without scaling.
      clipped(to: place) {
        for x in stride(
          from: place.x + min(0, ((place.width - width) / 2).rounded()), to: min(place.maxX, strip.maxX), by: width)
        {
          draw(bitmap, in: place.spanning(x, x + width))
        }
      }
    }
  }

  /// Paints the panel over two corners. Clipping the tiles to a rounded shape instead would slow them all down.
  private func roundOff(_ strip: Rect, side: Double, radius: Double) {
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
