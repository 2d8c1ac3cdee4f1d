/// An sRGB colour with straight alpha, each part in 0...1.
package struct Colour: Hashable, Sendable {
  package static let black: Colour = Colour(hex: 0)
  package static let white: Colour = Colour(hex: 0xFF_FFFF)

  package var red: Double
  package var green: Double
  package var blue: Double
  package var alpha: Double

  package init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
    self.red = red
    self.green = green
    self.blue = blue
    self.alpha = alpha
  }

  package func opacity(_ factor: Double) -> Colour { Colour(red: red, green: green, blue: blue, alpha: alpha * factor) }
}

extension Colour {
  package init(hex: UInt32) {
    self.init(red: Double(hex >> 16 & 255) / 255, green: Double(hex >> 8 & 255) / 255, blue: Double(hex & 255) / 255)
  }

  /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, with or without the `#`, or a common name.
  package init?(_ text: String) {
    let names = [
      "black": "000", "white": "fff", "grey": "808080", "gray": "808080", "red": "f00", "green": "008000",
      "blue": "00f", "yellow": "ff0", "cyan": "0ff", "magenta": "f0f", "orange": "ffa500", "transparent": "0000",
    ]
    var digits = (names[text.lowercased()] ?? String(text.dropFirst(text.first == "#" ? 1 : 0))).map(\.hexDigitValue)
    if digits.count == 3 || digits.count == 4 { digits = digits.flatMap { [$0, $0] } }
    if digits.count == 6 { digits += [15, 15] }
    let values = digits.compactMap(\.self)
    guard digits.count == 8, values.count == 8 else { return nil }
    let parts = (0..<4).map { Double(values[$0 * 2] * 16 + values[$0 * 2 + 1]) / 255 }
    self.init(red: parts[0], green: parts[1], blue: parts[2], alpha: parts[3])
  }

  /// `#RRGGBB`, with `AA` added unless it is opaque.
  package var hexText: String {
    "#"
      + bytes.prefix(bytes[3] == 255 ? 3 : 4).map { String(256 + $0, radix: 16, uppercase: true).dropFirst() }.joined()
  }

  /// 0xRRGGBB.
  package var hex: UInt32 { bytes.prefix(3).reduce(0) { $0 << 8 | UInt32($1) } }

  private var bytes: [Int] { [red, green, blue, alpha].map { Int((min(max($0, 0), 1) * 255).rounded()) } }
}
