import EditModel
import GestureModel
import Support
import TimelineModel

/// Where the crossfades are, and how they are drawn: a cross on both ranges, and grips under the strip, where no
/// handle can hide them.
extension EffectLayout {
  package typealias CrossfadeGrip = (join: Int, edge: SelectionEdge, centre: Point)

  /// In points.
  private static let diamondRadius: Double = 5

  private var gripY: Double { layout.strip.maxY + layout.theme.px(7) }

  /// Those in view. A hard cut has one, and a crossfade one at each end. Where they would crowd, there are none.
  package var crossfadeGrips: [CrossfadeGrip] {
    let view = clip.timeline.viewport
    let most = Int(layout.strip.width / layout.theme.px(12))
    var grips: [CrossfadeGrip] = []
    for (number, join) in clip.joins.enumerated() {
      for edge in [SelectionEdge.start, .end] where edge == .end || join.length > .zero {
        let time = join.time(of: edge)
        if (view.start...view.end).contains(time) { grips.append((number, edge, Point(x: x(time), y: gripY))) }
      }
      if grips.count > most { return [] }
    }
    return grips
  }

  func crossfadePart(at point: Point) -> Part? {
    let reach = layout.theme.px(Self.diamondRadius + 3)
    guard point.y > layout.strip.maxY, abs(point.y - gripY) <= reach else { return nil }
    let near = crossfadeGrips.filter { abs($0.centre.x - point.x) <= reach }
    let nearest = near.min { abs($0.centre.x - point.x) < abs($1.centre.x - point.x) }
    let selected = near.first { .crossfade($0.join) == clip.selectedEffect && $0.centre == nearest?.centre }
    return (selected ?? nearest).map { .crossfadeGrip($0.join, $0.edge) }
  }

  /// The grips of hard cuts show only if `offers`.
  func crossfadeWidgets(lit: Part?, offers: Bool) -> [Widget] {
    guard offers || !clip.joinedComposition.crossfades.isEmpty else { return [] }
    let theme = layout.theme
    let inner = layout.strip.inset(dx: 0, dy: theme.px(theme.railHeight))
    let band = Rect(x: 0, y: gripY - theme.px(1), width: 0, height: theme.px(2))
    func colour(of join: Int) -> Colour {
      lit?.effect == .crossfade(join) || clip.selectedEffect == .crossfade(join) ? theme.accent : theme.text
    }
    var crosses: [Widget] = []
    var stems: [Widget] = []
    for (number, join) in clip.joins.enumerated() where join.length > .zero {
      for (span, rises) in [(join.outgoing, false), (join.incoming, true)] {
        let (left, right) = (x(span.lowerBound), x(span.upperBound))
        guard right > inner.x, left < inner.maxX, right > left else { continue }
        let (low, high) = rises ? (left, right) : (right, left)
        let own = [Point(x: low, y: inner.maxY), Point(x: high, y: inner.y)]
        let other = [Point(x: low, y: inner.y), Point(x: high, y: inner.maxY)]
        crosses += [
          .box(inner.spanning(left, right), theme.scrim.opacity(0.8)),
          .line(other, colour(of: number).opacity(0.45), width: theme.scale),
          .line(own, colour(of: number), width: theme.px(1.5)),
        ]
        stems.append(.box(band.spanning(max(left, inner.x), min(right, inner.maxX)), colour(of: number)))
      }
    }
    let grips = crossfadeGrips.filter { offers || clip.joins[$0.join].length > .zero }.flatMap { grip in
      [(Self.diamondRadius + 2, theme.keyline), (Self.diamondRadius, colour(of: grip.join))].map { radius, colour in
        let corners = [(1.0, 0.0), (0, 1), (-1, 0), (0, -1)].map {
          Point(x: grip.centre.x + $0 * theme.px(radius), y: grip.centre.y + $1 * theme.px(radius))
        }
        return Widget.polygon(corners, colour)
      }
    }
    return (crosses.isEmpty ? [] : [.clipped(layout.strip, crosses)]) + stems + grips
  }
}
