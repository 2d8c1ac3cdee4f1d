import Support
import TimelineModel

extension EditEffects {
  package subscript(fadeAt edge: SelectionEdge) -> Time {
    get { edge == .start ? fadeIn : fadeOut }
    set { if edge == .start { fadeIn = newValue } else { fadeOut = newValue } }
  }

  /// Nil removes it.
  package subscript(id: SpanEffect.ID) -> SpanEffect? {
    get { spans.first { $0.id == id } }
    set { spans = spans.compactMap { $0.id == id ? newValue : $0 } }
  }

  /// The speed that holds at a time.
  package func speed(at time: Time) -> Double {
    spans.last { $0.kind.speed != nil && $0.span.contains(time) }?.kind.speed ?? 1
  }

  /// Other changes of speed give way. A speed of 1 only removes them from the span.
  package mutating func setSpeed(_ speed: Double, during span: Range<Time>) {
    spans = spans.flatMap { effect in
      guard effect.kind.speed != nil, effect.span.overlaps(span) else { return [effect] }
      let sides = [
        effect.span.lowerBound..<max(effect.span.lowerBound, span.lowerBound),
        min(effect.span.upperBound, span.upperBound)..<effect.span.upperBound,
      ]
      return sides.filter { $0.length > .tolerance }.map(effect.lasting)
    }
    if speed != 1 { spans.append(SpanEffect(.speed(speed), during: span)) }
  }

  /// Silences that it meets become part of it.
  package mutating func silence(_ span: Range<Time>) {
    let met = spans.filter { $0.kind == .silence && $0.span.overlaps(span) }
    let whole = met.reduce(span) { min($0.lowerBound, $1.span.lowerBound)..<max($0.upperBound, $1.span.upperBound) }
    spans.removeAll(where: met.contains)
    spans.append(SpanEffect(.silence, during: whole))
  }
}

extension SpanEffect.Kind {
  /// As options, saved edits and reports spell it.
  package var name: String {
    switch self {
    case .hide: "hide"
    case .follow: "follow"
    case .mark(let mark): mark.name
    case .zoom: "zoom"
    case .speed: "speed"
    case .silence: "silence"
    case .gain: "gain"
    }
  }

  /// Whether it is there to remove something.
  package var redacts: Bool {
    switch self {
    case .hide, .follow, .silence: true
    case .speed, .mark, .zoom, .gain: false
    }
  }

  package var speed: Double? {
    if case .speed(let speed) = self { speed } else { nil }
  }

  /// In dB.
  package var gain: Double? {
    if case .gain(let gain) = self { gain } else { nil }
  }

  /// The area of a box, as it was drawn, or of a zoom.
  package var box: RedactionBox? {
    switch self {
    case .hide(let box), .zoom(let box): box
    case .follow(let pin): pin.box
    case .mark, .speed, .silence, .gain: nil
    }
  }

  package var pin: Pin? {
    if case .follow(let pin) = self { pin } else { nil }
  }

  package var mark: Mark? {
    if case .mark(let mark) = self { mark } else { nil }
  }

  /// Whether it is there to show something: a mark or a zoom.
  package var points: Bool { picture != nil && !redacts }

  /// The size of the picture that it was measured on. Nil unless it has a place there.
  package var picture: PixelSize? { box?.picture ?? mark?.picture }

  /// Where it is on the picture, as options spell that.
  package var placeText: String? { box?.area.description ?? mark?.placeText }
}
