import EditModel
import GestureModel
import Support
import TimelineModel

/// What the pointer shows: its cursor, tips and tooltips.
extension TrimPointer {
  /// The zone that is held or pointed at.
  var activeZone: PanelZone? {
    switch hold {
    case .cut: .cutLane
    case .panelEdge: .edge
    case .control, .timeline, .effect, .map, .wipe, .pan, .volumeSlider, nil: panelHover.control
    }
  }

  func tip(player: Player, in context: Context) -> String? {
    if let armed = player.clip?.armedTool { return hold == nil ? armed.tool.tip : nil }
    if player.clip?.labelEntry != nil { return "Type the label; Enter ends it" }
    if case .effect(let drag) = hold { return player.clip.flatMap(drag.tip) }
    guard case .cut(let drag) = hold, let index = player.clip?.timeline.index, let frames = drag.frames(in: index)
    else {
      return gestures.tip(player: player, in: context)
    }
    let length = index.selection(of: frames).length.lengthText
    return drag.button == .left ? "Release to cut out \(length)" : "Release for a menu for these \(length)"
  }

  func cursor(player: Player, layout: TrimLayout, areControlsShown: Bool, in context: Context) -> Cursor {
    let timeline = player.clip?.timeline
    if case .timeline = hold { return [.selection, .strip].contains(timeline?.draggedPart) ? .grabbing : .sideways }
    if case .effect(let drag) = hold { return drag.cursor == .grab ? .grabbing : drag.cursor }
    if highlighted == .compare(.wipe) { return .sideways }
    if case .pan = hold { return .grabbing }
    if let zone = activeZone { return zone == .edge ? .upDown : .text }
    if hold != nil { return .hand }
    if let cursor = gestures.cursor { return cursor }
    guard let point = context.pointer.position else { return .arrow }
    if hover.control == nil, areControlsShown || !player.transport.isPlaying,
      let drag = player.clip.flatMap({ EffectDrag(at: point, of: $0, layout: layout) })
    {
      return drag.cursor
    }
    if let timeline, areControlsShown || !context.isFullscreen, let part = layout.part(of: timeline, at: point) {
      switch part {
      case .handle: return .sideways
      case .selection: return .grab
      case .playhead, .strip: return .hand
      }
    }
    if case .time(.edge) = hover.control { return .text }
    if hover.control != nil { return .hand }
    return !areControlsShown && player.transport.isPlaying && layout.stage.contains(point) ? .hidden : .arrow
  }

  func tooltip(player: Player, layout: TrimLayout, isTyping: Bool, in context: Context) -> Tooltip? {
    if effectHover.showsTooltip(at: context.now), let point = context.pointer.position, let clip = player.clip,
      let (text, commands) = effectHover.control?.tip(in: clip)
    {
      return Tooltip(text, commands: commands, anchor: layout.tooltipAnchor(overPanelAt: point.x))
    }
    if panelHover.showsTooltip(at: context.now), let point = context.pointer.position {
      let words =
        panelHover.control == .edge ? "Drag up for a taller waveform" : "Drag to cut a part out; right-drag for effects"
      return Tooltip(words, commands: [], anchor: layout.tooltipAnchor(overPanelAt: point.x))
    }
    guard let control = hover.control, var anchor = layout.controls[control] else { return nil }
    if control == .map { anchor = Rect(x: anchor.midX, y: anchor.maxY + layout.theme.px(58), width: 0, height: 0) }
    if layout.panel.contains(anchor.centre) { anchor = layout.tooltipAnchor(overPanelAt: anchor.midX) }
    guard hover.showsTooltip(at: context.now), !isTyping else { return nil }
    return control.tooltip(at: anchor, isPlaying: player.transport.isPlaying, layout: layout, in: context)
  }
}

extension EffectLayout.Part {
  /// The keys of the commands follow the words.
  fileprivate func tip(in clip: Clip) -> (String, [Command]) {
    switch self {
    case .bar(let id, _) where clip.effects[id]?.kind.gain != nil:
      ("Drag up or down; to remove, click and", [.removeRange])
    case .crossfadeGrip(let join, _) where clip.joins.dropFirst(join).first?.length == .zero:
      ("Click or drag to crossfade; for every join,", [.effect(.setCrossfade(Player.usualFade, at: nil))])
    case .bar, .crossfadeGrip: ("Drag to change; to remove, click and", [.removeRange])
    case .fadeGrip(let edge): ("Drag to fade \(edge == .start ? "in" : "out")", [.effect(.toggleFade(edge))])
    case .music(.waveform): ("Slide to choose where the music starts", [])
    case .music(.level): ("The music's level; it steps back for speech by itself", [])
    case .music(.name): ("Choose other music", [.browse(.music)])
    case .music(.remove): ("Remove the music", [])
    case .audioDelay(_, isCross: true): ("Move the sound back", [])
    case .audioDelay: ("Drag to move the sound", [.sound(.changeDelay(steps: -1)), .sound(.changeDelay(steps: 1))])
    }
  }
}

extension TrimLayout {
  /// Tooltips are drawn on the stage, so those of the panel stand above it.
  fileprivate func tooltipAnchor(overPanelAt x: Double) -> Rect { Rect(x: x, y: panel.y, width: 0, height: 0) }
}
