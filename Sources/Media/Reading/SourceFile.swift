import Glibc
import Support

/// A file opened for reading, once. Every reader shares it, so all see the same file even if its name is reused.
package struct SourceFile: Sendable {
  private enum Storage {
    case local(LocalFile)
    case remote(RemoteFile)
  }

  package let path: FilePath
  var cancellation: Cancellation = Cancellation()
  private let storage: Storage

  /// Only an http or https address reaches the network. `cancellation` ends the opening and every later read.
  ///
  /// `kind` is what the file should be, for messages.
  package init(_ path: FilePath, kind: String = "video", cancellation: Cancellation = Cancellation()) throws {
    self.path = path
    self.cancellation = cancellation
    if path.isURL {
      storage = .remote(try RemoteFile(path, cancellation: cancellation))
    } else {
      // Without O_NONBLOCK, opening a pipe would wait for its writer.
      let descriptor = path.withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }
      storage = .local(try LocalFile(owning: descriptor, named: path, kind: kind))
    }
  }

  /// Reads a file that is still being written, and need not have its name yet.
  package init(duplicating descriptor: Int32, named path: FilePath) throws {
    self.path = path
    storage = .local(try LocalFile(owning: fcntl(descriptor, F_DUPFD_CLOEXEC, 0), named: path, kind: "video"))
  }

  package var size: Int64 {
    switch storage {
    case .local(let file): file.size
    case .remote(let file): file.size
    }
  }

  /// The same open file for one job. Its reads, and only those, throw `Failure.cancelled` once the job is cancelled,
  /// even in the middle of a wait for a server.
  package func interruptible(by cancellation: Cancellation) -> SourceFile {
    var copy = self
    copy.cancellation = cancellation
    return copy
  }

  /// Whether a byte can be read without reading all that come before it.
  package var hasRandomAccess: Bool {
    if case .remote(let remote) = storage { remote.servesRanges } else { true }
  }

  var local: LocalFile? {
    if case .local(let file) = storage { file } else { nil }
  }

  /// As they are now. Nil for a web address.
  package var permissions: (mode: mode_t, group: gid_t)? { local.map { ($0.status.st_mode, $0.status.st_gid) } }

  /// Whether `other` is this file, under any name or link.
  package func isSameFile(as other: FilePath) -> Bool { local?.isSameFile(as: other) ?? false }

  /// Returns the number of bytes read, which can be less than there is room for. Zero is the end.
  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int64) throws(Failure) -> Int {
    try cancellation.check()
    switch storage {
    case .local(let file): return try file.read(into: buffer, at: offset)
    case .remote(let file): return try file.read(into: buffer, at: offset, cancellation: cancellation)
    }
  }

  /// Fewer than `count` only at the end of the file.
  func bytes(at offset: Int64, count: Int) throws(Failure) -> [UInt8] {
    let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: count, alignment: 1)
    defer { buffer.deallocate() }
    var filled = 0
    while filled < count {
      let added = try read(into: .init(rebasing: buffer[filled...]), at: offset + Int64(filled))
      if added == 0 { break }
      filled += added
    }
    return Array(buffer[..<filled])
  }
}
