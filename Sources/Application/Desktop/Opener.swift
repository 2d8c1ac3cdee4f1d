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
    let status = try ChildProgram.launch(FilePath(program), [path])
    // These are xdg-open's own statuses for "no such program" and "it failed".
    if [3, 4].contains(status) { throw Failure(path, "\(program) found no program that opens it") }
  }

  private static func missing(_ path: FilePath) -> Failure { Failure(path, "has been moved or deleted") }
}
