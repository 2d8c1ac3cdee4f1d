import Glibc
import Support

/// An open file on a disk. Any thread may read.
final class LocalFile: Sendable {
  let size: Int64
  /// Since 1970.
  let changedAt: Duration
  let inode: UInt64
  private let descriptor: Int32
  private let path: FilePath

  /// Takes over the result of `open` or `dup`. `kind` is what the file should be, for messages.
  init(owning descriptor: Int32, named path: FilePath, kind: String) throws(Failure) {
    guard descriptor >= 0 else { throw Failure(path, Failure.text(ofErrno: errno)) }
    let status = stat(of: descriptor)
    self.descriptor = descriptor
    self.path = path
    size = Int64(status.st_size)
    changedAt = status.changedAt
    inode = UInt64(status.st_ino)
    if status.kind == S_IFDIR { throw Failure(path, "is a folder, not a \(kind) file") }
    if status.kind != S_IFREG { throw Failure(path, "is a pipe or a device, not a \(kind) file") }
    if size == 0 { throw Failure(path, "the file is empty") }
  }

  deinit { close(descriptor) }

  /// As it is now.
  var status: stat { stat(of: descriptor) }

  func isSameFile(as other: FilePath) -> Bool {
    other.status.map { $0.st_dev == status.st_dev && $0.st_ino == inode } ?? false
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int64) throws(Failure) -> Int {
    while true {
      let count = pread(descriptor, buffer.baseAddress, buffer.count, off_t(offset))
      if count >= 0 { return count }
      if errno != EINTR { throw Failure(path, "cannot read", errno: errno) }
    }
  }
}
