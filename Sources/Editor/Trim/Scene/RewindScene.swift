import GestureModel
import Support
import TimelineModel

/// What is drawn of the rewind overlay.
package struct RewindScene: Equatable, Sendable {
  /// How far the picture has shrunk into the card, in 0...1.
  package let progress: Double
  /// Where the picture is on its way, in whole pixels.
  package let card: Rect
  /// The whole picture. Under a zoom the card shows only a part of it.
  package let picture: Rect
  /// How far below their own height the words and the ruler are. They hang under the card as it moves.
  package let drop: Double
  package let ruler: RewindRuler
  package let clock: String
  /// From the frame where the rewind began.
  package let distance: Time
  package let duration: Time

  init?(_ trim: TrimEditor, in context: Context) {
    guard let ruler = trim.pointer.gestures.shownRuler, let index = trim.clip?.timeline.index else { return nil }
    let progress = trim.pointer.gestures.rewindProgress(at: context.now)
    func between(_ side: KeyPath<Rect, Double>) -> Double {
      let start = (trim.layout.isZoomed || trim.layout.comparison != nil ? trim.layout.pictureArea : trim.layout.video)[
        keyPath: side]
      return (start + (trim.layout.rewind.card[keyPath: side] - start) * progress).rounded()
    }
    self.progress = progress
    card = Rect(
      x: between(\.x), y: between(\.y), width: max(1, between(\.maxX) - between(\.x)),
      height: max(1, between(\.maxY) - between(\.y)))
    picture = trim.layout.picture(behind: card)
    drop = card.maxY - trim.layout.rewind.card.maxY
    self.ruler = ruler
    let frameTime = index.start(of: index.frame(at: ruler.time))
    clock = context.look.timeFormat.text(of: frameTime, in: index)
    distance = frameTime - index.start(of: index.frame(at: ruler.origin))
    duration = index.duration
  }

  /// Of the words and the ruler. They come once the controls have gone, so that the two never overlap.
  package var opacity: Double { max(0, (progress - 0.5) * 2) }
}

extension TrimEditor {
  /// Whether the picture is wanted at the card's size. The large one serves while it shrinks, as it is sharp.
  package var showsRewindCard: Bool {
    guard let ruler = pointer.gestures.rewind else { return false }
    return ruler.time != ruler.origin || pointer.gestures.isRewindOpen
  }

  /// The time that the user is looking at: the rewind's while there is one, and otherwise the playhead's.
  package var viewedTime: Time? { pointer.gestures.rewind?.time ?? clip?.timeline.time }
}
