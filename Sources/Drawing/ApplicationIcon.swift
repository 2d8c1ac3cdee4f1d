import Editor
import GestureModel
import Support

extension Bitmap {
  /// The picture of `Resources/Install/trimline.svg`, for the window manager. Its alpha is premultiplied.
  package static func applicationIcon(side: Int) -> Bitmap {
    let bitmap = Bitmap(size: PixelSize(width: side, height: side))
    let theme = Theme()
    let canvas = Canvas(PixelBuffer(bitmap), theme: theme, fonts: nil)
    let unit = Double(side) / 128
    func box(_ x: Double, _ y: Double, _ width: Double, _ height: Double) -> Rect {
      Rect(x: x * unit, y: y * unit, width: width * unit, height: height * unit)
    }
    func points(_ pairs: (Double, Double)...) -> [Point] { pairs.map { Point(x: $0.0 * unit, y: $0.1 * unit) } }
    let film = Colour(hex: 0x3A_3D44)
    canvas.clear(Rect(bitmap.size), to: Colour.black.opacity(0))
    canvas.fill(box(8, 8, 112, 112), theme.panel, radius: 24 * unit)
    canvas.stroke(box(8, 8, 112, 112), film, width: unit, radius: 24 * unit)
    canvas.fill(box(9, 40, 110, 48), film)
    canvas.fill(
      Swift.stride(from: 12.0, to: 116, by: 11).flatMap { [box($0, 44, 5, 4), box($0, 80, 5, 4)] }, theme.panel)
    canvas.line(through: points((48, 30), (32, 30), (32, 98), (48, 98)), theme.accent, width: 10 * unit)
    canvas.line(through: points((80, 30), (96, 30), (96, 98), (80, 98)), theme.accent, width: 10 * unit)
    canvas.polygon(points((55, 51), (55, 77), (77, 64)), theme.text)
    return bitmap
  }
}
