import TimelineModel

/// How loud what is kept of one source is, without any gain.
package struct SourceLevel: Equatable, Sendable {
  /// In LUFS. Under the first a clip may be mere noise, and under the second it is sure to be.
  private static let faint: Double = -40
  private static let nearlySilent: Double = -60
  /// In dB.
  private static let mostRaise: Double = 24

  /// In LUFS.
  package let loudness: Double
  /// How far its mean level lies above that of its quietest tenth, in dB. Steady noise has next to none.
  package let spread: Double

  package init(loudness: Double, spread: Double) {
    self.loudness = loudness
    self.spread = spread
  }

  /// In dB. A faint clip is raised only as far as something stands out from its noise.
  fileprivate var mostGain: Double {
    if loudness < Self.nearlySilent { return 0 }
    return loudness < Self.faint ? (2 * (spread - 3)).clamped(to: 0...Self.mostRaise) : Self.mostRaise
  }
}

/// The gains and the delays of the sources' sound.
extension Edit {
  /// In LUFS. Clips are evened out to the middle one's loudness, as far as it lies in here.
  private static let evenLoudness: ClosedRange<Double> = -23...(-14)
  /// In dB. Less is not heard, and not worth encoding for.
  private static let leastGain: Double = 1

  /// Only those that are not zero.
  package var audioDelays: [SourceID: Time] { sources.audioDelays }

  /// Gives each source one gain for all of it, in place of the one that it has, so that all are as loud. `levels` has
  /// one for each source, which is nil if nothing is heard of it. Other gains stay, and add to these.
  package mutating func evenOut(_ levels: [SourceLevel?]) {
    guard levels.count == sources.count, sources.count > 1 else { return }
    let heard = levels.compactMap(\.self).filter { $0.mostGain > 0 }.map(\.loudness).sorted()
    let middle =
      heard.isEmpty ? Self.evenLoudness.lowerBound : (heard[(heard.count - 1) / 2] + heard[heard.count / 2]) / 2
    let target = middle.clamped(to: Self.evenLoudness)
    var all = effects
    for (level, span) in zip(levels, sourceSpans) {
      guard let level else { continue }
      let exact = min(target - level.loudness, level.mostGain).clamped(to: SpanEffect.gainRange)
      let kind = SpanEffect.Kind.gain((exact * 2).rounded() / 2)
      let old = all.spans.first { $0.kind.gain != nil && $0.span == span }?.id
      if abs(exact) < Self.leastGain {
        if let old { all[old] = nil }
      } else if let old {
        all[old]?.kind = kind
      } else {
        all.spans.append(SpanEffect(kind, during: span))
      }
    }
    effects = all
  }

  /// See `Source.delayed`.
  package mutating func setAudioDelay(_ delay: Time, of source: SourceID) {
    sources[source.number] = sources[source.number].delayed(by: delay)
  }
}

extension Edit.Source {
  /// With its sound this much later than the file has it. Its silences, gains and corrections move with the sound, so
  /// that each still holds the words that it was made for.
  func delayed(by delay: Time) -> Edit.Source {
    guard delay != audioDelay else { return self }
    let shift = delay - audioDelay
    // What leaves the source stays as a sliver at its end, which grows again when the sound comes back.
    let sliver = min(duration, .tolerance * 4)
    var result = self
    result.audioDelay = delay
    result.corrections = corrections.compactMap { word in
      (.zero..<duration).contains(word.time + shift) ? Marker(at: word.time + shift, name: word.name) : nil
    }
    result.effects = effects.map { effect in
      guard effect.kind == .silence || effect.kind.gain != nil else { return effect }
      let start = effect.span.lowerBound <= .zero ? .zero : effect.span.lowerBound + shift
      let end = effect.span.upperBound >= duration ? duration : effect.span.upperBound + shift
      return effect.lasting(start.clamped(to: .zero...duration - sliver)..<end.clamped(to: sliver...duration))
    }
    return result
  }
}

extension [Edit.Source] {
  /// Only those that are not zero.
  var audioDelays: [SourceID: Time] {
    indices.reduce(into: [:]) { if self[$1].audioDelay != .zero { $0[SourceID($1)] = self[$1].audioDelay } }
  }
}
