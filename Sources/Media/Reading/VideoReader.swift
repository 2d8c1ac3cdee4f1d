import Support
import TimelineModel

/// Reads the video track's packets from any point, and says which frame each one shows. Owned by one thread.
package final class VideoReader {
  package struct Item {
    package let packet: Packet
    /// Its number in `VideoIndex.packets`; zero while the index is an estimate.
    package let number: Int
    /// Nil for a packet that is decoded but not shown.
    package let frame: Int?
    /// The codec's configuration record that applies to it. MP4 and FLV can change it midway.
    package let configuration: [UInt8]

    /// The packet for a decoder, with the number of its frame in place of its times.
    func labelled() -> Packet {
      packet.pts = Int64(frame ?? -1)
      packet.dts = nil
      return packet
    }
  }

  let file: MediaFile
  let index: VideoIndex
  private(set) var demuxer: Demuxer
  /// The packet that a seek stopped at.
  private var pending: Packet?
  private var nextNumber: Int = 0
  /// As of the packet read last, and as of the keyframe handed on last.
  private var configuration: [UInt8]
  private var announcedConfiguration: [UInt8]

  package init(_ file: MediaFile, index: VideoIndex) throws {
    self.file = file
    self.index = index
    configuration = file.video.configuration
    announcedConfiguration = configuration
    demuxer = try Demuxer(videoOf: file)
  }

  /// The next packet in decode order, or nil at the end.
  package func next() throws -> Item? {
    guard let item = try nextPacket() else { return nil }
    // A container announces a change only once, perhaps on a packet that a seek passed over.
    if item.packet.isKeyframe, configuration != announcedConfiguration {
      item.packet.announce(configuration: configuration)
      announcedConfiguration = configuration
    }
    return item
  }

  private func nextPacket() throws -> Item? {
    while index.isEstimate || nextNumber < index.packets.count, let packet = try pending ?? read() {
      pending = nil
      if index.isEstimate {
        return Item(packet: packet, number: 0, frame: estimatedFrame(of: packet), configuration: configuration)
      }
      // Damage can parse differently after a seek than it did in the scan; the next known packet puts that right.
      let window = nextNumber..<min(index.packets.count, nextNumber + 64)
      guard let found = window.first(where: { matches(packet, index.packets[$0]) }) else { continue }
      nextNumber = found + 1
      return Item(packet: packet, number: found, frame: index.packets[found].frame, configuration: configuration)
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
      nextNumber = index.packets.count
      return
    }
    if target == nextNumber { return }
    // Packets that share their offset in the file with others are found by counting from one that does not.
    var anchor = target
    while anchor > 0, !isRecognizable(anchor) { anchor -= 1 }
    var isFound = false
    for keyframesBack in [0, 1, 2, 4, 16] where !isFound {
      guard let landing = keyframe(keyframesBack, before: anchor), landing > 0 || !demuxer.seeksByByte else { break }
      isFound = try demuxer.seek(to: index.packets[landing], of: file.video) && find(anchor)
    }
    if !isFound { try restart() }
    while nextNumber < target {
      guard let item = try nextPacket() else { return }
      guard item.number >= target else { continue }
      pending = item.packet
      nextNumber = item.number
    }
  }

  private func read() throws -> Packet? {
    let packet = try demuxer.read(track: file.video.number)
    if let changed = packet?.takeNewConfiguration() { configuration = changed }
    return packet
  }

  private func restart() throws {
    demuxer = try Demuxer(videoOf: file)
    pending = nil
    nextNumber = 0
    configuration = file.video.configuration
  }

  private func isRecognizable(_ number: Int) -> Bool {
    index.packets[number].position >= 0 && index.packets[number].position != index.packets[number - 1].position
  }

  private func matches(_ packet: Packet, _ record: PacketRecord) -> Bool {
    packet.bytes.count == Int(record.size)
      && (packet.position == record.position || min(packet.position, record.position) < 0)
  }

  private func keyframe(_ count: Int, before number: Int) -> Int? {
    index.packets[...number].indices.reversed().lazy.filter { self.index.packets[$0].isKeyframe }.dropFirst(count).first
  }

  /// Reads on until packet `target` turns up, or has plainly been passed.
  private func find(_ target: Int) throws -> Bool {
    let record = index.packets[target]
    while let packet = try read(), packet.position <= record.position {
      // An edit list can use one sample twice; only the timestamp tells the uses apart.
      if packet.position == record.position, matches(packet, record),
        file.format != "mov" || packet.pts == record.seekTimestamp
      {
        pending = packet
        nextNumber = target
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
  convenience init(videoOf file: MediaFile) throws {
    try self.init(file.source, probing: .pictureOnly)
    keepOnly([file.video.number])
  }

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
