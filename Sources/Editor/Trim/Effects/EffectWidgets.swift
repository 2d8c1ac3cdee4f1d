import EditModel
import GestureModel
import Support
import TimelineModel

/// How effects are drawn: on the panel, and the marks on a selected box.
extension EffectLayout {
  /// `lit` is the part under the pointer. The grips of fades that are not in use show only if `offersFades`.
  func panelWidgets(lit: Part?, offersFades: Bool) -> [Widget] {
    let onStrip = [SelectionEdge.start, .end].flatMap(ramp) + speedBadges
    let grips = [SelectionEdge.start, .end].filter { offersFades || clip.effects[fadeAt: $0] > .zero }.flatMap {
      gripWidgets($0, isLit: lit == .fadeGrip($0) || clip.selectedEffect == .fade($0))
    }
    let lane = bars.flatMap { barWidgets($0.effect, in: $0.rect, isLit: lit?.effect == .span($0.effect.id)) }
    return (onStrip.isEmpty ? [] : [.clipped(layout.strip, onStrip)])
      + (lane.isEmpty ? [] : [.clipped(layout.effectLane, lane)]) + grips
  }

  /// The marks on the selected box, while it is on screen.
  var selectionWidgets: [Widget] {
    let isDrawing = clip.spanToHide != nil && clip.effects.spans.count > clip.committedEffects.spans.count
    guard let box = (isDrawing ? clip.effects.spans.last : clip.selectedSpanEffect)?.kind.box,
      clip.recipe(ofFrame: clip.timeline.frame).boxes.contains(box)
    else { return [] }
    let theme = layout.theme
    let frame = frame(of: box)
    let border = frame.rect.inset(dx: -theme.px(1), dy: -theme.px(1))
    return [.outline(border, theme.accent, width: theme.px(1))] + frame.grips(theme.accent)
  }

  private func ramp(_ edge: SelectionEdge) -> [Widget] {
    guard clip.effects[fadeAt: edge] > .zero else { return [] }
    let theme = layout.theme
    let inner = layout.strip.inset(dx: 0, dy: theme.px(theme.railHeight))
    let dark = Point(x: x(clip.fadingRange(at: edge).time(of: edge)), y: inner.maxY)
    let light = Point(x: x(clip.fadeTime(at: edge)), y: inner.y)
    let colour = clip.selectedEffect == .fade(edge) ? theme.accent : theme.text
    return [
      .polygon([dark, light, Point(x: dark.x, y: light.y)], theme.scrim),
      .line([dark, light], colour, width: theme.px(1.5)),
    ]
  }

  private func gripWidgets(_ edge: SelectionEdge, isLit: Bool) -> [Widget] {
    guard let centre = grip(edge) else { return [] }
    let theme = layout.theme
    let radius = theme.scale * Self.gripRadius
    return [
      .disc(centre, theme.keyline, radius: radius + theme.px(1.5)),
      .disc(centre, isLit ? theme.accent : .white, radius: radius),
    ]
  }

  private var speedBadges: [Widget] {
    let theme = layout.theme
    let strip = layout.strip
    return clip.effects.spans.filter { $0.kind.speed != nil }.flatMap { effect -> [Widget] in
      let area = strip.spanning(max(strip.x, x(effect.span.lowerBound)), min(strip.maxX, x(effect.span.upperBound)))
      guard area.width >= theme.px(22) else { return [] }
      let style = TextStyle(size: theme.smallFont, isBold: true)
      return [.tag(Label(effect.kind.title, style, theme.panel, x: area.midX, y: area.midY, .centre), theme.accent)]
    }
  }

  private func barWidgets(_ effect: SpanEffect, in rect: Rect, isLit: Bool) -> [Widget] {
    let theme = layout.theme
    let isSelected = clip.selectedEffect == .span(effect.id)
    let ink = isSelected ? theme.panel : theme.text
    var widgets: [Widget] = [
      .box(rect, isSelected ? theme.accent : theme.mutedText.opacity(isLit ? 0.55 : 0.35), radius: theme.px(4))
    ]
    if rect.width >= theme.px(20) {
      let notch = Rect(centre: rect.centre, width: max(1, theme.px(1)), height: theme.px(8))
      widgets += [rect.x + theme.px(4), rect.maxX - theme.px(5)].map {
        .box(notch.spanning($0, $0 + notch.width), ink.opacity(0.7))
      }
    }
    let title = effect.kind.title
    let visible = rect.spanning(max(rect.x, layout.strip.x), min(rect.maxX, layout.strip.maxX))
    guard visible.width >= theme.px(Double(title.count) * 7 + 16) else { return widgets }
    let style = TextStyle(size: theme.smallFont - 1, isBold: true)
    return widgets + [.label(Label(title, style, ink, x: visible.midX, y: rect.midY, .centre))]
  }
}
