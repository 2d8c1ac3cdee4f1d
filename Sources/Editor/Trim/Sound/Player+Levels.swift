import EditModel
import Support
import TimelineModel

/// Gains and delays.
extension Player {
  mutating func perform(_ command: SoundCommand, in context: inout Context) {
    guard let clip else { return }
    switch command {
    case .useMusic(let path, let unlessVideo): self.clip?.sound.wanted = MusicRequest(path, unlessVideo: unlessVideo)
    case .changeLevel(let step) where clip.selectedEffect == .music:
      setMusicLevel((clip.effects.music?.level ?? 0) + step, in: &context)
    case .setMusicLevel(let level): setMusicLevel(level, in: &context)
    case .startMusicAtItsBeginning: changeEffects(in: &context) { $0.music?.start = .zero }
    case _ where clip.info.audioTracks.isEmpty: context.flash("No sound")
    case .changeLevel(let step):
      let selected = clip.selectedSpanEffect.flatMap { $0.kind.gain == nil ? nil : $0 }
      guard let bar = selected ?? clip.gainBar(during: clip.timeline.selection.span) else {
        return perform(.setGain(step, nil), in: &context)
      }
      let gain = ((bar.kind.gain ?? 0) + step).clamped(to: SpanEffect.gainRange)
      nudge(.span(bar.id), in: &context) { $0.effects[bar.id]?.kind = .gain(gain) }
      self.clip?.selectedEffect = .span(bar.id)
      context.flash(decibelText(gain))
    case .setGain(let gain, let given):
      let span = given ?? clip.timeline.selection.span
      if let bar = clip.gainBar(during: span) {
        changeEffects(in: &context) { if gain == 0 { $0[bar.id] = nil } else { $0[bar.id]?.kind = .gain(gain) } }
      } else if gain != 0 {
        changeEffects(in: &context) { $0.spans.append(SpanEffect(.gain(gain), during: span)) }
        if self.clip?.effects != clip.effects { selectNewestEffect() }
      }
    case .changeDelay(let steps):
      let source = if case .audioDelay(let selected) = clip.selectedEffect { selected } else { clip.shownSource }
      let delay = (clip.edit.sources[source.number].audioDelay + SoundCommand.delayStep * Double(steps)).asAudioDelay
      nudge(.audioDelay(source), in: &context) { $0.setAudioDelay(delay, of: source) }
      context.flash(delayText(delay))
    case .evenOut:
      guard clip.files.count > 1 else { return context.flash("Join some files first: this gives each its own level") }
      self.clip?.sound.measured = clip.sound.measured ?? 0
    }
  }

  /// For a key or the wheel. A run of these on one effect is one step of undo.
  mutating func nudge(_ effect: EffectID, in context: inout Context, _ change: (inout Edit) -> Void) {
    guard let before = clip else { return }
    let continues = before.sound.lastNudge.map { $0.effect == effect && $0.result == before.edit } ?? false
    edit(continues ? .continued : .new, in: &context, change)
    if let result = clip?.edit, result != before.edit { clip?.sound.lastNudge = (effect, result) }
  }

  mutating func finishMeasuring(
    _ paths: [FilePath], _ result: Result<[SourceLevel?], Failure>, in context: inout Context
  ) {
    guard let before = clip, before.isMeasuring, paths == before.edit.paths else { return }
    clip?.sound.measured = nil
    switch result {
    case .failure(let failure): context.report(failure, as: "The clips cannot be evened out")
    case .success(let levels):
      edit(in: &context) { $0.evenOut(levels) }
      guard let after = clip, after.edit != before.edit else {
        return context.show(Notice("The clips are as even as they can be"))
      }
      let signs = after.join.parts.map { after.gainBar(during: $0.span)?.kind.gain?.sign }
      let counts = [(FloatingPointSign.plus, "louder"), (.minus, "softer"), (nil, "left alone")].map { sign, word in
        (count: signs.count { $0 == sign }, word: word)
      }
      let summary = counts.filter { $0.count > 0 }.map { "\($0.count) \($0.word)" }.joined(separator: ", ")
      context.show(Notice("Evened out the clips", details: [summary]))
    }
  }
}

extension Clip {
  /// Whether the workers should be measuring its files.
  package var isMeasuring: Bool { sound.measured != nil }

  /// The gain that lasts for just this span: the selected one, or else the newest.
  func gainBar(during span: Range<Time>) -> SpanEffect? {
    let bars = effects.spans.filter { $0.kind.gain != nil && $0.span == span }
    return bars.first { .span($0.id) == selectedEffect } ?? bars.last
  }
}

extension Time {
  /// Held to what a source's sound can be moved by.
  var asAudioDelay: Time {
    let range = Edit.Source.audioDelayRange
    return clamped(to: Time(seconds: range.lowerBound)...Time(seconds: range.upperBound))
  }
}

extension Edit {
  /// Without what playing can take over as it goes: music, gains, silences and delays.
  var withoutLevels: Edit {
    var edit = self
    edit.music = nil
    edit.effects.spans.removeAll { $0.kind.gain != nil || $0.kind == .silence }
    for number in sources.indices {
      edit.sources[number].audioDelay = .zero
      edit.sources[number].corrections = []
    }
    return edit
  }
}
