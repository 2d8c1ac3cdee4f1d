import Support
import TimelineModel

/// The proportions of a crop, such as 9:16.
package struct CropShape: Hashable, Sendable, CustomStringConvertible {
  package static let upright: CropShape = CropShape(9, 16)
  /// What the export sheet offers.
  package static let common: [CropShape] = [
    CropShape(16, 9), CropShape(4, 3), CropShape(1, 1), CropShape(4, 5), upright,
  ]
  private static let aspects: ClosedRange<Double> = 0.01...100

  private let width: Double
  private let height: Double

  private init(_ width: Double, _ height: Double) {
    self.width = width
    self.height = height
  }

  /// Reads `9:16` or `2.39:1`.
  package init?(_ text: some StringProtocol) {
    let sides = text.split(separator: ":", omittingEmptySubsequences: false).map { Double(decimal: String($0)) }
    guard sides.count == 2, let width = sides[0], let height = sides[1], width > 0,
      Self.aspects.contains(width / height)
    else { return nil }
    self.init(width, height)
  }

  package var aspect: Double { width / height }
  package var description: String { "\(width.shortText):\(height.shortText)" }

  /// The shape before a clockwise turn that has this one after it.
  package func unturned(by degrees: Int) -> CropShape { degrees % 180 == 0 ? self : CropShape(height, width) }

  /// As nearly as even sides allow.
  package func fits(_ size: PixelSize) -> Bool {
    abs(Double(size.width) - Double(size.height) * aspect) < 2 * max(1, aspect)
  }

  /// The largest area of this shape inside `bounds`: in its middle, or as near as it can be to that of `near`.
  package func largest(in bounds: PixelRect, near: PixelRect? = nil) -> PixelRect {
    guard !fits(bounds.size) else { return bounds }
    let fitted = bounds.size.fitting(aspect: aspect).evenlyScaled(by: 1)
    func even(_ length: Int, within room: Int) -> Int { min(length, max(1, room & ~1)) }
    let size = PixelSize(
      width: even(fitted.width, within: bounds.size.width), height: even(fitted.height, within: bounds.size.height))
    let aim = near ?? bounds
    let x = (aim.x - bounds.x + (aim.size.width - size.width) / 2).clamped(to: 0...bounds.size.width - size.width)
    let y = (aim.y - bounds.y + (aim.size.height - size.height) / 2).clamped(to: 0...bounds.size.height - size.height)
    return PixelRect(x: bounds.x + (x & ~1), y: bounds.y + (y & ~1), size: size)
  }

  /// What a picture's `crop` becomes. It only narrows, so nothing comes back that was cropped away. Nil keeps all.
  package func narrowing(_ crop: PixelRect?, of picture: PixelSize, near: PixelRect? = nil) -> PixelRect? {
    let whole = PixelRect(x: 0, y: 0, size: picture)
    let area = largest(in: crop ?? whole, near: near)
    return area == whole ? nil : area
  }
}
