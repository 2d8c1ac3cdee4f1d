import GestureModel
import Support

/// A part that `Drawing` knows how to draw. Sheets describe themselves in these, so a new one needs no drawing code.
///
/// Rectangles, points, radii and widths are window pixels.
package enum Widget: Equatable, Sendable {
  case label(Label)
  /// A label on a dark plate that fits it.
  case badge(Label)
  /// A label on a small plate of this colour, for the strip.
  case tag(Label, Colour)
  /// Centred under each other, and clipped to the rectangle.
  case paragraphs([Paragraph], in: Rect)
  /// At size 1 an icon is about 18 points across.
  case icon(Icon, at: Point, Colour, size: Double = 1)
  case button(String, Rect, isPrimary: Bool, isLit: Bool)
  case field(FieldScene, Rect)
  case box(Rect, Colour, radius: Double = 0)
  /// Many small boxes, as in a waveform.
  case bars([Rect], Colour)
  /// A border just inside the rectangle.
  case outline(Rect, Colour, width: Double, radius: Double = 0)
  case disc(Point, Colour, radius: Double)
  case polygon([Point], Colour)
  case line([Point], Colour, width: Double)
  case gradient(Rect, [Colour], radius: Double, isVertical: Bool = false)
  /// The pattern that shows transparency.
  case chequerboard(Rect, radius: Double)
  /// A file's picture, with an icon until there is one. The sheet asks for it in its `SheetDemand`.
  case poster(FilePath?, Rect, standIn: Icon)
  /// A frame of the open clip. The sheet asks for it in its `frames`.
  case thumbnail(frame: Int, Rect)
  /// The picture of the stage, once more.
  case picture(Rect)
  /// The second picture of a comparison.
  case compared(Rect, brightness: Double, showsPixels: Bool)
  /// As a box, but in place of what is there, even with a colour that is not opaque.
  case cleared(Rect, Colour)
  case watermark(Rect)
  /// Over a picture. They move up as far as it takes to end above `lowest`.
  case subtitles(Rect, lowest: Double)
  case clipped(Rect, [Widget])
  case rounded(Rect, radius: Double, [Widget])
  case faded(Double, [Widget])
}

package struct TextStyle: Hashable, Sendable {
  /// In points.
  package let size: Double
  package let isBold: Bool
  /// In pixels. Longer text is shortened in the middle or, with more `lines`, wrapped.
  package let maximumWidth: Double?
  package let lines: Int
  package let isCentred: Bool

  package init(size: Double, isBold: Bool = false, maximumWidth: Double? = nil, lines: Int = 1, isCentred: Bool = true)
  {
    self.size = size
    self.isBold = isBold
    self.maximumWidth = maximumWidth
    self.lines = lines
    self.isCentred = isCentred
  }
}

/// The raw value is the share of the text that lies left of its anchor.
package enum TextAlignment: Double, Sendable {
  case left = 0
  case centre = 0.5
  case right = 1
}

package struct Paragraph: Equatable, Sendable {
  package let text: String
  package let style: TextStyle
  package let colour: Colour

  package init(_ text: String, _ style: TextStyle, _ colour: Colour) {
    self.text = text
    self.style = style
    self.colour = colour
  }
}

/// Text with its middle at the anchor's height.
package struct Label: Equatable, Sendable {
  package let paragraph: Paragraph
  package let anchor: Point
  package let alignment: TextAlignment

  init(_ text: String, _ style: TextStyle, _ colour: Colour, x: Double, y: Double, _ alignment: TextAlignment = .left) {
    paragraph = Paragraph(text, style, colour)
    anchor = Point(x: x, y: y)
    self.alignment = alignment
  }
}

package struct FieldScene: Equatable, Sendable {
  package let field: TextField
  package var hasFocus: Bool = true
  package var isWrong: Bool = false
  /// Shown while it is empty.
  package var hint: String = ""
  /// Pixels at the right that stay free for a button.
  package var reserved: Double = 0
}

package enum Icon: Equatable, Sendable {
  case play
  case pause
  /// With this many waves; nil is muted.
  case speaker(waves: Int?)
  case expand
  case shrink
  case close
  case film
  case note
  case warning
  case tick
  case folder
  case list
  case droplet
  case question
  case chevron
  case scissors
  case grid
  case plus
  case pencil
  case duplicate
  case ban
  case panes
  case camera
  case screen
  case microphone(isOn: Bool)
}
