import Glibc
import Support

/// Results go to standard output; messages and progress go to standard error.
enum Console {
  static func print(_ text: String) throws {
    guard write(text + "\n", to: STDOUT_FILENO) || errno == EPIPE else {
      throw Failure("cannot write to standard output: \(Failure.text(ofErrno: errno))")
    }
  }

  /// All of standard input. It waits as long as that takes, since the program before it may be scanning a film.
  ///
  /// `kind` finishes the sentence "is too large to be ...".
  static func readInput(_ kind: String, limit: Int) throws(Failure) -> [UInt8] {
    let name = FilePath("standard input")
    guard isatty(STDIN_FILENO) == 0 else { throw Failure(name, "is a terminal; pipe \(kind) into it") }
    var bytes: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 16 << 10)
    while bytes.count <= limit {
      var wanted = pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)
      poll(&wanted, 1, -1)
      let count = read(STDIN_FILENO, &buffer, buffer.count)
      if count == 0 { return bytes }
      guard count > 0 || errno == EAGAIN || errno == EINTR else { throw Failure(name, "cannot read", errno: errno) }
      bytes += buffer[..<max(0, count)]
    }
    throw Failure(name, "is too large to be \(kind); the limit is \(limit >> 10) KiB")
  }

  static func warn(_ text: String) { write("trimline: \(text)\n", to: STDERR_FILENO) }

  /// Runs `work`, showing the share that it reports on one line of the terminal, if there is one.
  static func showingProgress<Result>(_ label: String, _ work: ((Double) -> Void) throws -> Result) rethrows -> Result {
    guard isatty(STDERR_FILENO) != 0 else { return try work { _ in } }
    var due = Duration.now + .milliseconds(200)
    defer { write("\r\u{1B}[K", to: STDERR_FILENO) }
    return try work { share in
      guard Duration.now >= due, (0...1).contains(share) else { return }
      due = .now + .milliseconds(100)
      write("\r\(label) \(Int(share * 100))%", to: STDERR_FILENO)
    }
  }

  @discardableResult
  private static func write(_ text: String, to descriptor: Int32) -> Bool {
    var rest = Array(text.utf8)[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      if count < 0, errno != EINTR { return false }
      rest = rest.dropFirst(max(0, count))
    }
    return true
  }
}
