import Glibc

/// The files that the program keeps for itself.
extension FilePath {
  /// The XDG base folder that `variable` names, or else `fallback` in the home folder. Nil when there is neither.
  package static func baseFolder(_ variable: String, fallback: String) -> FilePath? {
    func folder(_ variable: String) -> FilePath? {
      getenv(variable).map { FilePath(cString: $0) }.flatMap { $0.isAbsolute ? $0 : nil }
    }
    return folder(variable) ?? folder("HOME")?.appending(fallback)
  }

  package var exists: Bool { withCString { access($0, F_OK) } == 0 }

  /// Makes this folder and those above it, where they are missing.
  package func makeFolders(mode: mode_t) throws(Failure) {
    guard !isFolder else { return }
    if folder.bytes.count < bytes.count { try? folder.makeFolders(mode: mode) }
    guard withCString({ mkdir($0, mode) }) == 0 || errno == EEXIST else {
      throw Failure(self, "cannot make the folder", errno: errno)
    }
  }

  /// Whatever happens meanwhile, the file holds either its old or its new contents.
  package func replaceContents(with contents: [UInt8], mode: mode_t) throws(Failure) {
    try folder.makeFolders(mode: 0o700)
    // A link, as dotfile managers make, stays a link.
    let target = resolved ?? self
    let temporary = target.addingToStem(".\(getpid())")
    let descriptor = temporary.withCString { open($0, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode) }
    guard descriptor >= 0 else { throw Failure(self, "cannot write", errno: errno) }
    defer { close(descriptor) }
    errno = ENOSPC
    guard write(descriptor, contents, contents.count) == contents.count, fsync(descriptor) == 0,
      temporary.withCString({ from in target.withCString { rename(from, $0) } }) == 0
    else {
      defer { _ = temporary.withCString(unlink) }
      throw Failure(self, "cannot write", errno: errno)
    }
  }
}
