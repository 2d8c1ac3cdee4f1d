import Support
import TimelineModel

/// A part of the picture that an opaque cover hides.
package struct RedactionBox: Hashable, Sendable {
  /// In a picture as it is shown: upright, with square pixels.
  package var area: PixelRect
  /// The size of the picture that `area` was measured on.
  package var picture: PixelSize

  package init(_ area: PixelRect, in picture: PixelSize) {
    self.area = area
    self.picture = picture
  }

  /// The same share of an upright picture of another size, rounded outwards and held inside it.
  package func area(in size: PixelSize) -> PixelRect {
    func scaled(_ start: Int, _ length: Int, from old: Int, to new: Int) -> Range<Int> {
      let low = (start * new / old).clamped(to: 0...new - 1)
      return low..<(((start + length) * new + old - 1) / old).clamped(to: low + 1...new)
    }
    let across = scaled(area.x, area.size.width, from: picture.width, to: size.width)
    let down = scaled(area.y, area.size.height, from: picture.height, to: size.height)
    return PixelRect(x: across.lowerBound, y: down.lowerBound, size: PixelSize(width: across.count, height: down.count))
  }
}

/// A change to picture or sound that lasts for a span. Two are equal if they do the same, whatever their ids.
package struct SpanEffect: Hashable, Identifiable, Sendable {
  package enum Kind: Hashable, Sendable {
    case hide(RedactionBox)
    /// Hides what this first box of the user's shows, wherever that shows. The sources have its trails.
    case follow(Pin)
    case mark(Mark)
    /// Fills the picture with this area.
    case zoom(RedactionBox)
    /// How many times as fast.
    case speed(Double)
    case silence
    /// Louder by so many dB. Where gains overlap, they add up.
    case gain(Double)
  }

  package static let speedRange: ClosedRange<Double> = 0.25...16
  /// In dB.
  package static let gainRange: ClosedRange<Double> = -60...40

  /// Until it is put into an edit.
  static let noID: Int = 0

  /// It stays the same while the effect is moved, changed, undone and redone.
  package internal(set) var id: Int = noID
  package var kind: Kind
  package var span: Range<Time>

  package init(_ kind: Kind, during span: Range<Time>) {
    self.kind = kind
    self.span = span
  }

  /// The same effect for another span.
  package func lasting(_ newSpan: Range<Time>) -> SpanEffect {
    var effect = self
    effect.span = newSpan
    return effect
  }

  package static func == (left: SpanEffect, right: SpanEffect) -> Bool {
    left.kind == right.kind && left.span == right.span
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(kind)
    hasher.combine(span)
  }
}

/// The effects of an `Edit` as they lie on its joined clock.
package struct EditEffects: Hashable, Sendable {
  package static let mostSpans: Int = 1000
  /// In LUFS.
  package static let loudnessRange: ClosedRange<Double> = -70...(-5)
  package static let usualLoudness: Double = -16

  /// Where two speeds overlap, the later one in this list holds.
  package var spans: [SpanEffect] = []
  package var fadeIn: Time = .zero
  package var fadeOut: Time = .zero
  package var loudness: Double?
  package var music: Music?

  package init() {}

  package var isEmpty: Bool { self == EditEffects() }
}
