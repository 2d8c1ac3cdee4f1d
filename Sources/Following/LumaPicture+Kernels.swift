internal import CKernels
import Support

let usesVectors: Bool = has_vector_kernels()

extension LumaPicture {
  /// Compression changes a still picture by up to this many steps.
  private static let noise: Int32 = 14

  var plane: Plane {
    Plane(data: samples, stride: Int32(stride), width: Int32(size.width), height: Int32(size.height), bits: 8)
  }

  /// The lightest sample less the darkest.
  var range: Int { withExtendedLifetime(self) { Int(sample_range(plane)) } }

  /// Both have one size.
  func differs(from other: LumaPicture) -> Bool {
    withExtendedLifetime((self, other)) { find_changes(other.plane, plane, Self.noise, nil, usesVectors) }
  }

  /// The parts that differ from an earlier picture, from the top down. All of it if there is none of its size.
  package func changes(since earlier: LumaPicture?) -> [PixelRect] {
    guard let earlier, earlier.size == size else { return [bounds] }
    let height = Int(band_height)
    var bands = [Columns](repeating: Columns(), count: (size.height + height - 1) / height)
    guard find_changes(earlier.plane, plane, Self.noise, &bands, usesVectors) else { return [] }
    var parts: [PixelRect] = []
    var top = 0
    for band in bands {
      defer { top += height }
      guard band.first < band.limit else { continue }
      var part = PixelRect(left: Int(band.first), top: top, right: Int(band.limit), bottom: top + height)
      // Parts that are near each other would be searched twice where they meet.
      if let last = parts.last, top - last.maxY <= height, top - last.y < 32 * height {
        part = PixelRect(left: min(last.x, part.x), top: last.y, right: max(last.maxX, part.maxX), bottom: part.maxY)
        parts.removeLast()
      }
      parts.append(part)
    }
    return parts
  }

  /// A view of it at another size.
  func resampled(_ view: View, to size: PixelSize) -> LumaPicture {
    let result = LumaPicture(size: size)
    if !withExtendedLifetime(self, { resample(plane, view, result.plane, 1, usesVectors) }) {
      result.samples.update(repeating: 0, count: size.width * size.height)
    }
    return result
  }

  func resized(to size: PixelSize) -> LumaPicture { size == self.size ? self : resampled(View(bounds), to: size) }

  /// How often each brightness occurs, among at most some thousand samples.
  var histogram: [Int] {
    var counts = [Int](repeating: 0, count: 256)
    for y in Swift.stride(from: 0, to: size.height, by: size.height / 48 + 1) {
      for x in Swift.stride(from: 0, to: size.width, by: size.width / 160 + 1) { counts[Int(self[x, y])] += 1 }
    }
    return counts
  }

  /// How much samples differ from those `reach` pixels on, where their distance from the background is 1. Strokes of that
  /// width have about 1, and a face a quarter.
  func sharpness(over reach: Int, on background: Int) -> Double {
    var (steps, distances) = (0, 1)
    for y in Swift.stride(from: 0, to: size.height, by: size.height / 48 + 1) {
      for x in Swift.stride(from: 0, to: size.width - reach, by: size.width / 160 + 1) {
        steps += abs(Int(self[x, y]) - Int(self[x + reach, y]))
        distances += abs(Int(self[x, y]) - background)
      }
    }
    return Double(steps) / Double(distances)
  }

  /// The most common brightness, and the share of the picture that is within `tolerance` of it.
  func background(tolerance: Int) -> (level: Int, share: Double) {
    let counts = histogram
    let level = counts.indices.max { counts[$0] < counts[$1] } ?? 0
    let near = counts[max(0, level - tolerance)...min(255, level + tolerance)].reduce(0, +)
    return (level, Double(near) / Double(counts.reduce(0, +)))
  }
}

extension PixelRect {
  init(left: Int, top: Int, right: Int, bottom: Int) {
    self.init(x: left, y: top, size: PixelSize(width: right - left, height: bottom - top))
  }

  var corner: Spot { Spot(x: Int32(x), y: Int32(y)) }
  var forKernels: Area { Area(x: Int32(x), y: Int32(y), width: Int32(size.width), height: Int32(size.height)) }

  func placed(at corner: Spot) -> PixelRect { PixelRect(x: Int(corner.x), y: Int(corner.y), size: size) }

  /// The smallest that holds both.
  func union(_ other: PixelRect) -> PixelRect {
    PixelRect(left: min(x, other.x), top: min(y, other.y), right: max(maxX, other.maxX), bottom: max(maxY, other.maxY))
  }

  /// Whether the two are one place, but for rounding.
  func isAt(_ other: PixelRect) -> Bool {
    max(abs(x - other.x), abs(y - other.y), abs(maxX - other.maxX), abs(maxY - other.maxY)) <= 2
  }
}

extension View {
  /// About its middle.
  func scaled(by factor: Double) -> View {
    View(
      x: x - width * (factor - 1) / 2, y: y - height * (factor - 1) / 2, width: width * factor, height: height * factor)
  }

  init(_ area: PixelRect) {
    self.init(x: Double(area.x), y: Double(area.y), width: Double(area.size.width), height: Double(area.size.height))
  }
}
