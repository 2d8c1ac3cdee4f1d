import AudioRendering
import EditModel
import Media
import TimelineModel

/// A part of the result in which the packets of one source are copied.
struct CopiedSpan {
  let source: SourceID
  /// The source's time of the result's zero.
  let origin: Time
  /// In the result's time.
  var span: Range<Time>
  /// Whether the source's sound before it, and after it, must stay out of the result. No packet may reach over such an
  /// edge, and a patch goes there if one can be made.
  var isCutAtStart: Bool
  var isCutAtEnd: Bool
}

/// Where the packets of a sound track can be copied, in the result's time.
struct SplicePlan {
  /// Packets are copied on across a handover only if no patch comes this near. It is more than the shortest copy.
  private static let clearance: Time = Time(seconds: 1)

  /// Touched by speeds, fades, silences, gains and crossfades, and left empty by a delay.
  private(set) var byEffects: [Range<Time>] = []
  /// Touched by sources that have no such sound, or have it in another format.
  private(set) var bySources: [Range<Time>] = []
  /// One for each stretch, whatever touches it.
  private(set) var stretches: [CopiedSpan]
  /// Where one of several files has no sound.
  private var gaps: [Range<Time>]

  /// The sound begins at `start`.
  init(_ audio: KeptAudio, in composition: Composition, from start: Time) {
    let effects = composition.effects
    let length = composition.length
    let isJoin = composition.sources.count > 1
    gaps = isJoin ? audio.gaps : []
    // Even a file's own ends are cut at a join: its first and last packets hold the silence that its encoder added.
    stretches = composition.stretches.enumerated().map { number, stretch in
      let end = stretch.resultSpan.upperBound
      let origin = stretch.origin - (effects.audioDelays[stretch.source] ?? .zero)
      return CopiedSpan(
        source: stretch.source, origin: origin, span: (number == 0 ? min(start, end) : stretch.start)..<end,
        isCutAtStart: number > 0 || audio.isCut.atStart,
        isCutAtEnd: number < composition.stretches.count - 1 || audio.isCut.atEnd)
    }
    if effects.fadeIn > .zero { byEffects.append(.zero..<min(length, effects.fadeIn)) }
    if effects.fadeOut > .zero { byEffects.append(max(.zero, length - effects.fadeOut)..<length) }
    byEffects += composition.levelledSpans.map { $0.widened(by: Mixer.reach).clamped(to: .zero..<length) }
    // Not every player follows timestamps that begin late.
    if composition.sources.contains(where: { effects.audioDelays[$0] != nil }) { byEffects += audio.gaps }
    let silences = Dictionary(grouping: effects.silences, by: \.source).mapValues { Silences($0.map(\.span)) }
    for stretch in composition.stretches {
      if stretch.retiming != nil { byEffects.append(stretch.resultSpan) }
      if isJoin, audio.shares[stretch.source] == nil || audio.unlikeSources.contains(stretch.source) {
        bySources.append(stretch.resultSpan)
      }
      for span in silences[stretch.source]?.spans(near: stretch.sourceSpan) ?? [] {
        byEffects.append(stretch.resultSpan(of: span.lowerBound - Silences.ramp..<span.upperBound + Silences.ramp))
      }
    }
    copyAcross(audio.handovers, in: composition)
  }

  /// The files of one recording hold one run of packets, which needs no patch where it changes files.
  private mutating func copyAcross(_ handovers: [Int: AudioHandover], in composition: Composition) {
    let touched = (byEffects + bySources).merged
    var filled: Set<Range<Time>> = []
    for (number, handover) in handovers {
      let (before, after) = (composition.stretches[number - 1], composition.stretches[number])
      let overhang = max(handover.start, .zero - handover.start) + KeptAudio.slack
      let near = after.start - overhang - Self.clearance..<after.start + overhang + Self.clearance
      let holes = gaps.overlapping(near)
      guard before.start <= near.lowerBound, near.upperBound <= after.resultSpan.upperBound,
        touched.overlapping(near).isEmpty,
        holes.allSatisfy({ after.start - overhang <= $0.lowerBound && $0.upperBound <= after.start + overhang })
      else { continue }
      filled.formUnion(holes)
      stretches[number - 1].span = stretches[number - 1].span.lowerBound..<handover.end - before.origin
      stretches[number - 1].isCutAtEnd = false
      stretches[number].span = handover.start - after.origin..<stretches[number].span.upperBound
      stretches[number].isCutAtStart = false
    }
    gaps.removeAll(where: filled.contains)
  }

  var hasCutJoins: Bool { stretches.dropFirst().contains(where: \.isCutAtStart) }
  var isTouched: Bool { !byEffects.isEmpty || !bySources.isEmpty }
  var hasCuts: Bool { stretches.contains { $0.isCutAtStart || $0.isCutAtEnd } }

  /// What is left between patches. A short span goes into the patch beside it, which then reaches the next.
  func spansBetweenPatches(of splicer: AudioSplicer) -> [CopiedSpan] {
    let touched = (byEffects + bySources + gaps).merged
    let untouched = stretches.flatMap { whole in
      Array(touched.overlapping(whole.span)).gaps(in: whole.span).map { span in
        CopiedSpan(
          source: whole.source, origin: whole.origin, span: span,
          isCutAtStart: whole.isCutAtStart || span.lowerBound > whole.span.lowerBound,
          isCutAtEnd: whole.isCutAtEnd || span.upperBound < whole.span.upperBound)
      }
    }
    return untouched.compactMap { copied in
      guard copied.span.length >= splicer.shortestCopy else { return nil }
      let (before, after) = AudioPatch.margins
      return copied.narrowed(
        atStart: splicer.packetLength * Double(after), atEnd: splicer.packetLength * Double(before))
    }
  }
}

extension CopiedSpan {
  /// With the edges that are cut moved inwards.
  func narrowed(atStart first: Time = .zero, atEnd last: Time) -> CopiedSpan {
    var narrowed = self
    let start = span.lowerBound + (isCutAtStart ? first : .zero)
    narrowed.span = start..<max(start, span.upperBound - (isCutAtEnd ? last : .zero))
    return narrowed
  }
}
