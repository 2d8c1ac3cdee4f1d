import Support
import TimelineModel

/// A part of the picture that an opaque cover hides.
package struct HiddenBox: Hashable, Sendable {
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

/// A change to picture or sound that lasts for a span of the joined clock.
package struct SpanEffect: Hashable, Sendable {
  package enum Kind: Hashable, Sendable {
    case hide(HiddenBox)
    /// How many times as fast.
    case speed(Double)
    case silence
  }

  package static let speedRange: ClosedRange<Double> = 0.25...16

  package var kind: Kind
  package var span: Range<Time>

  package init(_ kind: Kind, during span: Range<Time>) {
    self.kind = kind
    self.span = span
  }
}

/// What an edit does to its ranges, besides choosing and ordering them.
package struct EditEffects: Hashable, Sendable {
  package static let mostSpans: Int = 1000
  /// In LUFS.
  package static let loudnessRange: ClosedRange<Double> = -70...(-5)
  package static let usualLoudness: Double = -16

  /// Where two speeds overlap, the later one in this list holds.
  package var spans: [SpanEffect] = []
  /// From and to black and silence, at the ends of the result and on its clock.
  package var fadeIn: Time = .zero
  package var fadeOut: Time = .zero
  /// The EBU R 128 loudness that the sound is brought to, in LUFS.
  package var loudness: Double?

  package init() {}

  package var isEmpty: Bool { self == EditEffects() }
}

/// A span effect as it is typed, before any file is open.
package struct EffectSketch: Hashable, Sendable {
  package enum Kind: Hashable, Sendable {
    /// Measured on the picture of the source in which the span begins.
    case hide(PixelRect)
    case speed(Double)
    case silence
  }

  package let kind: Kind
  package let span: SpanSketch

  package init(_ kind: Kind, during span: SpanSketch) {
    self.kind = kind
    self.span = span
  }

  /// `size` gives a source's picture as it is shown.
  package func effect(in join: Join, size: (SourceID) -> PixelSize) throws(SelectionError) -> SpanEffect {
    let selection = try join.selection(span)
    let placed: SpanEffect.Kind =
      switch kind {
      case .hide(let area): .hide(HiddenBox(area, in: size(join.part(ofFrame: selection.frames.lowerBound).source)))
      case .speed(let factor): .speed(factor)
      case .silence: .silence
      }
    return SpanEffect(placed, during: selection.span)
  }
}

/// Fades and a loudness as they are typed. They take the place of an edit's own.
package struct LevelSketch: Hashable, Sendable {
  /// Nil where nothing is typed. A loudness that is turned off is `.some(nil)`.
  package var fadeIn: Time?
  package var fadeOut: Time?
  package var loudness: Double??

  package init() {}

  package func apply(to effects: inout EditEffects) {
    effects.fadeIn = fadeIn ?? effects.fadeIn
    effects.fadeOut = fadeOut ?? effects.fadeOut
    effects.loudness = loudness ?? effects.loudness
  }
}
