import Support
import TimelineModel

/// Reads the video track's packets from any place, and says which frame each one shows. Owned by one thread.
package final class VideoReader {
  package struct Item {
    package let packet: Packet
    /// Its place in `VideoIndex.packets`; zero while the index is an estimate.
    package let place: Int
    /// Nil for a packet that is decoded but not shown.
    package let frame: Int?
  }

  private let file: MediaFile
  private let index: VideoIndex
  private(set) var demuxer: Demuxer
  /// The packet that a seek stopped at.
  private var pending: Packet?
  private var place: Int = 0

  package init(_ file: MediaFile, index: VideoIndex) throws {
    (self.file, self.index) = (file, index)
    demuxer = try Demuxer(file.source, probing: .pictureOnly)
    demuxer.keepOnly([file.video.number])
  }

  /// The next packet in decode order, or nil at the end.
  package func next() throws -> Item? {
    while index.isEstimate || place < index.packets.count, let packet = try pending ?? read() {
      pending = nil
      if index.isEstimate { return Item(packet: packet, place: 0, frame: estimatedFrame(of: packet)) }
      // Damage can parse differently after a seek than it did in the scan; the next known packet puts that right.
      let window = place..<min(index.packets.count, place + 64)
      guard let found = window.first(where: { matches(packet, index.packets[$0]) }) else { continue }
      place = found + 1
      return Item(packet: packet, place: found, frame: index.packets[found].frame)
    }
    return nil
  }

  /// Makes `next` go on from where decoding must start to reach `frame`.
  package func seek(toward frame: Int) throws {
    if index.isEstimate {
      try seekByTime(to: frame)
    } else {
      try seek(toPacket: index.startingPacket(forFrame: frame))
    }
  }

  /// Makes `next` return this packet of an exact index.
  package func seek(toPacket target: Int) throws {
    guard index.packets.indices.contains(target) else {
      place = index.packets.count
      return
    }
    if target == place { return }
    // Packets that share their place in the file with others are found by counting from one that does not.
    var anchor = target
    while anchor > 0, !isRecognizable(anchor) { anchor -= 1 }
    var isFound = false
    for keyframesBack in [0, 1, 2, 4, 16] where !isFound {
      guard let landing = keyframe(keyframesBack, before: anchor), landing > 0 || !demuxer.seeksByByte else { break }
      isFound = try demuxer.seek(to: index.packets[landing], of: file.video) && find(anchor)
    }
    if !isFound { try restart() }
    while place < target {
      guard let item = try next() else { return }
      if item.place >= target { (pending, place) = (item.packet, item.place) }
    }
  }

  private func read() throws -> Packet? { try demuxer.read(track: file.video.number) }

  private func restart() throws {
    demuxer = try Demuxer(file.source, probing: .pictureOnly)
    demuxer.keepOnly([file.video.number])
    (pending, place) = (nil, 0)
  }

  private func isRecognizable(_ place: Int) -> Bool {
    index.packets[place].position >= 0 && index.packets[place].position != index.packets[place - 1].position
  }

  private func matches(_ packet: Packet, _ record: PacketRecord) -> Bool {
    packet.bytes.count == Int(record.size)
      && (packet.position == record.position || min(packet.position, record.position) < 0)
  }

  private func keyframe(_ count: Int, before place: Int) -> Int? {
    index.packets[...place].indices.reversed().lazy.filter { self.index.packets[$0].isKeyframe }.dropFirst(count).first
  }

  /// Reads on until packet `target` turns up, or has plainly been passed.
  private func find(_ target: Int) throws -> Bool {
    let record = index.packets[target]
    while let packet = try read(), packet.position <= record.position {
      // An edit list can use one sample twice; only the timestamp tells the uses apart.
      if packet.position == record.position, matches(packet, record),
        file.format != "mov" || packet.pts == record.seekTimestamp
      {
        (pending, place) = (packet, target)
        return true
      }
    }
    return false
  }

  private func estimatedFrame(of packet: Packet) -> Int? {
    guard let stamp = packet.pts, !packet.isMasked else { return nil }
    let time = index.clock.time(of: file.video.timeBase.time(stamp), at: packet.position)
    return time < .zero ? nil : index.frames.frame(at: time + index.frames.shortestFrame * 0.4)
  }

  private func seekByTime(to frame: Int) throws {
    for secondsBack in [0.0, 1, 4, 16, 64] {
      let time = index.frames.start(of: frame) - Time(seconds: secondsBack)
      guard time > .zero, demuxer.seek(to: time, of: file.video, clock: index.clock) else { break }
      while let packet = try read(), (estimatedFrame(of: packet) ?? 0) <= frame {
        if packet.isKeyframe {
          pending = packet
          return
        }
      }
    }
    try restart()
  }
}

extension Demuxer {
  /// Goes to about where a video keyframe is stored.
  func seek(to record: PacketRecord, of video: Track) -> Bool {
    seeksByByte
      ? record.position >= 0 && seek(toByte: record.position) : seek(track: video.number, to: record.seekTimestamp)
  }

  /// Goes to about where a clip time is stored, trusting that the clock is steady.
  func seek(to time: Time, of track: Track, clock: ClockMap) -> Bool {
    seek(track: track.number, to: track.timeBase.timestamp(time - clock.time(of: .zero, at: 0)))
  }
}
