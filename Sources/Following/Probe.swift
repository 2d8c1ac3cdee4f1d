internal import CKernels
import Support

/// A few points of a pattern that tell, at little cost, where in a picture it cannot be.
struct Probe {
  private static let fewestContrasts: Int = 8
  private static let mostHits: Int = 8192

  /// The part of the pattern that the points lie in.
  let part: PixelRect
  private let contrasts: [Contrast]

  /// Nil if that part has too little detail, or only a straight edge, which would be found all along itself.
  init?(_ part: PixelRect, of pattern: LumaPicture) {
    self.part = part
    // Both points are in one row where that is enough: that there is a line of text says nothing of which.
    var chosen = Self.contrasts(in: part, of: pattern, isVertical: false)
    if Set(chosen.map { $0.light.x / 4 }).count < 5 || part.size.height > 40 {
      let vertical = Self.contrasts(in: part, of: pattern, isVertical: true)
      guard min(chosen.count, vertical.count) >= 3 else { return nil }
      chosen = zip(chosen, vertical).prefix(Int(most_contrasts) / 2).flatMap { [$0, $1] }
    }
    guard chosen.count >= Self.fewestContrasts else { return nil }
    contrasts = chosen.map { Contrast(light: $0.light, dark: $0.dark, least: max(3, $0.least * 3 / 10)) }
  }

  /// The strongest first, each with the least that it can be when the pattern lies between pixels.
  private static func contrasts(in part: PixelRect, of pattern: LumaPicture, isVertical: Bool) -> [Contrast] {
    let (length, width) = isVertical ? (part.size.height, part.size.width) : (part.size.width, part.size.height)
    let step = (along: length / 160 + 1, across: width / 16 + 1)
    let reach = max(6, min(16, min(length, width) / 2 / step.along))
    var candidates: [Contrast] = []
    for line in stride(from: 0, to: width, by: step.across) {
      let spots = stride(from: 0, to: length, by: step.along).map {
        Spot(x: Int32(part.x + (isVertical ? line : $0)), y: Int32(part.y + (isVertical ? $0 : line)))
      }
      let levels = spots.map { spot in
        let (x, y) = (Int(spot.x), Int(spot.y))
        let (left, above) = (max(0, x - 1), max(0, y - 1))
        let own = Int(pattern[x, y])
        let (beside, over) = (own + Int(pattern[left, y]), own + Int(pattern[x, above]))
        let all = beside + Int(pattern[left, above]) + Int(pattern[x, above])
        return (low: min(own, beside / 2, over / 2, all / 4), high: max(own, beside / 2, over / 2, all / 4))
      }
      for light in spots.indices {
        for side in [max(0, light - reach)..<light, light + 1..<min(spots.count, light + reach + 1)] {
          guard let dark = side.min(by: { levels[$0].high < levels[$1].high }) else { continue }
          let margin = levels[light].low - levels[dark].high
          if margin >= 12 { candidates.append(Contrast(light: spots[light], dark: spots[dark], least: Int32(margin))) }
        }
      }
    }
    candidates.sort { $0.least > $1.least }
    var chosen: [Contrast] = []
    // Points of one stroke hold or fail together, so they are taken only if there are no others.
    for apart in [(along: 2 * step.along, across: 3 * step.across), (along: step.along, across: 1)]
    where chosen.count < Int(most_contrasts) / 2 {
      let (wide, high) = isVertical ? (apart.across, apart.along) : apart
      func isNear(_ one: Spot, _ other: Spot) -> Bool { abs(one.x - other.x) < wide && abs(one.y - other.y) < high }
      for candidate in candidates.prefix(while: { $0.least * 3 >= candidates[0].least })
      where chosen.count < most_contrasts
        && !chosen.contains(where: { isNear($0.light, candidate.light) || isNear($0.dark, candidate.dark) })
      {
        chosen.append(candidate)
      }
    }
    return chosen
  }

  /// Where the pattern's corner could be, with this part of it touching `area`.
  func hits(in picture: LumaPicture, touching area: PixelRect) -> [Spot] {
    let left = max(0, area.x - part.size.width + 1) - part.x
    let top = max(0, area.y - part.size.height + 1) - part.y
    let right = min(area.maxX, picture.size.width - part.size.width + 1) - part.x
    let bottom = min(area.maxY, picture.size.height - part.size.height + 1) - part.y
    guard left < right, top < bottom else { return [] }
    let corners = PixelRect(left: left, top: top, right: right, bottom: bottom).forKernels
    return Array(unsafeUninitializedCapacity: Self.mostHits) { hits, count in
      count = Int(
        find_contrasts(
          picture.plane, contrasts, Int32(contrasts.count), corners, hits.baseAddress, Int32(Self.mostHits), usesVectors
        ))
    }
  }
}
