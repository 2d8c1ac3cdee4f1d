internal import CCairo
import EditModel
import Media
import Support

/// Draws arrows, outlines and labels in their one look. Owned by one thread.
///
/// It measures in units of which the kept part of the picture is `height` high, so a mark looks alike at every size.
package final class MarkPainter {
  /// Opaque, red first.
  package static let accent: UInt32 = 0xFFFF_C53D
  private static let dark: UInt32 = 0xFF14_1518
  private static let height: Double = 1080
  private static let rim: Double = 4
  private static let pen: Double = 10
  private static let padding: (x: Double, y: Double) = (22, 10)
  private static let mostLayouts: Int = 32

  /// The whole picture in units, and the part of it that is kept.
  private struct Stage {
    let width: Double
    let height: Double
    let kept: (left: Double, top: Double, right: Double, bottom: Double)

    init(_ picture: PixelSize, kept crop: PixelRect?) {
      let part = crop ?? PixelRect(x: 0, y: 0, size: picture)
      let unit = MarkPainter.height / Double(part.size.height)
      (width, height) = (Double(picture.width) * unit, Double(picture.height) * unit)
      kept = (Double(part.x) * unit, Double(part.y) * unit, Double(part.maxX) * unit, Double(part.maxY) * unit)
    }
  }

  private struct Line: Hashable {
    let text: String
    let width: Int32
  }

  /// Fonts are loaded with the first label.
  private var fonts: (map: UnsafeMutablePointer<PangoFontMap>?, context: OpaquePointer?)?
  private var layouts: [Line: OpaquePointer] = [:]

  package init() {}

  deinit {
    forgetLayouts()
    guard let fonts else { return }
    g_object_unref(UnsafeMutableRawPointer(fonts.context))
    g_object_unref(fonts.map)
  }

  /// Whether a letter of a label would be drawn as a box.
  package func lacksGlyph(for text: String) -> Bool {
    pango_layout_get_unknown_glyphs_count(layout(of: text, width: Self.height)) > 0
  }

  /// Draws a recipe's marks on a finished picture that lies in `area`. Only for the thread that is making `bitmap`.
  package func draw(_ recipe: FrameRecipe, on bitmap: Bitmap, in area: PixelRect) {
    withCanvas(on: bitmap) { cairo in
      cairo_rectangle(cairo, Double(area.x), Double(area.y), Double(area.size.width), Double(area.size.height))
      cairo_clip(cairo)
      cairo_translate(cairo, Double(area.x), Double(area.y))
      Self.enterPicture(of: area.size, orientation: .upright, in: cairo)
      for shown in recipe.marks { draw(shown, of: recipe, in: cairo) }
    }
  }

  /// The marks alone, with premultiplied alpha, and where they lie in a frame as it is stored. Nil if none is in view.
  func overlay(of recipe: FrameRecipe, size: PixelSize, orientation: Orientation) -> (bitmap: Bitmap, area: PixelRect)?
  {
    let parts = areas(of: recipe, size: size, orientation: orientation)
    guard let left = parts.map(\.x).min(), let top = parts.map(\.y).min(), let right = parts.map(\.maxX).max(),
      let bottom = parts.map(\.maxY).max()
    else { return nil }
    let bitmap = Bitmap(size: PixelSize(width: right - left, height: bottom - top))
    bitmap.pixels.initializeMemory(as: UInt8.self, repeating: 0, count: bitmap.stride * bitmap.size.height)
    withCanvas(on: bitmap) { cairo in
      cairo_translate(cairo, -Double(left), -Double(top))
      Self.enterPicture(of: size, orientation: orientation, in: cairo)
      for shown in recipe.marks { draw(shown, of: recipe, in: cairo) }
    }
    return (bitmap, PixelRect(x: left, y: top, size: bitmap.size))
  }

  /// What each mark that is in view takes up of a frame of this size.
  package func areas(of recipe: FrameRecipe, size: PixelSize, orientation: Orientation = .upright) -> [PixelRect] {
    var areas: [PixelRect] = []
    withCanvas(on: Bitmap(size: PixelSize(width: 1, height: 1))) { cairo in
      for shown in recipe.marks {
        cairo_identity_matrix(cairo)
        Self.enterPicture(of: size, orientation: orientation, in: cairo)
        _ = trace(shown.mark, of: recipe, in: cairo)
        if let area = Self.extent(in: cairo).intersection(PixelRect(x: 0, y: 0, size: size)) { areas.append(area) }
        cairo_new_path(cairo)
      }
    }
    return areas
  }

  private func draw(_ shown: ShownMark, of recipe: FrameRecipe, in cairo: OpaquePointer?) {
    cairo_save(cairo)
    defer { cairo_restore(cairo) }
    let text = trace(shown.mark, of: recipe, in: cairo)
    let outline = cairo_copy_path(cairo)
    defer { cairo_path_destroy(outline) }
    // A group is as large as the clip.
    let extent = Self.extent(in: cairo)
    var matrix = cairo_matrix_t()
    cairo_get_matrix(cairo, &matrix)
    cairo_identity_matrix(cairo)
    cairo_new_path(cairo)
    cairo_rectangle(cairo, Double(extent.x), Double(extent.y), Double(extent.size.width), Double(extent.size.height))
    cairo_clip(cairo)
    cairo_set_matrix(cairo, &matrix)

    cairo_push_group(cairo)
    cairo_append_path(cairo, outline)
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND)
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD)
    cairo_set_line_width(cairo, 2 * Self.rim)
    Self.use(Self.dark, in: cairo)
    cairo_stroke_preserve(cairo)
    Self.use(Self.accent, in: cairo)
    cairo_fill(cairo)
    if let text {
      cairo_translate(cairo, text.x, text.y)
      if let selection = shown.selection { Self.draw(selection, of: shown.mark.text ?? "", text.layout, in: cairo) }
      Self.use(Self.dark, in: cairo)
      cairo_move_to(cairo, 0, 0)
      pango_cairo_show_layout(cairo, text.layout)
      cairo_new_path(cairo)
    }
    cairo_pop_group_to_source(cairo)
    cairo_paint_with_alpha(cairo, shown.opacity)
  }

  /// Goes from the unit square into the mark's units, and makes the path that is filled. Returns a label's text.
  private func trace(_ mark: Mark, of recipe: FrameRecipe, in cairo: OpaquePointer?)
    -> (layout: OpaquePointer?, x: Double, y: Double)?
  {
    let stage = Stage(mark.picture, kept: recipe.kept)
    let unit = stage.height / Double(mark.picture.height)
    cairo_scale(cairo, 1 / recipe.viewport.side, 1 / recipe.viewport.side)
    cairo_translate(cairo, -recipe.viewport.x, -recipe.viewport.y)
    cairo_scale(cairo, 1 / stage.width, 1 / stage.height)
    switch mark.shape {
    case .arrow(let from, let to):
      let (dx, dy) = (Double(to.x - from.x) * unit, Double(to.y - from.y) * unit)
      let length = max(1, (dx * dx + dy * dy).squareRoot())
      let head = min(62, length * 0.6)
      // Along the arrow and across it, up one side. The shaft widens towards the head.
      let side = [(0, head * 0.07), (length - head * 0.85, head * 0.16), (length - head, head * 0.48)]
      for (along, across) in side + [(length, 0)] + side.reversed().map({ ($0, -$1) }) {
        cairo_line_to(
          cairo, Double(from.x) * unit + (along * dx - across * dy) / length,
          Double(from.y) * unit + (along * dy + across * dx) / length)
      }
      cairo_close_path(cairo)
      return nil
    case .outline(let area):
      // It lies round the area, but inside the picture.
      let inset = Self.pen + Self.rim
      let (left, top) = (max(inset, Double(area.x) * unit), max(inset, Double(area.y) * unit))
      let right = max(left, min(stage.width - inset, Double(area.maxX) * unit))
      let bottom = max(top, min(stage.height - inset, Double(area.maxY) * unit))
      for out in [0, Self.pen] {
        Self.addPlate(left - out, top - out, right + out, bottom + out, radius: 8 + out, to: cairo)
      }
      return nil
    case .label(let corner, let text):
      // It wraps at the picture's edge, and moves in where that would leave too little room.
      let (kept, margin) = (stage.kept, 2 * (Self.padding.x + Self.rim))
      let wanted = (x: Double(corner.x) * unit, y: Double(corner.y) * unit)
      let room = min(kept.right - kept.left, max(kept.right - wanted.x, Self.height * 0.6)) - margin
      let layout = layout(of: text, width: room)
      var extent = PangoRectangle()
      pango_layout_get_extents(layout, nil, &extent)
      let width = pango_units_to_double(extent.width) + 2 * Self.padding.x
      let height = pango_units_to_double(extent.height) + 2 * Self.padding.y
      let left = max(min(wanted.x, kept.left + Self.rim), min(wanted.x, kept.right - Self.rim - width))
      let top = max(min(wanted.y, kept.top + Self.rim), min(wanted.y, kept.bottom - Self.rim - height))
      Self.addPlate(left, top, left + width, top + height, radius: 14, to: cairo)
      // Text that runs from the right lies at that end of its room.
      return (layout, left + Self.padding.x - pango_units_to_double(extent.x), top + Self.padding.y)
    }
  }

  private func layout(of text: String, width: Double) -> OpaquePointer? {
    let line = Line(text: text, width: pango_units_from_double(min(100_000, max(Self.height / 20, width))))
    if let layout = layouts[line] { return layout }
    if layouts.count >= Self.mostLayouts { forgetLayouts() }
    let layout = pango_layout_new(context)
    let font = pango_font_description_new()
    pango_font_description_set_family(font, "Inter,sans-serif")
    pango_font_description_set_weight(font, PANGO_WEIGHT_SEMIBOLD)
    pango_font_description_set_absolute_size(font, Mark.letterHeight * Self.height * Double(PANGO_SCALE))
    pango_layout_set_font_description(layout, font)
    pango_font_description_free(font)
    pango_layout_set_width(layout, line.width)
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
    // Always as text, never as markup.
    pango_layout_set_text(layout, text, -1)
    layouts[line] = layout
    return layout
  }

  /// Without hinting, letters keep their shapes and places at every size, and so stand still during a zoom.
  private var context: OpaquePointer? {
    if let fonts { return fonts.context }
    let map = pango_cairo_font_map_new()
    let context = pango_font_map_create_context(map)
    let options = cairo_font_options_create()
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY)
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    pango_cairo_context_set_font_options(context, options)
    cairo_font_options_destroy(options)
    pango_context_set_round_glyph_positions(context, 0)
    fonts = (map, context)
    return context
  }

  private func forgetLayouts() {
    for layout in layouts.values { g_object_unref(UnsafeMutableRawPointer(layout)) }
    layouts = [:]
  }

  private func withCanvas(on bitmap: Bitmap, _ draw: (OpaquePointer?) -> Void) {
    let surface = cairo_image_surface_create_for_data(
      bitmap.pixels.assumingMemoryBound(to: UInt8.self), CAIRO_FORMAT_ARGB32, Int32(bitmap.size.width),
      Int32(bitmap.size.height), Int32(bitmap.stride))
    let cairo = cairo_create(surface)
    withExtendedLifetime(bitmap) {
      draw(cairo)
      cairo_destroy(cairo)
      cairo_surface_destroy(surface)
    }
  }

  /// Makes the upright picture the unit square. `size` is that of the stored one.
  private static func enterPicture(of size: PixelSize, orientation: Orientation, in cairo: OpaquePointer?) {
    cairo_scale(cairo, Double(size.width), Double(size.height))
    var swap = cairo_matrix_t(xx: 0, yx: 1, xy: 1, yy: 0, x0: 0, y0: 0)
    if orientation.isTransposed { cairo_transform(cairo, &swap) }
    cairo_translate(cairo, orientation.flipsX ? 1 : 0, orientation.flipsY ? 1 : 0)
    cairo_scale(cairo, orientation.flipsX ? -1 : 1, orientation.flipsY ? -1 : 1)
  }

  /// The pixels that the path and its rim touch.
  private static func extent(in cairo: OpaquePointer?) -> PixelRect {
    var (left, top, right, bottom) = (0.0, 0.0, 0.0, 0.0)
    cairo_path_extents(cairo, &left, &top, &right, &bottom)
    (left, top, right, bottom) = (left - rim, top - rim, right + rim, bottom + rim)
    cairo_user_to_device(cairo, &left, &top)
    cairo_user_to_device(cairo, &right, &bottom)
    func pixel(_ place: Double) -> Int { place.isFinite ? Int(max(-1e6, min(1e6, place))) : 0 }
    let (x, y) = (pixel(min(left, right)) - 1, pixel(min(top, bottom)) - 1)
    return PixelRect(
      x: x, y: y, size: PixelSize(width: pixel(max(left, right)) + 2 - x, height: pixel(max(top, bottom)) + 2 - y))
  }

  private static func addPlate(
    _ left: Double, _ top: Double, _ right: Double, _ bottom: Double, radius wanted: Double, to cairo: OpaquePointer?
  ) {
    let radius = min(wanted, (right - left) / 2, (bottom - top) / 2)
    let (near, far) = ((x: left + radius, y: top + radius), (x: right - radius, y: bottom - radius))
    cairo_new_sub_path(cairo)
    for (quarter, (x, y)) in [(far.x, far.y), (near.x, far.y), (near.x, near.y), (far.x, near.y)].enumerated() {
      cairo_arc(cairo, x, y, radius, Double(quarter) * .pi / 2, Double(quarter + 1) * .pi / 2)
    }
    cairo_close_path(cairo)
  }

  /// The caret, or a light ground behind each selected character.
  private static func draw(_ selection: Range<Int>, of text: String, _ layout: OpaquePointer?, in cairo: OpaquePointer?)
  {
    for character in selection.isEmpty ? selection.lowerBound..<selection.lowerBound + 1 : selection {
      var place = PangoRectangle()
      pango_layout_index_to_pos(layout, Int32(clamping: text.prefix(character).utf8.count), &place)
      cairo_rectangle(
        cairo, pango_units_to_double(place.x), pango_units_to_double(place.y),
        selection.isEmpty ? rim : pango_units_to_double(place.width), pango_units_to_double(place.height))
    }
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_WINDING)
    use(selection.isEmpty ? dark : 0xFFFF_FFFF, in: cairo)
    cairo_fill(cairo)
  }

  private static func use(_ colour: UInt32, in cairo: OpaquePointer?) {
    func channel(_ shift: UInt32) -> Double { Double(colour >> shift & 255) / 255 }
    cairo_set_source_rgb(cairo, channel(16), channel(8), channel(0))
  }
}
