import GestureModel
import Support
import TimelineModel

/// A drag under the strip, which marks a part. Positions are pixels along the strip.
package struct CutDrag: Equatable, Sendable {
  /// The left one cuts the part out on release, and the right one opens a menu for it.
  let button: PointerButton
  /// Where the playhead was at the press.
  let playhead: Time
  /// The effect whose bar was pressed. A click opens its menu.
  private let effect: EffectID?
  private let startX: Double
  /// Times rather than frames, because the exact index can arrive during the drag.
  private var anchor: Time
  /// Nil until the pointer has moved far enough for it not to be a click.
  private var pointed: Time?

  init(_ button: PointerButton, atX x: Double, on effect: EffectID? = nil, in timeline: TrimTimeline) {
    self.button = button
    self.effect = effect
    playhead = timeline.time
    startX = x
    anchor = Self.time(atX: x, in: timeline)
  }

  /// The marked frames. Nil while there are none.
  func frames(in index: FrameIndex) -> Range<Int>? {
    guard let pointed else { return nil }
    let first = Self.frame(startingNear: min(anchor, pointed), in: index)
    let limit = Self.frame(startingNear: max(anchor, pointed), in: index)
    return first < limit ? first..<limit : nil
  }

  /// Whether the pointer holds the marked part's start, which is where what is kept ends.
  var isGoingBack: Bool { pointed.map { $0 < anchor } ?? false }

  /// The picture shows the kept frame that is next to the moving edge.
  mutating func move(toX x: Double, slack: Double, player: inout Player, in context: inout Context) {
    guard let timeline = player.clip?.timeline else { return }
    if pointed != nil || abs(x - startX) > slack {
      let snaps = context.pointer.heldKeys.isDisjoint(with: [.shift, .alt])
      if pointed == nil, snaps { anchor = timeline.landmark(near: anchor) ?? anchor }
      let free = Self.time(atX: x, in: timeline)
      pointed = (snaps ? timeline.landmark(near: free, besides: anchor) : nil) ?? free
    }
    // A bar's menu offers to start or end it at the playhead, so a click on it leaves that where it is.
    guard pointed != nil || effect == nil else { return }
    if effect != nil { player.clip?.selectedEffect = nil }
    let shown = frames(in: timeline.index).map { Position.frame(isGoingBack ? $0.lowerBound - 1 : $0.upperBound) }
    player.trim(in: &context) { [anchor] in $0.seek(to: shown ?? .time(anchor)) }
  }

  /// `anchor` is where a menu would stand.
  func finish(at anchor: Point, player: inout Player, in context: inout Context) {
    guard let index = player.clip?.timeline.index else { return }
    let frames = frames(in: index)
    guard button == .left else {
      let clicked = effect.map(MenuSheet.Subject.effect) ?? .range
      let subject = frames.map { .span(index.selection(of: $0)) } ?? clicked
      return context.request(.openSheet(MenuSheet(for: subject, at: anchor)))
    }
    if let frames { player.cutOut(frames, in: &context) }
    context.run(.announce(.timeline(.dragEnded)))
  }

  private static func time(atX x: Double, in timeline: TrimTimeline) -> Time {
    timeline.viewport.time(atX: x.clamped(to: 0...timeline.viewport.width))
  }

  /// The frame count stands for the clip's end.
  private static func frame(startingNear time: Time, in index: FrameIndex) -> Int {
    let frame = index.frame(at: time)
    return time - index.start(of: frame) > index.start(of: frame + 1) - time ? frame + 1 : frame
  }
}
