import GestureModel

extension Rect {
  package var centre: Point { Point(x: midX, y: midY) }

  /// On whole pixels.
  package init(centre: Point, width: Double, height: Double) {
    self.init(x: (centre.x - width / 2).rounded(), y: (centre.y - height / 2).rounded(), width: width, height: height)
  }

  /// The same height, between two other sides.
  package func spanning(_ left: Double, _ right: Double) -> Rect {
    Rect(x: left, y: y, width: max(0, right - left), height: height)
  }
}

extension Dictionary where Value == Rect {
  /// Of parts that lie on each other, the smallest.
  func innermost(at point: Point) -> Key? {
    filter { $0.value.contains(point) }.min { $0.value.width < $1.value.width }?.key
  }
}
