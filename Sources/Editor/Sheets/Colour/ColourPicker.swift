import Support
import TimelineModel

/// A colour as hue, saturation and value, each in 0...1. The hue survives a trip through grey or black.
package struct ColourPicker: Equatable, Sendable {
  package var hue: Double = 0
  package var saturation: Double = 0
  package var value: Double = 0
  package var opacity: Double = 1

  init(_ colour: Colour) { set(colour) }

  package var colour: Colour { Colour(hue: hue, saturation: saturation, value: value).opacity(opacity) }

  mutating func set(_ colour: Colour) {
    let red = colour.red
    let green = colour.green
    let blue = colour.blue
    value = max(red, green, blue)
    opacity = colour.alpha
    let range = value - min(red, green, blue)
    if value > 0 { saturation = range / value }
    guard range > 0 else { return }
    let sector =
      value == red ? (green - blue) / range : value == green ? 2 + (blue - red) / range : 4 + (red - green) / range
    hue = (sector + 6).truncatingRemainder(dividingBy: 6) / 6
  }
}

extension Colour {
  package init(hue: Double, saturation: Double, value: Double) {
    func channel(_ offset: Double) -> Double {
      let sector = (offset + hue * 6).truncatingRemainder(dividingBy: 6)
      return value * (1 - saturation * min(sector, 4 - sector).clamped(to: 0...1))
    }
    self.init(red: channel(5), green: channel(3), blue: channel(1))
  }
}
