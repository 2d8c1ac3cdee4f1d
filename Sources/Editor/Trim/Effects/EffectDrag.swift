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

  private(set) var grip: Grip
  /// Where the playhead was at the press.
  private let playhead: Time
  private let start: Point
  private let grabbed: Time
  /// Until the pointer has moved far enough, it is a click that only selects.
  private var hasMoved: Bool = false
  private var draft: EffectChange?
  private let wasSelected: Bool
  /// Whether it went up or down from a gain's bar, and so changes the level.
  private var isRaising: Bool = false
  /// As it was at the press, for the grip of a crossfade.
  private let join: ShownJoin?
  /// A long press that goes on to the picture's gestures lets it play on.
  var wasPlaying: Bool = false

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
    join = if case .panel(.crossfadeGrip(let number, _)) = grip { clip.joins[number] } else { nil }
    grabbed = clip.timeline.viewport.time(atX: point.x - layout.strip.x)
  }

  var effect: EffectID? {
    switch grip {
    case .panel(let part): part.effect
    case .picture(let held): .span(held.id)
    case .new: nil
    }
  }

  /// The music and the delay are set by ear, so playing goes on.
  var holdsPlayhead: Bool {
    switch grip {
    case .panel(.music), .panel(.audioDelay): false
    case .panel, .picture, .new: true
    }
  }

  /// Whether it rests on something in the picture, where a long press means what it does anywhere else there.
  var mayBeLongPress: Bool {
    switch grip {
    case .picture(.area), .picture(.mark): !hasMoved
    case .picture(.followButton), .panel, .new: false
    }
  }

  var cursor: Cursor {
    switch grip {
    case .panel where isRaising: .upDown
    case .panel(.music(.waveform)): .grab
    case .panel(.music), .panel(.audioDelay(_, isCross: true)): .hand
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
    case .crossfadeGrip(let number, _):
      guard case .crossfade(let asked, _, _) = draft, asked > .zero, clip.joins.indices.contains(number) else {
        return join?.point.longestCrossfade == .zero ? "There is no room for a crossfade" : "A hard cut"
      }
      let limit = asked == join?.point.longestCrossfade ? ": the longest that fits" : ""
      return "Crossfade \(clip.joins[number].length.lengthText)\(limit)"
    case .music(.level): return clip.effects.music.map { "Music \(decibelText($0.level))" }
    case .music: return clip.effects.music.map { "The music starts at \($0.start.shortText(decimals: 1))" }
    case .audioDelay(let source, _): return delayText(clip.edit.sources[source.number].audioDelay)
    case .bar: return clip.selectedSpanEffect.map { "\($0.kind.title) for \($0.span.length.lengthText)" }
    }
  }

  mutating func move(to point: Point, player: inout Player, layout: TrimLayout, in context: inout Context) {
    guard let clip = player.clip else { return }
    if !hasMoved { begin(towards: point, in: clip, layout: layout) }
    guard hasMoved else { return }
    let effectLayout = EffectLayout(clip: clip, layout: layout)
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
    case .panel(.crossfadeGrip(let number, let edge)):
      return dragCrossfade(number, by: edge, to: pointed, player: &player, in: &context)
    case .panel(.music(let part)):
      return show(effectLayout.change(holding: part, from: start, to: point), player: &player, in: &context)
    case .panel(.audioDelay(let source, _)):
      return show(effectLayout.change(delaying: source, from: start, to: point), player: &player, in: &context)
    case .panel(.bar(let id, _)) where isRaising:
      return show(effectLayout.change(raising: id, from: start, to: point), player: &player, in: &context)
    case .panel(.bar(let id, let edge)):
      guard let old = effects[id] else { return }
      let snaps = context.pointer.heldKeys.isDisjoint(with: [.shift, .alt])
      let span = Self.span(of: old, holding: edge, movedBy: pointed - grabbed, in: clip, snapping: snaps)
      effects[id]?.span = span
      shown = edge == .end ? span.lastMoment : span.lowerBound
    case .new(let armed) where armed.tool == .label:
      return placeLabel(at: point, armed, player: &player, layout: layout)
    case .new(let armed):
      let change = effectLayout.change(drawing: armed, from: start, to: point)
      return show(change, player: &player, in: &context)
    case .picture(let held):
      let change = effectLayout.change(holding: held, from: start, to: point)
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
    guard let draft else { return hasMoved ? () : click(player: &player, in: &context) }
    guard case .new(let armed) = grip else {
      player.edit(in: &context, draft.apply)
      return player.forgetSelectionOfNothing()
    }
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
    player.forgetSelectionOfNothing()
    if holdsPlayhead { player.seek(to: .time(playhead), in: &context) }
  }

  /// The first real movement makes it a drag, and its direction says of what.
  private mutating func begin(towards point: Point, in clip: Clip, layout: TrimLayout) {
    // A hand that trembles in a long press must not move a box that was not even selected.
    let slack = mayBeLongPress && !wasSelected ? layout.gestureConfiguration.dragDistance : layout.theme.px(3)
    guard point.distance(to: start) > slack || grip == .panel(.music(.level)) else { return }
    hasMoved = true
    let (across, down) = (point.x - start.x, point.y - start.y)
    switch grip {
    case .panel(.bar(let id, _)): isRaising = clip.effects[id]?.kind.gain != nil && abs(down) > 1.5 * abs(across)
    case .panel(.crossfadeGrip(let number, _)) where join?.length == .zero && across < 0:
      // Where the two ranges meet on the strip, it can be pulled out to either side.
      if join?.point.outgoing.end == join?.point.incoming.start { grip = .panel(.crossfadeGrip(number, .start)) }
    default: break
    }
  }

  /// The picture shows the middle of the overlap.
  private mutating func dragCrossfade(
    _ number: Int, by edge: SelectionEdge, to pointed: Time, player: inout Player, in context: inout Context
  ) {
    guard let join, let clip = player.clip else { return }
    let length = clip.crossfade(at: join.point, reaching: join.time(of: edge) + pointed - grabbed, with: edge)
    show(.crossfade(length, at: number, in: clip.join), player: &player, in: &context)
    guard let overlap = player.clip?.joins.dropFirst(number).first?.incoming else { return }
    player.trim(in: &context) { $0.seek(to: .time(overlap.lowerBound + overlap.length * 0.5)) }
    if let rows = player.clip?.timeline.rows, rows.indices.contains(number + 1) {
      player.clip?.occurrence = rows[number + 1].occurrence
    }
    // The range that has changed has taken the handles, which ends a selection.
    player.clip?.selectedEffect = .crossfade(number)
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
    switch grip {
    case .picture(.followButton): return player.toggleFollowing(in: &context)
    case .panel(.music(.name)): return context.request(.perform(.browse(.music)))
    case .panel(.music(.remove)): return player.perform(.remove(.music), in: &context)
    case .panel(.audioDelay(let source, isCross: true)):
      return player.perform(.remove(.audioDelay(source)), in: &context)
    case .panel(.crossfadeGrip(let number, _)) where join?.length == .zero:
      return player.perform(.setCrossfade(Player.usualFade, at: number), in: &context)
    default: break
    }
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
