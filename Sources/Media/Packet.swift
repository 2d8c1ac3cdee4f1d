internal import CFFmpeg

/// One compressed packet. Timestamps are in its track's time base. Owned by one thread at a time.
package final class Packet {
  let pointer: UnsafeMutablePointer<AVPacket> = allocated(av_packet_alloc())

  init() {}

  deinit {
    var owned: UnsafeMutablePointer<AVPacket>? = pointer
    av_packet_free(&owned)
  }

  package var track: Int { Int(pointer.pointee.stream_index) }
  package var isKeyframe: Bool { pointer.pointee.flags & AV_PKT_FLAG_KEY != 0 }
  package var duration: Int64 { max(0, pointer.pointee.duration) }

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

  /// Its place in the file in bytes, or -1.
  var position: Int64 { pointer.pointee.pos }
  /// Stored, but masked by an edit list.
  var isMasked: Bool { pointer.pointee.flags & AV_PKT_FLAG_DISCARD != 0 }
}
