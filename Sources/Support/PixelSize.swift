/// A width and a height in whole pixels, each at least 1.
package struct PixelSize: Hashable, Sendable {
  package let width: Int
  package let height: Int

  package init(width: Int, height: Int) {
    self.width = max(1, width)
    self.height = max(1, height)
  }

  package var aspect: Double { Double(width) / Double(height) }
  /// `640x360`.
  package var text: String { "\(width)x\(height)" }
  package var transposed: PixelSize { PixelSize(width: height, height: width) }

  package func scaled(by factor: Double) -> PixelSize {
    PixelSize(width: Int((Double(width) * factor).rounded()), height: Int((Double(height) * factor).rounded()))
  }

  /// The largest size of shape `aspect` that fits inside this one.
  package func fitting(aspect: Double) -> PixelSize {
    guard aspect > 0 else { return self }
    return aspect >= self.aspect
      ? PixelSize(width: width, height: Int((Double(width) / aspect).rounded()))
      : PixelSize(width: Int((Double(height) * aspect).rounded()), height: height)
  }
}
