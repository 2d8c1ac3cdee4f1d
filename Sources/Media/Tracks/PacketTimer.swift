import TimelineModel

/// Says when and where each packet of one track is, filling in what the container leaves out.
///
/// The scan and the readers both use it, so they agree.
struct PacketTimer {
  struct Timing {
    /// On the file's clock.
    let stamp: Time
    let duration: Time
    /// That of the packet before, if this one has none of its own.
    let offset: Int64
    let signature: Int?
  }

  /// More than AAC's two frame lengths differ by, and less than its sample rates do.
  private static let lengthSlack: Double = 0.07

  private let timeBase: TimeBase
  private let parse: AudioHeader.Parser?
  private var offset: Int64
  private var expected: Time?
  private var headerLength: Time?

  /// `offset` is where reading begins. Without `readsBytes` the packets' bytes are not looked at.
  init(_ track: Track, offset: Int64 = 0, readsBytes: Bool = true) {
    timeBase = track.timeBase
    parse = readsBytes ? AudioHeader.parser(for: track.codec) : nil
    self.offset = offset
  }

  mutating func timing(of packet: Packet) -> Timing {
    let header = parse?(packet.bytes)
    var stamp = (packet.pts ?? packet.dts).map(timeBase.time) ?? expected ?? .zero
    var duration = timeBase.time(packet.duration)
    headerLength = header?.length ?? headerLength
    if let headerLength, abs(duration / headerLength - 1) > Self.lengthSlack {
      duration = headerLength
      // FFmpeg worked out the time of a packet without an offset from the wrong length.
      if packet.position < 0, let expected { stamp = expected }
    }
    if packet.position >= 0 { offset = packet.position }
    expected = stamp + duration
    return Timing(stamp: stamp, duration: duration, offset: offset, signature: header?.signature)
  }
}
