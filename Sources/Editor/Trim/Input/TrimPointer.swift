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
    case progressBar(from: Time)
    case volumeSlider(from: SoundLevel)
  }

  package private(set) var hold: Hold?
  package internal(set) var gestures: PictureGestures = PictureGestures()
  private(set) var hover: Hover<TrimControl> = Hover()

  var isHolding: Bool { hold != nil || gestures.activity != nil }
  var isTracking: Bool { isHolding || gestures.isTracking }

  /// Whether the pointer decides the frame, so that playback must wait.
  package var holdsPlayhead: Bool {
    switch hold {
    case .timeline(let button): button == .left
    case .progressBar: true
    case .control, .volumeSlider, nil: gestures.holdsPlayhead
    }
  }

  var highlighted: TrimControl? {
    switch hold {
    case .control(let control): control
    case .progressBar: .progress
    case .volumeSlider: .volume
    case .timeline, nil: hover.control
    }
  }

  mutating func updateHover(layout: TrimLayout, areControlsShown: Bool, in context: Context) {
    let isFree = !isHolding && context.sheet == nil && areControlsShown
    hover.update(to: isFree ? context.pointer.position.flatMap(layout.control(at:)) : nil, in: context)
  }

  // MARK: Input

  mutating func press(
    _ button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout, areControlsShown: Bool,
    in context: inout Context
  ) {
    if button == .left, areControlsShown || player.clip == nil, let control = layout.control(at: point) {
      grab(control, player: &player, sound: context.sound)
      move(to: point, player: &player, layout: layout, in: &context)
    } else if layout.panel.contains(point), areControlsShown || !context.isFullscreen {
      pressTimeline(button, at: point, player: &player, layout: layout, in: &context)
    } else if player.clip != nil, !(areControlsShown && layout.controlRow.contains(point)) {
      gestures.handle(.pressed(button, at: point), player: &player, layout: layout, in: &context)
    }
  }

  mutating func move(to point: Point, player: inout Player, layout: TrimLayout, in context: inout Context) {
    switch hold {
    case .timeline:
      let snaps = !context.pointer.heldKeys.contains(.alt) && player.clip?.isIndexed == true
      player.edit(in: &context) { $0.drag(toX: point.x - layout.strip.x, snapping: snaps) }
    case .progressBar:
      let duration = player.clip?.timeline.index.duration ?? .zero
      player.seek(to: .time(duration * layout.share(of: .progress, at: point)), in: &context)
    case .volumeSlider: context.sound = SoundLevel(volume: layout.share(of: .volume, at: point))
    case .control, nil: gestures.handle(.moved(to: point), player: &player, layout: layout, in: &context)
    }
  }

  mutating func release(
    _ button: PointerButton, at point: Point, player: inout Player, layout: TrimLayout, in context: inout Context
  ) {
    switch hold {
    case .timeline(button): player.edit(in: &context) { $0.endDrag() }
    case .control(let control) where button == .left:
      guard layout.control(at: point) == control, let command = control.command(layout: layout, in: context) else {
        break
      }
      context.request(.perform(command))
    case .progressBar where button == .left: context.run(.announce(.dragEnded))
    case .volumeSlider where button == .left: break
    default: return gestures.handle(.released(button, at: point), player: &player, layout: layout, in: &context)
    }
    hold = nil
  }

  mutating func cancel(player: inout Player, layout: TrimLayout, in context: inout Context) {
    gestures.handle(.cancelled, player: &player, layout: layout, in: &context)
    switch hold.take() {
    case .timeline: player.edit(in: &context) { $0.cancelDrag() }
    case .progressBar(let time): player.seek(to: .time(time), in: &context)
    case .volumeSlider(let level): context.sound = level
    case .control, nil: break
    }
  }

  func scroll(_ scroll: Scroll, player: inout Player, layout: TrimLayout, in context: inout Context) {
    let isSideways = scroll.dx != 0 || scroll.modifiers.contains(.shift)
    let notches = scroll.dx != 0 ? scroll.dx : scroll.dy
    let control = layout.control(at: scroll.point)
    if layout.panel.contains(scroll.point) {
      if isSideways { return player.edit(in: &context) { $0.scroll(byPixels: notches * layout.theme.px(48)) } }
      let x = (scroll.point.x - layout.strip.x).clamped(to: 0...layout.strip.width)
      player.clip?.timeline.zoom(by: scroll.dy < 0 ? 1.25 : 0.8, aboutX: x)
    } else if control == .speed {
      context.request(.perform(.changeSpeed(steps: notches < 0 ? 1 : -1)))
    } else if isSideways || control == .progress {
      player.skip(seconds: notches / 2, in: &context)
    } else {
      context.request(.perform(.changeVolume(steps: scroll.dy < 0 ? 1 : -1)))
    }
  }

  private mutating func grab(_ control: TrimControl, player: inout Player, sound: SoundLevel) {
    switch control {
    case .progress:
      hold = .progressBar(from: player.clip?.timeline.time ?? .zero)
      player.transport.cue()
    case .volume: hold = .volumeSlider(from: sound)
    default: hold = .control(control)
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
      player.edit(in: &context) { $0.activateRange(range) }
    }
    guard button != .right else {
      player.pause()
      // The playhead goes to the click first, so that the menu acts there.
      if part == .playhead { player.seek(to: .time(timeline.viewport.time(atX: x)), in: &context) }
      let anchor = Point(x: point.x, y: min(point.y, layout.strip.y))
      return context.request(.openSheet(.menu(MenuSheet(at: anchor))))
    }
    hold = .timeline(button)
    if button == .left { player.transport.cue() }
    player.edit(in: &context) { $0.beginDrag(of: part, atX: x) }
  }

  // MARK: What the pointer shows

  func cursor(player: Player, layout: TrimLayout, areControlsShown: Bool, in context: Context) -> Cursor {
    let timeline = player.clip?.timeline
    if case .timeline = hold { return [.selection, .strip].contains(timeline?.draggedPart) ? .grabbing : .sideways }
    if hold != nil { return .hand }
    if let cursor = gestures.cursor { return cursor }
    guard let point = context.pointer.position else { return .arrow }
    if let timeline, areControlsShown || !context.isFullscreen, let part = layout.part(of: timeline, at: point) {
      switch part {
      case .handle: return .sideways
      case .selection: return .grab
      case .playhead, .strip: return .hand
      }
    }
    if case .time = hover.control { return .text }
    if hover.control != nil { return .hand }
    return !areControlsShown && player.transport.isPlaying && layout.stage.contains(point) ? .hidden : .arrow
  }

  func tooltip(player: Player, layout: TrimLayout, isTyping: Bool, in context: Context) -> Tooltip? {
    guard let control = hover.control, var anchor = layout.controls[control] else { return nil }
    // Tooltips are drawn on the stage, so those of the panel stand just above it.
    if layout.panel.contains(anchor.centre) { anchor.y = layout.panel.y }
    if control == .progress, let point = context.pointer.position, let index = player.clip?.timeline.index {
      let time = index.duration * layout.share(of: .progress, at: point)
      return Tooltip(time.clockText, commands: [], anchor: anchor.spanning(point.x, point.x))
    }
    guard hover.showsTooltip(at: context.now), !isTyping else { return nil }
    return control.tooltip(at: anchor, isPlaying: player.transport.isPlaying, layout: layout, in: context)
  }
}
