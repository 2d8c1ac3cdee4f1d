import Glibc

extension FilePath {
  /// All of a file that a person wrote. A pipe will do, but is not waited for longer than a few seconds.
  ///
  /// `kind` finishes the sentence "is too large to be ...".
  package func readSmallFile(_ kind: String, limit: Int) throws(Failure) -> [UInt8] {
    let descriptor = withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }
    guard descriptor >= 0 else { throw Failure(self, "cannot read", errno: errno) }
    defer { close(descriptor) }
    return try readAll(from: descriptor, kind, limit: limit, patienceMilliseconds: 3000)
  }

  /// From a descriptor that goes by this name in messages. With no patience given, it waits as long as it takes.
  package func readAll(from descriptor: Int32, _ kind: String, limit: Int, patienceMilliseconds: Int32? = nil)
    throws(Failure) -> [UInt8]
  {
    let deadline = patienceMilliseconds.map { Duration.now + .milliseconds($0) }
    var bytes: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 16 << 10)
    while bytes.count <= limit {
      var wanted = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
      let isLate = deadline.map { .now >= $0 } ?? false
      guard poll(&wanted, 1, isLate ? 0 : patienceMilliseconds ?? -1) > 0
      else { throw Failure(self, "cannot read: it is a pipe or a device that does not finish") }
      let count = read(descriptor, &buffer, buffer.count)
      if count == 0 { return bytes }
      guard count > 0 || errno == EAGAIN || errno == EINTR else { throw Failure(self, "cannot read", errno: errno) }
      bytes += buffer[..<max(0, count)]
    }
    throw Failure(self, "is too large to be \(kind); the limit is \(limit >> 10) KiB")
  }
}
