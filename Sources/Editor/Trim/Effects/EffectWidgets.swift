import EditModel
import GestureModel
import Support
import TimelineModel

/// How effects are drawn: on the panel, and the marks on a selected box.
extension EffectLayout {
  /// `lit` is the part under the pointer. The grips of fades and crossfades that are not in use show only on offer.
  func panelWidgets(lit: Part?, offersFades: Bool, offersCrossfades: Bool) -> [Widget] {
    let onStrip = [SelectionEdge.start, .end].flatMap(ramp) + speedBadges
    let grips = [SelectionEdge.start, .end].filter { offersFades || clip.effects[fadeAt: $0] > .zero }.flatMap {
      gripWidgets($0, isLit: lit == .fadeGrip($0) || clip.selectedEffect == .fade($0))
    }
    let lane = bars.flatMap { barWidgets($0.effect, in: $0.rect, isLit: lit?.effect == .span($0.effect.id)) }
    let music = musicLane?.widgets(lit: MusicLane.Part.allCases.first { lit == .music($0) }) ?? []
    let layers: [[Widget]] = [
      lane.isEmpty ? [] : [.clipped(layout.effectLane, lane)], crossfadeWidgets(lit: lit, offers: offersCrossfades),
      onStrip.isEmpty ? [] : [.clipped(layout.strip, onStrip)], grips, music, delayWidgets(lit: lit),
    ]
    return layers.flatMap(\.self)
  }

  /// The grips of the effect that is being edited, while it is on screen.
  var selectionWidgets: [Widget] {
    guard clip.labelEntry == nil, let effect = clip.editedEffect, isOnScreen(effect) else { return [] }
    let theme = layout.theme
    var widgets: [Widget] = []
    if case .zoom(let area) = effect.kind {
      // What will fill the picture has the picture's shape.
      let view = Viewport(showing: area, within: clip.crop.map { RedactionBox($0, in: clip.pictureSize) })
      let video = layout.video
      let shown = Rect(
        x: (video.x + view.x * video.width).rounded(), y: (video.y + view.y * video.height).rounded(),
        width: (view.side * video.width).rounded(), height: (view.side * video.height).rounded())
      widgets += video.parts(around: shown).map { .box($0, Colour.black.opacity(0.45)) }
    }
    for frame in areas(of: effect).map(frame(of:)) {
      let border = frame.rect.inset(dx: -theme.px(1), dy: -theme.px(1))
      widgets += effect.kind.mark == nil ? [.outline(border, theme.accent, width: theme.px(1))] : []
      widgets += frame.grips(effect.kind.mark == nil ? theme.accent : .white)
    }
    if let mark = effect.kind.mark {
      let points: [PixelPoint] =
        switch mark.shape {
        case .arrow(let from, let to): [from, to]
        case .label(let corner, _): [corner]
        case .outline: []
        }
      widgets += points.flatMap { disc(at: place(of: $0, in: mark.picture), .white) }
    }
    if let button = followButton, clip.effects == clip.committedEffects {
      let style = TextStyle(size: theme.smallFont, isBold: true)
      let title = effect.kind.pin == nil ? "Make it follow" : "Make it fixed"
      widgets += [
        .box(button.rect, theme.raised, radius: theme.px(theme.cornerRadius)),
        .outline(button.rect, theme.track, width: theme.px(1), radius: theme.px(theme.cornerRadius)),
        .label(Label(title, style, theme.text, x: button.rect.midX, y: button.rect.midY, .centre)),
      ]
    }
    return widgets.isEmpty ? [] : [.clipped(layout.stage, widgets)]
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
    grip(edge).map { disc(at: $0, isLit ? layout.theme.accent : .white) } ?? []
  }

  private func disc(at centre: Point, _ colour: Colour) -> [Widget] {
    let theme = layout.theme
    let radius = theme.scale * Self.gripRadius
    return [.disc(centre, theme.keyline, radius: radius + theme.px(1.5)), .disc(centre, colour, radius: radius)]
  }

