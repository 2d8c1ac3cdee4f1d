import EditModel
import GestureModel
import Support
import TimelineModel

/// Where a clip's effects are in the window: bars under the strip, grips on it, and boxes on the picture.
package struct EffectLayout {
  /// What a press can take hold of.
  package enum Part: Equatable, Sendable {
    /// One end of a bar, or with nil all of it.
    case bar(SpanEffect.ID, SelectionEdge?)
    case fadeGrip(SelectionEdge)
    /// At the start or the end of the overlap of one of `Clip.joins`.
    case crossfadeGrip(Int, SelectionEdge)
    case music(MusicLane.Part)
    case audioDelay(SourceID, isCross: Bool)

    var effect: EffectID {
      switch self {
      case .bar(let id, _): .span(id)
      case .fadeGrip(let edge): .fade(edge)
      case .crossfadeGrip(let join, _): .crossfade(join)
      case .music: .music
      case .audioDelay(let source, _): .audioDelay(source)
      }
    }
  }

  /// In points.
  static let rowHeight: Double = 18
  static let gripRadius: Double = 4.5
  private static let mostRows: Int = 6

  let clip: Clip
  let layout: TrimLayout

  private var theme: Theme { layout.theme }

  /// The row of each span effect, so that bars lie apart. A drag changes no row before it ends.
  static func rows(of effects: EditEffects) -> [Int] {
    var rows = Array(repeating: 0, count: effects.spans.count)
    var ends: [Time] = []
    for (number, effect) in effects.spans.enumerated().sorted(by: {
      $0.element.span.lowerBound < $1.element.span.lowerBound
    }) {
      let row = ends.firstIndex { $0 <= effect.span.lowerBound } ?? min(ends.count, mostRows - 1)
      if row == ends.count { ends.append(.zero) }
      ends[row] = max(ends[row], effect.span.upperBound)
      rows[number] = row
    }
    return rows
  }

  func x(_ time: Time) -> Double { layout.x(of: time, in: clip.timeline.viewport) }

  /// The bars in view.
  package var bars: [(effect: SpanEffect, rect: Rect)] {
    let lane = layout.effectLane
    let pitch = layout.effectRowHeight
    let lastRow = max(0, Int(lane.height / pitch) - 1)
    return zip(clip.effects.spans, Self.rows(of: clip.committedEffects)).compactMap { effect, row in
      let left = x(effect.span.lowerBound)
      let right = max(x(effect.span.upperBound), left + theme.px(4))
      guard right > lane.x, left < lane.maxX else { return nil }
      let y = lane.y + Double(min(row, lastRow)) * pitch
      return (effect, Rect(x: left, y: y, width: right - left, height: pitch - theme.px(2)))
    }
  }

  /// The centre of a fade's grip. Nil out of view, and where a range is too narrow for it beside its handles.
  package func grip(_ edge: SelectionEdge) -> Point? {
    let range = clip.fadingRange(at: edge)
    let inset = theme.px(13)
    let left = x(range.start) + inset
    let right = x(range.end) - inset
    guard right - left >= (clip.effects[fadeAt: edge] > .zero ? 0 : theme.px(30)) else { return nil }
    let centre = Point(x: x(clip.fadeTime(at: edge)).clamped(to: left...right), y: layout.strip.y + theme.px(10))
    return layout.strip.contains(centre) ? centre : nil
  }

  func part(at point: Point) -> Part? {
    guard layout.panel.contains(point) else { return nil }
    let reach = theme.px(Self.gripRadius + 3)
    if let edge = [SelectionEdge.start, .end].first(where: { grip($0)?.distance(to: point) ?? .infinity <= reach }) {
      return .fadeGrip(edge)
    }
    // The first bar lies just under the grips of the crossfades, and keeps what is its own.
    if !bars.contains(where: { $0.rect.contains(point) }),
      let part = crossfadePart(at: point) ?? delayPart(at: point) ?? musicLane?.part(at: point).map(Part.music)
    {
      return part
    }
    let margin = theme.px(4)
    let hits = bars.filter { $0.rect.inset(dx: -margin, dy: -theme.px(1)).contains(point) }
    guard
      let bar = hits.first(where: { .span($0.effect.id) == clip.selectedEffect }) ?? hits.last(where: {
        $0.rect.contains(point)
      }) ?? hits.last
    else { return nil }
    let end = min(theme.px(8), bar.rect.width / 3)
    return .bar(bar.effect.id, point.x < bar.rect.x + end ? .start : point.x > bar.rect.maxX - end ? .end : nil)
  }
}
