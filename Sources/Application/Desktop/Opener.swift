import Glibc
import SessionBus
import Support

/// Hands a file to the user's own player or file manager. It blocks, perhaps for as long as that program runs.
struct Opener: Sendable {
  /// Such as `xdg-open`. It is started with a list of arguments, never through a shell.
  let program: String
  let busAddress: String?

  /// A file manager on the bus selects the file. Any other only opens the folder.
  func showInFolder(_ path: FilePath) throws(Failure) {
    guard path.exists else { throw Self.missing(path) }
    if let busAddress, showInFileManager(path, busAddress: busAddress) { return }
    try open(path.folder)
  }

  /// `path` is absolute, and so is never taken for an option.
  func open(_ path: FilePath) throws(Failure) {
    guard path.exists else { throw Self.missing(path) }
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for stream in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
    // In a group of its own and with fresh signals, it outlasts a Ctrl+C that is meant for this program.
    var attributes = posix_spawnattr_t()
    var none = sigset_t()
    var all = sigset_t()
    sigfillset(&all)
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    let arguments = [strdup(program), path.withCString { strdup($0) }]
    defer { for argument in arguments { free(argument) } }
    var process: pid_t = 0
    let refusal = posix_spawnp(&process, program, &actions, &attributes, arguments + [nil], environ)
    guard refusal == 0 else { throw Failure(path, "cannot start \(program)", errno: refusal) }
    var status: Int32 = 0
    while waitpid(process, &status, 0) < 0, errno == EINTR {}
    // These are xdg-open's own statuses for "no such program" and "it failed".
    if [3, 4].contains(status >> 8) { throw Failure(path, "\(program) found no program that opens it") }
  }

  private static func missing(_ path: FilePath) -> Failure { Failure(path, "has been moved or deleted") }
}
