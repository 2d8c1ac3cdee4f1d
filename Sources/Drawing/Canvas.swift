internal import CCairo
import Editor
import GestureModel
import Support

/// Cairo drawing into a pixel buffer, in whole-window coordinates. Lives for one drawing, on one thread.
final class Canvas {
  let cairo: OpaquePointer?
  let theme: Theme
  /// Nil until the fonts have loaded; text is left out meanwhile.
  let fonts: Fonts?
  /// Multiplies every colour, for fades.
  private(set) var opacity: Double = 1

  init(_ buffer: PixelBuffer, theme: Theme, fonts: Fonts?) {
    let surface = Self.surface(buffer, hasAlpha: true)
    cairo = cairo_create(surface)
    self.theme = theme
    self.fonts = fonts
    cairo_surface_destroy(surface)
  }

  deinit { cairo_destroy(cairo) }

  func px(_ points: Double) -> Double { theme.px(points) }

  /// What lies outside this is clipped away, and so need not be drawn.
  var visibleArea: Rect {
    var (left, top, right, bottom) = (0.0, 0.0, 0.0, 0.0)
    cairo_clip_extents(cairo, &left, &top, &right, &bottom)
    return Rect(x: left, y: top, width: right - left, height: bottom - top)
  }

  func faded(_ factor: Double, _ body: () -> Void) {
    let previous = opacity
    opacity *= factor
    body()
    opacity = previous
  }

  /// Fades overlapping shapes as one. Slower than `faded`.
  func grouped(opacity: Double, _ body: () -> Void) {
    guard opacity < 1 else { return body() }
    cairo_push_group(cairo)
    body()
    cairo_pop_group_to_source(cairo)
    cairo_paint_with_alpha(cairo, opacity)
  }

  /// Has `body` draw all of `rect` aside, and clips only the result.
  func whole(_ rect: Rect, _ body: () -> Void) {
    cairo_save(cairo)
    cairo_reset_clip(cairo)
    outline(rect, radius: 0)
    cairo_clip(cairo)
    cairo_push_group(cairo)
    body()
    let drawn = cairo_pop_group(cairo)
    cairo_restore(cairo)
    cairo_set_source(cairo, drawn)
    cairo_paint(cairo)
    cairo_pattern_destroy(drawn)
  }

  func clipped(to rect: Rect, radius: Double = 0, _ body: () -> Void) {
    cairo_save(cairo)
    outline(rect, radius: radius)
    cairo_clip(cairo)
    body()
    cairo_restore(cairo)
  }

  /// `body` draws upright into the rectangle that it is given, which lands on `rect`, turned clockwise.
  func turned(by degrees: Int, into rect: Rect, _ body: (Rect) -> Void) {
    let steps = degrees / 90 % 4
    let cosine = [1.0, 0, -1, 0][steps]
    let sine = [0.0, 1, 0, -1][steps]
    // Written out, since only an exact matrix keeps Cairo on its fast path.
    var matrix = cairo_matrix_t(
      xx: cosine, yx: sine, xy: -sine, yy: cosine, x0: steps == 1 || steps == 2 ? rect.maxX : rect.x,
      y0: steps >= 2 ? rect.maxY : rect.y)
    cairo_save(cairo)
    cairo_transform(cairo, &matrix)
    body(Rect(x: 0, y: 0, width: sine == 0 ? rect.width : rect.height, height: sine == 0 ? rect.height : rect.width))
    cairo_restore(cairo)
  }

  /// Many upright bars at once, which is much faster than one by one.
  func fill(_ rects: [Rect], _ colour: Colour) {
    let visible = visibleArea
    for rect in rects where rect.width > 0 && rect.height > 0 && rect.overlaps(visible) {
      cairo_rectangle(cairo, rect.x, rect.y, rect.width, rect.height)
    }
    use(colour)
    cairo_fill(cairo)
  }

  func use(_ colour: Colour) {
    cairo_set_source_rgba(cairo, colour.red, colour.green, colour.blue, colour.alpha * opacity)
  }

