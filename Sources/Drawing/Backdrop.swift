import Editor
import GestureModel
import Support

/// A picture made ready to lie behind the rewind's text: tiny, blurred and dark. It is enlarged as it is drawn, which
/// looks the same as a wide blur and costs so little that it can follow every frame.
struct Backdrop {
  /// A colour as light, which is roughly the square of its codes. Mixing the codes leaves dark seams between colours.
  private struct Light {
    var red: Float = 0
    var green: Float = 0
    var blue: Float = 0

    /// In 0...1.
    var luminance: Float { 0.2126 * red + 0.7152 * green + 0.0722 * blue }

    /// Darkening dulls colours, so they are deepened first. Greys turn a little cool, like the panel.
    var vivid: Light {
      let grey = luminance
      func deepened(_ part: Float) -> Float { max(0, grey + (part - grey) * 1.35) }
      return Light(red: deepened(red) * 0.9, green: deepened(green), blue: deepened(blue) * 1.3)
    }

    mutating func add(_ other: Light, times weight: Float) {
      red += other.red * weight
      green += other.green * weight
      blue += other.blue * weight
    }
  }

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
    field = Array(repeating: Light(), count: size.width * size.height)
    let columns = (0..<size.width * 3).map { left + (2 * $0 + 1) * part.width / (size.width * 6) }
    for y in 0..<size.height * 3 {
      let row = picture.row(top + (2 * y + 1) * part.height / (size.height * 6))
      for (x, column) in columns.enumerated() {
        let red = Float(row[column] >> 16 & 255)
        let green = Float(row[column] >> 8 & 255)
        let blue = Float(row[column] & 255)
        let light = Light(red: red * red, green: green * green, blue: blue * blue)
        field[y / 3 * size.width + x / 3].add(light, times: 1 / (9 * 255 * 255))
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
    var sum = Light()
    for light in line[...(2 * radius)] { sum.add(light, times: weight) }
    for index in 0..<count {
      field[start + index * step] = sum
      sum.add(line[index + 2 * radius + 1], times: weight)
      sum.add(line[index], times: -weight)
    }
  }

  /// By one factor for the whole picture, so that it keeps its shapes and colours.
  private func darkened() -> Bitmap {
    let colours = field.map(\.vivid)
    let levels = colours.map(\.luminance)
    let mean = levels.reduce(0, +) / Float(levels.count)
    let gain = min(
      Self.mostGain, Self.lightestSpot / max(0.001, levels.max() ?? 1), Self.lightestMean / max(0.001, mean))
    func code(_ light: Float) -> UInt32 { UInt32(min(1, light * gain).squareRoot() * 255 + 0.5) }
    let bitmap = Bitmap(size: size)
    for (index, light) in colours.enumerated() {
      bitmap.row(index / size.width)[index % size.width] =
        0xFF00_0000 | code(light.red) << 16 | code(light.green) << 8 | code(light.blue)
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
