import Support

extension Bitmap {
  /// A small version, each pixel the mean of a few samples of the area that it stands for.
  func shrunk(to target: PixelSize) -> Bitmap {
    let small = Bitmap(size: target)
    for y in 0..<target.height {
      for x in 0..<target.width {
        var sum = SIMD4<UInt16>.zero
        for sample in 0..<16 {
          let sourceY = (y * 4 + sample / 4) * size.height / (target.height * 4)
          sum &+= Self.channels(row(sourceY)[(x * 4 + sample % 4) * size.width / (target.width * 4)])
        }
        small.row(y)[x] = Self.pixel(sum &>> 4) | 0xFF00_0000
      }
    }
    return small
  }

  /// Three box passes each way, which is close to a Gaussian. `radius` is at most 127.
  func blur(radius: Int) {
    var line = [SIMD4<UInt16>](repeating: .zero, count: max(size.width, size.height))
    func pass(_ start: UnsafeMutablePointer<UInt32>, count: Int, step: Int) {
      for place in 0..<count { line[place] = Self.channels(start[place * step]) }
      let share = 1 / Float(2 * radius + 1)
      var sum = (-radius...radius).reduce(SIMD4<UInt16>.zero) { $0 &+ line[min(count - 1, max(0, $1))] }
      for place in 0..<count {
        let mean = SIMD4<Float>(sum) * share + 0.5
        start[place * step] = Self.pixel(SIMD4(UInt16(mean.x), UInt16(mean.y), UInt16(mean.z), UInt16(mean.w)))
        sum = sum &+ line[min(count - 1, place + radius + 1)] &- line[max(0, place - radius)]
      }
    }
    for _ in 0..<3 {
      for y in 0..<size.height { pass(row(y), count: size.width, step: 1) }
      for x in 0..<size.width { pass(row(0) + x, count: size.height, step: stride / 4) }
    }
  }

  private static func channels(_ pixel: UInt32) -> SIMD4<UInt16> {
    SIMD4(truncatingIfNeeded: unsafeBitCast(pixel, to: SIMD4<UInt8>.self))
  }

  private static func pixel(_ channels: SIMD4<UInt16>) -> UInt32 {
    unsafeBitCast(SIMD4<UInt8>(truncatingIfNeeded: channels), to: UInt32.self)
  }
}
