import GestureModel
import Support

extension Rect {
  package var centre: Point { Point(x: midX, y: midY) }

  /// On whole pixels.
  package init(centre: Point, width: Double, height: Double) {
    self.init(x: (centre.x - width / 2).rounded(), y: (centre.y - height / 2).rounded(), width: width, height: height)
  }

  /// With its corner at the origin.
  package init(_ size: PixelSize) { self.init(x: 0, y: 0, width: Double(size.width), height: Double(size.height)) }

  package var pixelSize: PixelSize { PixelSize(width: Int(width), height: Int(height)) }

  /// What is left of this one without `inner`.
  package func parts(around inner: Rect) -> [Rect] {
    [
      Rect(x: x, y: y, width: width, height: inner.y - y), inner.spanning(x, inner.x), inner.spanning(inner.maxX, maxX),
      Rect(x: x, y: inner.maxY, width: width, height: maxY - inner.maxY),
    ]
  }

  /// The part that lies inside `bounds`.
  package func clipped(to bounds: Rect) -> Rect {
    let top = max(y, bounds.y)
    return Rect(x: 0, y: top, width: 0, height: max(0, min(maxY, bounds.maxY) - top))
      .spanning(max(x, bounds.x), min(maxX, bounds.maxX))
  }

  /// The same height, between two other sides.
  package func spanning(_ left: Double, _ right: Double) -> Rect {
    Rect(x: left, y: y, width: max(0, right - left), height: height)
  }
}

extension Dictionary where Value == Rect {
  /// The key of the rectangle at a point. Where several lie on each other, the narrowest wins.
  func innermost(at point: Point) -> Key? {
    filter { $0.value.contains(point) }.min { $0.value.width < $1.value.width }?.key
  }
}
