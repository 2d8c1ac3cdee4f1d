import EditModel
import Media
import TimelineModel

/// A part of the result in which the packets of one source are copied.
struct SoundRun {
  let source: SourceID
  /// The source's time of the result's zero.
  let origin: Time
  /// In the result's time.
  var span: Range<Time>
  /// Whether encoded sound comes before it, and after it.
  var followsPatch: Bool = false
  var precedesPatch: Bool = false
}

/// Where the packets of a track cannot be copied, in the result's time. A span is empty where only an edge is touched.
struct TouchedSound {
  /// Beyond a range, a copy takes a packet or two, and this much for a decoder to settle.
  private static let longestPreRoll: Time = Time(seconds: 0.12)

  /// By speeds, fades and silences.
  private(set) var byEffects: [Range<Time>] = []
  /// By sources that have no such sound, or have it in another format.
  private(set) var bySources: [Range<Time>] = []
  private let composition: Composition
  private let gaps: [Range<Time>]

  init(_ sound: KeptSound, in composition: Composition) {
    self.composition = composition
    gaps = sound.gaps
    let effects = composition.effects
    let length = composition.length
    if effects.fadeIn > .zero { byEffects.append(.zero..<min(length, effects.fadeIn)) }
    if effects.fadeOut > .zero { byEffects.append(max(.zero, length - effects.fadeOut)..<length) }
    let silences = Dictionary(grouping: effects.silences, by: \.source).mapValues { Silences($0.map(\.span)) }
    let unlike = Set(sound.unlikeSources)
    let isJoin = composition.sources.count > 1
    for stretch in composition.stretches {
      if stretch.retiming != nil { byEffects.append(stretch.resultSpan) }
      let share = sound.shares[stretch.source]
      if isJoin, share == nil || unlike.contains(stretch.source) { bySources.append(stretch.resultSpan) }
      let reach = Self.longestPreRoll + (share?.longestPacket ?? .zero) * 2
      for span in silences[stretch.source]?.spans(near: stretch.sourceSpan, reach: reach) ?? [] {
        byEffects.append(stretch.resultSpan(of: span.lowerBound - Silences.ramp..<span.upperBound + Silences.ramp))
      }
    }
  }

  var isEmpty: Bool { byEffects.isEmpty && bySources.isEmpty }

  /// One run for each stretch, for sound that is not touched. The first begins at `start`.
  func wholeRuns(from start: Time) -> [SoundRun] {
    composition.stretches.map {
      let end = $0.resultSpan.upperBound
      return SoundRun(source: $0.source, origin: $0.origin, span: ($0.position == 0 ? min(start, end) : $0.start)..<end)
    }
  }

  /// The runs that are left between patches. Gaps and the boundaries between files are patched too: a file's first and
  /// last packets hold the silence that its encoder added.
  func runsBetweenPatches(packetLength: Time) -> [SoundRun] {
    let stretches = composition.stretches
    let boundaries = zip(stretches, stretches.dropFirst()).filter { $0.source != $1.source }.map { $1.start..<$1.start }
    var runs = untouchedRuns(between: (byEffects + bySources + gaps + boundaries).merged)
    // A short run goes into the patch beside it, which then reaches the next.
    let shortest = packetLength * Double(SoundPatch.shortestRun)
    func isSwallowed(_ run: SoundRun) -> Bool {
      (run.followsPatch || run.precedesPatch) && run.span.length < shortest
    }
    for number in runs.indices.dropFirst() where isSwallowed(runs[number - 1]) { runs[number].followsPatch = true }
    for number in runs.indices.dropLast().reversed() where isSwallowed(runs[number + 1]) {
      runs[number].precedesPatch = true
    }
    return runs.filter { !isSwallowed($0) }.map { run in
      var run = run
      let start = run.span.lowerBound + packetLength * Double(run.followsPatch ? SoundPatch.margins.after : 0)
      run.span = start..<run.span.upperBound - packetLength * Double(run.precedesPatch ? SoundPatch.margins.before : 0)
      return run
    }
  }

  /// `touched` is in order, and does not overlap.
  private func untouchedRuns(between touched: [Range<Time>]) -> [SoundRun] {
    wholeRuns(from: .zero).flatMap { whole in
      let first = touched.countLeading { $0.upperBound < whole.span.lowerBound }
      var runs: [SoundRun] = []
      var rest = whole
      for span in touched[first...].prefix(while: { $0.lowerBound <= whole.span.upperBound }) {
        let inside = span.clamped(to: rest.span)
        var run = rest
        run.span = rest.span.lowerBound..<inside.lowerBound
        run.precedesPatch = true
        runs.append(run)
        rest.span = inside.upperBound..<rest.span.upperBound
        rest.followsPatch = true
      }
      return (runs + [rest]).filter { !$0.span.isEmpty }
    }
  }
}
