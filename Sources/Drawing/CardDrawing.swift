import Editor
import GestureModel
import Support

/// Pictures that float over the stage: rounded, and with a shadow.
extension Canvas {
  /// A shadow is worked out at this many points from its dark side to its clear one, and enlarged.
  private static let shadowSteps: Int = 12

  /// Runs `body`, which must paint the same each time, with the corners of `rect` rounded.
  ///
  /// Only the corners get a rounded clip, since one for the whole would make Cairo several times slower.
  func rounded(_ rect: Rect, radius wanted: Double, _ body: () -> Void) {
    let radius = min(wanted, (min(rect.width, rect.height) / 2).rounded(.down))
    guard radius >= 1 else { return clipped(to: rect, body) }
    let side = radius.rounded(.up)
    clipped(to: rect.inset(dx: 0, dy: side), body)
    for y in [rect.y, rect.maxY - side] {
      let row = Rect(x: rect.x, y: y, width: rect.width, height: side)
      clipped(to: row.inset(dx: side, dy: 0), body)
      for x in [rect.x, rect.maxX - side] {
        clipped(to: row.spanning(x, x + side)) { clipped(to: rect, radius: radius, body) }
      }
    }
  }

  /// It fades out over `spread` pixels on each side of the card's edge, and falls a little downwards.
  func drawShadow(of card: Rect, radius: Double, spread: Double, darkness: Double) {
    guard spread >= 1 else { return }
    var area = card.inset(dx: -spread, dy: -spread)
    area.y += (spread * 0.35).rounded()
    func profile(length: Double) -> [Double] {
      let count = Int(length / (2 * spread) * Double(Self.shadowSteps)) + 2
      return (0..<count).map { step in
        let depth = min(1, Double(min(step, count - 1 - step)) / Double(Self.shadowSteps))
        return depth * depth * depth * (10 + depth * (6 * depth - 15))
      }
    }
    let across = profile(length: area.width)
    let down = profile(length: area.height)
    let shadow = Bitmap(size: PixelSize(width: across.count, height: down.count))
    for (y, rowDepth) in down.enumerated() {
      let row = shadow.row(y)
      for (x, depth) in across.enumerated() { row[x] = UInt32(depth * rowDepth * darkness * 255) << 24 }
    }
    for part in area.parts(around: card.inset(dx: radius, dy: radius)) where part.height > 0 {
      clipped(to: part) { draw(shadow, in: area, hasAlpha: true) }
    }
  }

  /// A thumbnail stands in until the picture comes.
  func drawSkim(_ scene: SkimScene, pictures: Pictures) {
    let picture = scene.picture
    let radius = px(theme.cornerRadius + 2)
    let width = max(picture.width, px(SkimScene.captionWidth))
    let card = Rect(
      x: (picture.midX - width / 2).rounded(), y: picture.y, width: width,
      height: picture.height + px(SkimScene.captionHeight))
    let border = max(1, px(2))
    let frame = card.inset(dx: -border, dy: -border)
    drawShadow(of: frame, radius: radius, spread: px(14), darkness: 0.55)
    fill(frame, theme.panel, radius: radius)
    if let bitmap = pictures.skim ?? pictures.thumbnails.bitmap(for: scene.frame, within: .max) {
      clipped(to: picture) { rounded(card, radius: radius - border) { draw(bitmap, in: picture) } }
    }
    stroke(frame, theme.hover, width: max(1, px(1)), radius: radius)
    text(
      scene.time, TextStyle(size: theme.smallFont, isBold: true), theme.text, x: card.midX,
      y: (picture.maxY + frame.maxY) / 2, .centre)
  }
}
