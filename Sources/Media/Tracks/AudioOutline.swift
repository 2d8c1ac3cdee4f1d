import TimelineModel

/// When a track has sound and in which setup, so that nobody has to search the file for that.
///
/// A setup is one combination of sample rate, channels and profile. They are numbered from zero.
package struct AudioOutline: Sendable, Codable {
  /// Sound without a break or a change of setup, in clip time.
  package struct Part: Sendable, Codable {
    package let span: Range<Time>
    package let setup: Int
    package let longestPacket: Time
    let lastStart: Time
    let firstOffset: Int64
    let lastOffset: Int64
  }

  private struct SetupChange: Codable {
    let offset: Int64
    let stamp: Time
    let setup: Int
  }

  /// In the order of their starts.
  package let parts: [Part]
  /// When the packet that is stored last ends.
  let end: Time
  /// The codec's configuration record for each setup.
  let configurations: [[UInt8]]
  private let clock: TrackClock
  private let changes: [SetupChange]
  private let index: SpanIndex
  private let midBlockOffsets: [Int64]

  init(_ scan: AudioScan, clock pictureClock: ClockMap) {
    scan.settleDoubts()
    let clock = TrackClock(scan.parts, following: pictureClock)
    var changes: [SetupChange] = []
    for part in scan.parts where part.setup != changes.last?.setup {
      changes.append(SetupChange(offset: part.firstOffset, stamp: part.start, setup: part.setup))
    }
    parts = scan.parts.map { part in
      let start = clock.time(of: part.start, at: part.firstOffset)
      return Part(
        span: start..<max(start, clock.time(of: part.end, at: part.lastOffset)), setup: part.setup,
        longestPacket: part.longestPacket, lastStart: clock.time(of: part.lastStart, at: part.lastOffset),
        firstOffset: part.firstOffset, lastOffset: part.lastOffset)
    }.sorted { $0.span.lowerBound < $1.span.lowerBound }
    end = scan.parts.last.map { clock.time(of: $0.end, at: $0.lastOffset) } ?? .zero
    configurations = scan.configurations
    self.clock = clock
    self.changes = changes
    midBlockOffsets = scan.midBlockOffsets
    index = SpanIndex(parts.map(\.span))
  }

  /// Whether the track's header may be untrue of some of its packets.
  package var hasSeveralSetups: Bool { configurations.count > 1 }

  package func parts(touching span: Range<Time>) -> [Part] { index.numbers(touching: span).map { parts[$0] } }

  /// The part that sounds at `time`, or else the next one.
  func part(from time: Time) -> Part? {
    if let sounding = parts(touching: time..<time).max(by: { $0.lastStart < $1.lastStart }) { return sounding }
    let passed = index.count(startingBefore: time)
    return passed < parts.count ? parts[passed] : nil
  }

  func canStartDecoding(at offset: Int64) -> Bool {
    let passed = midBlockOffsets.countLeading { $0 <= offset }
    return passed == 0 || midBlockOffsets[passed - 1] != offset
  }

  func time(of timing: PacketTimer.Timing) -> Time { clock.time(of: timing.stamp, at: timing.offset) }

  func setup(of timing: PacketTimer.Timing) -> Int {
    let passed = changes.countLeading { ($0.offset, $0.stamp - .tolerance) <= (timing.offset, timing.stamp) }
    return changes.isEmpty ? 0 : changes[max(0, passed - 1)].setup
  }
}
