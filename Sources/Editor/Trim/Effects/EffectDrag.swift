import EditModel
import GestureModel
import Support
import TimelineModel

/// A drag that changes an effect. The clip shows a draft while it lasts, and the release makes one step of undo.
package struct EffectDrag: Equatable, Sendable {
  enum Grip: Equatable, Sendable {
    case panel(EffectLayout.Part)
    case picture(PictureGrip)
    case new(ArmedTool)
  }

  let grip: Grip
  /// Where the playhead was at the press.
  private let playhead: Time
  private let start: Point
  private let grabbed: Time
  /// Until the pointer has moved far enough, it is a click that only selects.
  private var hasMoved: Bool = false
  private var draft: EffectChange?
  private let wasSelected: Bool

  /// Nil if there is nothing of an effect under the pointer.
  init?(at point: Point, of clip: Clip, layout: TrimLayout) {
    let effects = EffectLayout(clip: clip, layout: layout)
    if let part = effects.part(at: point) {
      grip = .panel(part)
    } else if layout.panel.contains(point) {
      return nil
    } else if let armed = clip.armedTool {
      grip = .new(armed)
    } else if let held = effects.grip(onPictureAt: point) {
      grip = .picture(held)
    } else {
      return nil
    }
    playhead = clip.timeline.time
    start = point
    wasSelected = if case .picture(let held) = grip { clip.selectedEffect == .span(held.id) } else { false }
    grabbed = clip.timeline.viewport.time(atX: point.x - layout.strip.x)
  }

  var effect: EffectID? {
    switch grip {
    case .panel(let part): part.effect
    case .picture(let held): .span(held.id)
    case .new: nil
    }
  }

  var cursor: Cursor {
    switch grip {
    case .panel(.bar(_, nil)): .grab
    case .panel: .sideways
    case .picture(.area(_, _, let drag)): drag.grip == .whole ? .grab : drag.grip.cursor
    case .picture(.mark(_, nil)): .grab
    case .picture(.followButton): .hand
    case .picture(.mark), .new: .cross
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
      guard let old = effects[id] else { return }
      let snaps = context.pointer.heldKeys.isDisjoint(with: [.shift, .alt])
      let span = Self.span(of: old, holding: edge, movedBy: pointed - grabbed, in: clip, snapping: snaps)
      effects[id]?.span = span
      shown = edge == .end ? span.lastMoment : span.lowerBound
    case .new(let armed) where armed.tool == .label:
      return placeLabel(at: point, armed, player: &player, layout: layout)
    case .new(let armed):
      let change = EffectLayout(clip: clip, layout: layout).change(drawing: armed, from: start, to: point)
      return show(change, player: &player, in: &context)
    case .picture(let held):
      let change = EffectLayout(clip: clip, layout: layout).change(holding: held, from: start, to: point)
      return show(change ?? draft, player: &player, in: &context)
    }
    show(.effects(effects), player: &player, in: &context)
    if let shown { player.trim(in: &context) { $0.seek(to: .time(shown)) } }
  }

  func finish(player: inout Player, layout: TrimLayout, in context: inout Context) {
    if case .new(let armed) = grip, armed.tool == .label {
      if !hasMoved { placeLabel(at: start, armed, player: &player, layout: layout) }
      player.clip?.armedTool = nil
      return
    }
    guard let draft else { return click(player: &player, in: &context) }
    guard case .new(let armed) = grip else { return player.edit(in: &context, draft.apply) }
    player.clip?.armedTool = nil
    guard player.clip?.committedEffects.spans.count ?? 0 < EditEffects.mostSpans else {
      player.edit(in: &context) { _ in }
      return context.flash("An edit holds at most \(EditEffects.mostSpans) effects")
    }
    player.edit(in: &context, draft.apply)
    player.selectNewestEffect()
    context.flash(
      armed.tool == .followingBox
        ? "The box follows what it hides; its bar shows where" : "The bar under the strip sets how long it lasts")
  }

  func cancel(player: inout Player, in context: inout Context) {
    player.clip?.labelEntry = nil
    player.edit(in: &context) { _ in }
    player.seek(to: .time(playhead), in: &context)
  }

  private mutating func show(_ change: EffectChange?, player: inout Player, in context: inout Context) {
    draft = change
    player.edit(change == nil ? .new : .draft, in: &context) { change?.apply(to: &$0) }
  }

  private func placeLabel(at point: Point, _ armed: ArmedTool, player: inout Player, layout: TrimLayout) {
    guard let clip = player.clip else { return }
    let corner = EffectLayout(clip: clip, layout: layout).pixel(at: point, in: clip.pictureSize)
    player.clip?.labelEntry = LabelEntry(
      id: nil, span: armed.span, corner: corner, picture: clip.pictureSize, field: TextField(""))
  }

  /// A second click on a label types in it. What is on the picture can only be changed while it is on screen.
  private func click(player: inout Player, in context: inout Context) {
    if case .picture(.followButton) = grip, !hasMoved { return player.toggleFollowing(in: &context) }
    if case .picture(.mark(let id, _)) = grip, wasSelected { return player.beginTyping(label: id, in: &context) }
    guard let effect = player.clip?.selectedSpanEffect, effect.kind.picture != nil, !effect.span.contains(playhead)
    else {
      return
    }
    player.seek(to: .time(grabbed.clamped(to: effect.span.lowerBound...effect.span.lastMoment)), in: &context)
  }

  /// On frame boundaries, and at least one frame long. An end snaps to the edges of the ranges.
  private static func span(
    of effect: SpanEffect, holding edge: SelectionEdge?, movedBy distance: Time, in clip: Clip, snapping: Bool
  ) -> Range<Time> {
    let timeline = clip.timeline
    let index = timeline.index
    let old = effect.span
    // A mark or a zoom can begin and end in a frame that is held.
    func nearest(to time: Time) -> Time {
      effect.kind.points ? index.nearestMoment(to: time) : index.nearestBoundary(to: time)
    }
    let least = Time(seconds: 0.1)
    func placed(_ time: Time) -> Time {
      let edges = snapping ? timeline.ranges.flatMap { [$0.selection.start, $0.selection.end] } : []
      let near = edges.first {
        abs(timeline.viewport.x(of: $0) - timeline.viewport.x(of: time)) <= timeline.configuration.snapDistance
      }
      return near ?? (snapping ? timeline.landmark(near: time) : nil) ?? nearest(to: time)
    }
    switch edge {
    case .start:
      var latest = index.start(of: index.frame(at: old.lastMoment))
      if effect.kind.points { latest = max(latest, old.upperBound - least) }
      return min(placed(old.lowerBound + distance), latest)..<old.upperBound
    case .end:
      var earliest = index.start(of: index.frame(at: old.lowerBound) + 1)
      if effect.kind.points { earliest = min(earliest, old.lowerBound + least) }
      return old.lowerBound..<max(placed(old.upperBound + distance), earliest, old.lowerBound)
    case nil:
      let start = placed(max(.zero, min(old.lowerBound + distance, index.duration - old.length)))
      return index.selection(start: start, end: nearest(to: start + old.length)).span
    }
  }
}
