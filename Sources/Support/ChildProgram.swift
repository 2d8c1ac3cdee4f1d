internal import CLinux
import Glibc

/// Runs another program on bytes in memory, so that nothing of them reaches the disk. Never through a shell.
package enum ChildProgram {
  package struct Outcome: Sendable {
    /// Nil if a signal ended it.
    package let status: Int32?
    package let output: [UInt8]
    package let errors: String
  }

  private static let mostOutput: Int = 16 << 20

  /// Blocks. The child is stopped while the picture needs the processor, and killed on cancellation.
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
      status: status & 127 == 0 ? status >> 8 : nil, output: try contents(of: streams[1]),
      errors: String(decoding: try contents(of: streams[2]), as: UTF8.self))
  }

  private static func spawn(_ words: [FilePath], streams: [Int32], environment: [String]) throws(Failure) -> pid_t {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, stream) in streams.enumerated() { posix_spawn_file_actions_adddup2(&actions, stream, Int32(number)) }
    // In a group of its own, the system ends it should this program die while it is stopped.
    var attributes = posix_spawnattr_t()
    var none = sigset_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK))
    let arguments = words.map { $0.withCString { strdup($0) } }
    let added = environment.map { strdup($0) }
    defer { for text in arguments + added { free(text) } }
    let inherited = Array(sequence(first: environ) { $0 + 1 }.lazy.map(\.pointee).prefix { $0 != nil })
    var child: pid_t = 0
    let refusal = words[0].withCString {
      posix_spawn(&child, $0, &actions, &attributes, arguments + [nil], added + inherited + [nil])
    }
    guard refusal == 0 else { throw Failure(words[0], "cannot start", errno: refusal) }
    return child
  }
}
