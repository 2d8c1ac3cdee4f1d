import Editor
import GestureModel
import Support

/// A picture made ready to lie behind the rewind's text: tiny, blurred and dark. It is enlarged as it is drawn, which
/// looks the same as a wide blur and costs so little that it can follow every frame.
struct Backdrop {
  /// Red, green and blue as light, which is roughly the square of its codes. Mixing codes leaves dark seams.
  private typealias Light = SIMD3<Float>

  private static let longestSide: Int = 48
  private static let blurRadius: Int = 2
  /// On a spot this light the accent, which is the darkest colour of any text, still has a contrast of 4.5:1.
  private static let lightestSpot: Float = 0.095
  /// Keeps a white page from becoming a dull grey.
  private static let lightestMean: Float = 0.055
  /// Even a dark picture steps back a little behind its card.
  private static let mostGain: Float = 0.6

  private let size: PixelSize
  private var field: [Light] = []

  /// `aspect` is the stage's. The picture covers all of it, and so loses two of its sides.
  static func bitmap(of picture: Bitmap, aspect: Double) -> Bitmap {
    var backdrop = Backdrop(sampling: picture, aspect: aspect)
    backdrop.blur()
    return backdrop.darkened()
  }

  /// Each pixel is the mean of nine samples of the area that it stands for.
  private init(sampling picture: Bitmap, aspect: Double) {
    size = PixelSize(width: Self.longestSide, height: Self.longestSide).fitting(aspect: aspect)
    let part = picture.size.fitting(aspect: aspect)
    let left = (picture.size.width - part.width) / 2
    let top = (picture.size.height - part.height) / 2
    field = Array(repeating: .zero, count: size.width * size.height)
    let columns = (0..<size.width * 3).map { left + (2 * $0 + 1) * part.width / (size.width * 6) }
    for y in 0..<size.height * 3 {
      let row = picture.row(top + (2 * y + 1) * part.height / (size.height * 6))
      for (x, column) in columns.enumerated() {
        let codes = Light(Float(row[column] >> 16 & 255), Float(row[column] >> 8 & 255), Float(row[column] & 255))
        field[y / 3 * size.width + x / 3] += codes * codes / (9 * 255 * 255)
      }
    }
  }

  /// Three box passes each way, which is close to a Gaussian.
  private mutating func blur() {
    for _ in 0..<3 {
      for y in 0..<size.height { average(start: y * size.width, count: size.width, step: 1) }
      for x in 0..<size.width { average(start: x, count: size.height, step: size.width) }
    }
  }

  /// One box pass along a row or a column.
  private mutating func average(start: Int, count: Int, step: Int) {
    let radius = Self.blurRadius
    let weight = 1 / Float(2 * radius + 1)
    let line = (-radius...count + radius).map { field[start + min(count - 1, max(0, $0)) * step] }
    var sum = line[...(2 * radius)].reduce(Light.zero, +)
    for index in 0..<count {
      field[start + index * step] = sum * weight
      sum += line[index + 2 * radius + 1] - line[index]
    }
  }

  /// By one factor for the whole picture, so that it keeps its shapes and colours.
  private func darkened() -> Bitmap {
    func luminance(_ light: Light) -> Float { (light * Light(0.2126, 0.7152, 0.0722)).sum() }
    // Darkening dulls colours, so they are deepened first. Greys turn a little cool, like the panel.
    let colours = field.map { light -> Light in
      let grey = Light(repeating: luminance(light))
      return pointwiseMax(.zero, grey + (light - grey) * 1.35) * Light(0.9, 1, 1.3)
    }
    let levels = colours.map(luminance)
    let mean = levels.reduce(0, +) / Float(levels.count)
    let gain = min(
      Self.mostGain, Self.lightestSpot / max(0.001, levels.max() ?? 1), Self.lightestMean / max(0.001, mean))
    func code(_ light: Float) -> UInt32 { UInt32(min(1, light * gain).squareRoot() * 255 + 0.5) }
    let bitmap = Bitmap(size: size)
    for (index, light) in colours.enumerated() {
      bitmap.row(index / size.width)[index % size.width] =
        0xFF00_0000 | code(light.x) << 16 | code(light.y) << 8 | code(light.z)
    }
    return bitmap
  }
}

extension Bitmap {
  /// With each pixel moved a share of the way to `colour`, alpha included.
  func blended(towards colour: Colour, share: Double, theme: Theme) -> Bitmap {
    guard share > 0 else { return self }
    let result = Bitmap(size: size)
    let canvas = Canvas(PixelBuffer(result), theme: theme, fonts: nil)
    canvas.clear(Rect(size), to: colour.opacity(share))
    canvas.faded(1 - share) { canvas.draw(self, in: Rect(size), adding: true) }
    return result
  }
}
