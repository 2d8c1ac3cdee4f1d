import EditModel
import Support
import TimelineModel

/// Adding, changing and removing effects. Each change is one step of undo.
extension Player {
  static let usualFade: Time = Time(seconds: 1)

  mutating func changeEffects(
    _ step: Document.Step = .new, in context: inout Context, _ change: (inout EditEffects) -> Void
  ) {
    guard var effects = clip?.committedEffects else { return }
    change(&effects)
    guard effects.spans.count <= EditEffects.mostSpans else {
      return context.flash("An edit holds at most \(EditEffects.mostSpans) effects")
    }
    edit(step, in: &context) { $0.effects = effects }
  }

  mutating func perform(_ command: EffectCommand, in context: inout Context) {
    guard let clip else { return }
    let selection = clip.timeline.selection.span
    switch command {
    case .arm(let tool, let given):
      let armed = ArmedTool(tool, during: given, in: clip.timeline)
      pause()
      if !armed.span.overlaps(clip.timeline.playheadFrame.span) { seek(to: .time(armed.span.lowerBound), in: &context) }
      self.clip?.selectedEffect = nil
      self.clip?.armedTool = armed
    case .toggleFollowing: toggleFollowing(in: &context)
    case .toggleSearch: toggleSearch(in: &context)
    case .stepDoubt: stepToDoubt(in: &context)
    case .typeLabel(let id): beginTyping(label: id, in: &context)
    case .setSpeed(let speed, let span):
      changeEffects(in: &context) { $0.setSpeed(speed, during: span ?? selection) }
      if speed != 1 { selectNewestEffect() }
    case .silence(let span):
      changeEffects(in: &context) { $0.silence(span ?? selection) }
      selectNewestEffect()
    case .toggleFade(let edge):
      let length = clip.effects[fadeAt: edge] > .zero ? .zero : min(Self.usualFade, clip.longestFade(at: edge))
      changeEffects(in: &context) { $0[fadeAt: edge] = length }
    case .setCrossfade(let length, let join): setCrossfade(length, at: join, in: &context)
    case .setLoudness(let loudness): changeEffects(in: &context) { $0.loudness = loudness }
    case .setSpan(let id, let span): changeEffects(in: &context) { $0[id]?.span = span }
    case .mark(let edge):
      guard let effect = clip.selectedSpanEffect else { return context.flash("Select an effect first: click its bar") }
      let frame = clip.timeline.playheadFrame
      let span =
        edge == .start
        ? frame.start..<max(frame.end, effect.span.upperBound) : min(frame.start, effect.span.lowerBound)..<frame.end
      perform(.setSpan(of: effect.id, span), in: &context)
    case .setCrop(let crop):
      edit(in: &context) { $0.setCrop(crop, of: clip.shownSource, sizes: clip.pictureSizes) }
    case .remove(.span(let id)): changeEffects(in: &context) { $0[id] = nil }
    case .remove(.fade(let edge)):
      changeEffects(in: &context) { $0[fadeAt: edge] = .zero }
      self.clip?.selectedEffect = nil
    case .remove(.crossfade(let join)):
      setCrossfade(.zero, at: join, in: &context)
      self.clip?.selectedEffect = nil
    case .remove(.music): changeEffects(in: &context) { $0.music = nil }
    case .remove(.audioDelay(let source)):
      guard clip.files.indices.contains(source.number) else { return }
      edit(in: &context) { $0.setAudioDelay(.zero, of: source) }
      self.clip?.selectedEffect = nil
      context.flash(delayText(.zero))
    case .selectNext: selectEffect(after: clip.selectedEffect, in: &context)
    }
  }

  /// While an effect is selected, Delete, Esc and the keys for the speed act on it. False for any other command.
  mutating func applyToSelectedEffect(_ command: Command, in context: inout Context) -> Bool {
    guard let clip, let selected = clip.selectedEffect else { return false }
    switch (command, clip.selectedSpanEffect) {
    case (.removeRange, _): perform(.remove(selected), in: &context)
    case (.cancel, _): self.clip?.selectedEffect = nil
    case (.changeSpeed(let steps), let effect?):
      guard let speed = effect.kind.speed else { return false }
      let speeds = SpanEffect.Kind.speeds
      let next = (steps > 0 ? speeds.first { $0 > speed } : speeds.last { $0 < speed }) ?? speed
      changeEffects(in: &context) { $0[effect.id]?.kind = .speed(next) }
    default: return false
    }
    return true
  }

