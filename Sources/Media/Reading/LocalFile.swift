import Glibc
import Support

/// An open file on a disk. Any thread may read.
final class LocalFile: Sendable {
  let size: Int64
  /// Since 1970.
  let changedAt: Duration
  let inode: UInt64
  private let device: dev_t
  private let descriptor: Int32
  private let path: FilePath

  /// Takes over the result of `open` or `dup`. `kind` is what the file should be, for messages.
  init(owning descriptor: Int32, named path: FilePath, kind: String) throws(Failure) {
    guard descriptor >= 0 else { throw Failure(path, Failure.text(ofErrno: errno)) }
    var status = stat()
    fstat(descriptor, &status)
    self.descriptor = descriptor
    self.path = path
    size = Int64(status.st_size)
    changedAt = .seconds(status.st_mtim.tv_sec) + .nanoseconds(status.st_mtim.tv_nsec)
    inode = UInt64(status.st_ino)
    device = status.st_dev
    if status.st_mode & S_IFMT == S_IFDIR { throw Failure(path, "is a folder, not a \(kind) file") }
    if status.st_mode & S_IFMT != S_IFREG { throw Failure(path, "is a pipe or a device, not a \(kind) file") }
    if size == 0 { throw Failure(path, "the file is empty") }
  }

  deinit { close(descriptor) }

  /// As they are now. Those of a file that cannot be asked allow nothing.
  var permissions: (mode: mode_t, group: gid_t) {
    var status = stat()
    fstat(descriptor, &status)
    return (status.st_mode, status.st_gid)
  }

  func isSameFile(as other: FilePath) -> Bool {
    var status = stat()
    return other.withCString { stat($0, &status) } == 0 && status.st_dev == device && status.st_ino == inode
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int64) throws(Failure) -> Int {
    while true {
      let count = pread(descriptor, buffer.baseAddress, buffer.count, off_t(offset))
      if count >= 0 { return count }
      if errno != EINTR { throw Failure(path, "cannot read", errno: errno) }
    }
  }
}
