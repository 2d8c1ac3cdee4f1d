import TimelineModel

/// When each cue of a subtitle or telemetry track is shown, and where it is stored. It holds none of their bytes.
package struct CueList: Sendable, Codable {
  package struct Cue: Sendable, Codable {
    package internal(set) var time: Time
    /// Zero if the file does not say.
    package internal(set) var duration: Time
    /// It shows nothing, and only takes down what was there.
    package let isBlank: Bool
    /// It can be drawn without the cues before it.
    package let standsAlone: Bool
    let offset: Int64
    /// Of its first packet.
    let size: Int
    var packetCount: Int = 1

    package var end: Time { time + duration }
  }

  /// Days of teletext. It bounds the memory for one track.
  package static let mostCues: Int = 2_000_000

  /// In order of time.
  package let cues: [Cue]
  package let index: SpanIndex
  /// False if the track has more than `mostCues`.
  package let isComplete: Bool

  init(_ scan: CueScan, clock: ClockMap) {
    var cues = scan.cues
    for number in cues.indices { cues[number].time = clock.time(of: cues[number].time, at: cues[number].offset) }
    cues.sort { $0.time < $1.time }
    if scan.showsOneCueAtATime {
      for number in cues.indices.dropLast() {
        cues[number].duration = min(cues[number].duration, cues[number + 1].time - cues[number].time)
      }
    }
    self.cues = cues
    index = SpanIndex(cues.map { $0.time..<$0.end })
    isComplete = cues.count < Self.mostCues
  }
}

/// Notes the cues of one track during the scan of a file.
final class CueScan {
  /// The length of a cue that stays until another replaces it.
  private static let untilReplaced: Time = Time(seconds: 1e9)

  /// With the times of the file's clock.
  private(set) var cues: [CueList.Cue] = []
  let showsOneCueAtATime: Bool
  private let codec: Codec
  private let readsBytes: Bool
  private var timer: PacketTimer

  init(_ track: Track, readsBytes: Bool) {
    codec = track.codec
    self.readsBytes = readsBytes
    showsOneCueAtATime = [.bluRaySubtitle, .dvbSubtitle, .dvdSubtitle].contains(codec)
    timer = PacketTimer(track)
  }

  func add(_ packet: Packet) {
    let timing = timer.timing(of: packet)
    guard !packet.isMasked, cues.count < CueList.mostCues else { return }
    let bytes = readsBytes && showsOneCueAtATime ? Array(packet.bytes) : []
    var duration = showsOneCueAtATime && timing.duration == .zero ? Self.untilReplaced : timing.duration
    // Timed text fills its pauses with samples that hold only a length of zero.
    var isBlank = packet.bytes.count <= (codec == .timedText || codec == .dvdSubtitle ? 2 : 0)
    var standsAlone = true
    if codec == .dvdSubtitle {
      duration = DVDSubtitle(bytes)?.duration ?? duration
    } else if let syntax = DisplaySet.Syntax(codec) {
      guard let set = DisplaySet(bytes, syntax: syntax) else {
        // The rest of a display set that is spread over several packets.
        if !cues.isEmpty { cues[cues.count - 1].packetCount += 1 }
        return
      }
      duration = set.timeout ?? duration
      isBlank = set.isBlank
      standsAlone = set.standsAlone
    }
    cues.append(
      CueList.Cue(
        time: timing.stamp, duration: duration, isBlank: isBlank, standsAlone: standsAlone, offset: timing.offset,
        size: packet.bytes.count))
  }
}
