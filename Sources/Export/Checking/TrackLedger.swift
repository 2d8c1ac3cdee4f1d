import Media
import TimelineModel

/// What has been written of one side track, in the result's time, to hold the finished file against.
struct TrackLedger {
  /// How many cues are remembered with their bytes.
  private static let mostSamples: Int = 4

  /// From the start of the first sound that is heard to the end of the last.
  private(set) var audioSpan: Range<Time>?
  /// Without its pauses.
  private(set) var audioLength: Time = .zero
  private(set) var longestPacket: Time = .zero
  private(set) var cueStarts: [Time] = []
  /// The first packet of some cues, by their number in `cueStarts`: the first few, and the last.
  private(set) var cueSamples: [(number: Int, bytes: [UInt8])] = []
  private var lastStart: Time?

  mutating func addAudio(_ item: TimedPacket) {
    guard !item.packet.bytes.isEmpty else { return }
    // Some containers do not say how long a packet is. It is then taken to be as long as the one before.
    let length = item.duration > .zero ? item.duration : lastStart.map { item.time - $0 } ?? .zero
    lastStart = item.time
    longestPacket = max(longestPacket, length)
    let start = max(item.time, audioSpan?.upperBound ?? .zero)
    let end = max(start, item.time + length)
    audioLength += end - start
    audioSpan = (audioSpan?.lowerBound ?? start)..<end
  }

  mutating func addCue(_ item: TimedPacket) {
    guard !item.continuesCue, !item.packet.bytes.elementsEqual(TimedText.blank) else { return }
    if cueSamples.count == Self.mostSamples { cueSamples.removeLast() }
    cueSamples.append((cueStarts.count, Array(item.packet.bytes)))
    cueStarts.append(item.time)
  }
}
