internal import CFFmpeg
import Glibc
import Support

/// Lets FFmpeg write an open file, or read it back. Owned by one thread.
final class OutputStream: ByteStream {
  /// The `errno` of the first failure, which muxers do not always pass on.
  private(set) var error: Int32?
  /// Nil discards what is written.
  private(set) var descriptor: Int32?
  let cancellation: Cancellation

  init(descriptor: Int32?, isWriting: Bool, cancellation: Cancellation) {
    self.descriptor = descriptor
    self.cancellation = cancellation
    super.init(bufferSize: 256 << 10, isWriting: isWriting)
  }

  /// The file is not touched again: its descriptor may be closed, or belong to another file by now.
  func abandon() { descriptor = nil }

  override func read(into buffer: UnsafeMutableRawBufferPointer) -> Int32 {
    guard let descriptor, !cancellation.isCancelled else { return ff_error_exit }
    var result = 0
    repeat {
      result = pread(descriptor, buffer.baseAddress, buffer.count, off_t(offset))
    } while result < 0 && errno == EINTR
    guard result >= 0 else { return fail(errno) }
    offset += Int64(result)
    return result == 0 ? ff_error_end : Int32(result)
  }

  override func write(_ bytes: UnsafeRawBufferPointer) -> Int32 {
    guard !cancellation.isCancelled else { return ff_error_exit }
    if let descriptor, let code = writeFully(bytes, to: descriptor, at: offset) { return fail(code) }
    offset += Int64(bytes.count)
    size = max(size, offset)
    return Int32(bytes.count)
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
