import Glibc
import Support

/// A file opened for reading, once. Every reader shares it, so all see the same file even if its name is reused.
package final class SourceFile: Sendable {
  private enum Storage {
    case local(descriptor: Int32, device: dev_t, inode: ino_t)
    case remote(RemoteFile)
  }

  package let path: FilePath
  package let size: Int64
  private let storage: Storage

  /// Only an http or https address reaches the network. `cancellation` ends a wait for its server.
  ///
  /// `kind` is what the file should be, for messages.
  package convenience init(_ path: FilePath, kind: String = "video", cancellation: Cancellation = Cancellation()) throws
  {
    if path.isURL {
      self.init(try RemoteFile(path, cancellation: cancellation), named: path)
    } else {
      // Without O_NONBLOCK, opening a pipe would wait for its writer.
      try self.init(
        owning: path.withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }, named: path, kind: kind)
    }
  }

  private init(_ remote: RemoteFile, named path: FilePath) {
    (self.path, size, storage) = (path, remote.size, .remote(remote))
  }

  /// Takes over the result of `open` or `dup`, for a file that need not have its name yet.
  package init(owning descriptor: Int32, named path: FilePath, kind: String = "video") throws {
    guard descriptor >= 0 else { throw Failure(path, Failure.text(ofErrno: errno)) }
    var status = stat()
    fstat(descriptor, &status)
    (self.path, size) = (path, Int64(status.st_size))
    storage = .local(descriptor: descriptor, device: status.st_dev, inode: status.st_ino)
    if status.st_mode & S_IFMT == S_IFDIR { throw Failure(path, "is a folder, not a \(kind) file") }
    if status.st_mode & S_IFMT != S_IFREG { throw Failure(path, "is a pipe or a device, not a \(kind) file") }
    if size == 0 { throw Failure(path, "the file is empty") }
  }

  deinit {
    if case .local(let descriptor, _, _) = storage { close(descriptor) }
  }

  /// Whether a place can be read without reading all that comes before it.
  package var hasRandomAccess: Bool {
    if case .remote(let remote) = storage { remote.servesRanges } else { true }
  }

  /// Whether `other` is this file, under any name or link.
  package func isSameFile(as other: FilePath) -> Bool {
    guard case .local(_, let device, let inode) = storage else { return false }
    var status = stat()
    return other.withCString { stat($0, &status) } == 0 && (status.st_dev, status.st_ino) == (device, inode)
  }

  /// The number of bytes read, or a negated `errno`.
  func read(into buffer: UnsafeMutableRawPointer, count: Int, at offset: Int64) -> Int {
    switch storage {
    case .remote(let remote):
      return remote.read(into: buffer, count: count, at: offset)
    case .local(let descriptor, _, _):
      while true {
        let result = pread(descriptor, buffer, count, off_t(offset))
        if result >= 0 { return result }
        if errno != EINTR { return -Int(errno) }
      }
    }
  }
}
