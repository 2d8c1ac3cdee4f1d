import Support
import TimelineModel

/// An sRGB colour with straight alpha, each part in 0...1.
package struct Colour: Hashable, Sendable {
  package static let black: Colour = Colour(hex: 0)
  package static let white: Colour = Colour(hex: 0xFF_FFFF)

  package var red: Double
  package var green: Double
  package var blue: Double
  package var alpha: Double = 1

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

  private var bytes: [Int] { [red, green, blue, alpha].map { Int(($0.clamped(to: 0...1) * 255).rounded()) } }
}

/// The window's colours and sizes. Sizes are points; `px` turns them into whole pixels.
package struct Theme: Equatable, Sendable {
  package var scale: Double = 1

  package let panel: Colour = Colour(hex: 0x14_1518)
  package let raised: Colour = Colour(hex: 0x24_262B)
  package let text: Colour = Colour(hex: 0xF2_F3F5)
  package let mutedText: Colour = Colour(hex: 0x9B_A0AA)
  package let accent: Colour = Colour(hex: 0xFF_C53D)
  package let warning: Colour = Colour(hex: 0xFF_7A6B)
  package let recording: Colour = Colour(hex: 0xFF_3B30)
  package let mask: Colour = Colour.black.opacity(0.7)
  package let scrim: Colour = Colour.black.opacity(0.62)
  package let track: Colour = Colour.white.opacity(0.3)
  package let hover: Colour = Colour.white.opacity(0.14)
  package let rewindShade: Colour = Colour.black.opacity(0.48)

  package let fontFamily: String = "Inter,Sans"
  package let smallFont: Double = 12
  package let bodyFont: Double = 13
  package let titleFont: Double = 15
  package let largeFont: Double = 26

  package var stripHeight: Double = 64
  package var handleWidth: Double = 12
  /// PNG files to draw in place of the handles.
  package var handlePictures: [SelectionEdge: FilePath] = [:]
  package let railHeight: Double = 3
  package let margin: Double = 28
  package let labelRowHeight: Double = 42
  package let panelFoot: Double = 44
  package let waveformHeight: Double = 24
  package let sidebarWidth: Double = 372
  package let controlRowHeight: Double = 56
  package let buttonSize: Double = 30
  package let cornerRadius: Double = 6
  package let sheetRadius: Double = 12

  package let fadeTime: Duration = .milliseconds(200)
  package let controlsLinger: Duration = .seconds(2)
  package let tipDelay: Duration = .milliseconds(450)

  package init() {}

  package var panelHeight: Double { labelRowHeight + stripHeight + panelFoot }

  package func px(_ points: Double) -> Double { (points * scale).rounded() }
}
