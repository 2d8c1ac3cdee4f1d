/// A part of a picture or a screen, measured from its top left corner.
package struct PixelRect: Hashable, Sendable, CustomStringConvertible {
  package let x: Int
  package let y: Int
  package let size: PixelSize

  package init(x: Int, y: Int, size: PixelSize) {
    self.x = x
    self.y = y
    self.size = size
  }

  /// Reads `WxH+X+Y`, or `WxH` for the top left corner. No number may pass 32,767.
  package init?(_ text: some StringProtocol) {
    let parts = text.lowercased().split(separator: "+", omittingEmptySubsequences: false)
    let sides = parts[0].split(omittingEmptySubsequences: false) { $0 == "x" || $0 == "×" }.map { Int16($0) ?? 0 }
    let corner = parts.dropFirst().map { Int16($0) ?? -1 }
    guard sides.count == 2, sides.allSatisfy({ $0 > 0 }), [0, 2].contains(corner.count), corner.allSatisfy({ $0 >= 0 })
    else { return nil }
    self.init(
      x: Int(corner.first ?? 0), y: Int(corner.last ?? 0), size: PixelSize(width: Int(sides[0]), height: Int(sides[1])))
  }

  package func lies(in picture: PixelSize) -> Bool {
    x >= 0 && y >= 0 && x + size.width <= picture.width && y + size.height <= picture.height
  }

  /// Nil if they share no pixel.
  package func intersection(_ other: PixelRect) -> PixelRect? {
    let across = (x..<x + size.width).clamped(to: other.x..<other.x + other.size.width)
    let down = (y..<y + size.height).clamped(to: other.y..<other.y + other.size.height)
    guard !across.isEmpty, !down.isEmpty else { return nil }
    return PixelRect(x: across.lowerBound, y: down.lowerBound, size: PixelSize(width: across.count, height: down.count))
  }

  package var maxX: Int { x + size.width }
  package var maxY: Int { y + size.height }

  package func moved(right: Int, down: Int) -> PixelRect { PixelRect(x: x + right, y: y + down, size: size) }

  /// Larger by so much on each side.
  package func grown(across: Int, down: Int) -> PixelRect {
    PixelRect(
      x: x - across, y: y - down, size: PixelSize(width: size.width + 2 * across, height: size.height + 2 * down))
  }

  /// The share of the larger of the two that they have in common.
  package func overlap(with other: PixelRect) -> Double {
    let shared = intersection(other).map { $0.size.width * $0.size.height } ?? 0
    return Double(shared) / Double(max(size.width * size.height, other.size.width * other.size.height))
  }

  package var description: String { "\(size.width)x\(size.height)+\(x)+\(y)" }
}
