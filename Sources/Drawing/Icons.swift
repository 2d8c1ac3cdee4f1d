import Editor
import GestureModel
import Support

extension Canvas {
  /// Icons are drawn on a grid of points around their centre, about 18 across at `size` 1.
  func draw(_ icon: Icon, at centre: Point, _ colour: Colour, size: Double = 1) {
    let unit = theme.scale * size
    let origin = Point(x: centre.x.rounded(), y: centre.y.rounded())
    func points(_ pairs: (Double, Double)...) -> [Point] {
      pairs.map { Point(x: origin.x + $0.0 * unit, y: origin.y + $0.1 * unit) }
    }
    func box(_ x: Double, _ y: Double, _ width: Double, _ height: Double) -> Rect {
      Rect(
        x: origin.x + (x * unit).rounded(), y: origin.y + (y * unit).rounded(), width: (width * unit).rounded(),
        height: (height * unit).rounded())
    }
    let pen = max(1, 1.6 * theme.scale * size.squareRoot())
    switch icon {
    case .play:
      polygon(points((-6, -9), (9, 0), (-6, 9)), colour)
    case .pause:
      for x in [-6.0, 2] { fill(box(x, -8, 5, 16), colour, radius: unit) }
    case .speaker(let waves):
      polygon(points((-9, -3), (-5, -3), (0, -7.5), (0, 7.5), (-5, 3), (-9, 3)), colour)
      for wave in 0..<(waves ?? 0) {
        arc(at: origin, radius: (4.5 + 3.8 * Double(wave)) * unit, from: -0.12, to: 0.12, colour, width: pen)
      }
      guard waves == nil else { return }
      for side in [-1.0, 1] { line(through: points((3.5, 2.7 * side), (9, -2.7 * side)), colour, width: pen) }
    case .expand, .shrink:
      let corner = icon == .expand ? 7.0 : 3.0
      let tip = 10 - corner
      for (x, y) in [(1.0, 1.0), (1, -1), (-1, 1), (-1, -1)] {
        line(
          through: points((corner * x, tip * y), (corner * x, corner * y), (tip * x, corner * y)), colour, width: pen)
      }
    case .close:
      for side in [-1.0, 1] { line(through: points((-4, 4 * side), (4, -4 * side)), colour, width: pen) }
    case .film:
      stroke(box(-11, -7, 22, 14), colour, width: pen.rounded(), radius: 2.5 * unit)
      for (x, isLeft) in [(-11.0, true), (7.5, false)] {
        fill(box(x, -7, 3.5, 14), colour, left: isLeft ? 2.5 * unit : 0, right: isLeft ? 0 : 2.5 * unit)
      }
      polygon(points((-2, -3.2), (3.2, 0), (-2, 3.2)), colour)
    case .note:
      line(through: points((-2.5, 5), (-2.5, -6), (7, -8), (7, 3)), colour, width: pen)
      for head in points((-5, 5.5), (4.5, 3.5)) { disc(at: head, radius: 3.2 * unit, colour) }
    case .warning:
      arc(at: origin, radius: 8 * unit, from: 0, to: 1, colour, width: pen)
      line(through: points((0, -4), (0, 1)), colour, width: pen)
      disc(at: points((0, 4))[0], radius: pen * 0.65, colour)
    case .folder:
      line(through: points((-8, 6), (-8, -6.5), (-2.5, -6.5), (-0.5, -4), (8, -4), (8, 6), (-8, 6)), colour, width: pen)
    case .list:
      for y in [-5.0, 0, 5] {
        disc(at: points((-7, y))[0], radius: pen * 0.75, colour)
        line(through: points((-3, y), (8, y)), colour, width: pen)
      }
    case .droplet:
      arc(at: points((0, 2))[0], radius: 5.8 * unit, from: -0.095, to: 0.595, colour, width: pen)
      line(through: points((-4.8, -1.3), (0, -8), (4.8, -1.3)), colour, width: pen)
    case .question:
      arc(at: points((0, -3.2))[0], radius: 4 * unit, from: 0.52, to: 1.17, colour, width: pen)
      line(through: points((1.9, 0.3), (0, 1.6), (0, 3)), colour, width: pen)
      disc(at: points((0, 7))[0], radius: pen * 0.72, colour)
    case .chevron:
      line(through: points((-4, 2), (0, -2), (4, 2)), colour, width: pen * 1.15)
    case .scissors:
      for side in [-1.0, 1] {
        arc(at: points((-5.5, 5 * side))[0], radius: 2.9 * unit, from: 0, to: 1, colour, width: pen)
        line(through: points((-3.2, 3.1 * side), (8, -6 * side)), colour, width: pen)
      }
    case .grid:
      for (x, y) in [(-8.0, -7.0), (1, -7), (-8, 1), (1, 1)] {
        stroke(box(x, y, 7.5, 6.5), colour, width: max(1, (pen * 0.9).rounded()), radius: 1.5 * unit)
      }
    case .plus:
      for (x, y) in [(7.0, 0.0), (0, 7)] { line(through: points((-x, -y), (x, y)), colour, width: pen) }
    case .pencil:
      line(through: points((-7, 7), (-6, 2.5), (3.5, -7), (7, -3.5), (-2.5, 6), (-7, 7)), colour, width: pen)
    case .duplicate:
      stroke(box(-7, -3, 11, 11), colour, width: max(1, (pen * 0.9).rounded()), radius: 2 * unit)
      line(through: points((-3, -7), (7, -7), (7, 3)), colour, width: pen)
    case .ban:
      arc(at: origin, radius: 7.5 * unit, from: 0, to: 1, colour, width: pen)
      line(through: points((-5, 5), (5, -5)), colour, width: pen)
    case .panes:
      line(through: points((-8, -6), (8, -6), (8, 6), (-8, 6), (-8, -6)), colour, width: pen)
      line(through: points((0, -8.5), (0, 8.5)), colour, width: pen)
    case .camera:
      line(through: points((-8, -5), (3, -5), (3, 5), (-8, 5), (-8, -5)), colour, width: pen)
      line(through: points((3, -1.5), (8, -4.5), (8, 4.5), (3, 1.5)), colour, width: pen)
    case .screen:
      line(through: points((-8, -6.5), (8, -6.5), (8, 3.5), (-8, 3.5), (-8, -6.5)), colour, width: pen)
      line(through: points((-4, 7), (4, 7)), colour, width: pen)
    case .microphone(let isOn):
      fill(box(-3, -9, 6, 11), colour, radius: 3 * unit)
      arc(at: points((0, -1))[0], radius: 6 * unit, from: 0, to: 0.5, colour, width: pen)
      line(through: points((0, 5), (0, 8)), colour, width: pen)
      if !isOn { line(through: points((-7, -8), (7, 8)), theme.warning, width: pen * 1.2) }
    case .tick:
      line(through: points((-5.5, 0.5), (-1.5, 4.5), (6, -4)), colour, width: pen * 1.25)
    }
  }
}
