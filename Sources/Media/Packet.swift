internal import CFFmpeg

/// One compressed packet. Timestamps are in its track's time base. Owned by one thread at a time.
package final class Packet {
  let pointer: UnsafeMutablePointer<AVPacket> = allocated(av_packet_alloc())

  init() {}

  package convenience init(bytes: [UInt8], isKeyframe: Bool = true) {
    self.init()
    replaceBytes(with: bytes)
    pointer.pointee.flags = isKeyframe ? AV_PKT_FLAG_KEY : 0
  }

  deinit { release(pointer, with: av_packet_free) }

  package var track: Int { Int(pointer.pointee.stream_index) }
  package var isKeyframe: Bool { pointer.pointee.flags & AV_PKT_FLAG_KEY != 0 }

  package var duration: Int64 {
    get { max(0, pointer.pointee.duration) }
    set { pointer.pointee.duration = newValue }
  }

  /// Valid while the packet lives.
  package var bytes: UnsafeBufferPointer<UInt8> {
    UnsafeBufferPointer(start: pointer.pointee.data, count: Int(pointer.pointee.size))
  }

  package var pts: Int64? {
    get { pointer.pointee.pts == ff_no_timestamp ? nil : pointer.pointee.pts }
    set { pointer.pointee.pts = newValue ?? ff_no_timestamp }
  }

  package var dts: Int64? {
    get { pointer.pointee.dts == ff_no_timestamp ? nil : pointer.pointee.dts }
    set { pointer.pointee.dts = newValue ?? ff_no_timestamp }
  }

  /// Its offset in the file, or -1.
  var position: Int64 { pointer.pointee.pos }
  /// Stored, but masked by an edit list.
  package var isMasked: Bool { pointer.pointee.flags & AV_PKT_FLAG_DISCARD != 0 }

  /// Keeps the timestamps, flags and side data.
  package func replaceBytes(with bytes: [UInt8]) {
    let padding = Int(AV_INPUT_BUFFER_PADDING_SIZE)
    let buffer = allocated(av_buffer_allocz(bytes.count + padding))
    buffer.pointee.data.update(from: bytes, count: bytes.count)
    av_buffer_unref(&pointer.pointee.buf)
    pointer.pointee.buf = buffer
    pointer.pointee.data = buffer.pointee.data
    pointer.pointee.size = Int32(clamping: bytes.count)
  }

  /// Another packet with the same bytes, which either may replace without changing the other.
  func copy() -> Packet {
    let copy = Packet()
    av_packet_ref(copy.pointer, pointer)
    return copy
  }

  /// Makes a decoder take this configuration record from this packet on. A muxer puts it in a header that has none.
  package func announce(configuration: [UInt8]) {
    av_packet_new_side_data(pointer, AV_PKT_DATA_NEW_EXTRADATA, configuration.count)?
      .update(from: configuration, count: configuration.count)
  }

  /// Removes and returns the configuration record that applies from this packet on, if it brings one.
  package func takeNewConfiguration() -> [UInt8]? {
    var size = 0
    guard let data = av_packet_get_side_data(pointer, AV_PKT_DATA_NEW_EXTRADATA, &size) else { return nil }
    defer { av_packet_free_side_data(pointer) }
    return Array(UnsafeBufferPointer(start: data, count: size))
  }

  /// Marks the last samples of a sound packet as not to be played.
  package func discardLastSamples(_ count: Int) {
    av_packet_free_side_data(pointer)
    guard let data = av_packet_new_side_data(pointer, AV_PKT_DATA_SKIP_SAMPLES, 10) else { return }
    UnsafeMutableRawPointer(data).storeBytes(of: UInt32(clamping: count).littleEndian, toByteOffset: 4, as: UInt32.self)
  }
}

/// A packet that never changes, so that it can be kept and passed between threads.
package struct PacketContents: Sendable {
  nonisolated(unsafe) private let packet: Packet

  package init(_ packet: Packet) { self.packet = packet.copy() }

  package func makePacket() -> Packet { packet.copy() }
}
