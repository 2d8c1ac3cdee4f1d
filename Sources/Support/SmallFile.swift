import Glibc

extension FilePath {
  private static let patienceMilliseconds: Int32 = 3000

  /// All of a file that a person wrote. A pipe will do, but is not waited for longer than a few seconds.
  ///
  /// `kind` finishes the sentence "is too large to be ...".
  package func readSmallFile(_ kind: String, limit: Int) throws(Failure) -> [UInt8] {
    let descriptor = withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }
    guard descriptor >= 0 else { throw Failure(self, "cannot read", errno: errno) }
    defer { close(descriptor) }
    let deadline = Duration.now + .milliseconds(Self.patienceMilliseconds)
    var bytes: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 16 << 10)
    while bytes.count <= limit {
      var wanted = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
      guard poll(&wanted, 1, 0) > 0 || (Duration.now < deadline && poll(&wanted, 1, Self.patienceMilliseconds) > 0)
      else { throw Failure(self, "cannot read: it is a pipe or a device that does not finish") }
      let count = read(descriptor, &buffer, buffer.count)
      if count == 0 { return bytes }
      guard count > 0 || errno == EAGAIN || errno == EINTR else { throw Failure(self, "cannot read", errno: errno) }
      bytes += buffer[..<max(0, count)]
    }
    throw Failure(self, "is too large to be \(kind); the limit is \(limit >> 10) KiB")
  }
}
