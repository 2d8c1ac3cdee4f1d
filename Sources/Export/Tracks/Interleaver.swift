import Media
import TimelineModel

/// Writes the side tracks in step with the picture. It holds one packet of each. Owned by one thread.
final class Interleaver {
  private struct Lane {
    let source: any SideTrack
    let number: Int
    var head: TimedPacket?
    var lastStamp: Int64?
  }

  /// How long before the first picture the earliest sound starts that the container cannot hide.
  private(set) var audibleLead: Time = .zero
  private(set) var bytesWritten: Int = 0
  private let muxer: Muxer
  private let container: Container
  private var lanes: [Lane] = []

  /// Adds the tracks to `muxer`.
  init(_ tracks: [any SideTrack], muxer: Muxer, container: Container) throws {
    (self.muxer, self.container) = (muxer, container)
    for track in tracks {
      let head = try track.next()
      let preRoll = max(.zero, .zero - (head?.time ?? .zero))
      if container.hidesPreRoll(of: track.format.codec) {
        if preRoll > .zero || track.format.codec != .opus { track.format.preSkip = preRoll }
      } else {
        track.format.preSkip = .zero
        audibleLead = max(audibleLead, preRoll)
      }
      lanes.append(Lane(source: track, number: muxer.add(track.format), head: head))
    }
  }

  /// Writes all that starts by `limit`, or with nil all that is left. The cut's zero is at `lead` in the file.
  func write(through limit: Time?, lead: Time) throws {
    while let (slot, item) = earliest(), item.time <= limit ?? item.time {
      let lane = lanes[slot]
      let timeBase = muxer.timeBase(of: lane.number)
      let time = item.time + lead + muxer.timeOffset(of: lane.number)
      var stamp = timeBase.timestamp(time)
      if container.family == .avi, lane.lastStamp == nil { stamp = 0 }
      if let last = lane.lastStamp { stamp = max(stamp, last + (container.allowsEqualTimes ? 0 : 1)) }
      (item.packet.pts, item.packet.dts) = (stamp, stamp)
      item.packet.duration = max(0, timeBase.timestamp(time + item.duration) - stamp)
      bytesWritten += item.packet.bytes.count
      try muxer.write(item.packet, to: lane.number)
      (lanes[slot].lastStamp, lanes[slot].head) = (stamp, try lane.source.next())
    }
  }

  private func earliest() -> (slot: Int, item: TimedPacket)? {
    lanes.enumerated().lazy.compactMap { slot, lane in lane.head.map { (slot, $0) } }.min { $0.1.time < $1.1.time }
  }
}
