import Media
import TimelineModel

/// Writes the side tracks in step with the picture. It holds at most one packet of each. Owned by one thread.
final class Interleaver {
  private final class Lane {
    let track: any SideTrack
    /// The muxer's number for it.
    var number: Int = 0
    var head: TimedPacket?
    /// When the head starts or, with no head, when to ask for one. Nil at the end.
    var due: Time?
    var lastStamp: Int64?
    var ledger: TrackLedger = TrackLedger()

    init(_ track: any SideTrack) { self.track = track }

    /// Reads the next packet only if the track cannot tell when it is due.
    func advance() throws {
      head = nil
      due = track.idleUntil
      if due == nil { try fetch() }
    }

    func fetch() throws {
      head = try track.next()
      due = head?.time
    }
  }

  /// How long before the first picture the earliest sound starts that the container cannot hide.
  private(set) var audibleLead: Time = .zero
  private(set) var bytesWritten: Int = 0
  private let muxer: Muxer
  private let container: Container
  private let lanes: [Lane]

  /// Adds the tracks to `muxer`.
  init(_ tracks: [any SideTrack], muxer: Muxer, container: Container) throws {
    self.muxer = muxer
    self.container = container
    lanes = tracks.map(Lane.init)
    for lane in lanes {
      try lane.advance()
      let format = lane.track.format
      let preRoll = max(.zero, .zero - (lane.head?.time ?? .zero))
      if container.hidesPreRoll(of: format.codec) {
        if preRoll > .zero || format.codec != .opus { format.preSkip = preRoll }
      } else {
        format.preSkip = .zero
        audibleLead = max(audibleLead, preRoll)
      }
      lane.number = muxer.add(format)
    }
  }

  /// Each track, with what has been written of it.
  var written: [(track: any SideTrack, ledger: TrackLedger)] { lanes.map { ($0.track, $0.ledger) } }

  /// Writes all that starts by `limit`, or with nil all that is left. The result's zero is at `lead` in the file.
  func write(through limit: Time?, lead: Time) throws {
    while let (lane, due) = earliest(), due <= limit ?? due {
      if let item = lane.head {
        try write(item, to: lane, lead: lead)
        try lane.advance()
      } else {
        try lane.fetch()
      }
    }
  }

  private func write(_ item: TimedPacket, to lane: Lane, lead: Time) throws {
    let timeBase = muxer.timeBase(of: lane.number)
    let time = item.time + lead + muxer.timeOffset(of: lane.number)
    var stamp = timeBase.timestamp(time)
    if container.family == .avi, lane.lastStamp == nil { stamp = 0 }
    if let last = lane.lastStamp { stamp = max(stamp, last + (container.allowsEqualTimes ? 0 : 1)) }
    item.packet.pts = stamp
    item.packet.dts = stamp
    item.packet.duration = max(0, timeBase.timestamp(time + item.duration) - stamp)
    bytesWritten += item.packet.bytes.count
    lane.lastStamp = stamp
    if lane.track.format.isAudio { lane.ledger.addAudio(item) } else { lane.ledger.addCue(item) }
    try muxer.write(item.packet, to: lane.number)
  }

  private func earliest() -> (lane: Lane, due: Time)? {
    lanes.lazy.compactMap { lane in lane.due.map { (lane, $0) } }.min { $0.1 < $1.1 }
  }
}
