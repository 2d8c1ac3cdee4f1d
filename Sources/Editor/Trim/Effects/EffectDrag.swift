import EditModel
import GestureModel
import Support
import TimelineModel

/// A drag that changes an effect. The clip shows a draft while it lasts, and the release makes one step of undo.
package struct EffectDrag: Equatable, Sendable {
  enum Grip: Equatable, Sendable {
    case panel(EffectLayout.Part)
    case box(SpanEffect.ID, CropFrame.Drag)
    case newBox(Range<Time>, CropFrame.Drag)
  }

  let grip: Grip
  /// Where the playhead was at the press.
  private let playhead: Time
  private let start: Point
  private let grabbed: Time
  /// Until the pointer has moved far enough, it is a click that only selects.
  private var hasMoved: Bool = false
  private var draft: EditEffects?

  /// Nil if there is nothing of an effect under the pointer.
  init?(at point: Point, of clip: Clip, layout: TrimLayout) {
    let effects = EffectLayout(clip: clip, layout: layout)
    if let part = effects.part(at: point) {
      grip = .panel(part)
    } else if layout.panel.contains(point) {
      return nil
    } else if let span = clip.spanToHide {
      let drag = CropFrame.Drag(grip: .new, cropBefore: nil, frame: layout.video, start: point)
      grip = .newBox(span, drag)
    } else if let box = effects.box(at: point) {
      grip = .box(box.id, box.drag)
    } else {
      return nil
    }
    playhead = clip.timeline.time
    start = point
    grabbed = clip.timeline.viewport.time(atX: point.x - layout.strip.x)
  }

  var effect: EffectID? {
    switch grip {
    case .panel(let part): part.effect
    case .box(let id, _): .span(id)
    case .newBox: nil
    }
  }

  var cursor: Cursor {
    switch grip {
    case .panel(.bar(_, nil)): .grab
    case .panel: .sideways
    case .box(_, let drag): drag.grip == .whole ? .grab : drag.grip.cursor
    case .newBox: .cross
    }
  }

  /// What it has come to so far.
  func tip(for clip: Clip) -> String? {
    guard hasMoved, case .panel(let part) = grip else { return nil }
    switch part {
    case .fadeGrip(let edge): return "Fade \(edge == .start ? "in" : "out") \(clip.effects[fadeAt: edge].lengthText)"
    case .bar: return clip.selectedSpanEffect.map { "\($0.kind.title) for \($0.span.length.lengthText)" }
    }
  }

  mutating func move(to point: Point, player: inout Player, layout: TrimLayout, in context: inout Context) {
    hasMoved = hasMoved || point.distance(to: start) > layout.theme.px(3)
    guard hasMoved, let clip = player.clip else { return }
    var effects = clip.committedEffects
    let view = clip.timeline.viewport
    let pointed = view.time(atX: (point.x - layout.strip.x).clamped(to: 0...view.width))
    var shown: Time?
    switch grip {
    case .panel(.fadeGrip(let edge)):
      let time = clip.timeline.index.nearestBoundary(to: pointed)
      // The grip rests a little inside its corner, and going back there ends the fade.
      let isAtCorner =
        abs(view.x(of: time) - view.x(of: clip.fadingRange(at: edge).time(of: edge))) < layout.theme.px(4)
      effects[fadeAt: edge] = isAtCorner ? .zero : clip.fade(at: edge, reaching: time)
    case .panel(.bar(let id, let edge)):
      guard let old = effects[id]?.span else { return }
      let snaps = context.pointer.heldKeys.isDisjoint(with: [.shift, .alt])
      let span = Self.span(old, holding: edge, movedBy: pointed - grabbed, in: clip, snapping: snaps)
      effects[id]?.span = span
      shown = edge == .end ? span.lastMoment : span.lowerBound
    case .box(let id, let drag):
      effects[id]?.kind = .hide(Self.box(after: drag, to: point, of: clip, layout: layout))
    case .newBox(let span, let drag):
      guard min(abs(point.x - start.x), abs(point.y - start.y)) > layout.theme.px(4) else { break }
      effects.spans.append(SpanEffect(.hide(Self.box(after: drag, to: point, of: clip, layout: layout)), during: span))
    }
    draft = effects
    player.changeEffects(.draft, in: &context) { $0 = effects }
    if let shown { player.trim(in: &context) { $0.seek(to: .time(shown)) } }
  }

  func finish(player: inout Player, in context: inout Context) {
    guard let draft else { return showSelected(player: &player, in: &context) }
    let isNew = draft.spans.count > player.clip?.committedEffects.spans.count ?? 0
    player.changeEffects(in: &context) { $0 = draft }
    guard isNew else { return }
    player.clip?.spanToHide = nil
    player.selectNewestEffect()
    context.flash("The bar under the strip sets how long it lasts")
  }

  func cancel(player: inout Player, in context: inout Context) {
    player.edit(in: &context) { _ in }
    player.seek(to: .time(playhead), in: &context)
  }

  /// A box can only be changed while it is on screen.
  private func showSelected(player: inout Player, in context: inout Context) {
    guard let effect = player.clip?.selectedSpanEffect, effect.kind.box != nil, !effect.span.contains(playhead) else {
      return
    }
    player.seek(to: .time(grabbed.clamped(to: effect.span.lowerBound...effect.span.lastMoment)), in: &context)
  }

  private static func box(after drag: CropFrame.Drag, to point: Point, of clip: Clip, layout: TrimLayout)
    -> RedactionBox
  {
    let size = clip.pictureSize
    let area = EffectLayout(clip: clip, layout: layout).frame(of: nil).crop(after: drag, to: point)
    return RedactionBox(area ?? PixelRect(x: 0, y: 0, size: size), in: size)
  }

  /// On frame boundaries, and at least one frame long. An end snaps to the edges of the ranges.
  private static func span(
    _ old: Range<Time>, holding edge: SelectionEdge?, movedBy distance: Time, in clip: Clip, snapping: Bool
  ) -> Range<Time> {
    let timeline = clip.timeline
    let index = timeline.index
    func placed(_ time: Time) -> Time {
      let edges = snapping ? timeline.ranges.flatMap { [$0.selection.start, $0.selection.end] } : []
      let near = edges.first {
        abs(timeline.viewport.x(of: $0) - timeline.viewport.x(of: time)) <= timeline.configuration.snapDistance
      }
      return near ?? (snapping ? timeline.landmark(near: time) : nil) ?? index.nearestBoundary(to: time)
    }
    switch edge {
    case .start:
      let latest = index.start(of: index.frame(at: old.lastMoment))
      return min(placed(old.lowerBound + distance), latest)..<old.upperBound
    case .end:
      let earliest = index.start(of: index.frame(at: old.lowerBound) + 1)
      return old.lowerBound..<max(placed(old.upperBound + distance), earliest, old.lowerBound)
    case nil:
      let start = placed(max(.zero, min(old.lowerBound + distance, index.duration - old.length)))
      return index.selection(start: start, end: index.nearestBoundary(to: start + old.length)).span
    }
  }
}
