import EditModel
import Media
import TimelineModel

/// Turns a path through a composition into samples, for the speaker and the encoder alike: its sources in order, with
/// their silences, gains, speeds, crossfades and fades. Before and after the path it gives silence. Owned by one thread.
///
/// Each join is rounded to a sample on the path's own clock, so the audio cannot drift from the picture.
package final class AudioRenderer: SampleReader {
  /// What plays between two joins.
  private struct Section {
    /// Where the path is in the middle of the section's first sample frame.
    let point: PlayPath.Point
    let frames: Range<Int>
    /// Whether it may well carry on the audio before it, as the files of one recording do.
    let mayCarryOn: Bool
  }

  private let path: PlayPath
  private let sources: any AudioSources
  private let silences: [SourceID: Silences]
  private let addedSilences: [SourceID: [Range<Time>]]
  private let gains: [SourceID: [PlacedEffects.Gain]]
  private var envelopes: [SourceID: Gains] = [:]
  private let start: Time
  private let sample: TimeBase
  private var declicker: JoinDeclicker
  /// Nil until the path begins. The last section goes on beyond its frames.
  private var section: Section?
  private var upcoming: Section?
  private var reader: (any SampleReader)?
  private var crossfade: CrossfadeMixer?
  /// The number of the next sample frame.
  private var cursor: Int = 0

  /// It begins `start` into the path, which may be negative. `silencing` adds to the composition's own silences.
  package init(
    _ path: PlayPath, of sources: any AudioSources, from start: Time = .zero,
    silencing more: [SourceID: [Range<Time>]] = [:]
  ) {
    let own = Dictionary(grouping: path.composition.effects.silences, by: \.source).mapValues { $0.map(\.span) }
    silences = own.merging(more, uniquingKeysWith: +).mapValues(Silences.init)
    addedSilences = more
    gains = Dictionary(grouping: path.composition.effects.gains, by: \.source)
    self.path = path
    self.sources = sources
    self.start = start
    sample = TimeBase(perSecond: sources.sampleRate)
    declicker = JoinDeclicker(sampleRate: sources.sampleRate, channels: sources.layout.count)
    upcoming = section(from: max(0, frame(at: .zero)), after: nil)
  }

  package var isExhausted: Bool {
    upcoming == nil && reader?.isExhausted != false && cursor >= crossfade?.frames.upperBound ?? 0
  }

  package func read(count: Int) throws -> [Float] {
    let wanted = cursor..<cursor + count
    var samples: [Float] = []
    while cursor < wanted.upperBound {
      if let next = upcoming, cursor == next.frames.lowerBound { try begin(next) }
      let taken = cursor..<min(wanted.upperBound, upcoming?.frames.lowerBound ?? .max)
      var block = try reader?.read(count: taken.count) ?? Array(repeating: 0, count: taken.count * sources.layout.count)
      try crossfade?.mix(into: &block, frames: taken)
      let fadesOut = section != nil && upcoming?.mayCarryOn == false
      declicker.smooth(&block, frames: taken, fadingOutAt: fadesOut ? upcoming?.frames.lowerBound : nil)
      samples += block
      cursor = taken.upperBound
    }
    samples.apply(Fades(path: path), during: time(of: wanted.lowerBound)..<time(of: cursor), frames: count)
    return samples
  }

  private func time(of frame: Int) -> Time { start + sample.time(Int64(frame)) }
  private func frame(at time: Time) -> Int { Int(clamping: sample.timestamp(time - start)) }
  private var halfSample: Time { sample.time(1) * 0.5 }

  /// Nil once the path is over.
  private func section(from first: Int, after last: PlayPath.Point?) -> Section? {
    let middle = time(of: first) + halfSample
    guard let point = path.point(after: middle) else { return nil }
    let end = middle + (point.turn - point.time) * (1 / (point.speed * path.rate))
    let entry = path.rate > 0 ? point.span.lowerBound : point.span.upperBound
    let mayCarryOn = last.map {
      if beginsCrossfade(between: $0, and: point) { return true }
      return $0.source == point.source ? $0.turn == entry : entry == .zero && sources.isEnd($0.turn, of: $0.source)
    }
    return Section(point: point, frames: first..<max(first + 1, frame(at: end)), mayCarryOn: mayCarryOn ?? false)
  }

  /// The outgoing range then carries on in the crossfade's tail.
  private func beginsCrossfade(between last: PlayPath.Point, and next: PlayPath.Point) -> Bool {
    guard let old = last.stretch, let new = next.stretch, new - old == (path.rate > 0 ? 1 : -1) else { return false }
    let incoming = max(old, new)
    return path.composition.crossfade(at: path.composition.stretches[incoming].start)?.stretch == incoming
  }

  private func begin(_ next: Section) throws {
    if section != nil { declicker.join(at: cursor, mayCarryOn: next.mayCarryOn) }
    section = next
    upcoming = section(from: next.frames.upperBound, after: next.point)
    // The last section's readers go first, so that the next can have their demuxer.
    (reader, crossfade) = (nil, nil)
    reader = try open(next.point)
    crossfade = try CrossfadeMixer(
      path, at: next.point, section: next.frames, sampleRate: sources.sampleRate, layout: sources.layout
    ) { [sources, addedSilences] tail, time in
      AudioRenderer(PlayPath(through: tail), of: try sources.forTails(), from: time, silencing: addedSilences)
    }
  }

  private func open(_ point: PlayPath.Point) throws -> (any SampleReader)? {
    let (sampleRate, layout) = (sources.sampleRate, sources.layout)
    let velocity = point.speed * path.rate
    let entry = point.time - halfSample * velocity
    let span = min(entry, point.turn)..<max(entry, point.turn)
    let silenced = silences[point.source] ?? Silences([])
    let gained =
      envelopes[point.source] ?? Gains(gains[point.source] ?? []) { sources.isEnd($0, of: point.source) }
    envelopes[point.source] = gained
    // Silenced on the source's clock, it cannot be spread by a change of speed.
    let forwards = { [sources, isLast = upcoming == nil] (time: Time) throws -> (any SampleReader)? in
      try sources.reader(of: point.source, from: time).map { decoded in
        let tailed = isLast ? decoded : DeclickingReader(decoded, sampleRate: sampleRate, channels: layout.count)
        return EnvelopeReader(tailed, envelopes: [gained, silenced], start: time, sampleRate: sampleRate)
      }
    }
    let reader = try retimed(
      from: entry, to: point.turn, velocity: velocity, sampleRate: sampleRate, layout: layout, forwards: forwards)
    guard let reader, abs(velocity) != 1 else { return reader }
    // The change of speed spreads the audio around a silence into it.
    let inside = silenced.spans(near: span, reach: .zero).map { silence in
      let (first, second) = (
        (silence.lowerBound - entry) * (1 / velocity), (silence.upperBound - entry) * (1 / velocity)
      )
      return min(first, second)..<max(first, second)
    }
    return EnvelopeReader(reader, envelopes: [Silences(inside)], start: .zero, sampleRate: sampleRate)
  }
}
