import EditModel
import GestureModel
import Support
import TimelineModel

/// From a drag of a level, the music or a delay to a change of the edit.
extension EffectLayout {
  /// In points: how far the pointer goes for one dB of a gain, and for 10 ms of a delay.
  private static let pointsPerDecibel: Double = 5
  private static let pointsPerDelayStep: Double = 3

  package var musicLane: MusicLane? { MusicLane(clip: clip, layout: layout) }

  func change(raising id: SpanEffect.ID, from start: Point, to point: Point) -> EffectChange? {
    var effects = clip.committedEffects
    guard let old = effects[id]?.kind.gain else { return nil }
    let gain = (old + (start.y - point.y) / (layout.theme.scale * Self.pointsPerDecibel)).rounded()
    effects[id]?.kind = .gain(gain.clamped(to: SpanEffect.gainRange))
    return .effects(effects)
  }

  func change(holding part: MusicLane.Part, from start: Point, to point: Point) -> EffectChange? {
    var effects = clip.committedEffects
    guard let old = effects.music, part != .remove else { return nil }
    if part == .level {
      effects.music?.level = musicLane?.level(atX: point.x) ?? old.level
    } else if let outline = clip.openedMusic?.outline {
      let view = clip.timeline.viewport
      let wanted = outline.time(at: .zero, of: old) + view.time(atX: start.x) - view.time(atX: point.x)
      // It stops at its beginning, which is the start that is most often wanted.
      effects.music?.start = wanted.clamped(to: .zero...max(.zero, outline.loop.upperBound - Time(seconds: 0.1)))
    }
    return .effects(effects)
  }

  func change(delaying source: SourceID, from start: Point, to point: Point) -> EffectChange {
    let steps = ((point.x - start.x) / (layout.theme.scale * Self.pointsPerDelayStep)).rounded()
    let old = clip.document.committed.sources[source.number].audioDelay
    return .audioDelay((old + Time(seconds: steps / 100)).asAudioDelay, of: source)
  }
}
