import Glibc
import Support

/// A file opened for reading, once. Every reader shares it, so all see the same file even if its name is reused.
package final class SourceFile: Sendable {
  package let path: FilePath
  package let size: Int64
  private let descriptor: Int32
  private let identity: (device: dev_t, inode: ino_t)

  package convenience init(_ path: FilePath) throws {
    // Without O_NONBLOCK, opening a pipe would wait for its writer.
    let descriptor = path.withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }
    try self.init(owning: descriptor, named: path)
  }

  /// Takes over the result of `open` or `dup`, for a file that need not have its name yet.
  package init(owning descriptor: Int32, named path: FilePath) throws {
    guard descriptor >= 0 else { throw Failure(path, Failure.text(ofErrno: errno)) }
    var status = stat()
    fstat(descriptor, &status)
    (self.path, self.descriptor, size) = (path, descriptor, Int64(status.st_size))
    identity = (status.st_dev, status.st_ino)
    if status.st_mode & S_IFMT == S_IFDIR { throw Failure(path, "is a folder, not a video file") }
    if status.st_mode & S_IFMT != S_IFREG { throw Failure(path, "is a pipe or a device, not a video file") }
    if size == 0 { throw Failure(path, "the file is empty") }
  }

  deinit { close(descriptor) }

  /// Whether `other` is this file, under any name or link.
  package func isSameFile(as other: FilePath) -> Bool {
    var status = stat()
    return other.withCString { stat($0, &status) } == 0 && (status.st_dev, status.st_ino) == identity
  }

  /// The number of bytes read, or a negated `errno`.
  func read(into buffer: UnsafeMutableRawPointer, count: Int, at offset: Int64) -> Int {
    while true {
      let result = pread(descriptor, buffer, count, off_t(offset))
      if result >= 0 { return result }
      if errno != EINTR { return -Int(errno) }
    }
  }
}
