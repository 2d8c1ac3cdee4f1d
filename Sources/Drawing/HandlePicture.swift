internal import CCairo
import Editor
import Support

extension Bitmap {
  /// A PNG stretched to the size of a handle, with its transparency. It reads the disk, so not on the UI thread.
  package static func handle(from path: FilePath, theme: Theme) throws -> Bitmap {
    let picture = path.withCString(cairo_image_surface_create_from_png)
    defer { cairo_surface_destroy(picture) }
    let status = cairo_surface_status(picture)
    guard status == CAIRO_STATUS_SUCCESS else {
      throw Failure(path, status == CAIRO_STATUS_FILE_NOT_FOUND ? "no such file" : "is not a PNG picture")
    }
    let size = PixelSize(width: Int(theme.px(theme.handleWidth)), height: Int(theme.px(theme.stripHeight)))
    let bitmap = Bitmap(size: size)
    let canvas = Canvas(PixelBuffer(bitmap), theme: theme, fonts: nil)
    cairo_scale(
      canvas.cairo, Double(size.width) / Double(cairo_image_surface_get_width(picture)),
      Double(size.height) / Double(cairo_image_surface_get_height(picture)))
    cairo_set_source_surface(canvas.cairo, picture, 0, 0)
    cairo_pattern_set_extend(cairo_get_source(canvas.cairo), CAIRO_EXTEND_PAD)
    cairo_set_operator(canvas.cairo, CAIRO_OPERATOR_SOURCE)
    cairo_paint(canvas.cairo)
    withExtendedLifetime(canvas) {}
    return bitmap
  }
}
