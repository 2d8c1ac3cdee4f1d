internal import CFFmpeg

/// A packet without its times, as a value that can be kept and passed between threads.
package struct PacketContents: Sendable {
  package let bytes: [UInt8]
  private let isKeyframe: Bool
  /// By the raw value of `AVPacketSideDataType`. WebM's alpha travels here.
  private let sideData: [(type: UInt32, bytes: [UInt8])]

  package init(_ packet: Packet) {
    let raw = packet.pointer.pointee
    bytes = Array(packet.bytes)
    isKeyframe = packet.isKeyframe
    sideData = UnsafeBufferPointer(start: raw.side_data, count: Int(raw.side_data_elems)).map {
      ($0.type.rawValue, Array(UnsafeBufferPointer(start: $0.data, count: $0.size)))
    }
  }

  package func makePacket() -> Packet {
    let packet = Packet(bytes: bytes, isKeyframe: isKeyframe)
    for (type, bytes) in sideData {
      av_packet_new_side_data(packet.pointer, AVPacketSideDataType(type), bytes.count)?
        .update(from: bytes, count: bytes.count)
    }
    return packet
  }
}
