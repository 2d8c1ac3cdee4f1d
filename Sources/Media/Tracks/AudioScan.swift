import TimelineModel

/// Notes, during the scan of a file, where one sound track breaks off or changes its setup.
final class AudioScan {
  /// Packets that follow each other without a break, on the file's clock.
  struct Part {
    let start: Time
    let firstOffset: Int64
    let setup: Int
    var lastStart: Time
    var lastOffset: Int64
    var end: Time
    var longestPacket: Time
  }

  private struct Setup: Hashable {
    var signature: Int?
    var configuration: [UInt8]
  }

  /// Beyond this many parts a break is no longer noted. It bounds the memory for a track of garbled times.
  private static let mostParts: Int = 200_000
  private static let mostSetups: Int = 256
  /// A header counts as changed once this many packets agree, so that a damaged one changes nothing.
  private static let packetsToAgree: Int = 3
  /// A longer step after a packet of unknown length is a break.
  private static let longestUnstatedPacket: Time = Time(seconds: 1)

  private(set) var parts: [Part] = []
  /// The offsets of the packets that begin inside a block of samples, so that decoding cannot start with them.
  private(set) var midBlockOffsets: [Int64] = []
  private var timer: PacketTimer
  /// Timestamps are rounded, and some recorders' waver; only a larger disagreement is a break.
  private let slack: Time
  private let hasEvenPackets: Bool
  private let hasBlocks: Bool
  private var blockRemainder: Int = 0
  private var setups: [Setup]
  private var setup: Int = 0
  /// Packets whose header is new, until it is known whether that lasts.
  private var doubtful: [PacketTimer.Timing] = []
  private var usualLength: Time = .zero
  private var lastDuration: Time = .zero

  init(_ track: Track, readsBytes: Bool) {
    timer = PacketTimer(track, readsBytes: readsBytes)
    slack = Time(seconds: track.hasWaveringTimes ? 0.03 : track.codec.isPCM ? 0.005 : 0.02)
    hasEvenPackets = [.aac, .mp2, .mp3, .ac3, .eac3].contains(track.codec)
    hasBlocks = readsBytes && track.codec == .pcmDVD
    setups = [Setup(signature: nil, configuration: track.configuration)]
  }

  /// The codec's configuration record for each setup.
  var configurations: [[UInt8]] { setups.map(\.configuration) }

  func add(_ packet: Packet) {
    let timing = timer.timing(of: packet)
    if let configuration = packet.takeNewConfiguration() {
      change(to: Setup(signature: setups[setup].signature, configuration: configuration))
    }
    guard !packet.isMasked else { return }
    if hasBlocks {
      if blockRemainder != 0 { midBlockOffsets.append(timing.offset) }
      blockRemainder = AudioHeader.dvdPCMRemainder(of: packet.bytes, carried: blockRemainder)
    }
    if setups[setup].signature == nil { setups[setup].signature = timing.signature }
    let awaited = doubtful.first?.signature
    if timing.signature != nil, timing.signature != awaited { settleDoubts() }
    let isNew = timing.signature != nil && timing.signature != setups[setup].signature
    guard isNew || !doubtful.isEmpty else { return append(timing) }
    doubtful.append(timing)
    guard doubtful.count >= Self.packetsToAgree else { return }
    change(to: Setup(signature: awaited, configuration: setups[setup].configuration))
    settleDoubts()
  }

  /// Call it after the last packet too.
  func settleDoubts() {
    for timing in doubtful { append(timing) }
    doubtful.removeAll(keepingCapacity: true)
  }

  private func change(to new: Setup) {
    if !setups.contains(new), setups.count < Self.mostSetups { setups.append(new) }
    setup = setups.firstIndex(of: new) ?? setup
  }

  private func append(_ timing: PacketTimer.Timing) {
    var length = timing.duration
    // MP4 expresses a gap by stretching the packet before it.
    if hasEvenPackets, usualLength > .zero, length > usualLength * 2.5 { length = usualLength }
    if timing.duration == lastDuration { usualLength = timing.duration }
    let allowance = lastDuration == .zero ? Self.longestUnstatedPacket : slack
    lastDuration = timing.duration
    guard var part = parts.last,
      parts.count >= Self.mostParts
        || (part.setup == setup && (part.end - slack...part.end + allowance).contains(timing.stamp))
    else {
      return parts.append(
        Part(
          start: timing.stamp, firstOffset: timing.offset, setup: setup, lastStart: timing.stamp,
          lastOffset: timing.offset, end: timing.stamp + length, longestPacket: length))
    }
    if length == .zero { length = max(.zero, timing.stamp - part.lastStart) }
    part.lastStart = timing.stamp
    part.lastOffset = timing.offset
    part.end = timing.stamp + length
    part.longestPacket = max(part.longestPacket, length)
    parts[parts.count - 1] = part
  }
}
