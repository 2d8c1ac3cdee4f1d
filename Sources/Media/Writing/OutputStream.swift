internal import CFFmpeg
import Glibc
import Support

/// Lets FFmpeg write or read an open file, whose name it never learns. Owned by one thread.
final class OutputStream {
  private static let bufferSize: Int = 256 << 10

  private(set) var context: UnsafeMutablePointer<AVIOContext>?
  /// The `errno` of the first failure, which muxers do not always pass on.
  private(set) var error: Int32?
  /// Nil discards what is written.
  private var descriptor: Int32?
  let cancellation: Cancellation
  private var offset: Int64 = 0
  private var size: Int64 = 0

  init(descriptor: Int32?, isWriting: Bool, cancellation: Cancellation) {
    self.descriptor = descriptor
    self.cancellation = cancellation
    let buffer = allocated(av_malloc(Self.bufferSize)).assumingMemoryBound(to: UInt8.self)
    context = avio_alloc_context(
      buffer, Int32(Self.bufferSize), isWriting ? 1 : 0, Unmanaged.passUnretained(self).toOpaque(),
      { OutputStream.owner($0)?.read(into: $1, count: Int($2)) ?? ff_error_exit },
      { OutputStream.owner($0)?.write(UnsafeRawPointer($1), count: Int($2)) ?? ff_error_exit },
      { OutputStream.owner($0)?.seek(to: $1, whence: $2) ?? -1 })
  }

  deinit {
    av_free(context?.pointee.buffer)
    avio_context_free(&context)
  }

  /// The file is not touched again: its descriptor may be closed, or belong to another file by now.
  func abandon() { descriptor = nil }

  private static func owner(_ opaque: UnsafeMutableRawPointer?) -> OutputStream? {
    opaque.map { Unmanaged<OutputStream>.fromOpaque($0).takeUnretainedValue() }
  }

  private func read(into buffer: UnsafeMutablePointer<UInt8>?, count: Int) -> Int32 {
    guard let descriptor, !cancellation.isCancelled else { return ff_error_exit }
    var result = 0
    repeat { result = pread(descriptor, buffer, count, off_t(offset)) } while result < 0 && errno == EINTR
    guard result >= 0 else { return fail(errno) }
    offset += Int64(result)
    return result == 0 ? ff_error_end : Int32(result)
  }

  private func write(_ buffer: UnsafeRawPointer?, count: Int) -> Int32 {
    guard let buffer, !cancellation.isCancelled else { return ff_error_exit }
    if let descriptor,
      let code = writeFully(UnsafeRawBufferPointer(start: buffer, count: count), to: descriptor, at: offset)
    {
      return fail(code)
    }
    offset += Int64(count)
    size = max(size, offset)
    return Int32(count)
  }

  private func seek(to target: Int64, whence: Int32) -> Int64 {
    if whence & AVSEEK_SIZE != 0 { return size }
    guard whence & ~AVSEEK_FORCE == SEEK_SET, target >= 0 else { return -Int64(EINVAL) }
    offset = target
    return target
  }

  private func fail(_ code: Int32) -> Int32 {
    error = error ?? code
    return -code
  }
}

/// Writes all of `bytes`. Returns the `errno` of a failure.
package func writeFully(_ bytes: UnsafeRawBufferPointer, to descriptor: Int32, at offset: Int64) -> Int32? {
  var done = 0
  while done < bytes.count {
    let result = pwrite(
      descriptor, bytes.baseAddress?.advanced(by: done), bytes.count - done, off_t(offset) + off_t(done))
    if result == 0 { return ENOSPC }
    if result < 0, errno != EINTR { return errno }
    done += max(0, result)
  }
  return nil
}
