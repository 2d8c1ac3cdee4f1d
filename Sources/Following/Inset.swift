import Support

/// A picture that is set into a screen, such as a webcam's. What it shows may move while it stays where it is.
struct Inset {
  private static let tolerance: Int = 4

  private let area: PixelRect
  /// The brightness of the screen round it.
  private let ground: Int
  /// How much of that there is along each of its sides, on the inside.
  private var shares: [Double] = []

  /// Nil unless the area lies on an even ground.
  init?(_ area: PixelRect, in frame: LumaPicture) {
    guard area.lies(in: frame.size), let around = area.grown(across: 16, down: 16).intersection(frame.bounds) else {
      return nil
    }
    let (level, share) = frame.view(of: around).background(tolerance: Self.tolerance)
    let outside = 1 - area.overlap(with: around)
    self.area = area
    ground = level
    shares = groundShares(in: frame)
    guard outside > 0, share >= outside / 2, shares.allSatisfy({ $0 < 0.7 }) else { return nil }
  }

  /// Whether the ground has come in on no side.
  func isInPlace(in frame: LumaPicture) -> Bool { zip(groundShares(in: frame), shares).allSatisfy { $0 < $1 + 0.25 } }

  private func groundShares(in frame: LumaPicture) -> [Double] {
    let (across, down) = (area.size.width / 5 + 1, area.size.height / 5 + 1)
    return [
      PixelRect(left: area.x, top: area.y, right: area.x + across, bottom: area.maxY),
      PixelRect(left: area.maxX - across, top: area.y, right: area.maxX, bottom: area.maxY),
      PixelRect(left: area.x, top: area.y, right: area.maxX, bottom: area.y + down),
      PixelRect(left: area.x, top: area.maxY - down, right: area.maxX, bottom: area.maxY),
    ].map { side in
      let counts = frame.view(of: side).histogram
      let near = counts[max(0, ground - Self.tolerance)...min(255, ground + Self.tolerance)]
      return Double(near.reduce(0, +)) / Double(counts.reduce(0, +))
    }
  }
}