  /// On a following box's bar: what has yet to be searched is dim, it is lighter where it covers something, and its
  /// doubts stand out until they have been looked at.
  private func searchWidgets(_ effect: SpanEffect, in bar: Rect, isSelected: Bool) -> [Widget] {
    let theme = layout.theme
    func rects(_ frames: [Range<Int>], of source: SourceID) -> [Rect] {
      // Thousands of runs can share a few pixels.
      frames.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: [Rect]()) { rects, run in
        let span = clip.span(of: run, in: source)
        let left = max(bar.x, x(span.lowerBound))
        let right = min(bar.maxX, max(x(span.upperBound), x(span.lowerBound) + theme.px(2)))
        guard !run.isEmpty, left < right else { return }
        guard let last = rects.last, last.maxX >= left else { return rects.append(bar.spanning(left, right)) }
        rects[rects.count - 1] = bar.spanning(last.x, max(last.maxX, right))
      }
    }
    return clip.composition.effects.followed.filter { $0.id == effect.id }.flatMap { followed -> [Widget] in
      let source = followed.source
      let progress = clip.following.progress
      let done = progress.flatMap { $0.file == clip.files[source.number].path ? $0.searched : nil } ?? 0..<0
      let rest = followed.awaitsSearch ? [0..<done.lowerBound, done.upperBound..<Int.max] : []
      let dim = rects(rest.map { $0.clamped(to: followed.frames) }, of: source)
      let finds = followed.awaitsSearch ? followed.trail.path?.coveredFrames ?? [] : followed.coveredFrames
      let doubts = [true, false].flatMap { isReviewed in
        rects(followed.doubts.filter { $0.isReviewed == isReviewed }.map(\.frames), of: source).map {
          Widget.box($0, theme.warning.opacity(isReviewed ? 0.45 : 1))
        }
      }
      let light = Colour.white.opacity(isSelected ? 0.55 : 0.22)
      return dim.map { .box($0, theme.panel.opacity(0.4), radius: theme.px(4)) }
        + rects(finds, of: source).map { .box($0, light, radius: theme.px(4)) } + doubts
    }
  }

  private func title(of effect: SpanEffect) -> String {
    if let text = effect.kind.mark?.text {
      return text.count > 24 ? text.prefix(23).description.printable + "…" : text.printable
    }
    let parts = clip.composition.effects.followed.filter { $0.id == effect.id }
    guard !parts.isEmpty else { return effect.kind.title }
    if parts.contains(where: \.awaitsSearch) {
      let isStopped = !clip.following.stopped.isEmpty && clip.followingShare == nil
      return isStopped ? "Hidden · search stopped" : "Hidden · searching \(Int((clip.followingShare ?? 0) * 100))%"
    }
    if parts.allSatisfy({ $0.trail.path?.isPlain == true }) { return "Hidden · too plain to follow" }
    return parts.contains { $0.trail.path?.hasMoved == true } ? "Hidden · follows" : "Hidden · does not move"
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
    widgets += searchWidgets(effect, in: rect, isSelected: isSelected)
    if rect.width >= theme.px(20) {
      let notch = Rect(centre: rect.centre, width: max(1, theme.px(1)), height: theme.px(8))
      widgets += [rect.x + theme.px(4), rect.maxX - theme.px(5)].map {
        .box(notch.spanning($0, $0 + notch.width), ink.opacity(0.7))
      }
    }
    let visible = rect.spanning(max(rect.x, layout.strip.x), min(rect.maxX, layout.strip.maxX))
    let titles = [title(of: effect), effect.kind.title, effect.kind.title.replacing(" dB", with: "")]
    guard let title = titles.first(where: { visible.width >= theme.px(Double($0.count) * 7 + 16) }) else {
      return widgets
    }
    let style = TextStyle(size: theme.smallFont - 1, isBold: true)
    return widgets + [.label(Label(title, style, ink, x: visible.midX, y: rect.midY, .centre))]
  }
}
