import Support
import TimelineModel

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
  /// The dark line that parts a light shape from a light picture.
  package let keyline: Colour = Colour(hex: 0x14_1518).opacity(0.9)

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
  package let labelRowHeight: Double = 34
  package let panelFoot: Double = 44
  /// The least, which `panelFoot` has room for. The user can make it taller.
  package let waveformHeight: Double = 24
  /// The waveform has this much more until the bars of effects need it.
  package let effectReserve: Double = 16
  package let sidebarWidth: Double = 372
  package let controlRowHeight: Double = 42
  package let titleBarHeight: Double = 40
  package let buttonSize: Double = 30
  package let cornerRadius: Double = 6
  package let sheetRadius: Double = 12

  package let fadeTime: Duration = .milliseconds(200)
  /// For the picture to become the rewind's card, or the card the picture.
  package let morphTime: Duration = .milliseconds(280)
  package let controlsLinger: Duration = .seconds(2)
  package let skimDelay: Duration = .milliseconds(120)
  package let tipDelay: Duration = .milliseconds(450)

  package init() {}

  /// What the title bar and the panel take of a window of the usual size.
  package var barsHeight: Double {
    titleBarHeight + controlRowHeight + labelRowHeight + stripHeight + panelFoot + effectReserve
  }

  package func px(_ points: Double) -> Double { (points * scale).rounded() }
}
