import Editor
import GestureModel
import Support

/// Sheets, and the widgets that they are made of. Nothing here knows one sheet from another.
extension Canvas {
  func drawSheet(_ scene: SheetScene, window: Rect, pictures: Pictures) {
    if scene.dimsWindow { fill(window, theme.scrim) }
    fill(scene.frame, theme.panel, radius: px(theme.sheetRadius))
    stroke(scene.frame, theme.hover, width: px(1), radius: px(theme.sheetRadius))
    clipped(to: scene.frame) { draw(scene.widgets, pictures: pictures) }
  }

  func draw(_ widgets: [Widget], pictures: Pictures) {
    for widget in widgets {
      switch widget {
      case .label(let label):
        let words = label.paragraph
        text(words.text, words.style, words.colour, x: label.anchor.x, y: label.anchor.y, label.alignment)
      case .badge(let label):
        drawPlate(
          under: label, theme.panel.opacity(0.9), padding: px(8), height: px(22), radius: px(theme.cornerRadius))
        draw([.label(label)], pictures: pictures)
      case .tag(let label, let colour):
        drawPlate(under: label, colour, padding: px(5), height: px(17), radius: px(4))
        draw([.label(label)], pictures: pictures)
      case .paragraphs(let paragraphs, let area): draw(paragraphs, in: area)
      case .icon(let icon, let centre, let colour, let size):
        unclipped(around: [centre], reach: px(13 * size)) { draw(icon, at: centre, colour, size: size) }
      case .button(let title, let rect, let isPrimary, let isLit):
        drawButton(title, in: rect, isPrimary: isPrimary, isLit: isLit)
      case .field(let field, let rect): drawField(field, in: rect)
      case .box(let rect, let colour, let radius): fill(rect, colour, radius: radius)
      case .bars(let rects, let colour): fill(rects, colour)
      case .outline(let rect, let colour, let width, let radius): stroke(rect, colour, width: width, radius: radius)
      case .disc(let centre, let colour, let radius): disc(at: centre, radius: radius, colour)
      case .polygon(let points, let colour): unclipped(around: points, reach: 1) { polygon(points, colour) }
      case .line(let points, let colour, let width):
        unclipped(around: points, reach: width + 1) { line(through: points, colour, width: width) }
      case .gradient(let rect, let colours, let radius, let isVertical):
        fill(rect, gradient: colours, radius: radius, isVertical: isVertical)
      case .chequerboard(let rect, let radius): drawChequerboard(in: rect, radius: radius)
      case .poster(let path, let rect, let standIn):
        drawPoster(path.flatMap { pictures.posters[$0] }, in: rect, standIn: standIn)
      case .thumbnail(let frame, let rect):
        drawPoster(pictures.thumbnails.bitmap(for: frame, within: 0), in: rect, standIn: .film)
      case .clipped(let rect, let inner): clipped(to: rect) { draw(inner, pictures: pictures) }
      case .picture(let rect): if let main = pictures.main { draw(main, in: rect) }
      case .rounded(let rect, let radius, let inner): rounded(rect, radius: radius) { draw(inner, pictures: pictures) }
      case .cleared(let rect, let colour): clear(rect, to: colour)
      case .compared(let rect, let brightness, let showsPixels):
        if let second = pictures.compared { draw(second, in: rect, brightness: brightness, showingPixels: showsPixels) }
      case .watermark(let rect): if let watermark = pictures.watermark { draw(watermark, in: rect, hasAlpha: true) }
      case .subtitles(let video, let lowest):
        if let subtitles = pictures.subtitles { draw(subtitles, on: video, lowest: lowest) }
      case .faded(let opacity, let inner): faded(opacity) { draw(inner, pictures: pictures) }
      }
    }
  }

  /// Cairo smooths a slanting edge differently when a clip cuts it, which a partial redraw would show as a seam.
  func unclipped(around points: [Point], reach: Double, _ body: () -> Void) {
    guard let left = points.map(\.x).min(), let right = points.map(\.x).max(), let top = points.map(\.y).min(),
      let bottom = points.map(\.y).max()
    else { return }
    let bounds = Rect(
      centre: Point(x: (left + right) / 2, y: (top + bottom) / 2), width: (right - left + 2 * reach).rounded(.up) + 2,
      height: (bottom - top + 2 * reach).rounded(.up) + 2)
    if bounds.overlaps(visibleArea) { whole(bounds, body) }
  }

  private func drawPlate(under label: Label, _ colour: Colour, padding: Double, height: Double, radius: Double) {
    let width = measure(label.paragraph.text, label.paragraph.style).width
    let centre = Point(x: label.anchor.x + width * (0.5 - label.alignment.rawValue), y: label.anchor.y)
    fill(Rect(centre: centre, width: width + 2 * padding, height: height), colour, radius: radius)
  }

  private func draw(_ paragraphs: [Paragraph], in area: Rect) {
    clipped(to: area.inset(dx: 0, dy: px(2))) {
      let heights = paragraphs.map { measure($0.text, $0.style).height + px(2) }
      var y = max(area.y + px(4), area.midY - heights.reduce(0, +) / 2)
      for (paragraph, height) in zip(paragraphs, heights) {
        text(paragraph.text, paragraph.style, paragraph.colour, x: area.midX, y: y + height / 2, .centre)
        y += height
      }
    }
  }

  private func drawChequerboard(in rect: Rect, radius: Double) {
    let side = max(1, px(5.4))
    clipped(to: rect, radius: radius) {
      fill(rect, theme.mutedText)
      for (row, y) in stride(from: rect.y, to: rect.maxY, by: side).enumerated() {
        for x in stride(from: rect.x + Double(row % 2) * side, to: rect.maxX, by: 2 * side) {
          fill(Rect(x: x, y: y, width: side, height: side), theme.text)
        }
      }
    }
  }

  private func drawPoster(_ poster: Bitmap?, in well: Rect, standIn: Icon) {
    let radius = px(theme.cornerRadius)
    fill(well, theme.raised, radius: radius)
    guard let poster else { return draw(standIn, at: well.centre, theme.mutedText, size: well.height < px(48) ? 1 : 2) }
    let size = well.pixelSize.fitting(aspect: poster.size.aspect)
    clipped(to: well, radius: radius) {
      draw(poster, in: Rect(centre: well.centre, width: Double(size.width), height: Double(size.height)))
    }
  }
}
