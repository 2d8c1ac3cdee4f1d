import EditModel
import GestureModel
import Support
import TimelineModel

/// On the waveform of each file whose sound has been moved, a tag says how far. It is dragged, and its cross takes the
/// delay away.
extension EffectLayout {
  /// In points, and without the cross.
  private static let tagWidths: (wordy: Double, brief: Double) = (128, 62)

  /// Those in view, and the one that is being dragged through zero.
  package var delayTags: [(source: SourceID, rect: Rect)] {
    let delayed = Set(clip.composition.effects.audioDelays.keys)
    let selected = if case .audioDelay(let source) = clip.selectedEffect { [source] } else { [SourceID]() }
    let theme = layout.theme
    let area = layout.waveform
    return delayed.union(selected).sorted().compactMap { source in
      let span = clip.join[source].span
      let (left, right) = (max(area.x, x(span.lowerBound)), min(area.maxX, x(span.upperBound)))
      guard left < right else { return nil }
      let isWide = right - left >= theme.px(Self.tagWidths.wordy + 60)
      let width = theme.px((isWide ? Self.tagWidths.wordy : Self.tagWidths.brief) + 18)
      let height = min(theme.px(17), area.height + theme.px(4))
      let middle = min(left + theme.px(4) + width / 2, area.maxX - width / 2)
      return (source, Rect(centre: Point(x: middle, y: area.midY), width: width, height: height))
    }
  }

  func delayPart(at point: Point) -> Part? {
    delayTags.last { $0.rect.contains(point) }.map {
      .audioDelay($0.source, isCross: point.x >= $0.rect.maxX - layout.theme.px(18))
    }
  }

  func delayWidgets(lit: Part?) -> [Widget] {
    let theme = layout.theme
    return delayTags.flatMap { source, rect -> [Widget] in
      let delay = clip.edit.sources[source.number].audioDelay
      let milliseconds = Int((delay.seconds * 1000).rounded())
      let brief = "\(milliseconds < 0 ? "−" : "+")\(abs(milliseconds)) ms"
      let isWordy = rect.width > theme.px(Self.tagWidths.wordy) && delay != .zero
      let isSelected = clip.selectedEffect == .audioDelay(source)
      let ink = isSelected ? theme.panel : theme.text
      let words = rect.spanning(rect.x + theme.px(4), rect.maxX - theme.px(16))
      let style = TextStyle(size: theme.smallFont - 1, maximumWidth: words.width)
      let cross = ink.opacity(lit == .audioDelay(source, isCross: true) ? 1 : 0.6)
      return [
        .box(rect, theme.raised, radius: theme.px(4)),
        .box(rect, isSelected ? theme.accent : theme.hover, radius: theme.px(4)),
        .label(Label(isWordy ? delayText(delay) : brief, style, ink, x: words.midX, y: rect.midY, .centre)),
        .icon(.close, at: Point(x: rect.maxX - theme.px(9), y: rect.midY), cross, size: 0.7),
      ]
    }
  }
}
