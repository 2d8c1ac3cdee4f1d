internal import CLinux
import Glibc

/// Runs other programs, never through a shell. A name without a slash is looked for on the `PATH`.
package enum ChildProgram {
  package struct Outcome: Sendable {
    /// Nil if a signal ended it.
    package let status: Int32?
    package let output: [UInt8]
    package let errors: String
  }

  private static let mostOutput: Int = 16 << 20

  /// Runs it on bytes in memory, so that nothing of them reaches the disk. Blocks.
  ///
  /// The child is stopped while the picture needs the processor, and killed on cancellation.
  package static func run(
    _ program: FilePath, _ arguments: [FilePath], input: [UInt8] = [], environment: [String] = [],
    cancellation: Cancellation
  ) throws(Failure) -> Outcome {
    let streams = (0..<3).map { _ in linux_memory_file("trimline-child") }
    defer { for stream in streams { close(stream) } }
    guard streams.allSatisfy({ $0 >= 0 }), pwrite(streams[0], input, input.count, 0) == input.count else {
      throw Failure(program, "cannot start", errno: errno)
    }
    let child = try spawn([program] + arguments, streams: streams, environment: environment)
    var status: Int32 = 0
    while waitpid(child, &status, WNOHANG) == 0 {
      if cancellation.isCancelled { kill(child, SIGKILL) }
      if WorkerPool.isProcessorClaimed {
        kill(child, SIGSTOP)
        WorkerPool.giveWay()
        kill(child, SIGCONT)
      }
      usleep(10_000)
    }
    try cancellation.check()
    func contents(of stream: Int32) throws(Failure) -> [UInt8] {
      lseek(stream, 0, SEEK_SET)
      return try program.readAll(from: stream, "its answer", limit: mostOutput)
    }
    return Outcome(
      status: exitStatus(status), output: try contents(of: streams[1]),
      errors: String(decoding: try contents(of: streams[2]), as: UTF8.self))
  }

  /// Runs a program of the user's, which may outlast this one. Blocks, and returns its status unless a signal ended it.
  package static func launch(_ program: FilePath, _ arguments: [FilePath]) throws(Failure) -> Int32? {
    let nowhere = open("/dev/null", O_RDWR | O_CLOEXEC)
    guard nowhere >= 0 else { throw Failure(program, "cannot start", errno: errno) }
    defer { close(nowhere) }
    let child = try spawn([program] + arguments, streams: [nowhere, nowhere, nowhere], environment: [])
    var status: Int32 = 0
    while waitpid(child, &status, 0) < 0, errno == EINTR {}
    return exitStatus(status)
  }

  private static func exitStatus(_ status: Int32) -> Int32? { status & 127 == 0 ? status >> 8 : nil }

  private static func spawn(_ words: [FilePath], streams: [Int32], environment: [String]) throws(Failure) -> pid_t {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, stream) in streams.enumerated() { posix_spawn_file_actions_adddup2(&actions, stream, Int32(number)) }
    // In a group of its own and with fresh signals, it gets no Ctrl+C that is meant for this program, and the system
    // ends it should this program die while it is stopped.
    var attributes = posix_spawnattr_t()
    var none = sigset_t()
    var all = sigset_t()
    sigfillset(&all)
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    let arguments = words.map { $0.withCString { strdup($0) } }
    let added = environment.map { strdup($0) }
    defer { for text in arguments + added { free(text) } }
    let inherited = Array(sequence(first: environ) { $0 + 1 }.lazy.map(\.pointee).prefix { $0 != nil })
    var child: pid_t = 0
    let refusal = words[0].withCString {
      posix_spawnp(&child, $0, &actions, &attributes, arguments + [nil], added + inherited + [nil])
    }
    guard refusal == 0 else { throw Failure(words[0], "cannot start", errno: refusal) }
    return child
  }
}
