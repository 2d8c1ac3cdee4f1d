import Support
import TimelineModel

/// One demuxer on its way through a file. It queues each track's packets until that track's reader takes them.
final class DemuxPass {
  /// The packets of one track. A lane is closed when the pass jumps, or when its reader falls too far behind.
  final class Lane {
    /// Whoever may take the packets.
    weak var reader: TrackReader?
    fileprivate(set) var isOpen: Bool = true
    fileprivate let outline: AudioOutline?
    fileprivate var timer: PacketTimer
    fileprivate var queue: [TrackReader.Item?] = []
    /// How many at the front of the queue have been taken.
    fileprivate var taken: Int = 0
    fileprivate var bytes: Int = 0
    /// Of the last packet taken, or of the point where the pass began.
    fileprivate var offset: Int64

    fileprivate init(_ track: Track, outline: AudioOutline?, offset: Int64) {
      self.outline = outline
      self.offset = offset
      timer = PacketTimer(track, offset: max(0, offset))
    }
  }

  /// For all lanes together.
  private static let mostQueuedBytes: Int = 32 << 20
  /// What FFmpeg keeps for a packet beside its data.
  private static let bytesPerPacket: Int = 400

  var demuxer: Demuxer {
    didSet { hasMoved = false }
  }
  /// Whether the demuxer has left the start of the file.
  private(set) var hasMoved: Bool = false
  /// The clip time of the packet that was read last.
  private(set) var reached: Time = .zero
  private let index: SideIndex
  private let clock: ClockMap
  private let cancellation: Cancellation?
  private var lanes: [Int: Lane] = [:]
  /// The clip time at which it began; nil for the start of the file.
  private var start: Time?
  private var queuedBytes: Int = 0

  init(_ demuxer: Demuxer, index: SideIndex, clock: ClockMap, cancellation: Cancellation?) {
    self.demuxer = demuxer
    self.index = index
    self.clock = clock
    self.cancellation = cancellation
  }

  var isIdle: Bool { lanes.values.allSatisfy { $0.reader == nil } }

  func lane(of track: Track) -> Lane? { lanes[track.number] }

  /// Forgets all that is queued, as the demuxer has been moved to `time`, or with nil is new.
  func restart(carrying tracks: [Int: Track], at time: Time?, offset: Int64) {
    for number in Array(lanes.keys) { close(number) }
    lanes = tracks.mapValues { Lane($0, outline: index.audioTracks[$0.number], offset: offset) }
    start = time
    reached = time ?? .zero
    hasMoved = time != nil
    // A late track has no fixed number, so none that is not in the header can be passed over.
    demuxer.keepOnly(Set(lanes.keys).union(index.lateTracks.map(\.number)))
  }

  func hasYetToPass(_ goal: TrackSource.Goal, of track: Track) -> Bool {
    guard let lane = lanes[track.number] else { return false }
    return lane.offset < goal.offset && start ?? goal.time <= goal.time
  }

  /// The track's next packet, which stays in its lane. Nil at the end of the file.
  func peek(_ track: Track) throws -> TrackReader.Item? {
    guard let lane = lanes[track.number] else { return nil }
    while lane.taken == lane.queue.count {
      guard try readPacket(sparing: lane) else { return nil }
    }
    return lane.queue[lane.taken]
  }

  func take(_ track: Track) throws -> TrackReader.Item? {
    guard let item = try peek(track), let lane = lanes[track.number] else { return nil }
    lane.queue[lane.taken] = nil
    lane.taken += 1
    if lane.taken * 2 >= lane.queue.count {
      lane.queue.removeFirst(lane.taken)
      lane.taken = 0
    }
    lane.offset = item.offset
    lane.bytes -= Self.weight(of: item.packet)
    queuedBytes -= Self.weight(of: item.packet)
    return item
  }

  /// False at the end of the file.
  private func readPacket(sparing spared: Lane) throws -> Bool {
    hasMoved = true
    demuxer.input.cancellation = cancellation
    let packet = try demuxer.read()
    try cancellation?.check()
    guard let packet else { return false }
    guard let lane = try trackNumber(of: packet).flatMap({ lanes[$0] }) else { return true }
    let timing = lane.timer.timing(of: packet)
    // The outline knows of every new configuration, also of those that a seek has passed over.
    if lane.outline != nil { _ = packet.takeNewConfiguration() }
    reached = lane.outline?.time(of: timing) ?? clock.time(of: timing.stamp, at: timing.offset)
    lane.queue.append(
      TrackReader.Item(
        packet: packet, time: reached, duration: timing.duration, setup: lane.outline?.setup(of: timing) ?? 0,
        offset: timing.offset))
    lane.bytes += Self.weight(of: packet)
    queuedBytes += Self.weight(of: packet)
    if queuedBytes > Self.mostQueuedBytes,
      let fullest = lanes.filter({ $0.value !== spared }).max(by: { $0.value.bytes < $1.value.bytes })
    {
      close(fullest.key)
    }
    return true
  }

  /// A demuxer numbers late tracks in the order in which it meets them, which depends on where it began.
  private func trackNumber(of packet: Packet) throws -> Int? {
    guard let firstLate = index.lateTracks.first, packet.track >= firstLate.number else { return packet.track }
    let met = Track(try demuxer.stream(packet.track))
    return index.lateTracks.first { $0.identifier == met.identifier && $0.kind == met.kind }?.number
  }

  private func close(_ number: Int) {
    guard let lane = lanes.removeValue(forKey: number) else { return }
    queuedBytes -= lane.bytes
    lane.queue = []
    lane.isOpen = false
  }

  private static func weight(of packet: Packet) -> Int { packet.bytes.count + bytesPerPacket }
}
