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
    return try name.readAll(from: STDIN_FILENO, kind, limit: limit)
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