  /// Sets the pixels to `colour`, alpha included, whatever they held.
  func clear(_ rect: Rect, to colour: Colour) {
    cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE)
    fill(rect, colour)
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER)
  }

  func fill(_ rect: Rect, _ colour: Colour, radius: Double = 0) { fill(rect, colour, left: radius, right: radius) }

  /// With one radius for the left corners and one for the right.
  func fill(_ rect: Rect, _ colour: Colour, left: Double, right: Double) {
    guard rect.width > 0, rect.height > 0 else { return }
    outline(rect, left: left, right: right)
    use(colour)
    cairo_fill(cairo)
  }

  /// With evenly spaced colours from left to right, or top to bottom.
  func fill(_ rect: Rect, gradient: [Colour], radius: Double, isVertical: Bool = false) {
    let pattern = cairo_pattern_create_linear(
      rect.x, rect.y, isVertical ? rect.x : rect.maxX, isVertical ? rect.maxY : rect.y)
    for (index, stop) in gradient.enumerated() {
      cairo_pattern_add_color_stop_rgba(
        pattern, Double(index) / Double(gradient.count - 1), stop.red, stop.green, stop.blue, stop.alpha)
    }
    outline(rect, radius: radius)
    cairo_set_source(cairo, pattern)
    cairo_fill(cairo)
    cairo_pattern_destroy(pattern)
  }

  /// A border that lies just inside `rect`.
  func stroke(_ rect: Rect, _ colour: Colour, width: Double, radius: Double = 0) {
    guard rect.inset(dx: -width, dy: -width).overlaps(visibleArea) else { return }
    outline(rect.inset(dx: width / 2, dy: width / 2), radius: max(0, radius - width / 2))
    strokePath(colour, width: width)
  }

  func disc(at centre: Point, radius: Double, _ colour: Colour) {
    cairo_arc(cairo, centre.x, centre.y, radius, 0, 2 * .pi)
    use(colour)
    cairo_fill(cairo)
  }

  /// Clockwise from `start` to `end`, in turns from three o'clock.
  func arc(at centre: Point, radius: Double, from start: Double, to end: Double, _ colour: Colour, width: Double) {
    cairo_arc(cairo, centre.x, centre.y, radius, start * 2 * .pi, end * 2 * .pi)
    strokePath(colour, width: width)
  }

  func line(through points: [Point], _ colour: Colour, width: Double) {
    for point in points { cairo_line_to(cairo, point.x, point.y) }
    strokePath(colour, width: width)
  }

  func polygon(_ points: [Point], _ colour: Colour) {
    for point in points { cairo_line_to(cairo, point.x, point.y) }
    use(colour)
    cairo_fill(cairo)
  }

  /// Stretches `bitmap` over `rect`. `adding` adds its light to what is there instead of covering it.
  func draw(_ bitmap: Bitmap, in rect: Rect, hasAlpha: Bool = false, adding: Bool = false, showingPixels: Bool = false)
  {
    guard rect.width > 0, rect.height > 0, rect.overlaps(visibleArea) else { return }
    let surface = Self.surface(PixelBuffer(bitmap), hasAlpha: hasAlpha || adding)
    clipped(to: rect) {
      cairo_translate(cairo, rect.x, rect.y)
      cairo_scale(cairo, rect.width / Double(bitmap.size.width), rect.height / Double(bitmap.size.height))
      cairo_set_source_surface(cairo, surface, 0, 0)
      cairo_pattern_set_filter(cairo_get_source(cairo), showingPixels ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_BILINEAR)
      cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD)
      if adding { cairo_set_operator(cairo, CAIRO_OPERATOR_ADD) }
      cairo_paint_with_alpha(cairo, opacity)
    }
    cairo_surface_destroy(surface)
  }

  private static func surface(_ buffer: PixelBuffer, hasAlpha: Bool) -> OpaquePointer? {
    cairo_image_surface_create_for_data(
      buffer.pixels.assumingMemoryBound(to: UInt8.self), hasAlpha ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24,
      Int32(buffer.size.width), Int32(buffer.size.height), Int32(buffer.stride))
  }

  private func strokePath(_ colour: Colour, width: Double) {
    use(colour)
    cairo_set_line_width(cairo, width)
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND)
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND)
    cairo_stroke(cairo)
  }

  private func outline(_ rect: Rect, radius: Double) { outline(rect, left: radius, right: radius) }

  private func outline(_ rect: Rect, left: Double, right: Double) {
    guard left > 0 || right > 0 else { return cairo_rectangle(cairo, rect.x, rect.y, rect.width, rect.height) }
    let limit = min(rect.width / (left > 0 && right > 0 ? 2 : 1), rect.height / 2)
    let left = min(left, limit)
    let right = min(right, limit)
    cairo_new_sub_path(cairo)
    cairo_arc(cairo, rect.maxX - right, rect.y + right, right, -.pi / 2, 0)
    cairo_arc(cairo, rect.maxX - right, rect.maxY - right, right, 0, .pi / 2)
    cairo_arc(cairo, rect.x + left, rect.maxY - left, left, .pi / 2, .pi)
    cairo_arc(cairo, rect.x + left, rect.y + left, left, .pi, .pi * 1.5)
    cairo_close_path(cairo)
  }
}

extension Rect {
  func overlaps(_ other: Rect) -> Bool { x < other.maxX && other.x < maxX && y < other.maxY && other.y < maxY }
}
