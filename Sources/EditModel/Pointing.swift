import Support
import TimelineModel

/// The part of a picture that fills it during a zoom. It has the picture's shape, and is measured in shares of its sides.
package struct Viewport: Hashable, Sendable {
  package static let whole: Viewport = Viewport(x: 0, y: 0, side: 1)
  private static let leastSide: Double = 1.0 / 32

  package let x: Double
  package let y: Double
  package let side: Double

  /// The one that fills `kept` with as little more than `area` as its shape allows, and with nothing from outside it.
  package init(showing area: RedactionBox, within kept: RedactionBox?) {
    let (wanted, room) = (area.shares, kept?.shares ?? (x: 0, y: 0, width: 1, height: 1))
    let side = max(wanted.width / room.width, wanted.height / room.height).clamped(to: Self.leastSide...1)
    func origin(centre: Double, _ start: Double, _ length: Double) -> Double {
      (centre - length * side / 2).clamped(to: start...start + length * (1 - side)) - start * side
    }
    self.init(
      x: origin(centre: wanted.x + wanted.width / 2, room.x, room.width),
      y: origin(centre: wanted.y + wanted.height / 2, room.y, room.height), side: side)
  }

  private init(x: Double, y: Double, side: Double) {
    self.x = x
    self.y = y
    self.side = side
  }

  func moved(towards other: Viewport, by share: Double) -> Viewport {
    Viewport(x: x + (other.x - x) * share, y: y + (other.y - y) * share, side: side + (other.side - side) * share)
  }
}

/// A mark as one frame has it.
package struct ShownMark: Hashable, Sendable {
  /// Nil for a label that is not in the edit yet.
  package let id: SpanEffect.ID?
  package let mark: Mark
  package var opacity: Double
  /// Of a label that is being typed: the characters that are selected, or where the caret is.
  package var selection: Range<Int>?

  package init(id: SpanEffect.ID?, mark: Mark, opacity: Double = 1, selection: Range<Int>? = nil) {
    self.id = id
    self.mark = mark
    self.opacity = opacity
    self.selection = selection
  }
}

extension PlacedEffects {
  /// A mark or a zoom on one source. Its look changes with time, also while a frame is held.
  package struct Pointing: Equatable, Sendable {
    private static let fade: Time = Time(seconds: 0.2)
    private static let ease: Time = Time(seconds: 0.6)

    package let source: SourceID
    package let frames: Range<Int>
    /// Its span is on the source's clock, and reaches outside that if it goes on in the next.
    package let effect: SpanEffect
    let index: FrameIndex

    /// While it comes, and while it goes.
    package var transitions: [Range<Time>] {
      let span = effect.span
      return [span.lowerBound..<span.lowerBound + transition, span.upperBound - transition..<span.upperBound]
    }

    private var transition: Time { min(effect.kind.mark == nil ? Self.ease : Self.fade, effect.span.length * (1 / 3)) }

    /// From 0 to 1. Nil outside its span.
    func strength(onFrame frame: Int, at given: Time?) -> Double? {
      let (time, span) = (given ?? index.start(of: frame), effect.span)
      guard frames.contains(frame), span.contains(time + .tolerance) else { return nil }
      let (since, until) = (time - span.lowerBound, span.upperBound - time)
      guard effect.kind.mark == nil else {
        // It shows on its first frame already, so that even the shortest does.
        return (min(since + transition * 0.25, until) / transition).clamped(to: 0...1)
      }
      let share = (min(since, until) / transition).clamped(to: 0...1)
      return share * share * share * (share * (6 * share - 15) + 10)
    }
  }
}

extension FrameIndex {
  /// A frame that lasts longer is held, as on a recording that stores only changes.
  private static let longestMoment: Time = Time(seconds: 0.1)

  /// The time whose marks and zoom are shown at `time`: its frame's start, unless that frame is held.
  package func moment(at time: Time) -> Time {
    let frame = frame(at: time)
    return start(of: frame + 1) - start(of: frame) > Self.longestMoment ? max(time, start(of: frame)) : start(of: frame)
  }

  /// Where a mark or a zoom can begin or end: at the nearest frame, or anywhere in one that is held.
  package func nearestMoment(to time: Time) -> Time {
    let boundary = nearestBoundary(to: time)
    return abs((boundary - time) / Self.longestMoment) <= 0.5 ? boundary : time.clamped(to: .zero...duration)
  }
}

extension RedactionBox {
  /// The area in shares of the picture's sides.
  package var shares: (x: Double, y: Double, width: Double, height: Double) {
    let (width, height) = (Double(picture.width), Double(picture.height))
    return (
      Double(area.x) / width, Double(area.y) / height, Double(area.size.width) / width,
      Double(area.size.height) / height
    )
  }
}
