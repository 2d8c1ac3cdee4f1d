internal import CCairo
import Editor
import GestureModel
import Support

/// Shaped text, kept from one drawing to the next.
///
/// Loading fonts reads the disk, so this is made on another thread and then handed to the one that draws.
package final class Fonts {
  private struct Key: Hashable {
    let text: String
    let style: TextStyle
  }

  private static let capacity: Int = 400

  let theme: Theme
  private let map: UnsafeMutablePointer<PangoFontMap>?
  private let context: OpaquePointer?
  private var layouts: [Key: OpaquePointer] = [:]

  package init(theme: Theme) {
    self.theme = theme
    map = pango_cairo_font_map_new()
    context = pango_font_map_create_context(map)
    let options = cairo_font_options_create()
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY)
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    pango_cairo_context_set_font_options(context, options)
    cairo_font_options_destroy(options)
    pango_context_set_round_glyph_positions(context, 0)
    for size in [theme.smallFont, theme.bodyFont, theme.titleFont, theme.largeFont] {
      for isBold in [false, true] { _ = measure("0", TextStyle(size: size, isBold: isBold)) }
    }
  }

  deinit {
    forgetLayouts()
    g_object_unref(UnsafeMutableRawPointer(context))
    g_object_unref(map)
  }

  /// In points, of the body font.
  package func widths(of words: [String]) -> [String: Double] {
    let style = TextStyle(size: theme.bodyFont, maximumWidth: theme.px(theme.sidebarWidth))
    return words.reduce(into: [:]) { $0[$1] = measure($1, style).width / theme.scale }
  }

  func measure(_ text: String, _ style: TextStyle) -> Rect {
    var extent = PangoRectangle()
    pango_layout_get_pixel_extents(layout(text, style), nil, &extent)
    return Rect(x: Double(extent.x), y: Double(extent.y), width: Double(extent.width), height: Double(extent.height))
  }

  func layout(_ text: String, _ style: TextStyle) -> OpaquePointer? {
    if let layout = layouts[Key(text: text, style: style)] { return layout }
    if layouts.count >= Self.capacity { forgetLayouts() }
    let layout = pango_layout_new(context)
    let font = pango_font_description_new()
    let attributes = pango_attr_list_new()
    pango_font_description_set_family(font, theme.fontFamily)
    pango_font_description_set_absolute_size(font, style.size * theme.scale * Double(PANGO_SCALE))
    pango_font_description_set_weight(font, style.isBold ? PANGO_WEIGHT_SEMIBOLD : PANGO_WEIGHT_NORMAL)
    pango_layout_set_font_description(layout, font)
    pango_font_description_free(font)
    // Tabular digits keep a running clock still. In names they would only space the hyphens out.
    if style.maximumWidth == nil { pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum")) }
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(0))
    pango_layout_set_attributes(layout, attributes)
    pango_attr_list_unref(attributes)
    if let width = style.maximumWidth {
      pango_layout_set_width(layout, Int32(max(1, width)) * PANGO_SCALE)
      pango_layout_set_height(layout, Int32(-style.lines))
      pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
      pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE)
      if style.lines > 1, style.isCentred { pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER) }
    }
    // Always as text, never as markup.
    pango_layout_set_text(layout, String(text.prefix(2000)), -1)
    layouts[Key(text: text, style: style)] = layout
    return layout
  }

  private func forgetLayouts() {
    for layout in layouts.values { g_object_unref(UnsafeMutableRawPointer(layout)) }
    layouts = [:]
  }
}

extension Canvas {
  func measure(_ text: String, _ style: TextStyle) -> Rect { fonts?.measure(text, style) ?? .zero }

  /// Draws text with its middle at height `y`, and returns its width.
  @discardableResult
  func text(
    _ text: String, _ style: TextStyle, _ colour: Colour, x: Double, y: Double, _ alignment: TextAlignment = .left
  )
    -> Double
  {
    guard let layout = fonts?.layout(text, style) else { return 0 }
    let extent = measure(text, style)
    let box = Rect(
      x: (x - extent.width * alignment.rawValue).rounded(), y: (y - extent.height / 2).rounded(), width: extent.width,
      height: extent.height)
    // A glyph's ink can reach beyond its box.
    let margin = px(style.size / 2)
    let ink = box.inset(dx: -margin, dy: -margin)
    guard ink.overlaps(visibleArea) else { return extent.width }
    // Cairo 1.18 draws the faint edges of glyphs differently when a clip cuts their line.
    whole(ink) {
      use(colour)
      // It also blurs a baseline that lies between two rows of pixels.
      let ascent = pango_units_to_double(pango_layout_get_baseline(layout))
      cairo_move_to(cairo, box.x - extent.x, box.y + ascent.rounded() - ascent)
      pango_cairo_show_layout(cairo, layout)
      cairo_new_path(cairo)
    }
    return extent.width
  }
}
