internal import CFFmpeg
internal import FoundationEssentials
import Support
import TimelineModel

/// An exact index as bytes, for the cache: the tables of packets and frames as plain numbers, and the rest as JSON.
extension VideoIndex {
  private struct Summary: Codable {
    let packetCount: Int
    let frameCount: Int
    let duration: Time
    let notices: [String]
    let clock: ClockMap
    let reorderDepth: Int
    let sides: SideIndex
  }

  package func packed() throws -> [UInt8] {
    let summary = try JSONEncoder().encode(
      Summary(
        packetCount: packets.count, frameCount: frames.frameCount, duration: frames.duration, notices: notices,
        clock: clock, reorderDepth: reorderDepth, sides: sides))
    var bytes: [UInt8] = []
    bytes.pack(Int64(summary.count))
    bytes += summary
    for packet in packets {
      bytes.pack(packet.size)
      bytes.pack(packet.position)
      bytes.pack(packet.seekTimestamp)
      bytes.append((packet.isKeyframe ? 1 : 0) | (packet.isAuxiliary ? 2 : 0))
    }
    for frame in 0..<frames.frameCount {
      bytes.pack(packetOfFrame[frame])
      bytes.pack(frames.start(of: frame).ticks)
    }
    return bytes
  }

  package init(unpacking bytes: [UInt8]) throws {
    var rest = Unpacker(bytes)
    let length = Int(clamping: try rest.next(Int64.self))
    let summary = try JSONDecoder().decode(Summary.self, from: Data(rest.bytes(length)))
    var packets: [PacketRecord] = []
    while packets.count < summary.packetCount {
      let size: Int32 = try rest.next()
      let position: Int64 = try rest.next()
      let stamp: Int64 = try rest.next()
      let flags: UInt8 = try rest.next()
      packets.append(
        PacketRecord(
          size: size, position: position, seekTimestamp: stamp, isKeyframe: flags & 1 != 0, isAuxiliary: flags & 2 != 0)
      )
    }
    var packetOfFrame: [Int32] = []
    var starts: [Time] = []
    while starts.count < summary.frameCount {
      let number: Int32 = try rest.next()
      guard packets.indices.contains(Int(number)) else { throw Unpacker.damage }
      packets[Int(number)].frameNumber = Int32(clamping: starts.count)
      packetOfFrame.append(number)
      starts.append(Time(ticks: try rest.next()))
    }
    let keyframes = packets.filter(\.isKeyframe).compactMap(\.frame)
    guard let frames = FrameIndex(starts: starts, duration: summary.duration, keyframes: keyframes) else {
      throw Unpacker.damage
    }
    self.init(
      frames: frames, packets: packets, notices: summary.notices, packetOfFrame: packetOfFrame, clock: summary.clock,
      reorderDepth: summary.reorderDepth, sides: summary.sides)
  }
}

extension TimeBase: Codable {
  package init(from decoder: any Swift.Decoder) throws {
    var numbers = try decoder.unkeyedContainer()
    self.init(AVRational(num: try numbers.decode(Int32.self), den: try numbers.decode(Int32.self)))
  }

  package func encode(to encoder: any Swift.Encoder) throws { try [rational.num, rational.den].encode(to: encoder) }
}
