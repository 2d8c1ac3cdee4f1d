import GestureModel
import TimelineModel

/// Where the parts of the rewind overlay are: the card, the time and the ruler form one column in the middle.
package struct RewindLayout: Equatable, Sendable {
  /// The previewed frame, once the picture has shrunk into it.
  package private(set) var card: Rect = .zero
  package private(set) var clockY: Double = 0
  package private(set) var rulerY: Double = 0
  package private(set) var labelY: Double = 0
  /// Nil in a low window, where the distance and a short hint stand beside the clock.
  package private(set) var hintY: Double?

  init() {}

  /// `area` lies between the title bar and the panel. `isPair` is for two pictures side by side, which need more of it.
  init(in area: Rect, pictureWidth: Double, aspect: Double, isPair: Bool = false, theme: Theme) {
    let isLow = area.height < theme.px(440)
    let top = theme.px(isLow ? 10 : 24)
    // From the card's foot to the ruler, and from there to the end of the column.
    let gap = theme.px(isLow ? 44 : 96)
    let foot = theme.px(isLow ? 32 : 84)
    let isSmall = isLow || area.width < theme.px(640)
    // A picture of 16:9 shrinks to half, also between bars. A narrower one has room to stay larger.
    let share = isSmall || aspect < 1.7 ? 0.64 : 0.5
    let widest =
      aspect < 1 || isPair ? area.width * 0.8 : min(pictureWidth * share, area.width * (isSmall ? 0.64 : 0.5))
    let box = Rect(
      x: (area.midX - widest / 2).rounded(), y: 0, width: max(1, widest.rounded()),
      height: max(1, area.height - top - gap - foot))
    card = box.centring(aspect: aspect)
    card.y += area.y + top
    clockY = card.maxY + theme.px(isLow ? 19 : 36)
    rulerY = card.maxY + gap
    labelY = rulerY + theme.px(isLow ? 20 : 28)
    hintY = isLow ? nil : area.maxY - theme.px(24)
  }
}

extension Rect {
  /// The largest rectangle of that shape in its middle or, with `covering`, the smallest around it.
  func centring(aspect: Double, covering: Bool = false) -> Rect {
    let isWidthBound = (aspect > width / max(1, height)) != covering
    // A cover of an extreme shape would be enormous, and nearly all of it off screen.
    let newWidth = max(1, isWidthBound ? width : min(width * 4, (height * aspect).rounded()))
    let newHeight = max(1, isWidthBound ? min(height * 4, (width / aspect).rounded()) : height)
    return Rect(
      x: (midX - newWidth / 2).rounded(.down), y: (midY - newHeight / 2).rounded(.down), width: newWidth,
      height: newHeight)
  }
}
