import GestureModel
import Support
import TimelineModel

/// What is drawn of a comparison. It lies over the first picture and all that is drawn on that.
extension TrimEditor {
  /// The size to decode the second picture at.
  package var comparedPictureSize: PixelSize? {
    layout.comparison.map {
      $0.bitmapSize(
        for: showsRewindCard ? $0.second.mapped(from: $0.both, to: layout.rewind.card) : $0.second,
        isZoomed: layout.isZoomed)
    }
  }

  func comparisonWidgets(in context: Context) -> [Widget] {
    guard let comparison, let places = layout.comparison, let clip, let frame = viewedFrame else { return [] }
    let theme = layout.theme
    let rewind = RewindScene(self, in: context)
    // During a rewind both pictures shrink into its card.
    func placed(_ rect: Rect) -> Rect { rewind.map { rect.mapped(from: places.both, to: $0.card) } ?? rect }
    let seen = placed(places.visibleSecond)
    var widgets: [Widget] = [.cleared(placed(places.secondArea), context.look.background)]
    if let words = comparison.placeholder(for: frame, of: clip) {
      let style = TextStyle(size: theme.bodyFont, maximumWidth: seen.width)
      let label = Label(words, style, theme.mutedText, x: seen.midX, y: seen.midY, .centre)
      widgets.append(.clipped(seen, [.box(seen, theme.raised), .label(label)]))
    } else {
      let showsPixels = layout.isZoomed && places.showsPixels
      widgets.append(
        .clipped(
          seen, [.compared(placed(places.second), brightness: context.look.brightness, showsPixels: showsPixels)]))
    }
    if places.wipeX != nil {
      let line = max(1, theme.px(1))
      let x = placed(places.secondArea).x
      let rule = placed(places.both).spanning(x - line, x + line)
      widgets += [
        .box(rule.inset(dx: -line, dy: 0), theme.keyline.opacity(0.5)),
        .box(rule, pointer.highlighted == .compare(.wipe) ? theme.accent : theme.text),
      ]
    }
    if let rewind {
      widgets = [.rounded(rewind.card, radius: (theme.px(theme.sheetRadius) * rewind.progress).rounded(), widgets)]
    }
    let besideRewind = pointer.gestures.visibilityBesideRewind(at: context.now)
    let opacity = controls.opacity(at: context.now)
    let bar: [Widget] = [.box(places.bar, theme.panel)]
    let onBar = barWidgets(of: comparison, in: places, clip: clip)
    // In a window the bar stays, with the names, so that the pictures keep their places.
    return widgets + [
      .faded(besideRewind * (context.isFullscreen ? opacity : 1), bar + onBar),
      .faded(besideRewind * opacity, wipeGrip),
    ]
  }

  private var wipeGrip: [Widget] {
    guard let area = layout.controls[.compare(.wipe)], area.height > 0 else { return [] }
    let theme = layout.theme
    let centre = area.centre
    let arrows = [-1.0, 1].map { side -> Widget in
      let corners: [(Double, Double)] = [(2, -4), (7, 0), (2, 4)]
      return .polygon(corners.map { Point(x: centre.x + side * theme.px($0), y: centre.y + theme.px($1)) }, theme.panel)
    }
    let colour = pointer.highlighted == .compare(.wipe) ? theme.accent : theme.text
    return [
      .disc(centre, theme.keyline.opacity(0.5), radius: theme.px(12)), .disc(centre, colour, radius: theme.px(11)),
    ] + arrows
  }

  private func barWidgets(of comparison: Comparison, in places: ComparisonLayout, clip: Clip) -> [Widget] {
    let theme = layout.theme
    func control(_ control: CompareControl, _ content: (Rect, Colour) -> Widget) -> [Widget] {
      guard let rect = layout.controls[.compare(control)] else { return [] }
      let isLit = pointer.highlighted == .compare(control)
      return (isLit ? [.box(rect, theme.hover, radius: theme.px(theme.cornerRadius))] : []) + [
        content(rect, theme.text)
      ]
    }
    func words(_ part: CompareControl, _ text: String, size: Double? = nil, colour: Colour? = nil) -> [Widget] {
      control(part) {
        .label(
          Label(
            text, TextStyle(size: size ?? theme.smallFont, isBold: true), colour ?? $1, x: $0.midX, y: $0.midY, .centre)
        )
      }
    }
    let margin = theme.px(theme.margin)
    let room = (layout.controls[.compare(.style)]?.x ?? 0) - places.bar.x - margin - theme.px(8)
    let style = TextStyle(size: theme.smallFont, maximumWidth: room)
    let first = clip.files[clip.shownSource.number].path.local.name.description
    let second = comparison.path.local.name.description
    let names: [Widget] = [
      .label(Label(first, style, theme.mutedText, x: places.bar.x + margin, y: places.bar.midY)),
      .label(Label(second, style, theme.mutedText, x: places.bar.maxX - margin, y: places.bar.midY, .right)),
    ]
    let nudges = words(.earlier, "−", size: theme.titleFont) + words(.later, "+", size: theme.titleFont)
    let offset = words(.offset, comparison.offsetText, colour: comparison.offset == 0 ? theme.mutedText : theme.accent)
    let others =
      words(.style, places.wipeX == nil ? "Wipe" : "Side by side")
      + words(.swap, "Swap", colour: comparison.isExport ? theme.track : nil)
    return (room >= theme.px(40) ? names : []) + nudges + offset + others
      + control(.end) { .icon(.close, at: $0.centre, $1) }
  }
}
