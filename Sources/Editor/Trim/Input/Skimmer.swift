import EditModel
import GestureModel
import Support
import TimelineModel

/// Decides when a pointer on the strip shows the frame under it.
struct Skimmer: Sendable {
  /// The pointer's position across the window, while the small picture is shown.
  private(set) var x: Double?
  /// When the small picture is due. A pointer that only crosses the strip shows none.
  private(set) var deadline: Duration?
  private(set) var format: TimeFormat = .clock
  /// Where a drag left the pointer. The main picture shows that frame already.
  private var dragEnd: Point?

  mutating func update(isHolding: Bool, isStripShown: Bool, layout: TrimLayout, in context: Context) {
    let position = context.pointer.position
    format = context.look.timeFormat
    if isHolding { dragEnd = position }
    let hasLeftDragEnd = dragEnd.map { position?.distance(to: $0) ?? .infinity > layout.theme.px(2) } ?? true
    if hasLeftDragEnd { dragEnd = nil }
    guard let position, hasLeftDragEnd, isStripShown, context.sheet == nil, layout.strip.contains(position) else {
      x = nil
      deadline = nil
      return
    }
    let due = deadline ?? context.now + layout.theme.skimDelay
    deadline = due
    x = due <= context.now ? position.x : nil
  }
}

/// The small picture of the frame under the pointer.
package struct SkimScene: Equatable, Sendable {
  /// The room for the time under the picture, in points.
  package static let captionHeight: Double = 24
  package static let captionWidth: Double = 88

  package let frame: Int
  package let time: String
  package let picture: Rect
  /// The pointer's position across the window.
  package let x: Double
}

extension TrimEditor {
  package var skim: SkimScene? {
    guard let x = pointer.skimmer.x, let timeline = clip?.timeline, pointer.effectHover.control == nil,
      let picture = layout.skimPicture(atX: x)
    else {
      return nil
    }
    let frame = timeline.index.frame(at: timeline.viewport.time(atX: x - layout.strip.x))
    return SkimScene(
      frame: frame, time: pointer.skimmer.format.text(of: timeline.index.start(of: frame), in: timeline.index),
      picture: picture, x: x)
  }
}
