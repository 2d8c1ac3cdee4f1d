import Support

extension Bitmap {
  /// A small version, each pixel the mean of a few samples of the area that it stands for.
  func shrunk(to target: PixelSize) -> Bitmap {
    let small = Bitmap(size: target)
    for y in 0..<target.height {
      for x in 0..<target.width {
        var sum = SIMD4<Float>.zero
        for sample in 0..<9 {
          let sourceY = (y * 3 + sample / 3) * size.height / (target.height * 3)
          sum += Self.light(row(sourceY)[(x * 3 + sample % 3) * size.width / (target.width * 3)])
        }
        small.row(y)[x] = Self.pixel(sum / 9) | 0xFF00_0000
      }
    }
    return small
  }

  /// Three box passes each way, which is close to a Gaussian.
  func blur(radius: Int) {
    let width = size.width
    let height = size.height
    var field = (0..<width * height).map { Self.light(row($0 / width)[$0 % width]) }
    var line = [SIMD4<Float>](repeating: .zero, count: max(width, height))
    func pass(start: Int, count: Int, step: Int) {
      for index in 0..<count { line[index] = field[start + index * step] / Float(2 * radius + 1) }
      var sum = (-radius...radius).reduce(SIMD4<Float>.zero) { $0 + line[min(count - 1, max(0, $1))] }
      for index in 0..<count {
        field[start + index * step] = sum
        sum += line[min(count - 1, index + radius + 1)] - line[max(0, index - radius)]
      }
    }
    for _ in 0..<3 {
      for y in 0..<height { pass(start: y * width, count: width, step: 1) }
      for x in 0..<width { pass(start: x, count: height, step: width) }
    }
    for (index, light) in field.enumerated() { row(index / width)[index % width] = Self.pixel(light) }
  }

  /// Colours are mixed as light, roughly the square of their code. Mixing the codes leaves dark seams between them.
  private static func light(_ pixel: UInt32) -> SIMD4<Float> {
    let code = SIMD4(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255), Float(pixel >> 24))
    return code * SIMD4(code.x, code.y, code.z, 1)
  }

  private static func pixel(_ light: SIMD4<Float>) -> UInt32 {
    func code(_ light: Float) -> UInt32 { UInt32(max(0, light).squareRoot() + 0.4) }
    return code(light.x) | code(light.y) << 8 | code(light.z) << 16 | UInt32(max(0, light.w) + 0.4) << 24
  }
}
