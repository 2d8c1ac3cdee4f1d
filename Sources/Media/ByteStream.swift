internal import CFFmpeg

/// FFmpeg's way to a file whose name it never learns: no name can then act as a protocol or a pattern.
///
/// A subclass reads and writes at `offset`, and answers with a count of bytes or one of FFmpeg's error codes.
class ByteStream {
  private(set) var context: UnsafeMutablePointer<AVIOContext>?
  var offset: Int64 = 0
  var size: Int64 = 0

  init(bufferSize: Int, isWriting: Bool) {
    let buffer = allocated(av_malloc(bufferSize)).assumingMemoryBound(to: UInt8.self)
    context = avio_alloc_context(
      buffer, Int32(bufferSize), isWriting ? 1 : 0, Unmanaged.passUnretained(self).toOpaque(),
      { ByteStream.owner($0)?.read(into: .init(start: $1, count: Int($2))) ?? ff_error_exit },
      { ByteStream.owner($0)?.write(.init(start: $1, count: Int($2))) ?? ff_error_exit },
      { ByteStream.owner($0)?.seek(to: $1, whence: $2) ?? -1 })
  }

  deinit {
    av_free(context?.pointee.buffer)
    avio_context_free(&context)
  }

  func read(into buffer: UnsafeMutableRawBufferPointer) -> Int32 { -ENOSYS }
  func write(_ bytes: UnsafeRawBufferPointer) -> Int32 { -ENOSYS }

  private static func owner(_ opaque: UnsafeMutableRawPointer?) -> ByteStream? {
    opaque.map { Unmanaged<ByteStream>.fromOpaque($0).takeUnretainedValue() }
  }

  private func seek(to target: Int64, whence: Int32) -> Int64 {
    if whence & AVSEEK_SIZE != 0 { return size }
    // FFmpeg turns every other kind of seek into this one.
    guard whence & ~AVSEEK_FORCE == SEEK_SET, target >= 0 else { return -Int64(EINVAL) }
    offset = target
    return target
  }
}
