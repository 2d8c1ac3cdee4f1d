/// A frame shrunk so far that only its composition is left. Differences are mean distances of 8-bit samples.
package struct Thumbprint: Sendable {
  package static let width: Int = 64
  package static let height: Int = 36
  private static let blockWidth: Int = 8
  private static let blockHeight: Int = 6
  /// How far a block is looked for, in samples: a twelfth of the picture's width.
  private static let reach: Int = 5
  private static let area: Int = width * height

  /// Luma and the two chroma planes, all at the full size.
  private let samples: [UInt8]

  /// Nil unless there are three planes of `width` by `height` samples.
  package init?(samples: [UInt8]) {
    guard samples.count == 3 * Self.area else { return nil }
    self.samples = samples
  }

  /// The standard deviation of the luma. Small in a dark or empty picture, whose cuts change little.
  var contrast: Double {
    let luma = samples[..<Self.area]
    let mean = Double(luma.reduce(0) { $0 + Int($1) }) / Double(Self.area)
    let meanSquare = Double(luma.reduce(0) { $0 + Int($1) * Int($1) }) / Double(Self.area)
    return max(0, meanSquare - mean * mean).squareRoot()
  }

  /// Sample by sample, summed over the planes. It is never less than `difference(movedFrom:)`, and far cheaper.
  func difference(from other: Thumbprint) -> Double {
    withSamples(and: other) { own, others in
      var sum: Int32 = 0
      var offset = 0
      while offset < 3 * Self.area {
        sum &+= abs(Int32(own[offset]) &- Int32(others[offset]))
        offset &+= 1
      }
      return Double(sum) / Double(Self.area)
    }
  }

  /// What is left of the difference when each block may have come from a place nearby in `other`.
  func difference(movedFrom other: Thumbprint) -> Double {
    withSamples(and: other) { own, others in
      var sum: Int32 = 0
      for top in stride(from: 0, to: Self.height, by: Self.blockHeight) {
        for left in stride(from: 0, to: Self.width, by: Self.blockWidth) {
          let block = own + top * Self.width + left
          var least = Self.distance(block, others + top * Self.width + left, limit: .max)
          for y in max(0, top - Self.reach)...min(Self.height - Self.blockHeight, top + Self.reach) {
            for x in max(0, left - Self.reach)...min(Self.width - Self.blockWidth, left + Self.reach) {
              least = min(least, Self.distance(block, others + y * Self.width + x, limit: least))
            }
          }
          sum += least
        }
      }
      return Double(sum) / Double(Self.area)
    }
  }

  /// How alike the two patterns of light and shade are, whatever their brightness: 1 for the same, 0 for unrelated.
  func likeness(to other: Thumbprint) -> Double {
    withSamples(and: other) { own, others in
      var product = 0
      var ownEnergy = 0
      var otherEnergy = 0
      for y in 0..<Self.height - 1 {
        for offset in y * Self.width..<(y + 1) * Self.width - 1 {
          for neighbour in [offset + 1, offset + Self.width] {
            // Slopes are capped, so that the edge of a black bar does not outweigh the picture.
            let ownSlope = max(-8, min(8, Int(own[neighbour]) - Int(own[offset])))
            let otherSlope = max(-8, min(8, Int(others[neighbour]) - Int(others[offset])))
            product += ownSlope * otherSlope
            ownEnergy += ownSlope * ownSlope
            otherEnergy += otherSlope * otherSlope
          }
        }
      }
      return Double(product) / max(1, (Double(ownEnergy) * Double(otherEnergy)).squareRoot())
    }
  }

  /// Of two blocks. It gives up once `limit` is reached.
  private static func distance(_ left: UnsafePointer<UInt8>, _ right: UnsafePointer<UInt8>, limit: Int32) -> Int32 {
    var sum: Int32 = 0
    var row = 0
    while row < 3 * blockHeight, sum < limit {
      var offset = row / blockHeight &* area &+ row % blockHeight &* width
      let end = offset &+ blockWidth
      while offset < end {
        sum &+= abs(Int32(left[offset]) &- Int32(right[offset]))
        offset &+= 1
      }
      row &+= 1
    }
    return sum
  }

  private func withSamples(and other: Thumbprint, _ body: (UnsafePointer<UInt8>, UnsafePointer<UInt8>) -> Double)
    -> Double
  {
    body(samples, other.samples)
  }
}
