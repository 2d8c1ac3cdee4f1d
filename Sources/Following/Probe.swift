internal import CKernels
import Support

/// A few points of a pattern that tell, at little cost, where in a picture it cannot be.
struct Probe {
  private static let fewestContrasts: Int = 8
  private static let mostHits: Int = 8192

  /// The part of the pattern that the points lie in.
  let part: PixelRect
  private let contrasts: [Contrast]

  /// Nil if that part has too little detail.
  init?(_ part: PixelRect, of pattern: LumaPicture) {
    self.part = part
    // The points of a grid, each with the least and the most that it can be when the pattern lies between pixels.
    let step = (x: part.size.width / 160 + 1, y: part.size.height / 16 + 1)
    let columns = Array(stride(from: part.x, to: part.maxX, by: step.x))
    var candidates: [Contrast] = []
    for y in stride(from: part.y, to: part.maxY, by: step.y) {
      let levels = columns.map { x in
        let (left, above) = (max(0, x - 1), max(0, y - 1))
        let own = Int(pattern[x, y])
        let (beside, over) = (own + Int(pattern[left, y]), own + Int(pattern[x, above]))
        let all = beside + Int(pattern[left, above]) + Int(pattern[x, above])
        return (low: min(own, beside / 2, over / 2, all / 4), high: max(own, beside / 2, over / 2, all / 4))
      }
      // Both points are in one row: that there is a line of text says nothing of which.
      let reach = max(6, part.size.height / 2 / step.x)
      for light in columns.indices {
        let near = max(0, light - reach)..<min(columns.count, light + reach + 1)
        for side in [near.lowerBound..<light, light + 1..<near.upperBound] {
          guard let dark = side.min(by: { levels[$0].high < levels[$1].high }) else { continue }
          let margin = levels[light].low - levels[dark].high
          guard margin >= 12 else { continue }
          let spot = { (column: Int) in Spot(x: Int32(columns[column]), y: Int32(y)) }
          candidates.append(Contrast(light: spot(light), dark: spot(dark), least: Int32(margin)))
        }
      }
    }
    candidates.sort { $0.least > $1.least }
    var chosen: [Contrast] = []
    // Points of one stroke hold or fail together, so they are taken only if there are no others.
    for apart in [Int32(3 * step.y), 1] where chosen.count < Int(most_contrasts) / 2 {
      func isNear(_ one: Spot, _ other: Spot) -> Bool {
        abs(one.x - other.x) < min(apart, 2) * Int32(step.x) && abs(one.y - other.y) < apart
      }
      for candidate in candidates.prefix(while: { $0.least * 3 >= candidates[0].least })
      where chosen.count < most_contrasts
        && !chosen.contains(where: { isNear($0.light, candidate.light) || isNear($0.dark, candidate.dark) })
      {
        chosen.append(candidate)
      }
    }
    guard chosen.count >= Self.fewestContrasts else { return nil }
    contrasts = chosen.map { Contrast(light: $0.light, dark: $0.dark, least: max(3, $0.least * 3 / 10)) }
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
