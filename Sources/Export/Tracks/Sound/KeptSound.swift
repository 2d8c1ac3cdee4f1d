import EditModel
import Media
import TimelineModel

/// What one track has of sound in a composition. It is told from the index, without reading the track.
struct KeptSound {
  /// A shorter silence is only the rounding of timestamps.
  static let slack: Time = Time(seconds: 0.005)
  /// Where a range begins or ends at a change of setup, this much of the other setup may fall into it, and is dropped.
  private static let longestSliver: Time = Time(seconds: 0.05)

  let track: Track
  /// A header for each setup that is heard, in the order in which they first are. Empty if there is no sound.
  private(set) var formats: [StreamFormat] = []
  /// The one setup that is heard; nil if there are several.
  private(set) var setup: Int?
  private(set) var length: Time = .zero
  private(set) var longestPacket: Time = .zero
  /// The silences, in the result's time.
  private var gaps: [Range<Time>] = []
  private let composition: Composition

  init(_ track: Track, in composition: Composition, source: SideSource) throws {
    self.track = track
    self.composition = composition
    var heard: [(part: SoundOutline.Part, length: Time)] = []
    var reached = Time.zero
    for stretch in composition.stretches {
      for part in source.tracks.index.sounds[track.number]?.parts(touching: stretch.sourceSpan) ?? [] {
        let start = max(part.span.lowerBound - stretch.origin, stretch.start, reached)
        let end = min(part.span.upperBound - stretch.origin, stretch.resultSpan.upperBound)
        guard end > start else { continue }
        if start > reached + Self.slack { gaps.append(reached..<start) }
        reached = end
        length += end - start
        longestPacket = max(longestPacket, part.longestPacket)
        if let number = heard.firstIndex(where: { $0.part.setup == part.setup }) {
          heard[number].length += end - start
        } else {
          heard.append((part, end - start))
        }
      }
    }
    if composition.length > reached + Self.slack { gaps.append(reached..<composition.length) }
    if heard.contains(where: { $0.length > Self.longestSliver }) { heard.removeAll { $0.length <= Self.longestSliver } }
    formats = try heard.map { try source.format(of: track, in: $0.part) }
    setup = heard.count == 1 ? heard[0].part.setup : nil
  }

  /// In the result's time.
  var end: Time { gaps.last.flatMap { endsEarly ? $0.lowerBound : nil } ?? composition.length }
  var startsLate: Bool { gaps.first?.lowerBound == .zero }
  var endsEarly: Bool { gaps.last?.upperBound == composition.length }
  /// Whether it falls silent and comes back.
  var hasPause: Bool { !pauses.isEmpty }

  /// Whether sound follows a silence that reaches a join or lies across one.
  var hasPauseAtJoin: Bool {
    gaps.contains { gap in
      guard gap.upperBound < composition.length else { return false }
      let before = composition.stretch(at: gap.lowerBound - Self.slack)
      return before?.position != composition.stretch(at: gap.upperBound)?.position
    }
  }

  private var pauses: [Range<Time>] { gaps.filter { $0.lowerBound > .zero && $0.upperBound < composition.length } }
}
