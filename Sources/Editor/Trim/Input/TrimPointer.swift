import GestureModel
import Support
import TimelineModel

/// Sends the pointer to whatever it pressed on the trim screen: a control, the timeline or the picture.
package struct TrimPointer: Sendable {
  /// What a button is down on, apart from the picture. Each case holds what a cancellation must put back.
  package enum Hold: Equatable, Sendable {
    /// It acts if the button is released on it.
    case control(TrimControl)
    case timeline(PointerButton)
    case map(from: PictureZoom)
    case wipe(from: Double?)
    /// The middle button moves a zoomed picture.
    case pan(from: PictureZoom, origin: Point)
    case volumeSlider(from: SpeakerVolume)
    case cut(CutDrag)
    case effect(EffectDrag)
    /// `from` is the waveform's height in points. `floor` is the pointer's height at which it would be zero.
    case panelEdge(from: Double, floor: Double)
  }

  /// The parts of the panel that are dragged, apart from the timeline's own.
  enum PanelZone: Sendable {
    case edge
    case cutLane
  }

  /// In points.
  private static let tallestWaveform: Double = 400

  package private(set) var hold: Hold?
  package internal(set) var gestures: PictureGestures = PictureGestures()
  private(set) var hover: Hover<TrimControl> = Hover()
  private(set) var panelHover: Hover<PanelZone> = Hover()
  private(set) var effectHover: Hover<EffectLayout.Part> = Hover()
  /// Whether the pointer is near enough to the strip for the grips of the fades to show.
  private(set) var offersFades: Bool = false
  /// The same for the crossfades, whose grips are under it.
  private(set) var offersCrossfades: Bool = false
  private(set) var skimmer: Skimmer = Skimmer()

  var isHolding: Bool { hold != nil || gestures.activity != nil }
  var isTracking: Bool { isHolding || gestures.isTracking }

  /// Whether the pointer decides the frame, so that playback must wait.
  package var holdsPlayhead: Bool {
    switch hold {
    case .timeline(let button): button == .left
    case .cut: true
    case .effect(let drag): drag.holdsPlayhead
    case .control, .map, .wipe, .pan, .volumeSlider, .panelEdge, nil: gestures.holdsPlayhead
    }
  }

  /// What the pointer holds of the clip, to be heard.
  func heldSpot(in timeline: TrimTimeline) -> Scrubber.Spot? {
    guard holdsPlayhead else { return nil }
    if case .effect = hold { return nil }
    if let ruler = gestures.rewind { return ruler.time == ruler.origin ? nil : .start(ruler.time) }
    if timeline.draggedPart == .handle(.end) { return .end(timeline.selection.end) }
    if case .cut(let drag) = hold, drag.isGoingBack, let frames = drag.frames(in: timeline.index) {
      return .end(timeline.index.start(of: frames.lowerBound))
    }
    return .start(timeline.time)
  }

  /// The part of an effect that is held or pointed at.
  var litPart: EffectLayout.Part? {
    if case .effect(let drag) = hold, case .panel(let part) = drag.grip { part } else { effectHover.control }
  }

  var highlighted: TrimControl? {
    switch hold {
    case .control(let control): control
    case .volumeSlider: .volume
    case .wipe: .compare(.wipe)
    case .timeline, .map, .pan, .cut, .effect, .panelEdge, nil: hover.control
    }
  }

  mutating func updateHover(clip: Clip?, layout: TrimLayout, areControlsShown: Bool, in context: Context) {
    let isFree = !isHolding && context.sheet == nil && areControlsShown
    hover.update(to: isFree ? context.pointer.position.flatMap(layout.control(at:)) : nil, in: context)
    let isPanelShown = areControlsShown || !context.isFullscreen
    let isPanelFree = !isTracking && context.sheet == nil && isPanelShown
    let point = isPanelFree ? context.pointer.position : nil
    effectHover.update(
      to: point.flatMap { point in clip.flatMap { EffectLayout(clip: $0, layout: layout).part(at: point) } },
      in: context)
    panelHover.update(to: effectHover.control == nil ? point.flatMap(layout.zone(at:)) : nil, in: context)
    offersFades = point.map(layout.strip.inset(dx: -layout.theme.px(12), dy: -layout.theme.px(6)).contains) ?? false
    offersCrossfades = point.map(layout.timelineArea.contains) ?? false
    skimmer.update(isHolding: isTracking, isStripShown: isPanelShown, layout: layout, in: context)
  }

  // MARK: Input

  mutating func press(
    _ button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout, areControlsShown: Bool,
    in context: inout Context
  ) {
    let isPanelShown = areControlsShown || !context.isFullscreen
    let control = button == .left && (areControlsShown || player.clip == nil) ? layout.control(at: point) : nil
    let isOnPicture = layout.stage.contains(point) && !(isPanelShown && layout.panel.contains(point))
    let isDrawingBox = player.clip?.armedTool != nil && isOnPicture && control != .map
    if button != .middle, control == nil || isDrawingBox, layout.panel.contains(point) ? isPanelShown : isOnPicture,
      let drag = player.clip.flatMap({ EffectDrag(at: point, of: $0, layout: layout) })
    {
      return press(button, on: drag, at: point, player: &player, layout: layout, in: &context)
    }
    if let control {
      hold =
        control == .map
        ? .map(from: context.look.zoom) : control == .volume ? .volumeSlider(from: context.audio) : .control(control)
      if control == .compare(.wipe) { hold = .wipe(from: context.look.wipe) }
      move(to: point, player: &player, layout: layout, in: &context)
    } else if layout.panel.contains(point), isPanelShown {
      if let zone = layout.zone(at: point), button == .left || (button == .right && zone == .cutLane) {
        grab(zone, with: button, at: point, player: &player, layout: layout, in: context)
        move(to: point, player: &player, layout: layout, in: &context)
      } else {
        pressTimeline(button, at: point, player: &player, layout: layout, in: &context)
      }
    } else if button == .middle {
      if isOnPicture, layout.isZoomed { hold = .pan(from: context.look.zoom, origin: point) }
    } else if player.clip != nil, isOnPicture {
      player.clip?.selectedEffect = nil
      gestures.handle(.pressed(button, at: point), player: &player, layout: layout, in: &context)
    }
  }

  mutating func move(to point: Point, player: inout Player, layout: TrimLayout, in context: inout Context) {
    passOnLongPress(player: &player, layout: layout, in: &context)
    switch hold {
    case .timeline:
      let snaps = context.pointer.heldKeys.isDisjoint(with: [.shift, .alt]) && player.clip?.isIndexed == true
      player.trim(in: &context) { $0.drag(toX: point.x - layout.strip.x, snapping: snaps) }
    case .map:
      guard let map = layout.controls[.map], let stage = layout.zoomStage else { break }
      context.look.zoom.look(at: Point(x: (point.x - map.x) / map.width, y: (point.y - map.y) / map.height), on: stage)
    case .wipe: if let comparison = layout.comparison { context.look.wipe = comparison.wipe(at: point) }
    case .pan(let zoom, let origin):
      context.look.zoom = zoom
      if let stage = layout.zoomStage {
        context.look.zoom.pan(dx: point.x - origin.x, dy: point.y - origin.y, on: stage)
      }
    case .volumeSlider: context.audio = SpeakerVolume(volume: layout.share(of: .volume, at: point))
    case .cut(var drag):
      drag.move(toX: point.x - layout.strip.x, slack: layout.theme.px(4), player: &player, in: &context)
      hold = .cut(drag)
    case .effect(var drag):
      drag.move(to: point, player: &player, layout: layout, in: &context)
      hold = .effect(drag)
    case .panelEdge(_, let floor):
      let height = ((floor - point.y) / layout.theme.scale).rounded()
      context.waveformHeight = height.clamped(to: layout.theme.waveformHeight...Self.tallestWaveform)
    case .control, nil: gestures.handle(.moved(to: point), player: &player, layout: layout, in: &context)
    }
  }

  mutating func release(
    _ button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout, in context: inout Context
  ) {
    switch hold {
    case .timeline(button): player.trim(in: &context) { $0.endDrag() }
    case .control(let control) where button == .left:
      guard layout.control(at: point) == control, let command = control.command(layout: layout, in: context) else {
        break
      }
      context.request(.perform(command))
    case .map where button == .left, .wipe where button == .left, .pan where button == .middle: break
    case .cut(let drag) where button == drag.button:
      drag.finish(at: layout.menuAnchor(for: point), player: &player, in: &context)
    case .effect(let drag) where button == .left: drag.finish(player: &player, layout: layout, in: &context)
    case .volumeSlider where button == .left, .panelEdge where button == .left: break
    default: return gestures.handle(.released(button, at: point), player: &player, layout: layout, in: &context)
    }
    hold = nil
  }

  mutating func cancel(player: inout Player, layout: TrimLayout, in context: inout Context) {
    gestures.handle(.cancelled, player: &player, layout: layout, in: &context)
    switch hold.take() {
    case .timeline: player.trim(in: &context) { $0.cancelDrag() }
    case .map(let zoom), .pan(let zoom, _): context.look.zoom = zoom
    case .wipe(let share): context.look.wipe = share
    case .volumeSlider(let level): context.audio = level
    case .cut(let drag): player.seek(to: .time(drag.playhead), in: &context)
    case .effect(let drag): drag.cancel(player: &player, in: &context)
    case .panelEdge(let height, _): context.waveformHeight = height
    case .control, nil: break
    }
  }

  /// When a press on a box or a mark becomes a long one.
  func longPressTime(layout: TrimLayout, in context: Context) -> Duration? {
    guard case .effect(let drag) = hold, drag.mayBeLongPress else { return nil }
    return context.pointer.press.map { $0.time + layout.gestureConfiguration.holdDelay }
  }

  /// Lets go of the box, and gives the press to the picture's gestures as if they had had it from the start.
  mutating func passOnLongPress(player: inout Player, layout: TrimLayout, in context: inout Context) {
    guard let due = longPressTime(layout: layout, in: context), due <= context.now,
      case .effect(let drag) = hold.take(),
      let press = context.pointer.press
    else { return }
    player.clip?.selectedEffect = nil
    player.transport.set(playing: drag.wasPlaying)
    let now = exchange(&context.now, with: press.time)
    gestures.handle(.pressed(.left, at: press.origin), player: &player, layout: layout, in: &context)
    context.now = now
    gestures.handle(.tick, player: &player, layout: layout, in: &context)
  }

  private mutating func grab(
    _ zone: PanelZone, with button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout,
    in context: Context
  ) {
    switch zone {
    case .edge:
      let height = layout.theme.px(layout.theme.waveformHeight) + layout.waveformGrowth
      hold = .panelEdge(from: context.waveformHeight, floor: point.y + height)
    case .cutLane:
      hold = player.clip.map { .cut(CutDrag(button, atX: point.x - layout.strip.x, in: $0.timeline)) }
      if button == .right { player.pause() }
      player.transport.cue()
    }
  }

  private mutating func press(
    _ button: PointerButton, on drag: EffectDrag, at point: Point, player: inout Player, layout: TrimLayout,
    in context: inout Context
  ) {
    var held = drag
    held.wasPlaying = player.transport.isPlaying
    if drag.holdsPlayhead { player.pause() }
    // Delete, which is meant for a range, must not take the music away because its slider was touched.
    if drag.grip != .panel(.music(.level)) { player.clip?.selectedEffect = drag.effect }
    if button == .left {
      hold = .effect(held)
      // A slider goes to the pointer at once.
      move(to: point, player: &player, layout: layout, in: &context)
    } else if layout.cutLane.contains(point), case .panel(.bar) = drag.grip, let timeline = player.clip?.timeline {
      // The bars take up most of the room under the strip, so a span can be marked from them too.
      hold = .cut(CutDrag(button, atX: point.x - layout.strip.x, on: drag.effect, in: timeline))
    } else if let effect = drag.effect {
      context.request(.openSheet(MenuSheet(for: .effect(effect), at: layout.menuAnchor(for: point))))
    }
  }

  private mutating func pressTimeline(
    _ button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout, in context: inout Context
  ) {
    guard let timeline = player.clip?.timeline,
      let part = button == .middle ? .strip : layout.part(of: timeline, at: point)
    else { return }
    let x = point.x - layout.strip.x
    if button != .middle, let range = timeline.range(atX: x, y: point.y - layout.strip.y) {
      player.trim(in: &context) { $0.activateRange(range) }
    }
    guard button != .right else {
      player.pause()
      // The playhead goes to the click first, so that the menu acts there.
      if part == .playhead { player.seek(to: .time(timeline.viewport.time(atX: x)), in: &context) }
      player.clip?.selectedEffect = nil
      return context.request(.openSheet(MenuSheet(for: .range, at: layout.menuAnchor(for: point))))
    }
    hold = .timeline(button)
    if button == .left { player.transport.cue() }
    player.trim(in: &context) { $0.beginDrag(of: part, atX: x) }
  }
}

extension TrimLayout {
  /// A menu stands on this point, so that it leaves the strip in view.
  fileprivate func menuAnchor(for point: Point) -> Point { Point(x: point.x, y: min(point.y, strip.y)) }

  fileprivate func zone(at point: Point) -> TrimPointer.PanelZone? {
    panelEdge.contains(point) ? .edge : cutLane.contains(point) ? .cutLane : nil
  }
}