  /// A crossfade or a delay that has been dragged to nothing is no longer there to be selected.
  mutating func forgetSelectionOfNothing() {
    guard let shown = clip else { return }
    switch shown.selectedEffect {
    case .crossfade(let join) where shown.joins[join].length == .zero: clip?.selectedEffect = nil
    case .audioDelay(let source) where shown.edit.sources[source.number].audioDelay == .zero: clip?.selectedEffect = nil
    default: break
    }
  }

  mutating func selectNewestEffect() {
    let newest = clip?.effects.spans.last?.id
    clip?.selectedEffect = newest.map(EffectID.span)
  }

  private mutating func selectEffect(after current: EffectID?, in context: inout Context) {
    guard let shown = clip else { return }
    let effects = shown.effects
    let spans = effects.spans.sorted { $0.span.lowerBound < $1.span.lowerBound }.map(\.id)
    var all = spans.map(EffectID.span) + [.start, .end].filter { effects[fadeAt: $0] > .zero }.map(EffectID.fade)
    all += shown.joins.indices.filter { shown.joins[$0].length > .zero }.map(EffectID.crossfade)
    all += shown.composition.effects.audioDelays.keys.sorted().map(EffectID.audioDelay)
    if effects.music != nil { all.append(.music) }
    guard !all.isEmpty else { return context.flash("No effects") }
    let next = all[current.flatMap(all.firstIndex(of:)).map { ($0 + 1) % all.count } ?? 0]
    if case .span(let id) = next, let start = effects[id]?.span.lowerBound { seek(to: .time(start), in: &context) }
    if case .crossfade(let join) = next { seek(to: .time(shown.joins[join].incoming.lowerBound), in: &context) }
    clip?.selectedEffect = next
  }
}

extension Clip {
  var selectedSpanEffect: SpanEffect? {
    if case .span(let id) = selectedEffect { effects[id] } else { nil }
  }

  /// The span of the result that a fade at this end can take: the first or the last range.
  func fadeRoom(at edge: SelectionEdge) -> Range<Time> {
    let starts = joinedComposition.rangeStarts + [joinedComposition.length]
    return edge == .start ? starts[0]..<starts[1] : starts[starts.count - 2]..<starts[starts.count - 1]
  }

  /// The two fades do not overlap.
  func longestFade(at edge: SelectionEdge) -> Time {
    let other = effects[fadeAt: edge == .start ? .end : .start]
    return max(.zero, min(fadeRoom(at: edge).length, joinedComposition.length - other))
  }

  /// The range that a fade at this end begins or ends in.
  func fadingRange(at edge: SelectionEdge) -> Selection {
    let order = timeline.playingOrder
    return timeline.ranges[order[edge == .start ? 0 : order.count - 1]].selection
  }

  /// Where on the timeline a fade has reached full light, held inside its range.
  func fadeTime(at edge: SelectionEdge) -> Time {
    let range = fadingRange(at: edge)
    let room = fadeRoom(at: edge)
    let length = effects[fadeAt: edge]
    guard length > .zero else { return range.time(of: edge) }
    guard length < room.length else { return edge == .start ? range.end : range.start }
    let time = edge == .start ? length : room.upperBound - length
    return joinedComposition.stretch(at: time)?.sourceTime(at: time) ?? range.start
  }

  /// The fade that would reach full light at a time of the timeline.
  func fade(at edge: SelectionEdge, reaching time: Time) -> Time {
    let range = fadingRange(at: edge)
    let faded = edge == .start ? range.start..<max(range.start, time) : min(range.end, time)..<range.end
    guard let selection = timeline.index.selection(during: faded.clamped(to: range.span)) else { return .zero }
    return min(
      longestFade(at: edge), Composition([KeptRange(selection)], effects: effects, in: Join(timeline.index)).length)
  }

  /// What the fades leave of the playhead's frame, from 0 to 1.
  var light: Double {
    guard joinedComposition.hasFades, let span = resultSpan(ofFrame: timeline.frame) else { return 1 }
    return joinedComposition.level(during: span)
  }
}
